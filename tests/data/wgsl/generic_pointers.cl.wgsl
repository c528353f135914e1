@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
var<workgroup> tile: array<u32, 16>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn generic_pointers(
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let own = array<u32, 4>(1u, 0xfffffffeu, 3u, global_id.x);
  tile[local_id.x] = input[global_id.x] ^ 5u;
  workgroupBarrier();
  let t1 = input[global_id.x];
  let t2 = t1 - u32(i32(t1) / 3 * 3);
  var chosen: u32;
  var chosen_root: u32;
  if t2 == 0u {
    chosen = local_id.x >> 1u;
    chosen_root = 1u;
  } else {
    chosen_root = 4u;
    chosen = 0u;
    if t2 == 1u {
      chosen = global_id.x >> 1u;
      chosen_root = 2u;
    }
  }
  var sum = 0u;
  for (var i = 0u; i32(i) < 4; i++) {
    let t3 = chosen + i;
    let t4 = sum * 3u;
    var t5: u32;
    switch chosen_root {
      case 2u {
        t5 = input[t3];
      }
      case 4u {
        t5 = own[t3];
      }
      default {
        t5 = tile[t3];
      }
    }
    sum = t5 + t4;
  }
  let t6 = local_id.x % 5u;
  var sum_1 = 0u;
  for (var i_1 = 0u; i32(i_1) < i32(t6); i_1++) {
    sum_1 = tile[i_1] + sum_1 * 3u;
  }
  output[global_id.x] = sum - sum_1;
}
