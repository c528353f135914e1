struct FragmentOutput {
  @builtin(sample_mask) gl_SampleMask: u32,
  @location(0) color: vec4f,
}

@group(0) @binding(0) var scene: texture_multisampled_2d<f32>;

@fragment
fn main(
  @builtin(sample_index) gl_SampleID: u32,
  @builtin(sample_mask) gl_SampleMaskIn_in: u32,
  @location(0) @interpolate(perspective, sample) uv: vec2f,
) -> FragmentOutput {
  let pixel = vec2i(uv * vec2f(vec2i(textureDimensions(scene))));
  var color = textureLoad(scene, pixel, i32(gl_SampleID));
  for (var i = 0; i < i32(textureNumSamples(scene)); i++) {
    let light = textureLoad(scene, pixel, i).xyz;
    color += vec4f(light, 1.0) / (1.0 + max(light.x, max(light.y, light.z)));
  }
  color /= color.w;
  let t1 = u32(array<i32, 1>(array<i32, 1>(i32(gl_SampleMaskIn_in))[0] & 15)[0]);
  return FragmentOutput(t1, color);
}
