struct VertexOutput {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn vertexMain(@builtin(vertex_index) id: u32) -> VertexOutput {
  let t1 = vec2f(f32((id << 1u) & 2u), f32(id & 2u));
  let t2 = t1 * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0);
  let position = vec4f(t2, 0.0, 1.0);
  let uv = t1;
  return VertexOutput(position * vec4f(1.0, -1.0, 1.0, 1.0), uv);
}

// The next stage

struct Lens {
  focus: f32,
  aperture: f32,
}

struct FragmentOutput {
  @location(0) color: vec4f,
  @location(1) confusion: vec4f,
}

@id(3) override RINGS: i32 = 1;

@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(1) var depths: texture_2d<f32>;
@group(0) @binding(999) var<uniform> lens: Lens;
@group(0) @binding(2) var bilinear: sampler;

@fragment
fn fragmentMain(@builtin(position) position: vec4f, @location(0) uv: vec2f) -> FragmentOutput {
  let t1 = textureDimensions(scene, 0u);
  let t2 = textureNumLevels(scene);
  let t3 = vec2i(position.xy * 0.5);
  let t4 = abs(textureLoad(depths, t3, 0).x - lens.focus) * lens.aperture / f32(t1.x);
  var t5 = vec4f(0.0);
  var t7: vec2f;
  for (var t6 = 1; t6 <= RINGS; t6++) {
    t7.y = sin(f32(t6));
    t7.x = cos(f32(t6));
    let t8 = textureSampleLevel(scene, bilinear, uv + t7 * t4 * f32(t6), f32(t2) * t4);
    t7.y = sin(1.57 + f32(t6));
    t7.x = cos(1.57 + f32(t6));
    let t9 = textureSampleLevel(scene, bilinear, uv + t7 * t4 * f32(t6), f32(t2) * t4);
    t7.y = sin(3.14 + f32(t6));
    t7.x = cos(3.14 + f32(t6));
    let t10 = textureSampleLevel(scene, bilinear, uv + t7 * t4 * f32(t6), f32(t2) * t4);
    t7.y = sin(4.71 + f32(t6));
    t7.x = cos(4.71 + f32(t6));
    let t11 = textureSampleLevel(scene, bilinear, uv + t7 * t4 * f32(t6), f32(t2) * t4);
    t5 = t5 + t8 + t9 + t10 + t11;
  }
  let t12 = textureGather(1, scene, bilinear, uv + 0.01) * (1.0 / f32(t1.y)) + textureSampleBias(scene, bilinear, uv, 2.0);
  return FragmentOutput(t5, t12);
}
