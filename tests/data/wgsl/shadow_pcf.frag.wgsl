diagnostic(off, derivative_uniformity);

struct Spot {
  toLight: mat4x4f,
  color: vec4f,
}

struct Surface {
  world: vec3f,
  normal: vec3f,
  uv: vec2f,
  toEye: vec3f,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

@group(1) @binding(1) var<uniform> spot: Spot;
@group(1) @binding(0) var shadowMap: texture_depth_2d;
@group(1) @binding(500) var shadowMap_sampler: sampler_comparison;
@group(1) @binding(2) var cookie: texture_2d<f32>;
@group(1) @binding(502) var cookie_sampler: sampler;

@fragment
fn main(
  @location(0) surface_world: vec3f,
  @location(1) surface_normal: vec3f,
  @location(2) surface_uv: vec2f,
  @location(3) surface_toEye: vec3f,
) -> FragmentOutput {
  let surface = Surface(surface_world, surface_normal, surface_uv, surface_toEye);
  let place = spot.toLight * vec4f(surface.world, 1.0);
  let texel = 1.0 / vec2f(vec2i(textureDimensions(shadowMap, 0)));
  var lit = 0.0;
  for (var y = -1; y <= 1; y++) {
    for (var x = -1; x <= 1; x++) {
      let t1 = vec2f(f32(x), f32(y)) * texel * place.w;
      let t2 = place + vec4f(t1, 0.0, 0.0);
      let t3 = textureSampleCompare(shadowMap, shadowMap_sampler, t2.xy / t2.w, t2.z / t2.w);
      lit += t3;
    }
  }
  let projected = place.xyz / place.w;
  let t4 = textureGatherCompare(shadowMap, shadowMap_sampler, projected.xy, projected.z);
  let edge = dot(t4, vec4f(0.1, 0.2, 0.3, 0.4));
  let beside = textureSampleCompare(
    shadowMap, shadowMap_sampler, projected.xy, projected.z, vec2i(1, -2),
  );
  let t5 = spot.color * textureSample(cookie, cookie_sampler, place.xy / place.w);
  let color = t5 * vec4f(lit / 9.0, edge, beside, 1.0);
  return FragmentOutput(color);
}
