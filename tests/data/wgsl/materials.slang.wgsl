struct Camera_std140 {
  viewProjection: mat4x4f,
  model: mat4x4f,
  eye: vec3f,
}

struct Surface {
  normal: vec3f,
  toEye: vec3f,
  uv: vec2f,
}

struct Varyings {
  position: vec4f,
  surface: Surface,
}

struct Matte {
  albedo: vec3f,
}

struct Coated {
  base: Matte,
  gloss: f32,
}

struct VertexOutput {
  @builtin(position) position: vec4f,
  @location(0) surface_normal: vec3f,
  @location(1) surface_toEye: vec3f,
  @location(2) surface_uv: vec2f,
}

struct FragmentOutput {
  @location(0) result: vec4f,
}

@group(0) @binding(0) var<uniform> camera: Camera_std140;
@group(1) @binding(0) var maps_albedo: texture_2d<f32>;
@group(1) @binding(1) var maps_sampler: sampler;
@group(1) @binding(2) var maps_coat: texture_2d<f32>;
@group(1) @binding(502) var maps_coat_sampler: sampler;

fn Surface__init(normal: vec3f, toEye: vec3f, uv: vec2f) -> Surface {
  return Surface(normal, toEye, uv);
}

fn Varyings__init(position: vec4f, surface: Surface) -> Varyings {
  return Varyings(position, surface);
}

fn Matte__init(albedo: vec3f) -> Matte {
  return Matte(albedo);
}

fn Coated__init(base: Matte, gloss: f32) -> Coated {
  return Coated(base, gloss);
}

fn Matte_shade(this_: Matte, surface: Surface, toLight: vec3f) -> vec3f {
  return this_.albedo * abs(dot(surface.normal, toLight));
}

fn Coated_shade(this_: Coated, surface: ptr<function, Surface>, toLight: vec3f) -> vec3f {
  let t1 = clamp(dot(reflect(-toLight, (*surface).normal), (*surface).toEye), 0.0, 1.0);
  return mix(Matte_shade(this_.base, *surface, toLight), vec3f(t1 * t1), this_.gloss);
}

@vertex
fn vertexMain(
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
) -> VertexOutput {
  let t1 = vec4f(position, 1.0) * camera.model;
  let t2 = mat3x3f(camera.model[0].xyz, camera.model[1].xyz, camera.model[2].xyz);
  let t3 = Varyings__init(
    t1 * camera.viewProjection, Surface__init(normal * t2, camera.eye - t1.xyz, uv),
  );
  return VertexOutput(
    t3.position * vec4f(1.0, -1.0, 1.0, 1.0), t3.surface.normal, t3.surface.toEye, t3.surface.uv,
  );
}

@fragment
fn fragmentMain(
  @location(0) input_surface_normal: vec3f,
  @location(1) input_surface_toEye: vec3f,
  @location(2) input_surface_uv: vec2f,
) -> FragmentOutput {
  var surface = Surface__init(
    normalize(input_surface_normal), normalize(input_surface_toEye), input_surface_uv,
  );
  let sampled = textureSample(maps_albedo, maps_sampler, surface.uv);
  let sampled_1 = textureSample(maps_coat, maps_coat_sampler, surface.uv);
  let t1 = vec3f(1.0, 2.0, 3.0);
  let t2 = Coated_shade(
    Coated__init(Matte__init(sampled.xyz), sampled_1.x), &surface, normalize(t1),
  );
  return FragmentOutput(vec4f(t2, 1.0));
}
