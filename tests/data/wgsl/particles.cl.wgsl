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
  let p_8 = all[t1 + 8u];
  var p_9 = all[t1 + 9u];
  let p_10 = all[t1 + 10u];
  let p_11 = all[t1 + 11u];
  for (var i = 0u; i32(i) < i32(settings_2); i++) {
    let t8 = p_9;
    let t2 = vec3f(bitcast<f32>(p_4), bitcast<f32>(p_5), bitcast<f32>(p_6));
    let t3 = opaque_vec3(t2 * bitcast<f32>(arguments.settings_1), zero) / bitcast<f32>(p_8);
    let t4 = bitcast<f32>(arguments.settings_3);
    let t5 = vec3f(bitcast<f32>(arguments.settings_0));
    let t6 = fma(opaque_vec3(vec3f(0.0, -9.81, 0.0), zero) - t3, t5, t2);
    p_4 = bitcast<u32>(t6.x);
    p_5 = bitcast<u32>(t6.y);
    p_6 = bitcast<u32>(t6.z);
    let t7 = fma(t6, t5, vec3f(bitcast<f32>(p), bitcast<f32>(p_1), bitcast<f32>(p_2)));
    p = bitcast<u32>(t7.x);
    p_1 = bitcast<u32>(t7.y);
    p_2 = bitcast<u32>(t7.z);
    if t7.y < t4 {
      p_1 = bitcast<u32>(fma(t4, 2.0, -opaque(t7.y, zero)));
      p_5 = bitcast<u32>(t6.y * -0.5);
      p_9 = (p_9 & 0xffffff00u) | (((p_9 & 255u) + 1u) & 255u);
    }
    p_9 = (p_9 & 0xffffu) | ((((t8 >> 16u) + 0xffffu) & 0xffffu) << 16u);
    p_3 = 0u;
    p_7 = 0u;
  }
  let t9 = global_id.x * 12u;
  all[t9] = p;
  all[t9 + 1u] = p_1;
  all[t9 + 2u] = p_2;
  all[t9 + 3u] = p_3;
  all[t9 + 4u] = p_4;
  all[t9 + 5u] = p_5;
  all[t9 + 6u] = p_6;
  all[t9 + 7u] = p_7;
  all[t9 + 8u] = p_8;
  all[t9 + 9u] = p_9;
  all[t9 + 10u] = p_10;
  all[t9 + 11u] = p_11;
}
