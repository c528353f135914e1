struct Particle {
  position: vec3f,
  size: f32,
  velocity: vec2f,
}

struct Particles {
  particles: array<Particle>,
}

struct VertexOutput {
  @builtin(position) gl_Position: vec4f,
  @location(0) @interpolate(perspective, centroid) uv: vec2f,
}

@group(0) @binding(4) var<storage> particles: Particles;

@vertex
fn main(@builtin(vertex_index) gl_VertexIndex: u32) -> VertexOutput {
  let particle = particles.particles[i32(gl_VertexIndex)];
  let uv = particle.velocity;
  return VertexOutput(vec4f(particle.position, 1.0) * vec4f(1.0, -1.0, 1.0, 1.0), uv);
}
