struct Knot_std430 {
  position: vec3f,
  pinned: f32,
  velocity: vec3f,
  strain: f32,
}

struct StructuredBuffer {
  _member0: array<Knot_std430>,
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
  _member0: array<Knot_std430>,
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
  var force: vec3f;
  var force_1: vec3f;
  var t1: i32;
  var force_2: vec3f;
  var t2: bool;
  var t3: bool;
  let t4 = vec3i(global_invocation_id);
  let t5 = t4.y * WIDTH + t4.x;
  var knot = Knot(before._member0[t5].position, before._member0[t5].pinned, before._member0[t5].velocity, before._member0[t5].strain);
  var y = -1;
  var force_3 = vec3f(settings.wind.data[t4.x & 1].value, -1.0) * settings.frame;
  loop {
    if y > 1 {
      force_1 = force_3;
      break;
    }
    var x = -1;
    force_1 = force_3;
    loop {
      if x > 1 {
        t1 = 1;
        force_2 = force;
        break;
      }
      let t6 = t4.xy + vec2i(x, y);
      if all(t6 == t4.xy) {
        t2 = true;
      } else {
        t2 = any(t6 < vec2i(0));
      }
      if t2 {
        t3 = true;
      } else {
        t3 = any(t6 >= vec2i(WIDTH));
      }
      if !t3 {
        let t7 = before._member0[t6.y * WIDTH + t6.x].position - knot.position;
        let t8 = length(t7) - settings.rest;
        knot.strain = t8;
        if t8 > 0.3 {
          t1 = 0;
          force_2 = force_1;
          break;
        }
        let force_4 = force_1 + normalize(t7) * knot.strain * settings.stiffness;
        force_1 = force_4;
      }
      x++;
    }
    if t1 != 1 {
      force_1 = force_2;
      break;
    }
    y++;
    force_3 = force_1;
    force = force_2;
  }
  if knot.pinned < 0.8 {
    knot.velocity += force_1 * 0.1;
  }
  knot.position += knot.velocity * 0.1;
  after._member0[t5].position = knot.position;
  after._member0[t5].pinned = knot.pinned;
  after._member0[t5].velocity = knot.velocity;
  after._member0[t5].strain = knot.strain;
}
