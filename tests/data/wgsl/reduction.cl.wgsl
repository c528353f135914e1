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
  var i = global_id.x;
  var sum = 0.0;
  if global_id.x < count {
    loop {
      sum += values[i];
      let t1 = num_groups.x * workgroup_size_x;
      i += t1;
      if i >= count || i < t1 {
        break;
      }
    }
  }
  partial[local_id.x] = sum;
  for (var width = workgroup_size_x >> 1u; width != 0u; width >>= 1u) {
    workgroupBarrier();
    if local_id.x < width {
      partial[local_id.x] += partial[local_id.x + width];
    }
  }
  if local_id.x == 0u {
    sums[group_id.x] = partial[0];
  }
}
