@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> rows: array<u32>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn radix_sort(@builtin(global_invocation_id) global_id: vec3u) {
  let t1 = global_id.x * 12u;
  var keys: array<u32, 12>;
  keys[0] = rows[t1];
  let t2 = t1 + 1u;
  keys[1] = rows[t2];
  let t3 = t1 + 2u;
  keys[2] = rows[t3];
  let t4 = t1 + 3u;
  keys[3] = rows[t4];
  let t5 = t1 + 4u;
  keys[4] = rows[t5];
  let t6 = t1 + 5u;
  keys[5] = rows[t6];
  let t7 = t1 + 6u;
  keys[6] = rows[t7];
  let t8 = t1 + 7u;
  keys[7] = rows[t8];
  let t9 = t1 + 8u;
  keys[8] = rows[t9];
  let t10 = t1 + 9u;
  keys[9] = rows[t10];
  let t11 = t1 + 10u;
  keys[10] = rows[t11];
  let t12 = t1 + 11u;
  keys[11] = rows[t12];
  var shift = 0u;
  var starts: array<u32, 5>;
  var sorted: array<u32, 12>;
  loop {
    starts[0] = 0u;
    starts[1] = 0u;
    starts[2] = 0u;
    starts[3] = 0u;
    starts[4] &= 0xffffff00u;
    var i7 = 0u;
    loop {
      let t13 = (((keys[i7 >> 1u] >> ((i7 & 1u) * 16u)) & 0xffffu) >> shift) & 15u;
      let t14 = t13 + 1u;
      let t15 = (t14 & 3u) * 8u;
      let t16 = t14 >> 2u;
      starts[t16] = (starts[t16] & ~(255u << t15)) | (((((starts[t16] >> t15) & 255u) + 1u) & 255u) << t15);
      let t17 = i7 < 23u;
      i7++;
      if !t17 {
        break;
      }
    }
    let t18 = (((starts[0] >> 16u) & 255u) + ((starts[0] >> 8u) & 255u)) & 255u;
    let t19 = ((starts[0] >> 24u) + t18) & 255u;
    starts[0] = (starts[0] & 0xffffu) | ((t18 << 16u) | (t19 << 24u));
    let t20 = ((starts[1] & 255u) + t19) & 255u;
    let t21 = (((starts[1] >> 8u) & 255u) + t20) & 255u;
    let t22 = (((starts[1] >> 16u) & 255u) + t21) & 255u;
    let t23 = ((starts[1] >> 24u) + t22) & 255u;
    starts[1] = t20 | (t21 << 8u) | (t22 << 16u) | (t23 << 24u);
    let t24 = ((starts[2] & 255u) + t23) & 255u;
    let t25 = (((starts[2] >> 8u) & 255u) + t24) & 255u;
    let t26 = (((starts[2] >> 16u) & 255u) + t25) & 255u;
    let t27 = ((starts[2] >> 24u) + t26) & 255u;
    starts[2] = t24 | (t25 << 8u) | (t26 << 16u) | (t27 << 24u);
    let t28 = ((starts[3] & 255u) + t27) & 255u;
    let t29 = (((starts[3] >> 8u) & 255u) + t28) & 255u;
    let t30 = (((starts[3] >> 16u) & 255u) + t29) & 255u;
    starts[3] = t28 | (t29 << 8u) | (t30 << 16u) | ((((starts[3] >> 24u) + t30) & 255u) << 24u);
    var i36 = 0u;
    loop {
      let t31 = (keys[i36 >> 1u] >> ((i36 & 1u) * 16u)) & 0xffffu;
      let t32 = t31 >> shift;
      let t33 = (t32 & 3u) * 8u;
      let t34 = (t32 & 15u) >> 2u;
      let t35 = starts[t34] >> t33;
      let t36 = t35 & 255u;
      starts[t34] = (starts[t34] & ~(255u << t33)) | (((t36 + 1u) & 255u) << t33);
      let t37 = (t35 & 1u) * 16u;
      let t38 = t36 >> 1u;
      sorted[t38] = (sorted[t38] & ~(0xffffu << t37)) | (t31 << t37);
      let t39 = i36 < 23u;
      i36++;
      if !t39 {
        break;
      }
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
    let t40 = shift < 12u;
    shift += 4u;
    if !t40 {
      break;
    }
  }
  rows[t1] = sorted[0];
  rows[t2] = sorted[1];
  rows[t3] = sorted[2];
  rows[t4] = sorted[3];
  rows[t5] = sorted[4];
  rows[t6] = sorted[5];
  rows[t7] = sorted[6];
  rows[t8] = sorted[7];
  rows[t9] = sorted[8];
  rows[t10] = sorted[9];
  rows[t11] = sorted[10];
  rows[t12] = sorted[11];
}
