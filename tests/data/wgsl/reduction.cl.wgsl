struct Arguments {
  count: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;
@id(3) override partial_bytes: u32;
override partial_padded: u32 = partial_bytes + 3u;
override partial_length: u32 = partial_padded / 4u;

@group(0) @binding(0) var<storage> values: array<f32>;
@group(0) @binding(1) var<storage, read_write> sums: array<f32>;
var<workgroup> partial: array<f32, partial_length>;
@group(0) @binding(2) var<uniform> arguments: Arguments;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn reduction(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(workgroup_id) group_id: vec3u,
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let count = arguments.count;
  let cmp_i1 = global_id.x < count;
  var i_0_i3 = global_id.x;
  var sum_0_i2 = 0.0;
  var sum_0_i_lcssa = 0.0;
  if cmp_i1 {
    loop {
      let add_i = sum_0_i2 + values[i_0_i3];
      let t1 = num_groups.x * workgroup_size_x;
      let t2 = t1 + i_0_i3;
      let cmp_i = t2 < count && t2 >= t1;
      i_0_i3 = t2;
      sum_0_i2 = add_i;
      sum_0_i_lcssa = add_i;
      if !cmp_i {
        break;
      }
    }
  }
  partial[local_id.x] = sum_0_i_lcssa;
  var t3 = workgroup_size_x >> 1u;
  let cmp8_not_i5 = t3 == 0u;
  var width_0_i6 = t3;
  if !cmp8_not_i5 {
    loop {
      workgroupBarrier();
      let cmp12_i = local_id.x < width_0_i6;
      if cmp12_i {
        let add17_i = partial[local_id.x + width_0_i6] + partial[local_id.x];
        partial[local_id.x] = add17_i;
      }
      let t4 = width_0_i6 >> 1u;
      let cmp8_not_i = t4 == 0u;
      width_0_i6 = t4;
      if cmp8_not_i {
        break;
      }
    }
  }
  let cmp21_i = local_id.x == 0u;
  if cmp21_i {
    sums[group_id.x] = partial[0];
  }
}
