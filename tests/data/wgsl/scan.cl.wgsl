@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> values: array<u32>;
@group(0) @binding(1) var<storage, read_write> totals: array<u32>;
var<workgroup> scan_first: array<u32, 32>;
var<workgroup> scan_second: array<u32, 32>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn scan(
  @builtin(workgroup_id) group_id: vec3u,
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  var t1: u32;
  var t2: u32;
  var t3: u32;
  let idxprom_i = local_id.x;
  scan_first[idxprom_i] = values[global_id.x];
  workgroupBarrier();
  var to_0_i_root = 2u;
  var to_0_i = 0u;
  var reach_0_i = 1u;
  var from_0_i_root = 1u;
  var from_0_i = 0u;
  loop {
    let cmp_i = reach_0_i < workgroup_size_x;
    let t4 = from_0_i * 4u;
    let t5 = t4 + idxprom_i;
    let t6 = from_0_i_root == 1u;
    let t7 = to_0_i_root;
    let t8 = to_0_i;
    if t6 {
      t1 = scan_first[t5];
    } else {
      t1 = scan_second[t5];
    }
    t3 = t1;
    if !cmp_i {
      break;
    }
    let cmp8_not_i = reach_0_i > idxprom_i;
    var cond_i = 0u;
    if !cmp8_not_i {
      let sub_i = idxprom_i - reach_0_i;
      let t9 = t4 + sub_i;
      if t6 {
        t2 = scan_first[t9];
      } else {
        t2 = scan_second[t9];
      }
      cond_i = t2;
    }
    let add_i = cond_i + t1;
    let t10 = t8 * 4u + idxprom_i;
    if t7 == 1u {
      scan_first[t10] = add_i;
    } else {
      scan_second[t10] = add_i;
    }
    workgroupBarrier();
    let shl_i = reach_0_i << 1u;
    to_0_i_root = from_0_i_root;
    to_0_i = from_0_i;
    reach_0_i = shl_i;
    from_0_i_root = t7;
    from_0_i = t8;
  }
  values[global_id.x] = t3;
  let cmp18_i = idxprom_i == 31u;
  if cmp18_i {
    totals[group_id.x] = t3;
  }
}
