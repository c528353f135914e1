@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> targets: array<f32>;

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn opaque_1(x: vec2f, zero: u32) -> vec2f {
  return bitcast<vec2f>(bitcast<vec2u>(x) | vec2u(zero, zero * 3u));
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn dual_numbers(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  var sub_i: f32;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = vec2f(targets[global_id.x], 0.0);
  var step_06_i = 0u;
  var guess_addr_05_i = opaque(1.0, zero);
  loop {
    let t2 = opaque(guess_addr_05_i, zero);
    let t3 = opaque(0.0, zero);
    let mul_i_i_i = t2 * t3;
    let t4 = opaque(mul_i_i_i, zero);
    let add_i_i_i = t4 + opaque(1.0, zero_1);
    let mul7_i_1_i_i = t2 * opaque(t4 + t3, zero);
    let mul_i_1_i_i = guess_addr_05_i * opaque(add_i_i_i, zero);
    let t5 = opaque_1(vec2f(mul_i_1_i_i, mul7_i_1_i_i), zero) + opaque_1(vec2f(0.0, add_i_i_i), zero_1);
    let t6 = opaque_1(vec2f(guess_addr_05_i), zero);
    let t7 = opaque_1(t6 * opaque_1(t5, zero), zero) + opaque_1(vec2f(2.0, t5.x), zero_1);
    let t8 = opaque_1(t6 * opaque_1(t7, zero), zero);
    let t9 = opaque_1(vec2f(t1.x, t7.x), zero_1);
    let shift = (t8 + t9).yx;
    let foldExtExtBinop = opaque_1(t8 - t9, zero) / opaque_1(shift, zero_1);
    let div_i = foldExtExtBinop.x;
    let sub_i_1 = guess_addr_05_i - opaque(div_i, zero);
    sub_i = sub_i_1;
    let inc_i = step_06_i + 1u;
    let cmp_i = step_06_i < 11u;
    step_06_i = inc_i;
    guess_addr_05_i = opaque(sub_i_1, zero);
    if !cmp_i {
      break;
    }
  }
  targets[global_id.x] = sub_i;
}
