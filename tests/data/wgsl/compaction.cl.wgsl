@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;
override workgroup_area: u32 = workgroup_size_x * workgroup_size_y;
override workgroup_volume: u32 = workgroup_area * workgroup_size_z;

var<private> local_index: u32;
@group(0) @binding(0) var<storage> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> packed: array<u32>;
@group(0) @binding(2) var<storage, read_write> summaries: array<vec2u>;
var<workgroup> collective: array<u32, workgroup_volume>;

fn work_group_scan_exclusive_iadd(value: u32) -> u32 {
  let t1 = local_index;
  collective[t1] = value;
  workgroupBarrier();
  var t2 = workgroup_size_x;
  let t3 = t2 * workgroup_size_y * workgroup_size_z;
  var reach = 1u;
  loop {
    let t4 = t1 >= reach;
    let t5 = collective[t1];
    let t6 = collective[select(t1, t1 - reach, t4)];
    workgroupBarrier();
    collective[t1] = select(t5, t6 + t5, t4);
    workgroupBarrier();
    reach += reach;
    if reach >= t3 {
      break;
    }
  }
  let t7 = t1 == 0u;
  let t8 = select(collective[select(t1 - 1u, t1, t7)], 0u, t7);
  workgroupBarrier();
  return t8;
}

fn work_group_iadd(value: u32) -> u32 {
  let t1 = local_index;
  collective[t1] = value;
  workgroupBarrier();
  var t2 = workgroup_size_x;
  let t3 = t2 * workgroup_size_y * workgroup_size_z;
  var reach = 1u;
  loop {
    let t4 = t1 >= reach;
    let t5 = collective[t1];
    let t6 = collective[select(t1, t1 - reach, t4)];
    workgroupBarrier();
    collective[t1] = select(t5, t6 + t5, t4);
    workgroupBarrier();
    reach += reach;
    if reach >= t3 {
      break;
    }
  }
  let t7 = collective[t3 - 1u];
  workgroupBarrier();
  return t7;
}

fn work_group_smin(value: u32) -> u32 {
  let t1 = local_index;
  collective[t1] = value;
  workgroupBarrier();
  var t2 = workgroup_size_x;
  let t3 = t2 * workgroup_size_y * workgroup_size_z;
  var reach = 1u;
  loop {
    let t4 = t1 >= reach;
    let t5 = collective[t1];
    let t6 = collective[select(t1, t1 - reach, t4)];
    workgroupBarrier();
    collective[t1] = select(t5, u32(min(i32(t6), i32(t5))), t4);
    workgroupBarrier();
    reach += reach;
    if reach >= t3 {
      break;
    }
  }
  let t7 = collective[t3 - 1u];
  workgroupBarrier();
  return t7;
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn compaction(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(workgroup_id) group_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
  @builtin(local_invocation_index) local_index_in: u32,
) {
  local_index = local_index_in;
  let t1 = (global_id.z * (num_groups.y * workgroup_size_y) + global_id.y) * (num_groups.x * workgroup_size_x);
  let t2 = values[t1 + global_id.x];
  let t3 = i32(t2) > 0;
  let t4 = u32(t3);
  let t5 = work_group_scan_exclusive_iadd(t4);
  let t6 = work_group_iadd(t4);
  let t7 = work_group_smin(t2);
  if t3 {
    packed[workgroup_size_x * group_id.x + t5] = t2;
  }
  if local_index == 0u {
    summaries[group_id.x] = vec2u(t6, t7);
  }
}
