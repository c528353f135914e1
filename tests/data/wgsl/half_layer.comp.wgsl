enable f16;

struct Weights {
  weights: mat4x4h,
  bias: vec4h,
  leak: f16,
}

struct Activations {
  activations: array<vec4h>,
}

@group(0) @binding(0) var<storage> weights: Weights;
@group(0) @binding(1) var<storage, read_write> activations: Activations;

@compute @workgroup_size(8u)
fn main(@builtin(global_invocation_id) gl_GlobalInvocationID: vec3u) {
  let t1 = weights.weights * activations.activations[gl_GlobalInvocationID.x];
  var sum = t1 - weights.bias - 0.5h;
  sum = max(sum, sum * weights.leak);
  activations.activations[gl_GlobalInvocationID.x] = vec4h(tanh(vec4f(sum))) + vec2h(unpack2x16float(pack2x16float(vec2f(sum.xy)))).xyxy;
}
