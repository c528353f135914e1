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

struct Knot_std430_logical {
  position: vec3f,
  pinned: f32,
  velocity: vec3f,
  strain: f32,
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
  var t1: Knot_std430_logical;
  var force: vec3f;
  var force_1: vec3f;
  var t2: i32;
  var force_2: vec3f;
  var t3: bool;
  var t4: bool;
  var t5: Knot_std430_logical;
  let t6 = vec3i(global_invocation_id).y * WIDTH + vec3i(global_invocation_id).x;
  let t7 = before._member0[t6].position;
  t1.position = t7;
  let t8 = before._member0[t6].pinned;
  t1.pinned = t8;
  let t9 = before._member0[t6].velocity;
  t1.velocity = t9;
  let t10 = before._member0[t6].strain;
  t1.strain = t10;
  var knot = Knot(t7, t8, t9, t10);
  let t11 = vec3f(settings.wind.data[vec3i(global_invocation_id).x & 1].value, -1.0);
  var y = -1;
  var force_3 = t11 * settings.frame;
  loop {
    if y > 1 {
      force_1 = force_3;
      break;
    }
    var x = -1;
    force_1 = force_3;
    loop {
      if x > 1 {
        t2 = 1;
        force_2 = force;
        break;
      }
      let t12 = vec3i(global_invocation_id).xy + vec2i(x, y);
      if all(t12 == vec3i(global_invocation_id).xy) {
        t3 = true;
      } else {
        t3 = any(t12 < vec2i(0));
      }
      if t3 {
        t4 = true;
      } else {
        t4 = any(t12 >= vec2i(WIDTH));
      }
      if !t4 {
        let t13 = t12.y * WIDTH + t12.x;
        let t14 = before._member0[t13].position;
        t5.position = t14;
        t5.pinned = before._member0[t13].pinned;
        t5.velocity = before._member0[t13].velocity;
        t5.strain = before._member0[t13].strain;
        let t15 = t14 - knot.position;
        let t16 = length(t15) - settings.rest;
        knot.strain = t16;
        if t16 > 0.3 {
          t2 = 0;
          force_2 = force_1;
          break;
        }
        let force_4 = force_1 + normalize(t15) * knot.strain * settings.stiffness;
        force_1 = force_4;
      }
      x++;
    }
    if t2 != 1 {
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
  let t17 = vec3i(global_invocation_id).y * WIDTH + vec3i(global_invocation_id).x;
  after._member0[t17].position = knot.position;
  after._member0[t17].pinned = knot.pinned;
  after._member0[t17].velocity = knot.velocity;
  after._member0[t17].strain = knot.strain;
}
