@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> targets: array<f32>;

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn opaque_vec2(x: vec2f, zero: u32) -> vec2f {
  return bitcast<vec2f>(bitcast<vec2u>(x) | vec2u(zero, zero * 3u));
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn dual_numbers(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = vec2f(targets[global_id.x], 0.0);
  var guess = opaque(1.0, zero);
  var t13: f32;
  for (var step = 0u; step < 12u; step++) {
    let t2 = opaque(guess, zero);
    let t3 = opaque(0.0, zero);
    let t4 = opaque(t2 * t3, zero);
    let t5 = t4 + opaque(1.0, zero_1);
    let t6 = opaque_vec2(vec2f(guess * opaque(t5, zero), t2 * opaque(t4 + t3, zero)), zero);
    let t7 = t6 + opaque_vec2(vec2f(0.0, t5), zero_1);
    let t8 = opaque_vec2(vec2f(guess), zero);
    let t9 = opaque_vec2(t8 * opaque_vec2(t7, zero), zero) + opaque_vec2(vec2f(2.0, t7.x), zero_1);
    let t10 = opaque_vec2(t8 * opaque_vec2(t9, zero), zero);
    let t11 = opaque_vec2(vec2f(t1.x, t9.x), zero_1);
    let t12 = opaque_vec2(t10 - t11, zero) / opaque_vec2((t10 + t11).yx, zero_1);
    t13 = guess - opaque(t12.x, zero);
    guess = opaque(t13, zero);
  }
  targets[global_id.x] = t13;
}
