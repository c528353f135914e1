struct Surface {
  world: vec3f,
  normal: vec3f,
  uv: vec2f,
  toEye: vec3f,
}

struct Material {
  tint: vec4f,
  metallic: f32,
  roughness: f32,
}

struct Light {
  position: vec3f,
  range: f32,
  color: vec3f,
}

struct Lights {
  lights: array<Light, 4>,
  count: i32,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

var<private> surface: Surface;
@group(1) @binding(0) var albedoMap: texture_2d<f32>;
@group(1) @binding(500) var albedoMap_sampler: sampler;
@group(0) @binding(999) var<uniform> material: Material;
@group(1) @binding(1) var normalMap: texture_2d<f32>;
@group(1) @binding(501) var normalMap_sampler: sampler;
@group(0) @binding(3) var<uniform> lights: Lights;
@group(1) @binding(2) var environment: texture_cube<f32>;
@group(1) @binding(502) var environment_sampler: sampler;

fn distribution(nh: f32, roughness: f32) -> f32 {
  let a2 = pow(roughness, 4.0);
  let d = nh * nh * (a2 - 1.0) + 1.0;
  return a2 / (3.1415927 * d * d);
}

fn visibility(nv: f32, nl: f32, roughness: f32) -> f32 {
  let k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
  return 0.25 / ((nv * (1.0 - k) + k) * (nl * (1.0 - k) + k));
}

fn fresnel(cosine: f32, f0: vec3f) -> vec3f {
  return f0 + (1.0 - f0) * pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0);
}

fn bumped() -> vec3f {
  let n = normalize(surface.normal);
  var t = dpdx(surface.world) * dpdy(surface.uv).y - dpdy(surface.world) * dpdx(surface.uv).y;
  t = normalize(t - n * dot(n, t));
  let t1 = cross(n, t);
  let t2 = textureSample(normalMap, normalMap_sampler, surface.uv).xyz - vec3f(0.5, 0.5, -1.0);
  return normalize(mat3x3f(t, t1, n) * t2);
}

@fragment
fn main(
  @location(0) surface_world: vec3f,
  @location(1) surface_normal: vec3f,
  @location(2) surface_uv: vec2f,
  @location(3) surface_toEye: vec3f,
) -> FragmentOutput {
  surface = Surface(surface_world, surface_normal, surface_uv, surface_toEye);
  let albedo = textureSample(albedoMap, albedoMap_sampler, surface.uv) * material.tint;
  let n = bumped();
  let v = normalize(surface.toEye);
  let f0 = mix(vec3f(0.04), albedo.xyz, material.metallic);
  var sum = vec3f(0.0);
  let nv = max(dot(n, v), 0.01);
  for (var i = 0; i < lights.count; i++) {
    let light = lights.lights[i];
    var l = light.position - surface.world;
    let falloff = smoothstep(4.0 * light.range, 0.0, length(l));
    if falloff <= 0.0 {
      continue;
    }
    l = normalize(l);
    let h = normalize(l + v);
    let f = fresnel(dot(h, v), f0);
    let nl = abs(dot(n, l));
    let specular = f * distribution(max(dot(n, h), 0.0), material.roughness) * visibility(nv, nl, material.roughness);
    let t1 = ((1.0 - f) * albedo.xyz / 3.1415927 + specular) * light.color * falloff;
    sum += t1 * nl;
  }
  let level = material.roughness * f32(i32(textureNumLevels(environment)) - 1);
  let t2 = textureSampleLevel(environment, environment_sampler, reflect(-v, n), level);
  let t3 = sum + fresnel(nv, f0) * t2.xyz;
  let color = vec4f(t3, albedo.w);
  return FragmentOutput(color);
}
