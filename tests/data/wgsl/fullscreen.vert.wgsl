struct VertexOutput {
  @builtin(position) gl_Position: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn main(@builtin(vertex_index) gl_VertexIndex: u32) -> VertexOutput {
  let t1 = i32(gl_VertexIndex);
  let uv = vec2f(f32((t1 << 1u) & 2), f32(t1 & 2));
  let t2 = uv * 2.0 - 1.0;
  return VertexOutput(vec4f(t2, 0.0, 1.0) * vec4f(1.0, -1.0, 1.0, 1.0), uv);
}
