struct Frame {
  delta: f32,
  count: u32,
}

struct Particle {
  position: vec3f,
  life: f32,
  velocity: vec3f,
  bounces: u32,
}

struct Particles {
  particles: array<Particle>,
}

struct Stride16 {
  @size(16) value: f32,
}

struct Field {
  attractors: array<vec3f, 3>,
  strength: array<Stride16, 3>,
}

@id(1) override DAMPING: f32 = 0.5;
@id(0) override workgroup_size_x: u32 = 1u;

@group(0) @binding(999) var<uniform> frame: Frame;
@group(0) @binding(0) var<storage, read_write> particles: Particles;
@group(0) @binding(1) var<uniform> field: Field;

fn mod_f32(x: f32, y: f32) -> f32 {
  return x - y * floor(x / y);
}

fn bounce(position: ptr<function, f32>, velocity: ptr<function, f32>, bounces: ptr<function, u32>) {
  if abs(*position) <= 0.8 {
    return;
  }
  *position = sign(*position) * 0.8;
  var t1 = DAMPING;
  *velocity *= -t1;
  *bounces += 1u;
}

@compute @workgroup_size(workgroup_size_x)
fn main(@builtin(global_invocation_id) gl_GlobalInvocationID: vec3u) {
  let id = gl_GlobalInvocationID.x;
  if id >= frame.count {
    return;
  }
  var particle = particles.particles[id];
  for (var i = 0; i < 3; i++) {
    let pull = field.attractors[i] - particle.position;
    let t1 = pull * (frame.delta * field.strength[i].value) * inverseSqrt(dot(pull, pull) + 0.01);
    particle.velocity += t1;
  }
  particle.position += particle.velocity * frame.delta;
  for (var axis = 0; axis < 3; axis++) {
    var param = particle.position[axis];
    var param_1 = particle.velocity[axis];
    var param_2 = particle.bounces;
    bounce(&param, &param_1, &param_2);
    particle.position[axis] = param;
    particle.velocity[axis] = param_1;
    particle.bounces = param_2;
  }
  particle.life = mod_f32(particle.life - frame.delta, 0.7);
  particles.particles[id].position = particle.position;
  particles.particles[id].life = particle.life;
  particles.particles[id].velocity = particle.velocity;
  particles.particles[id].bounces = particle.bounces;
}
