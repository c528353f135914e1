struct Struct {
  member0: u32,
  member1: u32,
}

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
  let cmp_i1_not = t1 == 0u;
  var square_sum_0_i_lcssa9 = 0u;
  var sum_0_i_lcssa = 0u;
  var sum_0_i_lcssa_1 = 0u;
  if !cmp_i1_not {
    let t2 = t1 + 0xffffffffu;
    let t3 = t1 + 0xfffffffeu;
    let t4 = t1 + 0xfffffffdu;
    let t5 = t2 * t3;
    let t6 = Struct(t2 * t3, mul_high_u32(t2, t3)).member1;
    let t7 = t6 & 1u;
    let t8 = ((Struct(t5 * t4, mul_high_u32(t5, t4)).member1 + t7 * t4) & 1u) << 31u;
    let t9 = t5 >> 1u;
    let t10 = vec2u(((t5 * t4) >> 1u) | t8, t9 | (t7 << 31u)) * vec2u(0x55555556u, 3u);
    let t11 = u32(t2 < t1) + 0xffffffffu;
    let t12 = u32(t3 < t1) + 0xffffffffu;
    let t13 = t2 * t12;
    let t14 = t11 * t3;
    let t15 = t6 + (t13 + t14);
    let t16 = t14 + t6;
    let t17 = t11 * t12 + (Struct(t11 * t3, mul_high_u32(t11, t3)).member1 + u32(t16 < t14));
    let t18 = Struct(t2 * t12, mul_high_u32(t2, t12)).member1 + u32(t13 + t16 < t13);
    let t19 = t1 + (t9 | (t15 << 31u));
    let t20 = t19 + 0xffffffffu;
    let t21 = t19 + (((t15 >> 1u) | (((t17 + t18) & 1u) << 31u)) + u32(t19 < t1));
    square_sum_0_i_lcssa9 = t1 + t10.x + t10.y + 0xffffffffu;
    sum_0_i_lcssa = t20;
    sum_0_i_lcssa_1 = t21 + 0xfffffffeu + u32(t20 < t19);
  }
  squares[global_id.x] = square_sum_0_i_lcssa9;
  let t22 = global_id.x * 2u;
  triangles[t22] = sum_0_i_lcssa;
  triangles[t22 + 1u] = sum_0_i_lcssa_1;
}
