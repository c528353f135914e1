@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> rows: array<u32>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn radix_sort(@builtin(global_invocation_id) global_id: vec3u) {
  let t1 = global_id.x * 12u;
  var keys: array<u32, 12>;
  keys[0] = rows[t1];
  keys[1] = rows[t1 + 1u];
  keys[2] = rows[t1 + 2u];
  keys[3] = rows[t1 + 3u];
  keys[4] = rows[t1 + 4u];
  keys[5] = rows[t1 + 5u];
  keys[6] = rows[t1 + 6u];
  keys[7] = rows[t1 + 7u];
  keys[8] = rows[t1 + 8u];
  keys[9] = rows[t1 + 9u];
  keys[10] = rows[t1 + 10u];
  keys[11] = rows[t1 + 11u];
  var starts: array<u32, 5>;
  var sorted: array<u32, 12>;
  for (var shift = 0u; shift < 16u; shift += 4u) {
    starts[0] = 0u;
    starts[1] = 0u;
    starts[2] = 0u;
    starts[3] = 0u;
    starts[4] &= 0xffffff00u;
    for (var i7 = 0u; i7 < 24u; i7++) {
      let t2 = (((keys[i7 >> 1u] >> ((i7 & 1u) * 16u)) & 0xffffu) >> shift) & 15u;
      let t3 = t2 + 1u;
      let t4 = (t3 & 3u) * 8u;
      let t5 = t3 >> 2u;
      starts[t5] = (starts[t5] & ~(255u << t4)) | (((((starts[t5] >> t4) & 255u) + 1u) & 255u) << t4);
    }
    let t6 = (((starts[0] >> 16u) & 255u) + ((starts[0] >> 8u) & 255u)) & 255u;
    let t7 = ((starts[0] >> 24u) + t6) & 255u;
    starts[0] = (starts[0] & 0xffffu) | ((t6 << 16u) | (t7 << 24u));
    let t8 = ((starts[1] & 255u) + t7) & 255u;
    let t9 = (((starts[1] >> 8u) & 255u) + t8) & 255u;
    let t10 = (((starts[1] >> 16u) & 255u) + t9) & 255u;
    let t11 = ((starts[1] >> 24u) + t10) & 255u;
    starts[1] = t8 | (t9 << 8u) | (t10 << 16u) | (t11 << 24u);
    let t12 = ((starts[2] & 255u) + t11) & 255u;
    let t13 = (((starts[2] >> 8u) & 255u) + t12) & 255u;
    let t14 = (((starts[2] >> 16u) & 255u) + t13) & 255u;
    let t15 = ((starts[2] >> 24u) + t14) & 255u;
    starts[2] = t12 | (t13 << 8u) | (t14 << 16u) | (t15 << 24u);
    let t16 = ((starts[3] & 255u) + t15) & 255u;
    let t17 = (((starts[3] >> 8u) & 255u) + t16) & 255u;
    let t18 = (((starts[3] >> 16u) & 255u) + t17) & 255u;
    starts[3] = t16 | (t17 << 8u) | (t18 << 16u) | ((((starts[3] >> 24u) + t18) & 255u) << 24u);
    for (var i36 = 0u; i36 < 24u; i36++) {
      let t19 = (keys[i36 >> 1u] >> ((i36 & 1u) * 16u)) & 0xffffu;
      let t20 = t19 >> shift;
      let t21 = (t20 & 3u) * 8u;
      let t22 = (t20 & 15u) >> 2u;
      let t23 = starts[t22] >> t21;
      let t24 = t23 & 255u;
      starts[t22] = (starts[t22] & ~(255u << t21)) | (((t24 + 1u) & 255u) << t21);
      let t25 = (t23 & 1u) * 16u;
      let t26 = t24 >> 1u;
      sorted[t26] = (sorted[t26] & ~(0xffffu << t25)) | (t19 << t25);
    }
    keys[0] = sorted[0];
    keys[1] = sorted[1];
    keys[2] = sorted[2];
    keys[3] = sorted[3];
    keys[4] = sorted[4];
    keys[5] = sorted[5];
    keys[6] = sorted[6];
    keys[7] = sorted[7];
    keys[8] = sorted[8];
    keys[9] = sorted[9];
    keys[10] = sorted[10];
    keys[11] = sorted[11];
  }
  rows[t1] = sorted[0];
  rows[t1 + 1u] = sorted[1];
  rows[t1 + 2u] = sorted[2];
  rows[t1 + 3u] = sorted[3];
  rows[t1 + 4u] = sorted[4];
  rows[t1 + 5u] = sorted[5];
  rows[t1 + 6u] = sorted[6];
  rows[t1 + 7u] = sorted[7];
  rows[t1 + 8u] = sorted[8];
  rows[t1 + 9u] = sorted[9];
  rows[t1 + 10u] = sorted[10];
  rows[t1 + 11u] = sorted[11];
}
