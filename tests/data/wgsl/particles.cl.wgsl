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

fn opaque(x: vec3f, zero: u32) -> vec3f {
  return bitcast<vec3f>(bitcast<vec3u>(x) | vec3u(zero, zero * 3u, zero * 5u));
}

fn opaque_1(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn particles(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let settings_0 = arguments.settings_0;
  let settings_1 = arguments.settings_1;
  let settings_2 = arguments.settings_2;
  let settings_3 = arguments.settings_3;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = global_id.x * 12u;
  let t2 = all[t1];
  let t3 = all[t1 + 1u];
  let t4 = all[t1 + 2u];
  let t5 = all[t1 + 4u];
  let t6 = all[t1 + 5u];
  let t7 = all[t1 + 6u];
  let t8 = all[t1 + 8u];
  let t9 = all[t1 + 9u];
  let cmp_i2 = i32(settings_2) > 0;
  var i_0_i3 = 0u;
  var p_i = t2;
  var p_i_1 = t3;
  var p_i_2 = t4;
  var p_i_3 = t5;
  var p_i_4 = t6;
  var p_i_5 = t7;
  var p_i_6 = t9;
  var p_i_7 = t2;
  var p_i_8 = t3;
  var p_i_9 = t4;
  var p_i_10 = all[t1 + 3u];
  var p_i_11 = t5;
  var p_i_12 = t6;
  var p_i_13 = t7;
  var p_i_14 = all[t1 + 7u];
  var p_i_15 = t9;
  let t10 = all[t1 + 10u];
  let t11 = all[t1 + 11u];
  if cmp_i2 {
    loop {
      let t12 = vec3f(bitcast<f32>(p_i_3), bitcast<f32>(p_i_4), bitcast<f32>(p_i_5));
      let splat_splat = vec3f(bitcast<f32>(settings_1));
      let mul = t12 * splat_splat;
      let splat_splat4 = vec3f(bitcast<f32>(t8));
      let div = opaque(mul, zero) / splat_splat4;
      let sub = opaque(vec3f(0.0, -9.81, 0.0), zero) - div;
      let t13 = bitcast<f32>(settings_3);
      let splat_splat6 = vec3f(bitcast<f32>(settings_0));
      let t14 = fma(sub, splat_splat6, t12);
      let t15 = bitcast<u32>(t14.x);
      let t16 = bitcast<u32>(t14.z);
      let t17 = vec3f(bitcast<f32>(p_i), bitcast<f32>(p_i_1), bitcast<f32>(p_i_2));
      let t18 = fma(t14, splat_splat6, t17);
      let t19 = bitcast<u32>(t18.x);
      let t20 = bitcast<u32>(t18.z);
      let cmp = t18.y < t13;
      var p = bitcast<u32>(t18.y);
      var p_1 = bitcast<u32>(t14.y);
      var p_2 = p_i_6;
      if cmp {
        let neg = -opaque_1(t18.y, zero);
        let mul28 = t14.y * -0.5;
        let inc = ((p_i_6 & 255u) + 1u) & 255u;
        p = bitcast<u32>(fma(t13, 2.0, neg));
        p_1 = bitcast<u32>(mul28);
        p_2 = (p_i_6 & 0xffffff00u) | inc;
      }
      let dec = ((p_i_6 >> 16u) + 0xffffu) & 0xffffu;
      let t21 = (p_2 & 0xffffu) | (dec << 16u);
      let inc_i = i_0_i3 + 1u;
      let cmp_i = i32(inc_i) < i32(settings_2);
      i_0_i3 = inc_i;
      p_i = t19;
      p_i_1 = p;
      p_i_2 = t20;
      p_i_3 = t15;
      p_i_4 = p_1;
      p_i_5 = t16;
      p_i_6 = t21;
      p_i_7 = t19;
      p_i_8 = p;
      p_i_9 = t20;
      p_i_10 = 0u;
      p_i_11 = t15;
      p_i_12 = p_1;
      p_i_13 = t16;
      p_i_14 = 0u;
      p_i_15 = t21;
      if !cmp_i {
        break;
      }
    }
  }
  let t22 = global_id.x * 12u;
  all[t22] = p_i_7;
  all[t22 + 1u] = p_i_8;
  all[t22 + 2u] = p_i_9;
  all[t22 + 3u] = p_i_10;
  all[t22 + 4u] = p_i_11;
  all[t22 + 5u] = p_i_12;
  all[t22 + 6u] = p_i_13;
  all[t22 + 7u] = p_i_14;
  all[t22 + 8u] = t8;
  all[t22 + 9u] = p_i_15;
  all[t22 + 10u] = t10;
  all[t22 + 11u] = t11;
}
