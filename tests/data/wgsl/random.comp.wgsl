struct State {
  state: array<array<vec4u, 5>>,
}

@group(0) @binding(0) var<storage, read_write> state: State;

fn mul_high_u32(x: u32, y: u32) -> u32 {
  let half = 16u;
  let mask = 0xffffu;
  let low = (x & mask) * (y & mask);
  let first = (x >> half) * (y & mask) + (low >> half);
  let second = (x & mask) * (y >> half) + (first & mask);
  return (x >> half) * (y >> half) + (first >> half) + (second >> half);
}

fn mul_high_vec2u(x: vec2u, y: vec2u) -> vec2u {
  let half = vec2u(16u);
  let mask = vec2u(0xffffu);
  let low = (x & mask) * (y & mask);
  let first = (x >> half) * (y & mask) + (low >> half);
  let second = (x & mask) * (y >> half) + (first & mask);
  return (x >> half) * (y >> half) + (first >> half) + (second >> half);
}

fn modulo_i32(x: i32, y: i32) -> i32 {
  let rest = x % y;
  return select(rest, rest + y, (rest != i32()) & ((rest ^ y) < i32()));
}

fn philox(counter: ptr<function, vec2u>, key: ptr<function, u32>) -> vec2u {
  var round_ = 0;
  while round_ < 4 {
    let t1 = (*counter).x;
    let low = t1 * 0xd256d193u;
    let high = mul_high_u32(t1, 0xd256d193u);
    *counter = vec2u(high ^ *key ^ (*counter).y, low);
    round_++;
    *key += 0x9e3779b9u;
  }
  return *counter;
}

@compute @workgroup_size(16u)
fn main(@builtin(global_invocation_id) gl_GlobalInvocationID: vec3u) {
  let id = gl_GlobalInvocationID.x;
  var param = state.state[id][0].xy;
  var param_1 = id;
  let bits = philox(&param, &param_1);
  let value = vec2i(bits);
  let divisor = i32(id) - 20;
  let t1 = value.yx >> vec2u(3u);
  let low = vec2i(vec2u(value) * vec2u(t1));
  let t2 = vec2u(value);
  let t3 = vec2u(t1);
  let high = vec2i(mul_high_vec2u(t2, t3) - (t2 >> vec2u(31u)) * t3 - (t3 >> vec2u(31u)) * t2);
  let carry = u32(bits.x + bits.y < bits.x);
  let sum = bits.x + bits.y;
  let borrow = u32(bits.x < bits.y);
  let difference = bits.x - bits.y;
  state.state[id][0] = vec4u(sum, carry, difference, borrow);
  let t4 = vec2u(high);
  let t5 = vec2u(low);
  state.state[id][1] = vec4u(t4, t5);
  state.state[id][2] = vec4u(
    u32(value.x / divisor), u32(modulo_i32(abs(value.y), -divisor)), u32(value.x >> id),
    bits.x >> id,
  );
  state.state[id][3] = vec4u(
    u32(firstLeadingBit(value.x >> id)), firstLeadingBit(bits.y >> (2u * id)), countOneBits(bits.x),
    reverseBits(bits.y),
  );
  state.state[id][4] = vec4u(
    insertBits(bits.x, bits.y, id, 9u), u32(sign(value.x)), u32(clamp(value.y, -5, 1073741824)),
    min(bits.x, bits.y),
  );
}
