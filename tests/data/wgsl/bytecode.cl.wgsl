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
  var stack_i: array<u32, 4>;
  var top_1_i6: u32;
  var at_1_i4: u32;
  var retval_0_i: u32;
  var spent_0_i_lcssa_ph: u32;
  var top_0_i_lcssa_ph: u32;
  var at_2_i: u32;
  var spent_1_i: u32;
  var top_2_i: u32;
  var to_cost_exit = false;
  var to_for_inc_i = false;
  let length = arguments.length;
  let mul_i = global_id.x * length;
  stack_i[0] = 1u;
  stack_i[1] = 2u;
  stack_i[2] = 3u;
  stack_i[3] = 4u;
  let cmp_i42 = i32(length) > 0;
  var top_0_i45 = 0u;
  var spent_0_i44 = 0u;
  var at_0_i43 = 0u;
  var spent_0_i_lcssa = 0u;
  var top_0_i_lcssa = 0u;
  if cmp_i42 {
    loop {
      to_cost_exit = false;
      to_for_inc_i = false;
      let t1 = mul_i + at_0_i43;
      let t2 = (programs[t1 >> 2u] >> ((t1 & 3u) * 8u)) & 255u;
      let rem_i = t2 % 11u;
      let and_i = top_0_i45 & 3u;
      let sub_i = top_0_i45 + 3u;
      let and6_i = sub_i & 3u;
      let t3 = stack_i[and6_i];
      switch rem_i {
        case 0u {
          let inc_i = top_0_i45 + 1u;
          let and13_i = inc_i & 3u;
          stack_i[and13_i] = t2;
          top_1_i6 = inc_i;
          at_1_i4 = at_0_i43;
          retval_0_i = 2u;
          to_cost_exit = true;
        }
        case 1u {
          let add_i = stack_i[and_i] + t3;
          stack_i[and_i] = add_i;
          top_1_i6 = top_0_i45;
          at_1_i4 = at_0_i43;
          retval_0_i = 7u;
          to_cost_exit = true;
        }
        case 2u {
          let mul18_i = stack_i[and_i] * t3;
          let add19_i = mul18_i + 1u;
          stack_i[and_i] = add19_i;
          top_1_i6 = top_0_i45;
          at_1_i4 = at_0_i43;
          retval_0_i = 3u;
          to_cost_exit = true;
        }
        case 3u {
          let cmp21_i = t3 == 0u;
          spent_0_i_lcssa_ph = spent_0_i44;
          top_0_i_lcssa_ph = top_0_i45;
          if cmp21_i {
            break;
          }
          let div_i = stack_i[and_i] / t3;
          stack_i[and_i] = div_i;
          top_1_i6 = top_0_i45;
          at_1_i4 = at_0_i43;
          retval_0_i = 19u;
          to_cost_exit = true;
        }
        case 4u, 7u {
          let dec_i = top_0_i45 + 0xffffffffu;
          at_2_i = at_0_i43;
          spent_1_i = spent_0_i44;
          top_2_i = dec_i;
          to_for_inc_i = true;
        }
        case 5u {
          let and25_i = t3 & 31u;
          let shr_i = u32(i32(stack_i[and_i]) >> and25_i);
          stack_i[and_i] = shr_i;
          top_1_i6 = top_0_i45;
          at_1_i4 = at_0_i43;
          retval_0_i = 41u;
          to_cost_exit = true;
        }
        case 6u {
          let and27_i = stack_i[and_i] << 1u;
          let spec_select_i = (and27_i & 2u) + at_0_i43;
          top_1_i6 = top_0_i45;
          at_1_i4 = spec_select_i;
          retval_0_i = 11u;
          to_cost_exit = true;
        }
        case 8u {
          stack_i[and_i] = t3 - min(stack_i[and_i], t3);
          top_1_i6 = top_0_i45;
          at_1_i4 = at_0_i43;
          retval_0_i = 1u;
          to_cost_exit = true;
        }
        case 9u {
          let cmp36_i = spent_0_i44 > 150u;
          spent_0_i_lcssa_ph = spent_0_i44;
          top_0_i_lcssa_ph = top_0_i45;
          if cmp36_i {
            break;
          }
          let not_i37 = stack_i[and_i] ^ 0xffffffffu;
          stack_i[and_i] = not_i37;
          top_1_i6 = top_0_i45;
          at_1_i4 = at_0_i43;
          retval_0_i = 1u;
          to_cost_exit = true;
        }
        default {
          let not_i = stack_i[and_i] ^ 0xffffffffu;
          stack_i[and_i] = not_i;
          top_1_i6 = top_0_i45;
          at_1_i4 = at_0_i43;
          retval_0_i = 1u;
          to_cost_exit = true;
        }
      }
      if to_cost_exit {
        let add41_i = retval_0_i + spent_0_i44;
        at_2_i = at_1_i4;
        spent_1_i = add41_i;
        top_2_i = top_1_i6;
        to_for_inc_i = true;
      }
      if !to_for_inc_i {
        break;
      }
      let inc44_i = at_2_i + 1u;
      let cmp_i = i32(inc44_i) < i32(length);
      top_0_i45 = top_2_i;
      spent_0_i44 = spent_1_i;
      at_0_i43 = inc44_i;
      spent_0_i_lcssa_ph = spent_1_i;
      top_0_i_lcssa_ph = top_2_i;
      if !cmp_i {
        break;
      }
    }
    spent_0_i_lcssa = spent_0_i_lcssa_ph;
    top_0_i_lcssa = top_0_i_lcssa_ph & 3u;
  }
  let vecinit50_i = vec2u(stack_i[top_0_i_lcssa], spent_0_i_lcssa);
  results[global_id.x] = vecinit50_i;
}
