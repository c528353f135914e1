diagnostic(off, derivative_uniformity);

struct FragmentOutput {
  @location(0) color: vec4f,
}

var<private> color: vec4f;
@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(500) var scene_sampler: sampler;
var<private> uv: vec2f;

fn luma(texel: vec4f) -> f32 {
  return sqrt(dot(texel.xyz, vec3f(0.299, 0.587, 0.114)));
}

fn main_body() {
  color = textureSample(scene, scene_sampler, uv);
  let around = vec4f(
    luma(textureSample(scene, scene_sampler, uv, vec2i(-1))),
    luma(textureSample(scene, scene_sampler, uv, vec2i(1, -1))),
    luma(textureSample(scene, scene_sampler, uv, vec2i(-1, 1))),
    luma(textureSample(scene, scene_sampler, uv, vec2i(1))),
  );
  if all(abs(around - luma(color)) < vec4f(0.1)) {
    return;
  }
  var along = vec2f(
    around.z + around.w - around.x - around.y, around.x + around.z - around.y - around.w,
  );
  let t1 = clamp(along / (min(abs(along.x), abs(along.y)) + 0.1), vec2f(-2.0), vec2f(2.0));
  along = t1 / vec2f(vec2i(textureDimensions(scene, 0)));
  let t2 = textureSample(scene, scene_sampler, uv - along / 6.0) + textureSample(scene, scene_sampler, uv + along / 6.0);
  color = t2 * 0.5;
  color.w = dot(
    textureGather(1, scene, scene_sampler, uv + 0.01),
    textureGather(3, scene, scene_sampler, uv + 0.01, vec2i(2, 1)),
  );
}

@fragment
fn main(@location(0) uv_in: vec2f) -> FragmentOutput {
  uv = uv_in;
  main_body();
  return FragmentOutput(color);
}
