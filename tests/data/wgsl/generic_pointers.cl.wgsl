@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
var<workgroup> generic_pointers_tile: array<u32, 16>;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn generic_pointers(
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  var own_i: array<u32, 4>;
  var chosen_0_i_root: u32;
  var chosen_0_i: u32;
  var t1: u32;
  let conv_i = global_id.x;
  own_i[0] = 1u;
  own_i[1] = 0xfffffffeu;
  own_i[2] = 3u;
  own_i[3] = conv_i;
  let xor_i = input[conv_i] ^ 5u;
  generic_pointers_tile[local_id.x] = xor_i;
  workgroupBarrier();
  let t2 = input[conv_i];
  let t3 = t2 - u32(i32(t2) / 3) * 3u;
  let cmp_i = t3 == 0u;
  if cmp_i {
    chosen_0_i_root = 1u;
    chosen_0_i = local_id.x >> 1u;
  } else {
    let cmp9_i = t3 == 1u;
    chosen_0_i_root = 4u;
    chosen_0_i = 0u;
    if cmp9_i {
      chosen_0_i_root = 2u;
      chosen_0_i = conv_i >> 1u;
    }
  }
  var i_06 = 0u;
  var sum_05 = 0u;
  var sum_0_lcssa = 0u;
  if true {
    loop {
      let mul = sum_05 * 3u;
      let t4 = chosen_0_i + i_06;
      switch chosen_0_i_root {
        case 2u {
          t1 = input[t4];
        }
        case 4u {
          t1 = own_i[t4];
        }
        default {
          t1 = generic_pointers_tile[t4];
        }
      }
      let add = t1 + mul;
      let inc = i_06 + 1u;
      let cmp = i32(inc) < 4;
      i_06 = inc;
      sum_05 = add;
      sum_0_lcssa = add;
      if !cmp {
        break;
      }
    }
  }
  let t5 = local_id.x % 5u;
  let cmp4 = i32(t5) > 0;
  var i_06_1 = 0u;
  var sum_05_1 = 0u;
  var sum_0_lcssa_1 = 0u;
  if cmp4 {
    loop {
      let mul_1 = sum_05_1 * 3u;
      let add_1 = generic_pointers_tile[i_06_1] + mul_1;
      let inc_1 = i_06_1 + 1u;
      let cmp_1 = i32(inc_1) < i32(t5);
      i_06_1 = inc_1;
      sum_05_1 = add_1;
      sum_0_lcssa_1 = add_1;
      if !cmp_1 {
        break;
      }
    }
  }
  let sub_i = sum_0_lcssa - sum_0_lcssa_1;
  output[conv_i] = sub_i;
}
