struct Knot_std430 {
  position: vec3f,
  pinned: f32,
  velocity: vec3f,
  strain: f32,
}

struct StructuredBuffer {
  data: array<Knot_std430>,
}

struct Stride16 {
  @size(16) value: vec2f,
}

struct Array_std140_vector_float_2_2 {
  data: array<Stride16, 2>,
}

struct Settings_std140 {
  stiffness: f32,
  @size(12) rest: f32,
  wind: Array_std140_vector_float_2_2,
  frame: mat3x3f,
}

struct RWStructuredBuffer {
  data: array<Knot_std430>,
}

struct Knot {
  position: vec3f,
  pinned: f32,
  velocity: vec3f,
  strain: f32,
}

@id(0) override WIDTH: i32 = 2;

@group(0) @binding(0) var<storage> before: StructuredBuffer;
@group(0) @binding(2) var<uniform> settings: Settings_std140;
@group(0) @binding(1) var<storage, read_write> after: RWStructuredBuffer;

@compute @workgroup_size(4, 4)
fn computeMain(@builtin(global_invocation_id) global_invocation_id: vec3u) {
  let t1 = vec3i(global_invocation_id);
  let t2 = t1.y * WIDTH + t1.x;
  var knot = Knot(
    before.data[t2].position, before.data[t2].pinned, before.data[t2].velocity,
    before.data[t2].strain,
  );
  var force = vec3f(settings.wind.data[t1.x & 1].value, -1.0) * settings.frame;
  var force_1: vec3f;
  for (var y = -1; y <= 1; y++) {
    var x = -1;
    var t3: i32;
    loop {
      if x > 1 {
        t3 = 1;
        break;
      }
      let t4 = t1.xy + vec2i(x, y);
      let t5 = all(t4 == t1.xy) || any(t4 < vec2i(0)) || any(t4 >= vec2i(WIDTH));
      if !t5 {
        let t6 = before.data[t4.y * WIDTH + t4.x].position - knot.position;
        let t7 = length(t6) - settings.rest;
        knot.strain = t7;
        if t7 > 0.3 {
          t3 = 0;
          force_1 = force;
          break;
        }
        force += normalize(t6) * knot.strain * settings.stiffness;
      }
      x++;
    }
    if t3 != 1 {
      force = force_1;
      break;
    }
  }
  if knot.pinned < 0.8 {
    knot.velocity += force * 0.1;
  }
  knot.position += knot.velocity * 0.1;
  after.data[t2].position = knot.position;
  after.data[t2].pinned = knot.pinned;
  after.data[t2].velocity = knot.velocity;
  after.data[t2].strain = knot.strain;
}
