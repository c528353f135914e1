struct Screen {
  scale: vec2f,
  offset: vec2f,
}

struct VertexOutput {
  @builtin(position) position: vec4f,
  @location(0) color: vec3f,
  @location(1) uv: vec2f,
}

@group(0) @binding(0) var<uniform> screen: Screen;

@vertex
fn vertexMain(
  @location(0) corner_position: vec3f,
  @location(1) corner_color: vec3f,
  @location(2) corner_uv: vec2f,
) -> VertexOutput {
  let t1 = corner_position.xy * (screen.scale + 0.5) + screen.offset * 0.1;
  return VertexOutput(vec4f(t1, 0.0, 1.0) * vec4f(1.0, -1.0, 1.0, 1.0), corner_color, corner_uv);
}

// The next stage

struct FragmentOutput {
  @location(0) result: vec4f,
}

@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(501) var atlasSampler: sampler;

fn mod_f32(x: f32, y: f32) -> f32 {
  return x - y * floor(x / y);
}

@fragment
fn fragmentMain(
  @builtin(position) input_position: vec4f,
  @location(0) input_color: vec3f,
  @location(1) input_uv: vec2f,
) -> FragmentOutput {
  let t1 = textureSample(atlas, atlasSampler, input_uv);
  if t1.w - 0.3 < 0.0 {
    discard;
    return FragmentOutput();
  }
  let t2 = clamp(input_color, vec3f(0.0), vec3f(1.0)) * t1.xyz;
  return FragmentOutput(vec4f(t2, mod_f32(input_position.x - 8.0, 3.0)));
}
