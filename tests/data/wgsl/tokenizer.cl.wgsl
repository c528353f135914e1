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
  let width = arguments.width;
  var at = global_id.x * width;
  let t1 = at + width;
  var words = 0u;
  var numbers = 0u;
  var total = 0u;
  var words_1 = 0u;
  var numbers_1 = 0u;
  var total_1 = 0u;
  var at_1 = at;
  let t2 = ((((text[at >> 2u] >> ((at & 3u) * 8u)) & 255u) + 208u) & 255u) < 10u;
  var entry = u32(t2);
  var words_2: u32;
  var numbers_2: u32;
  var total_2: u32;
  var at_3: u32;
  loop {
    var to_for_end = false;
    var go_round = false;
    switch entry {
      case 0u, default {
        let t3 = words_1 + 1u;
        var at_2 = at_1;
        loop {
          let t4 = at_2 + 1u;
          words_2 = t3;
          numbers_2 = numbers_1;
          total_2 = total_1;
          at_3 = t1;
          if t4 == t1 {
            break;
          }
          at_2 = t4;
          words = t3;
          numbers = numbers_1;
          total = total_1;
          at = t4;
          if ((((text[t4 >> 2u] >> ((t4 & 3u) * 8u)) & 255u) + 198u) & 255u) >= 246u {
            entry = 1u;
            go_round = true;
            break;
          }
        }
      }
      case 1u {
        let t5 = numbers + 1u;
        var value = 0u;
        var at_4 = at;
        var value_1: u32;
        var at_5: u32;
        var t6: u32;
        loop {
          value_1 = value;
          at_5 = at_4;
          t6 = (text[at_4 >> 2u] >> ((at_4 & 3u) * 8u)) & 255u;
          if ((t6 + 208u) & 255u) >= 10u {
            to_for_end = true;
            break;
          }
          value = (value - u32(i32(value) / 1000 * 1000)) * 10u - 48u + t6;
          at_4++;
          words_2 = words;
          numbers_2 = t5;
          total_2 = total;
          at_3 = t1;
          if at_4 == t1 {
            break;
          }
        }
        if to_for_end {
          total_2 = value_1 + total;
          words_2 = words;
          numbers_2 = t5;
          at_3 = at_5;
          words_1 = words;
          numbers_1 = t5;
          total_1 = total_2;
          at_1 = at_5;
          if t6 == 59u {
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
  counts[global_id.x] = vec4u(words_2, numbers_2, total_2, t1 - at_3);
}
