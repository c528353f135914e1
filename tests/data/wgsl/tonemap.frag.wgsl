diagnostic(off, derivative_uniformity);

struct FragmentOutput {
  @location(0) color: vec4f,
}

@id(0) override OPERATOR: i32 = 0;
@id(3) override GRADE: bool = true;
@id(1) override GAMMA: f32 = 2.2;
@id(2) override LEVELS: u32 = 4u;
override derived: bool = OPERATOR > 0;
override derived_1: i32 = OPERATOR % 2 + select(0, 2, OPERATOR % 2 != 0 && ((OPERATOR % 2) ^ 2) < 0);
override derived_2: bool = derived_1 == 0;
override derived_3: bool = !derived_2;
const table = mat3x3f(
  vec3f(0.597, 0.076, 0.028), vec3f(0.355, 0.908, 0.134), vec3f(0.048, 0.016, 0.838),
);
override derived_4: u32 = 1u << (LEVELS & 31u);
override STEPS: u32 = derived_4 - 1u;

@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(500) var scene_sampler: sampler;
@group(0) @binding(1) var grading: texture_3d<f32>;
@group(0) @binding(501) var grading_sampler: sampler;

@fragment
fn main(@location(0) uv: vec2f) -> FragmentOutput {
  var light = textureSample(scene, scene_sampler, uv).xyz * 4.0;
  if derived && derived_3 {
    light = table * light;
    light = light * (light + 0.0246) / (light * (light * 0.984 + 0.433) + 0.238);
  } else {
    light /= 1.0 + light;
  }
  if GRADE {
    light = textureSample(grading, grading_sampler, light).xyz;
  }
  var t1 = 1.0;
  var t2 = GAMMA;
  let t3 = pow(light, vec3f(t1 / t2));
  let color = vec4f(t3, floor(uv.x * f32(STEPS)));
  return FragmentOutput(color);
}
