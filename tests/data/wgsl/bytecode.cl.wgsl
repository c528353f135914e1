struct Arguments {
  length: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> programs: array<u32>;
@group(0) @binding(1) var<storage, read_write> results: array<vec2u>;
@group(0) @binding(2) var<uniform> arguments: Arguments;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn bytecode(@builtin(global_invocation_id) global_id: vec3u) {
  let length = arguments.length;
  let t1 = global_id.x * length;
  var stack = array<u32, 4>(1u, 2u, 3u, 4u);
  var top = 0u;
  var spent = 0u;
  var at = 0u;
  var spent_1 = 0u;
  var top_1 = 0u;
  if i32(length) > 0 {
    var top_2: u32;
    var at_1: u32;
    var result: u32;
    var spent_2: u32;
    var top_3: u32;
    var top_4: u32;
    var at_2: u32;
    var spent_3: u32;
    while i32(at) < i32(length) {
      var to_cost_exit = false;
      var to_for_inc = false;
      let t2 = t1 + at;
      let t3 = (programs[t2 >> 2u] >> ((t2 & 3u) * 8u)) & 255u;
      let t4 = top & 3u;
      let t5 = stack[(top + 3u) & 3u];
      switch t3 % 11u {
        case 0u {
          top_2 = top + 1u;
          stack[top_2 & 3u] = t3;
          at_1 = at;
          result = 2u;
          to_cost_exit = true;
        }
        case 1u {
          stack[t4] += t5;
          top_2 = top;
          at_1 = at;
          result = 7u;
          to_cost_exit = true;
        }
        case 2u {
          stack[t4] = stack[t4] * t5 + 1u;
          top_2 = top;
          at_1 = at;
          result = 3u;
          to_cost_exit = true;
        }
        case 3u {
          spent_2 = spent;
          top_3 = top;
          if t5 == 0u {
            break;
          }
          stack[t4] /= t5;
          top_2 = top;
          at_1 = at;
          result = 19u;
          to_cost_exit = true;
        }
        case 4u, 7u {
          top_4 = top - 1u;
          at_2 = at;
          spent_3 = spent;
          to_for_inc = true;
        }
        case 5u {
          stack[t4] = u32(i32(stack[t4]) >> (t5 & 31u));
          top_2 = top;
          at_1 = at;
          result = 41u;
          to_cost_exit = true;
        }
        case 6u {
          at_1 = ((stack[t4] << 1u) & 2u) + at;
          top_2 = top;
          result = 11u;
          to_cost_exit = true;
        }
        case 8u {
          stack[t4] = t5 - min(stack[t4], t5);
          top_2 = top;
          at_1 = at;
          result = 1u;
          to_cost_exit = true;
        }
        case 9u {
          spent_2 = spent;
          top_3 = top;
          if spent > 150u {
            break;
          }
          stack[t4] = ~stack[t4];
          top_2 = top;
          at_1 = at;
          result = 1u;
          to_cost_exit = true;
        }
        default {
          stack[t4] = ~stack[t4];
          top_2 = top;
          at_1 = at;
          result = 1u;
          to_cost_exit = true;
        }
      }
      if to_cost_exit {
        spent_3 = result + spent;
        at_2 = at_1;
        top_4 = top_2;
        to_for_inc = true;
      }
      if !to_for_inc {
        break;
      }
      at = at_2 + 1u;
      top = top_4;
      spent = spent_3;
      spent_2 = spent_3;
      top_3 = top_4;
    }
    top_1 = top_3 & 3u;
    spent_1 = spent_2;
  }
  results[global_id.x] = vec2u(stack[top_1], spent_1);
}
