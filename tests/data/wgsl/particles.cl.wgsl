struct Arguments {
  settings_0: u32,
  settings_1: u32,
  settings_2: u32,
  settings_3: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage, read_write> all: array<u32>;
@group(0) @binding(1) var<uniform> arguments: Arguments;

fn opaque_vec3(x: vec3f, zero: u32) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(x) | vec3u(zero, zero * 3u, zero * 5u));
}

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn particles(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let settings_2 = arguments.settings_2;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = global_id.x * 12u;
  var p = all[t1];
  var p_1 = all[t1 + 1u];
  var p_2 = all[t1 + 2u];
  var p_3 = all[t1 + 3u];
  var p_4 = all[t1 + 4u];
  var p_5 = all[t1 + 5u];
  var p_6 = all[t1 + 6u];
  var p_7 = all[t1 + 7u];
  let t2 = all[t1 + 8u];
  var p_8 = all[t1 + 9u];
  let t3 = all[t1 + 10u];
  let t4 = all[t1 + 11u];
  for (var i = 0u; i32(i) < i32(settings_2); i++) {
    let t11 = p_8;
    let t5 = vec3f(bitcast<f32>(p_4), bitcast<f32>(p_5), bitcast<f32>(p_6));
    let t6 = opaque_vec3(t5 * bitcast<f32>(arguments.settings_1), zero) / bitcast<f32>(t2);
    let t7 = bitcast<f32>(arguments.settings_3);
    let t8 = vec3f(bitcast<f32>(arguments.settings_0));
    let t9 = fma(opaque_vec3(vec3f(0.0, -9.81, 0.0), zero) - t6, t8, t5);
    p_4 = bitcast<u32>(t9.x);
    p_5 = bitcast<u32>(t9.y);
    p_6 = bitcast<u32>(t9.z);
    let t10 = fma(t9, t8, vec3f(bitcast<f32>(p), bitcast<f32>(p_1), bitcast<f32>(p_2)));
    p = bitcast<u32>(t10.x);
    p_1 = bitcast<u32>(t10.y);
    p_2 = bitcast<u32>(t10.z);
    if t10.y < t7 {
      p_1 = bitcast<u32>(fma(t7, 2.0, -opaque(t10.y, zero)));
      p_5 = bitcast<u32>(t9.y * -0.5);
      p_8 = (p_8 & 0xffffff00u) | (((p_8 & 255u) + 1u) & 255u);
    }
    p_8 = (p_8 & 0xffffu) | ((((t11 >> 16u) + 0xffffu) & 0xffffu) << 16u);
    p_3 = 0u;
    p_7 = 0u;
  }
  let t12 = global_id.x * 12u;
  all[t12] = p;
  all[t12 + 1u] = p_1;
  all[t12 + 2u] = p_2;
  all[t12 + 3u] = p_3;
  all[t12 + 4u] = p_4;
  all[t12 + 5u] = p_5;
  all[t12 + 6u] = p_6;
  all[t12 + 7u] = p_7;
  all[t12 + 8u] = t2;
  all[t12 + 9u] = p_8;
  all[t12 + 10u] = t3;
  all[t12 + 11u] = t4;
}
