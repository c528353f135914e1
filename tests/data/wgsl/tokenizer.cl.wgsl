struct Arguments {
  width: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> text: array<u32>;
@group(0) @binding(1) var<storage, read_write> counts: array<vec4u>;
@group(0) @binding(2) var<uniform> arguments: Arguments;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn tokenizer(@builtin(global_invocation_id) global_id: vec3u) {
  var words_2_i: u32;
  var numbers_2_i: u32;
  var total_2_i: u32;
  var at_4_i: u32;
  var entry: u32;
  var to_for_end_i = false;
  var go_round = false;
  var t1: u32;
  var t2: u32;
  var t3: u32;
  let width = arguments.width;
  let mul_i = global_id.x * width;
  let t4 = mul_i + width;
  let t5 = (((text[mul_i >> 2u] >> ((mul_i & 3u) * 8u)) & 255u) + 208u) & 255u;
  let or_cond_i = t5 < 10u;
  var words_1_i = 0u;
  var numbers_1_i = 0u;
  var total_1_i = 0u;
  var at_2_i = mul_i;
  var words_0_i = 0u;
  var numbers_0_i = 0u;
  var total_0_i = 0u;
  var at_0_i = mul_i;
  if or_cond_i {
    entry = 1u;
  } else {
    entry = 0u;
  }
  loop {
    to_for_end_i = false;
    go_round = false;
    switch entry {
      case 0u, default {
        let inc_i = words_0_i + 1u;
        var at_1_i = at_0_i;
        loop {
          let t6 = at_1_i + 1u;
          words_2_i = inc_i;
          numbers_2_i = numbers_0_i;
          total_2_i = total_0_i;
          at_4_i = t4;
          if t6 == t4 {
            break;
          }
          let or_cond60_i = ((((text[t6 >> 2u] >> ((t6 & 3u) * 8u)) & 255u) + 198u) & 255u) < 246u;
          at_1_i = t6;
          words_1_i = inc_i;
          numbers_1_i = numbers_0_i;
          total_1_i = total_0_i;
          at_2_i = t6;
          if !or_cond60_i {
            entry = 1u;
            go_round = true;
            break;
          }
        }
      }
      case 1u {
        let inc17_i = numbers_1_i + 1u;
        var value_0_i = 0u;
        var at_3_i = at_2_i;
        loop {
          t1 = value_0_i;
          t3 = at_3_i;
          let t7 = (text[at_3_i >> 2u] >> ((at_3_i & 3u) * 8u)) & 255u;
          t2 = t7;
          let or_cond61_i = ((t7 + 208u) & 255u) < 10u;
          if !or_cond61_i {
            to_for_end_i = true;
            break;
          }
          let mul24_i = (value_0_i - u32(i32(value_0_i) / 1000) * 1000u) * 10u;
          let add_i = mul24_i + 0xffffffd0u;
          let sub_i = add_i + t7;
          let t8 = at_3_i + 1u;
          words_2_i = words_1_i;
          numbers_2_i = inc17_i;
          total_2_i = total_1_i;
          at_4_i = t4;
          value_0_i = sub_i;
          at_3_i = t8;
          if t8 == t4 {
            break;
          }
        }
        if to_for_end_i {
          let add31_i = t1 + total_1_i;
          let cmp33_not_i = t2 == 59u;
          words_2_i = words_1_i;
          numbers_2_i = inc17_i;
          total_2_i = add31_i;
          at_4_i = t3;
          words_0_i = words_1_i;
          numbers_0_i = inc17_i;
          total_0_i = add31_i;
          at_0_i = t3;
          if cmp33_not_i {
            break;
          }
          entry = 0u;
          continue;
        }
      }
    }
    if !go_round {
      break;
    }
  }
  let vecinit40_i = vec4u(words_2_i, numbers_2_i, total_2_i, t4 - at_4_i);
  counts[global_id.x] = vecinit40_i;
}
