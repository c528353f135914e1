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
  let t1 = global_id.x * 7u;
  let t2 = t1 + 1u;
  let t3 = (t2 & 3u) * 8u;
  let t4 = (records[t2 >> 2u] >> t3) | ((records[(t1 + 4u) >> 2u] << 1u) << (31u - t3));
  var payload = array<u32, 1>(t4);
  var value: f32;
  switch (records[t1 >> 2u] >> ((t1 & 3u) * 8u)) & 3u {
    case 0u {
      value = f32(i32(t4) / 65536);
    }
    case 1u {
      value = f32(i32(u32(i32(t4 << 16u) >> 16u) - u32(i32(t4) >> 16u)));
    }
    case 2u {
      let t5 = t1 + 5u;
      let t6 = (t5 & 3u) * 8u;
      let t7 = (records[t5 >> 2u] >> t6) | ((records[(t1 + 6u) >> 2u] << 1u) << (31u - t6));
      value = f32((payload[0] >> ((t7 & 3u) * 8u)) & 255u);
    }
    default {
      payload = array<u32, 1>((payload[0] & 0xffffffu) | 0x3f000000u);
      value = bitcast<f32>(payload[0]);
    }
  }
  let t8 = t1 + 5u;
  let t9 = (t8 & 3u) * 8u;
  let t10 = (records[t8 >> 2u] >> t9) | ((records[(t1 + 6u) >> 2u] << 1u) << (31u - t9));
  values[global_id.x] = opaque(value, select(0u, num_groups.y, num_groups.x == 0u)) * f32(t10 & 0xffffu);
  bits[global_id.x] = value;
}
