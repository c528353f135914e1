struct View {
  @size(24) padding: u32,
  exposure: f32,
}

struct FragmentOutput {
  @location(0) color: vec4f,
}

@group(0) @binding(999) var<uniform> view: View;

@fragment
fn main(
  @location(0) @interpolate(flat) identity: vec3i,
  @location(1) @interpolate(linear) tint: vec4f,
  @location(2) frame_0: vec2f,
  @location(3) frame_1: vec2f,
) -> FragmentOutput {
  let frame = mat2x2f(frame_0, frame_1);
  let t1 = vec3f(identity);
  let color = tint * view.exposure + vec4f(t1, determinant(frame) + frame[1].x);
  return FragmentOutput(color);
}
