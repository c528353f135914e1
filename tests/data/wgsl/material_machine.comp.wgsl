struct Programs {
  programs: array<vec2u>,
}

var<private> registers: array<i32, 2>;
@group(0) @binding(0) var<storage, read_write> programs: Programs;

fn run(code: ptr<function, u32>) -> i32 {
  var steps = 0;
  loop {
    var to_block_36 = false;
    var to_block_38 = false;
    var to_block_39 = false;
    if steps >= 10 {
      break;
    }
    switch *code & 7u {
      case 0u {
        registers[1] = -registers[1];
        to_block_36 = true;
      }
      case 1u {
        to_block_36 = true;
      }
      case 2u {
        if registers[0] < 0 {
          continue;
        }
        registers[0] *= 3;
        to_block_38 = true;
      }
      case 5u {
        to_block_39 = true;
      }
      case 7u {
        if steps > 4 {
          return steps;
        }
      }
      default {
        to_block_38 = true;
      }
    }
    if to_block_36 {
      registers[0] += registers[1];
    }
    if to_block_38 {
      registers[1] ^= registers[0];
      if (registers[1] & 1) != 0 {
        to_block_39 = true;
      }
    }
    if to_block_39 {
      registers = array<i32, 2>(registers[1], registers[0]);
    }
    registers[1]++;
    continuing {
      steps++;
      *code >>= 3u;
    }
  }
  return -1;
}

@compute @workgroup_size(16u)
fn main(@builtin(global_invocation_id) gl_GlobalInvocationID: vec3u) {
  registers = array<i32, 2>(1, 2);
  let id = gl_GlobalInvocationID.x;
  var param = programs.programs[id].x;
  let stop = run(&param);
  programs.programs[id] = vec2u(u32(registers[0] * 16 + stop), u32(registers[1]));
}
