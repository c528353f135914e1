struct Lights {
  lights: array<vec4f>,
}

var<workgroup> mask: atomic<u32>;
@group(0) @binding(0) var<storage> lights: Lights;
var<workgroup> current: vec4f;
@group(0) @binding(1) var picture: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(4u, 4u)
fn main(
  @builtin(num_workgroups) gl_NumWorkGroups: vec3u,
  @builtin(workgroup_id) gl_WorkGroupID: vec3u,
  @builtin(global_invocation_id) gl_GlobalInvocationID: vec3u,
  @builtin(local_invocation_index) gl_LocalInvocationIndex: u32,
) {
  let id = gl_LocalInvocationIndex;
  if id == 0u {
    atomicStore(&mask, 0u);
  }
  workgroupBarrier();
  let centre = (vec2f(gl_WorkGroupID.xy) + 0.5) / vec2f(gl_NumWorkGroups.xy);
  if distance(lights.lights[id].xy, centre) < 0.4 * lights.lights[id].w {
    atomicOr(&mask, 1u << id);
  }
  workgroupBarrier();
  var sum = vec4f(0.0);
  if workgroupUniformLoad(&mask) != 0u {
    var left = workgroupUniformLoad(&mask);
    while left != 0u {
      if id == firstTrailingBit(left) {
        current = lights.lights[id];
      }
      workgroupBarrier();
      let t1 = 1.0 + distance(current.xy * 8.0, vec2f(gl_GlobalInvocationID.xy));
      sum += current / t1;
      workgroupBarrier();
      left &= left - 1u;
    }
  }
  textureStore(picture, vec2i(gl_GlobalInvocationID.xy), sum);
}
