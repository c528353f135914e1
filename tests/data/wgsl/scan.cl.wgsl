@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> totals: array<u32>;
var<workgroup> first: array<u32, 32>;
var<workgroup> second: array<u32, 32>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn scan(
  @builtin(workgroup_id) group_id: vec3u,
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  first[local_id.x] = values[global_id.x];
  workgroupBarrier();
  var to_root = 2u;
  var to = 0u;
  var reach = 1u;
  var from_root = 1u;
  var from_ = 0u;
  var t5: u32;
  loop {
    let t10 = to_root;
    let t11 = to;
    let t1 = from_ * 4u;
    let t2 = t1 + local_id.x;
    let t3 = from_root == 1u;
    let t4 = reach < workgroup_size_x;
    if t3 {
      t5 = first[t2];
    } else {
      t5 = second[t2];
    }
    if !t4 {
      break;
    }
    var t6 = 0u;
    if reach <= local_id.x {
      let t7 = t1 + (local_id.x - reach);
      if t3 {
        t6 = first[t7];
      } else {
        t6 = second[t7];
      }
    }
    let t8 = t6 + t5;
    let t9 = to * 4u + local_id.x;
    if to_root == 1u {
      first[t9] = t8;
    } else {
      second[t9] = t8;
    }
    workgroupBarrier();
    reach <<= 1u;
    to_root = from_root;
    to = from_;
    from_root = t10;
    from_ = t11;
  }
  values[global_id.x] = t5;
  if local_id.x == 31u {
    totals[group_id.x] = t5;
  }
}
