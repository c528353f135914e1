@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> rows: array<u32>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn radix_sort(@builtin(global_invocation_id) global_id: vec3u) {
  var keys_i: array<u32, 12>;
  var starts_i: array<u32, 5>;
  var sorted_i: array<u32, 12>;
  keys_i[0] = rows[global_id.x * 12u];
  keys_i[1] = rows[global_id.x * 12u + 1u];
  keys_i[2] = rows[global_id.x * 12u + 2u];
  keys_i[3] = rows[global_id.x * 12u + 3u];
  keys_i[4] = rows[global_id.x * 12u + 4u];
  keys_i[5] = rows[global_id.x * 12u + 5u];
  keys_i[6] = rows[global_id.x * 12u + 6u];
  keys_i[7] = rows[global_id.x * 12u + 7u];
  keys_i[8] = rows[global_id.x * 12u + 8u];
  keys_i[9] = rows[global_id.x * 12u + 9u];
  keys_i[10] = rows[global_id.x * 12u + 10u];
  keys_i[11] = rows[global_id.x * 12u + 11u];
  var shift_0_i6 = 0u;
  loop {
    starts_i[0] = 0u;
    starts_i[1] = 0u;
    starts_i[2] = 0u;
    starts_i[3] = 0u;
    starts_i[4] &= 0xffffff00u;
    var i7_0_i2 = 0u;
    loop {
      let t1 = i7_0_i2 * 2u;
      let shr_i = ((keys_i[t1 >> 2u] >> ((t1 & 3u) * 8u)) & 0xffffu) >> shift_0_i6;
      let and_i = shr_i & 15u;
      let t2 = and_i + 1u;
      let inc16_i = (((starts_i[t2 >> 2u] >> ((t2 & 3u) * 8u)) & 255u) + 1u) & 255u;
      let t3 = and_i + 1u;
      let t4 = t3 >> 2u;
      let t5 = (t3 & 3u) * 8u;
      starts_i[t4] = (starts_i[t4] & ~(255u << t5)) | (inc16_i << t5);
      let inc18_i = i7_0_i2 + 1u;
      let cmp9_i = i7_0_i2 < 23u;
      i7_0_i2 = inc18_i;
      if !cmp9_i {
        break;
      }
    }
    let add31_i_1 = (((starts_i[0] >> 16u) & 255u) + ((starts_i[0] >> 8u) & 255u)) & 255u;
    starts_i[0] = (starts_i[0] & 0xff00ffffu) | (add31_i_1 << 16u);
    let add31_i_2 = (((starts_i[0] >> 24u) & 255u) + add31_i_1) & 255u;
    starts_i[0] = (starts_i[0] & 0xffffffu) | (add31_i_2 << 24u);
    let add31_i_3 = ((starts_i[1] & 255u) + add31_i_2) & 255u;
    starts_i[1] = (starts_i[1] & 0xffffff00u) | add31_i_3;
    let add31_i_4 = (((starts_i[1] >> 8u) & 255u) + add31_i_3) & 255u;
    starts_i[1] = (starts_i[1] & 0xffff00ffu) | (add31_i_4 << 8u);
    let add31_i_5 = (((starts_i[1] >> 16u) & 255u) + add31_i_4) & 255u;
    starts_i[1] = (starts_i[1] & 0xff00ffffu) | (add31_i_5 << 16u);
    let add31_i_6 = (((starts_i[1] >> 24u) & 255u) + add31_i_5) & 255u;
    starts_i[1] = (starts_i[1] & 0xffffffu) | (add31_i_6 << 24u);
    let add31_i_7 = ((starts_i[2] & 255u) + add31_i_6) & 255u;
    starts_i[2] = (starts_i[2] & 0xffffff00u) | add31_i_7;
    let add31_i_8 = (((starts_i[2] >> 8u) & 255u) + add31_i_7) & 255u;
    starts_i[2] = (starts_i[2] & 0xffff00ffu) | (add31_i_8 << 8u);
    let add31_i_9 = (((starts_i[2] >> 16u) & 255u) + add31_i_8) & 255u;
    starts_i[2] = (starts_i[2] & 0xff00ffffu) | (add31_i_9 << 16u);
    let add31_i_10 = (((starts_i[2] >> 24u) & 255u) + add31_i_9) & 255u;
    starts_i[2] = (starts_i[2] & 0xffffffu) | (add31_i_10 << 24u);
    let add31_i_11 = ((starts_i[3] & 255u) + add31_i_10) & 255u;
    starts_i[3] = (starts_i[3] & 0xffffff00u) | add31_i_11;
    let add31_i_12 = (((starts_i[3] >> 8u) & 255u) + add31_i_11) & 255u;
    starts_i[3] = (starts_i[3] & 0xffff00ffu) | (add31_i_12 << 8u);
    let add31_i_13 = (((starts_i[3] >> 16u) & 255u) + add31_i_12) & 255u;
    starts_i[3] = (starts_i[3] & 0xff00ffffu) | (add31_i_13 << 16u);
    let add31_i_14 = (((starts_i[3] >> 24u) & 255u) + add31_i_13) & 255u;
    starts_i[3] = (starts_i[3] & 0xffffffu) | (add31_i_14 << 24u);
    var i36_0_i4 = 0u;
    loop {
      let t6 = i36_0_i4 * 2u;
      let t7 = (keys_i[t6 >> 2u] >> ((t6 & 3u) * 8u)) & 0xffffu;
      let shr48_i = t7 >> shift_0_i6;
      let and49_i = shr48_i & 15u;
      let t8 = (starts_i[and49_i >> 2u] >> ((and49_i & 3u) * 8u)) & 255u;
      let inc52_i = (t8 + 1u) & 255u;
      let t9 = and49_i >> 2u;
      let t10 = (and49_i & 3u) * 8u;
      starts_i[t9] = (starts_i[t9] & ~(255u << t10)) | (inc52_i << t10);
      let t11 = t8 * 2u;
      let t12 = t11 >> 2u;
      let t13 = (t11 & 3u) * 8u;
      sorted_i[t12] = (sorted_i[t12] & ~(0xffffu << t13)) | (t7 << t13);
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
  rows[global_id.x * 12u] = sorted_i[0];
  rows[global_id.x * 12u + 1u] = sorted_i[1];
  rows[global_id.x * 12u + 2u] = sorted_i[2];
  rows[global_id.x * 12u + 3u] = sorted_i[3];
  rows[global_id.x * 12u + 4u] = sorted_i[4];
  rows[global_id.x * 12u + 5u] = sorted_i[5];
  rows[global_id.x * 12u + 6u] = sorted_i[6];
  rows[global_id.x * 12u + 7u] = sorted_i[7];
  rows[global_id.x * 12u + 8u] = sorted_i[8];
  rows[global_id.x * 12u + 9u] = sorted_i[9];
  rows[global_id.x * 12u + 10u] = sorted_i[10];
  rows[global_id.x * 12u + 11u] = sorted_i[11];
}
