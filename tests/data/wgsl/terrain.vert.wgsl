struct VertexOutput {
  @builtin(position) gl_Position: vec4f,
  @location(0) uv_height_slope: vec4f,
  @location(1) weights_0: f32,
  @location(2) weights_1: f32,
  @location(3) weights_2: f32,
}

@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(500) var heights_sampler: sampler;

@vertex
fn main(@location(0) corner_skirt: vec3f) -> VertexOutput {
  let uv = corner_skirt.xy * 0.5 + 0.5;
  let height = textureSampleLevel(heights, heights_sampler, uv, 0.0).x - corner_skirt.z;
  let t1 = textureSampleLevel(heights, heights_sampler, uv, 0.0, vec2i(1, 0));
  let slope = t1.x - textureSampleLevel(heights, heights_sampler, uv, 0.0).x;
  var weights: array<f32, 3>;
  for (var i = 0; i < 3; i++) {
    weights[i] = exp(-abs(height - 0.3 * f32(i)));
  }
  let t2 = vec4f(corner_skirt.x, corner_skirt.y + 0.1 * height, 0.5, 1.0) * vec4f(1.0, -1.0, 1.0, 1.0);
  return VertexOutput(t2, vec4f(uv, height, slope), weights[0], weights[1], weights[2]);
}
