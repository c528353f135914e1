struct Draws {
  tints: array<vec4f>,
}

struct View {
  rotation: array<vec4f, 1>,
  pan: vec2f,
}

struct DrawParameters {
  base_vertex: i32,
  base_instance: u32,
  draw_index: u32,
  view_index: u32,
}

struct VertexOutput {
  @builtin(position) @invariant gl_Position: vec4f,
  @location(0) @interpolate(flat) identity: vec3i,
  @location(1) @interpolate(linear) tint: vec4f,
  @location(2) frame_0: vec2f,
  @location(3) frame_1: vec2f,
}

@group(0) @binding(0) var<storage> draws: Draws;
@group(0) @binding(999) var<uniform> view: View;
@group(0) @binding(998) var<uniform> draw_parameters: DrawParameters;

@vertex
fn main(
  @builtin(vertex_index) gl_VertexIndex: u32,
  @builtin(instance_index) gl_InstanceIndex: u32,
  @location(0) position: vec3f,
  @location(1) placement_0: vec2f,
  @location(2) placement_1: vec2f,
  @location(3) placement_2: vec2f,
) -> VertexOutput {
  let t1 = i32(gl_InstanceIndex);
  let t2 = i32(draw_parameters.base_instance);
  let placement = mat3x2f(placement_0, placement_1, placement_2);
  let instance = t1 - t2;
  let identity = vec3i(instance, i32(gl_VertexIndex) - draw_parameters.base_vertex, t1);
  let tint = draws.tints[i32(draw_parameters.draw_index) + t2 + instance] * position.x;
  let frame = mat2x2f(view.rotation[0].xy, view.rotation[0].zw) * mat2x2f(placement[0], placement[1]);
  let place = mat2x2f(view.rotation[0].xy, view.rotation[0].zw) * position.xy + placement * vec3f(view.pan, f32(instance)) * 0.2;
  return VertexOutput(
    vec4f(place, 0.5, 1.0 + position.z) * vec4f(1.0, -1.0, 1.0, 1.0), identity, tint, frame[0],
    frame[1],
  );
}
