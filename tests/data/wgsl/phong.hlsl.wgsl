struct Object {
  world: mat4x4f,
  viewProjection: mat4x4f,
  eye: vec3f,
}

struct VertexOutput {
  @builtin(position) position: vec4f,
  @location(0) place: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
  @location(3) @interpolate(flat) corner: u32,
}

@group(0) @binding(0) var<uniform> object: Object;

@vertex
fn vertexMain(
  @builtin(vertex_index) id: u32,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
) -> VertexOutput {
  let t1 = object.world * vec4f(position, 1.0);
  let t2 = transpose(object.world);
  return VertexOutput(
    object.viewProjection * t1 * vec4f(1.0, -1.0, 1.0, 1.0), t1.xyz,
    normal * mat3x3f(t2[0].xyz, t2[1].xyz, t2[2].xyz), uv, id,
  );
}

// The next stage

struct Object {
  world: mat4x4f,
  viewProjection: mat4x4f,
  eye: vec3f,
}

struct Sun {
  direction: vec3f,
  @size(28) shininess: f32,
  bias: vec2f,
  toShadow: mat2x3f,
}

struct FragmentOutput {
  @location(0) result: vec4f,
}

@group(0) @binding(0) var<uniform> object: Object;
@group(0) @binding(1) var<uniform> sun: Sun;
@group(0) @binding(2) var shadowMap: texture_depth_2d;
@group(0) @binding(3) var shadowSampler: sampler_comparison;
@group(0) @binding(4) var albedoMap: texture_2d<f32>;
@group(0) @binding(5) var albedoSampler: sampler;

@fragment
fn fragmentMain(
  @builtin(front_facing) front: bool,
  @location(0) input_place: vec3f,
  @location(1) input_normal: vec3f,
  @location(2) input_uv: vec2f,
  @location(3) @interpolate(flat) input_corner: u32,
) -> FragmentOutput {
  let t1 = normalize(select(-input_normal, input_normal, front));
  let t2 = input_place * sun.toShadow;
  let t3 = input_place.z - 0.1 * sun.bias.x;
  let t4 = textureSampleCompare(shadowMap, shadowSampler, t2, sun.bias.y, vec2i(1));
  let t5 = textureSample(albedoMap, albedoSampler, input_uv).xyz;
  let t6 = dot(t1, normalize(normalize(object.eye - input_place) + sun.direction));
  let t7 = vec3f(textureSampleCompareLevel(shadowMap, shadowSampler, t2, t3) + t4);
  let t8 = mix(t5 * 0.1, t5 * dot(t1, sun.direction) + pow(abs(t6), 16.0 * sun.shininess), t7);
  return FragmentOutput(vec4f(t8, f32(input_corner + 1u)));
}
