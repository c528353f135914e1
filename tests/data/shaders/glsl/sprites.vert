// Particles pulled from a storage buffer, with a point size that WebGPU does not have.
#version 450
struct Particle { vec3 position; float size; vec2 velocity; };
layout(std430, binding = 4) readonly buffer Particles { Particle particles[]; };
layout(location = 0) centroid out vec2 uv;

void main() {
    Particle particle = particles[gl_VertexIndex];
    uv = particle.velocity;
    gl_Position = vec4(particle.position, 1.0);
    gl_PointSize = clamp(8.0 * particle.size / gl_Position.w, 1.0, 64.0);
}
