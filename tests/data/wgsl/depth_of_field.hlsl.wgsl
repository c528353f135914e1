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

struct lens_1 {
  focus: f32,
  aperture: f32,
}

struct FragmentOutput {
  @location(0) entryPointOutput_color: vec4f,
  @location(1) entryPointOutput_confusion: vec4f,
}

@id(3) override RINGS: i32 = 1;

@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(1) var depths: texture_2d<f32>;
@group(0) @binding(999) var<uniform> lens: lens_1;
@group(0) @binding(2) var bilinear: sampler;

@fragment
fn fragmentMain(@builtin(position) position: vec4f, @location(0) uv: vec2f) -> FragmentOutput {
  var t1: vec2f;
  var t2: vec4f;
  let t3 = textureDimensions(scene, 0u);
  let t4 = textureNumLevels(scene);
  let t5 = vec2i(position.xy * 0.5);
  let t6 = abs(textureLoad(depths, t5, 0).x - lens.focus) * lens.aperture / f32(t3.x);
  var t7 = vec4f(0.0);
  var t8 = 1;
  loop {
    t2 = t7;
    if t8 > RINGS {
      break;
    }
    t1.y = sin(f32(t8));
    t1.x = cos(f32(t8));
    let t9 = textureSampleLevel(scene, bilinear, uv + t1 * t6 * f32(t8), f32(t4) * t6);
    t1.y = sin(1.57 + f32(t8));
    t1.x = cos(1.57 + f32(t8));
    let t10 = textureSampleLevel(scene, bilinear, uv + t1 * t6 * f32(t8), f32(t4) * t6);
    t1.y = sin(3.14 + f32(t8));
    t1.x = cos(3.14 + f32(t8));
    let t11 = textureSampleLevel(scene, bilinear, uv + t1 * t6 * f32(t8), f32(t4) * t6);
    t1.y = sin(4.71 + f32(t8));
    t1.x = cos(4.71 + f32(t8));
    let t12 = textureSampleLevel(scene, bilinear, uv + t1 * t6 * f32(t8), f32(t4) * t6);
    let t13 = t7 + t9 + t10 + t11 + t12;
    continuing {
      t7 = t13;
      t8++;
    }
  }
  let entryPointOutput_color = t2;
  let entryPointOutput_confusion = textureGather(1, scene, bilinear, uv + 0.01) * (1.0 / f32(t3.y)) + textureSampleBias(scene, bilinear, uv, 2.0);
  return FragmentOutput(entryPointOutput_color, entryPointOutput_confusion);
}
