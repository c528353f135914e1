struct Surface {
  world: vec3f,
  normal: vec3f,
  uv: vec2f,
  toEye: vec3f,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

const table = array<array<f32, 4>, 4>(
  array<f32, 4>(0.0, 8.0, 2.0, 10.0), array<f32, 4>(12.0, 4.0, 14.0, 6.0),
  array<f32, 4>(3.0, 11.0, 1.0, 9.0), array<f32, 4>(15.0, 7.0, 13.0, 5.0),
);

@group(1) @binding(0) var leaves: texture_2d_array<f32>;
@group(1) @binding(500) var leaves_sampler: sampler;

fn modulo_vec2i(x: vec2i, y: vec2i) -> vec2i {
  let rest = x % y;
  return select(rest, rest + y, (rest != vec2i()) & ((rest ^ y) < vec2i()));
}

@fragment
fn main(
  @builtin(position) gl_FragCoord: vec4f,
  @location(0) surface_world: vec3f,
  @location(1) surface_normal: vec3f,
  @location(2) surface_uv: vec2f,
  @location(3) surface_toEye: vec3f,
) -> FragmentOutput {
  let surface = Surface(surface_world, surface_normal, surface_uv, surface_toEye);
  let pixel = modulo_vec2i(vec2i(gl_FragCoord.xy), vec2i(4));
  let leaf = textureSample(leaves, leaves_sampler, surface.uv, i32(round(2.6 * surface.uv.y)));
  if leaf.w * 24.0 < table[pixel.y][pixel.x] {
    discard;
  }
  let color = vec4f(leaf.xyz, fwidth(leaf.w));
  return FragmentOutput(color);
}
