// Integrates particles that orbit attractors and bounce off a box.
#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const float DAMPING = 0.5;
struct Particle { vec3 position; float life; vec3 velocity; uint bounces; };
layout(std430, binding = 0) buffer Particles { Particle particles[]; };
layout(std140, binding = 1) uniform Field { vec3 attractors[3]; float strength[3]; };
layout(push_constant) uniform Frame { float delta; uint count; };

void bounce(inout float position, inout float velocity, inout uint bounces) {
    if (abs(position) <= 0.8) return;
    position = sign(position) * 0.8;
    velocity *= -DAMPING;
    bounces++;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= count) return;
    Particle particle = particles[id];
    for (int i = 0; i < 3; i++) {
        vec3 pull = attractors[i] - particle.position;
        particle.velocity += delta * strength[i] * pull * inversesqrt(dot(pull, pull) + 0.01);
    }
    particle.position += delta * particle.velocity;
    for (int axis = 0; axis < 3; axis++) bounce(particle.position[axis], particle.velocity[axis],
        particle.bounces);
    particle.life = mod(particle.life - delta, 0.7);
    particles[id] = particle;
}
