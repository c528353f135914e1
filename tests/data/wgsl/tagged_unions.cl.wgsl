@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> records: array<u32>;
@group(0) @binding(1) var<storage, read_write> values: array<f32>;
@group(0) @binding(2) var<storage, read_write> bits: array<f32>;

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn tagged_unions(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  var payload_i: array<u32, 1>;
  var value_0_i: f32;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = global_id.x * 7u;
  let t2 = t1 + 1u;
  let t3 = (t2 & 3u) * 8u;
  let t4 = (records[t2 >> 2u] >> t3) | ((records[(t1 + 4u) >> 2u] << 1u) << (31u - t3));
  payload_i[0] = t4;
  switch (records[t1 >> 2u] >> ((t1 & 3u) * 8u)) & 3u {
    case 0u {
      let div_i = u32(i32(t4) / 65536);
      let conv3_i = f32(i32(div_i));
      value_0_i = conv3_i;
    }
    case 1u {
      let conv6_i = u32(i32(t4 << 16u) >> 16u);
      let conv8_i = u32(i32(t4) >> 16u);
      let sub_i = conv6_i - conv8_i;
      let conv9_i = f32(i32(sub_i));
      value_0_i = conv9_i;
    }
    case 2u {
      let t5 = t1 + 5u;
      let t6 = (t5 & 3u) * 8u;
      let t7 = (records[t5 >> 2u] >> t6) | ((records[(t1 + 6u) >> 2u] << 1u) << (31u - t6));
      let conv14_i = f32((payload_i[0] >> ((t7 & 3u) * 8u)) & 255u);
      value_0_i = conv14_i;
    }
    default {
      payload_i[0] = (payload_i[0] & 0xffffffu) | 0x3f000000u;
      value_0_i = bitcast<f32>(payload_i[0]);
    }
  }
  let t8 = t1 + 5u;
  let t9 = (t8 & 3u) * 8u;
  let t10 = (records[t8 >> 2u] >> t9) | ((records[(t1 + 6u) >> 2u] << 1u) << (31u - t9));
  let conv19_i = f32(t10 & 0xffffu);
  let mul_i = opaque(value_0_i, zero) * conv19_i;
  values[global_id.x] = mul_i;
  bits[global_id.x] = value_0_i;
}
