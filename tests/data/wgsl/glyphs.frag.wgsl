struct FragmentOutput {
  @location(0) color: vec4f,
}

@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(501) var atlas_sampler: sampler;
@group(0) @binding(2) var ramp: texture_2d<f32>;
@group(0) @binding(502) var ramp_sampler: sampler;

fn median(v: vec3f) -> f32 {
  return max(min(v.x, v.y), min(max(v.x, v.y), v.z));
}

@fragment
fn main(@location(0) @interpolate(perspective, centroid) uv: vec2f) -> FragmentOutput {
  let distance = median(textureSample(atlas, atlas_sampler, uv).xyz) - 0.5;
  let cover = clamp(distance / (fwidth(distance) + 0.05) + 0.5, 0.0, 1.0);
  let t1 = textureLoad(ramp, vec2i(i32(textureDimensions(ramp, 0).x) - 1, 0), 0);
  let color = textureSample(ramp, ramp_sampler, vec2f(cover, 0.5)) + t1;
  return FragmentOutput(color);
}
