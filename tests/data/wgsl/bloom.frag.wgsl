struct FragmentOutput {
  @location(0) color: vec4f,
}

@id(1) override VERTICAL: i32 = 0;
override derived: i32 = 1 - VERTICAL;

@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(500) var scene_sampler: sampler;

@fragment
fn main(@location(0) uv: vec2f) -> FragmentOutput {
  var total = 0.0;
  var weights: array<f32, 4>;
  for (var i = 0; i <= 3; i++) {
    var t1 = 3;
    weights[i] = exp2(-f32(i * i) / f32(t1));
  }
  var t2 = vec2i(derived, VERTICAL);
  let stride = vec2f(t2) / vec2f(vec2i(textureDimensions(scene, 1)));
  var color = vec4f(0.0);
  for (var i_1 = -3; i_1 <= 3; i_1++) {
    let t3 = textureSampleLevel(scene, scene_sampler, uv + stride * f32(i_1), 0.5);
    color += t3 * weights[abs(i_1)];
    total += weights[abs(i_1)];
  }
  color /= total;
  return FragmentOutput(color);
}
