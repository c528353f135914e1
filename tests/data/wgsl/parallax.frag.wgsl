diagnostic(off, derivative_uniformity);

struct Surface {
  world: vec3f,
  normal: vec3f,
  uv: vec2f,
  toEye: vec3f,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

@group(1) @binding(0) var heights: texture_2d<f32>;
@group(1) @binding(500) var heights_sampler: sampler;
@group(1) @binding(1) var albedoMap: texture_2d<f32>;
@group(1) @binding(501) var albedoMap_sampler: sampler;

@fragment
fn main(
  @location(0) surface_world: vec3f,
  @location(1) surface_normal: vec3f,
  @location(2) surface_uv: vec2f,
  @location(3) surface_toEye: vec3f,
) -> FragmentOutput {
  let surface = Surface(surface_world, surface_normal, surface_uv, surface_toEye);
  var uv = surface.uv;
  let stride = normalize(surface.toEye).xy / 64.0;
  let across = dpdxFine(uv);
  let down = dpdyCoarse(uv);
  var depth = 0.0;
  loop {
    uv -= stride;
    depth += 0.0625;
    let t1 = depth < 1.0 && depth < textureSample(heights, heights_sampler, uv).x;
    if !t1 {
      break;
    }
  }
  let t2 = textureSampleGrad(albedoMap, albedoMap_sampler, uv, across * 3.0, down * 3.0);
  let color = t2 * (1.0 - 0.5 * depth);
  return FragmentOutput(color);
}
