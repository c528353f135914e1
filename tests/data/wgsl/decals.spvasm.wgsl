struct type__Globals {
  toDecal: mat2x3f,
  threshold: f32,
  tint_x: f32,
  tint_y: f32,
  tint_z: f32,
  enabled: u32,
}

struct type_ACSBuffer_counter {
  counter: atomic<i32>,
}

struct type_AppendStructuredBuffer_uint {
  data: array<u32>,
}

struct FragmentOutput {
  @location(0) SV_Target: vec4f,
}

@group(0) @binding(0) var<uniform> Globals: type__Globals;
@group(0) @binding(1) var decal: texture_2d<f32>;
@group(0) @binding(501) var global: sampler;
@group(0) @binding(2) var depths: texture_depth_2d;
@group(0) @binding(502) var global_1: sampler_comparison;
@group(0) @binding(4) var<storage, read_write> counter_var_hits: type_ACSBuffer_counter;
@group(0) @binding(3) var<storage, read_write> hits: type_AppendStructuredBuffer_uint;

fn max_number_f32(x: f32, y: f32) -> f32 {
  let is_nan = (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u;
  return select(x, y, (y > x) | is_nan);
}

@fragment
fn main(@builtin(position) position: vec4f, @location(0) TEXCOORD0: vec2f) -> FragmentOutput {
  let t1 = textureSample(decal, global, vec3f(TEXCOORD0, 1.0) * Globals.toDecal);
  var t2: vec4f;
  if t1.w < Globals.threshold {
    t2 = t1;
  } else {
    let t3 = vec3f(Globals.tint_x, Globals.tint_y, Globals.tint_z) * textureSampleCompareLevel(depths, global_1, TEXCOORD0, t1.w);
    t2 = vec4f(t3, max_number_f32(position.x, Globals.threshold));
    hits.data[atomicAdd(&counter_var_hits.counter, 1)] = Globals.enabled;
  }
  return FragmentOutput(t2);
}
