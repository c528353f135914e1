@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> limits: array<u32>;
@group(0) @binding(1) var<storage, read_write> squares: array<u32>;
@group(0) @binding(2) var<storage, read_write> triangles: array<u32>;

fn mul_high_u32(x: u32, y: u32) -> u32 {
  let half = 16u;
  let mask = 0xffffu;
  let low = (x & mask) * (y & mask);
  let first = (x >> half) * (y & mask) + (low >> half);
  let second = (x & mask) * (y >> half) + (first & mask);
  return (x >> half) * (y >> half) + (first >> half) + (second >> half);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn series(@builtin(global_invocation_id) global_id: vec3u) {
  let t1 = limits[global_id.x];
  var square_sum = 0u;
  var sum = 0u;
  var sum_1 = 0u;
  if t1 != 0u {
    let t2 = t1 - 1u;
    let t3 = t1 - 2u;
    let t4 = t1 - 3u;
    let t5 = t2 * t3;
    let t6 = mul_high_u32(t2, t3);
    let t7 = t6 & 1u;
    let t8 = t5 >> 1u;
    let t9 = ((t5 * t4) >> 1u) | (((mul_high_u32(t5, t4) + t7 * t4) & 1u) << 31u);
    let t10 = vec2u(t9, t8 | (t7 << 31u)) * vec2u(0x55555556u, 3u);
    square_sum = t1 + t10.x + t10.y - 1u;
    let t11 = u32(t2 < t1) - 1u;
    let t12 = u32(t3 < t1) - 1u;
    let t13 = t2 * t12;
    let t14 = t11 * t3;
    let t15 = t6 + (t13 + t14);
    let t16 = t14 + t6;
    let t17 = t11 * t12 + (mul_high_u32(t11, t3) + u32(t16 < t14)) + (mul_high_u32(t2, t12) + u32(t13 + t16 < t13));
    let t18 = t1 + (t8 | (t15 << 31u));
    sum = t18 - 1u;
    sum_1 = t18 + (((t15 >> 1u) | ((t17 & 1u) << 31u)) + u32(t18 < t1)) - 2u + u32(sum < t18);
  }
  squares[global_id.x] = square_sum;
  let t19 = global_id.x * 2u;
  triangles[t19] = sum;
  triangles[t19 + 1u] = sum_1;
}
