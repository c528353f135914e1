@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> rows: array<u32>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn radix_sort(@builtin(global_invocation_id) global_id: vec3u) {
  var keys_i: array<u32, 12>;
  var starts_i: array<u32, 5>;
  var sorted_i: array<u32, 12>;
  let t1 = global_id.x * 12u;
  keys_i[0] = rows[t1];
  let t2 = t1 + 1u;
  keys_i[1] = rows[t2];
  let t3 = t1 + 2u;
  keys_i[2] = rows[t3];
  let t4 = t1 + 3u;
  keys_i[3] = rows[t4];
  let t5 = t1 + 4u;
  keys_i[4] = rows[t5];
  let t6 = t1 + 5u;
  keys_i[5] = rows[t6];
  let t7 = t1 + 6u;
  keys_i[6] = rows[t7];
  let t8 = t1 + 7u;
  keys_i[7] = rows[t8];
  let t9 = t1 + 8u;
  keys_i[8] = rows[t9];
  let t10 = t1 + 9u;
  keys_i[9] = rows[t10];
  let t11 = t1 + 10u;
  keys_i[10] = rows[t11];
  let t12 = t1 + 11u;
  keys_i[11] = rows[t12];
  var shift_0_i6 = 0u;
  loop {
    starts_i[0] = 0u;
    starts_i[1] = 0u;
    starts_i[2] = 0u;
    starts_i[3] = 0u;
    starts_i[4] &= 0xffffff00u;
    var i7_0_i2 = 0u;
    loop {
      let shr_i = ((keys_i[i7_0_i2 >> 1u] >> ((i7_0_i2 & 1u) * 16u)) & 0xffffu) >> shift_0_i6;
      let and_i = shr_i & 15u;
      let t13 = and_i + 1u;
      let t14 = (t13 & 3u) * 8u;
      let t15 = t13 >> 2u;
      let inc16_i = (((starts_i[t15] >> t14) & 255u) + 1u) & 255u;
      starts_i[t15] = (starts_i[t15] & ~(255u << t14)) | (inc16_i << t14);
      let inc18_i = i7_0_i2 + 1u;
      let cmp9_i = i7_0_i2 < 23u;
      i7_0_i2 = inc18_i;
      if !cmp9_i {
        break;
      }
    }
    let add31_i_1 = (((starts_i[0] >> 16u) & 255u) + ((starts_i[0] >> 8u) & 255u)) & 255u;
    let add31_i_2 = ((starts_i[0] >> 24u) + add31_i_1) & 255u;
    starts_i[0] = (starts_i[0] & 0xffffu) | ((add31_i_1 << 16u) | (add31_i_2 << 24u));
    let add31_i_3 = ((starts_i[1] & 255u) + add31_i_2) & 255u;
    let add31_i_4 = (((starts_i[1] >> 8u) & 255u) + add31_i_3) & 255u;
    let add31_i_5 = (((starts_i[1] >> 16u) & 255u) + add31_i_4) & 255u;
    let add31_i_6 = ((starts_i[1] >> 24u) + add31_i_5) & 255u;
    starts_i[1] = add31_i_3 | (add31_i_4 << 8u) | (add31_i_5 << 16u) | (add31_i_6 << 24u);
    let add31_i_7 = ((starts_i[2] & 255u) + add31_i_6) & 255u;
    let add31_i_8 = (((starts_i[2] >> 8u) & 255u) + add31_i_7) & 255u;
    let add31_i_9 = (((starts_i[2] >> 16u) & 255u) + add31_i_8) & 255u;
    let add31_i_10 = ((starts_i[2] >> 24u) + add31_i_9) & 255u;
    starts_i[2] = add31_i_7 | (add31_i_8 << 8u) | (add31_i_9 << 16u) | (add31_i_10 << 24u);
    let add31_i_11 = ((starts_i[3] & 255u) + add31_i_10) & 255u;
    let add31_i_12 = (((starts_i[3] >> 8u) & 255u) + add31_i_11) & 255u;
    let add31_i_13 = (((starts_i[3] >> 16u) & 255u) + add31_i_12) & 255u;
    let add31_i_14 = ((starts_i[3] >> 24u) + add31_i_13) & 255u;
    starts_i[3] = add31_i_11 | (add31_i_12 << 8u) | (add31_i_13 << 16u) | (add31_i_14 << 24u);
    var i36_0_i4 = 0u;
    loop {
      let t16 = (keys_i[i36_0_i4 >> 1u] >> ((i36_0_i4 & 1u) * 16u)) & 0xffffu;
      let shr48_i = t16 >> shift_0_i6;
      let and49_i = shr48_i & 15u;
      let t17 = (shr48_i & 3u) * 8u;
      let t18 = and49_i >> 2u;
      let t19 = starts_i[t18] >> t17;
      let t20 = t19 & 255u;
      let inc52_i = (t20 + 1u) & 255u;
      starts_i[t18] = (starts_i[t18] & ~(255u << t17)) | (inc52_i << t17);
      let t21 = (t19 & 1u) * 16u;
      let t22 = t20 >> 1u;
      sorted_i[t22] = (sorted_i[t22] & ~(0xffffu << t21)) | (t16 << t21);
      let inc56_i = i36_0_i4 + 1u;
      let cmp38_i = i36_0_i4 < 23u;
      i36_0_i4 = inc56_i;
      if !cmp38_i {
        break;
      }
    }
    keys_i[0] = sorted_i[0];
    keys_i[1] = sorted_i[1];
    keys_i[2] = sorted_i[2];
    keys_i[3] = sorted_i[3];
    keys_i[4] = sorted_i[4];
    keys_i[5] = sorted_i[5];
    keys_i[6] = sorted_i[6];
    keys_i[7] = sorted_i[7];
    keys_i[8] = sorted_i[8];
    keys_i[9] = sorted_i[9];
    keys_i[10] = sorted_i[10];
    keys_i[11] = sorted_i[11];
    let add72_i = shift_0_i6 + 4u;
    let cmp4_i = shift_0_i6 < 12u;
    shift_0_i6 = add72_i;
    if !cmp4_i {
      break;
    }
  }
  rows[t1] = sorted_i[0];
  rows[t2] = sorted_i[1];
  rows[t3] = sorted_i[2];
  rows[t4] = sorted_i[3];
  rows[t5] = sorted_i[4];
  rows[t6] = sorted_i[5];
  rows[t7] = sorted_i[6];
  rows[t8] = sorted_i[7];
  rows[t9] = sorted_i[8];
  rows[t10] = sorted_i[9];
  rows[t11] = sorted_i[10];
  rows[t12] = sorted_i[11];
}
