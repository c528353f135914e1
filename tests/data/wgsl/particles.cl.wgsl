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
  let t1 = all[global_id.x * 12u];
  let t2 = all[global_id.x * 12u + 1u];
  let t3 = all[global_id.x * 12u + 2u];
  let t4 = all[global_id.x * 12u + 4u];
  let t5 = all[global_id.x * 12u + 5u];
  let t6 = all[global_id.x * 12u + 6u];
  let t7 = all[global_id.x * 12u + 8u];
  let t8 = all[global_id.x * 12u + 9u];
  let t9 = all[global_id.x * 12u + 10u];
  let t10 = all[global_id.x * 12u + 11u];
  let cmp_i2 = i32(settings_2) > 0;
  var i_0_i3 = 0u;
  var p_i = t1;
  var p_i_1 = t2;
  var p_i_2 = t3;
  var p_i_3 = t4;
  var p_i_4 = t5;
  var p_i_5 = t6;
  var p_i_6 = t8;
  var p_i_7 = t1;
  var p_i_8 = t2;
  var p_i_9 = t3;
  var p_i_10 = all[global_id.x * 12u + 3u];
  var p_i_11 = t4;
  var p_i_12 = t5;
  var p_i_13 = t6;
  var p_i_14 = all[global_id.x * 12u + 7u];
  var p_i_15 = t8;
  if cmp_i2 {
    loop {
      let t11 = vec3f(bitcast<f32>(p_i_3), bitcast<f32>(p_i_4), bitcast<f32>(p_i_5));
      var splat_splatinsert = vec3f();
      splat_splatinsert.x = bitcast<f32>(settings_1);
      let splat_splat = splat_splatinsert.xxx;
      let mul = t11 * splat_splat;
      let t12 = bitcast<f32>(p_i_6);
      let t13 = vec4f(bitcast<f32>(t7), t12, bitcast<f32>(t9), bitcast<f32>(t10));
      let splat_splat4 = t13.xxx;
      let div = opaque(mul, zero) / splat_splat4;
      let sub = opaque(vec3f(0.0, -9.81, 0.0), zero) - div;
      let t14 = bitcast<f32>(settings_3);
      let t15 = vec4f(bitcast<f32>(settings_0), bitcast<f32>(settings_1), bitcast<f32>(settings_2), t14);
      let splat_splat6 = t15.xxx;
      let t16 = fma(sub, splat_splat6, t11);
      let extractVec11 = vec4f(t16, 0.0);
      let t17 = bitcast<u32>(extractVec11.x);
      let t18 = bitcast<u32>(extractVec11.z);
      let t19 = vec3f(bitcast<f32>(p_i), bitcast<f32>(p_i_1), bitcast<f32>(p_i_2));
      let t20 = fma(t16, splat_splat6, t19);
      let extractVec21 = vec4f(t20, 0.0);
      let cmp = t20.y < t14;
      var p = bitcast<u32>(extractVec21.x);
      var p_1 = bitcast<u32>(extractVec21.y);
      var p_2 = bitcast<u32>(extractVec21.z);
      var p_3 = bitcast<u32>(extractVec11.y);
      var p_4 = p_i_6;
      if cmp {
        let neg = -opaque_1(t20.y, zero);
        var t21 = t20;
        t21.y = fma(t14, 2.0, neg);
        let mul28 = t16.y * -0.5;
        let inc = ((bitcast<u32>(t12) & 255u) + 1u) & 255u;
        p = bitcast<u32>(t21.x);
        p_1 = bitcast<u32>(t21.y);
        p_2 = bitcast<u32>(t21.z);
        p_3 = bitcast<u32>(mul28);
        p_4 = (p_i_6 & 0xffffff00u) | inc;
      }
      let dec = (((bitcast<u32>(t12) >> 16u) & 0xffffu) + 0xffffu) & 0xffffu;
      let t22 = (p_4 & 0xffffu) | (dec << 16u);
      let inc_i = i_0_i3 + 1u;
      let cmp_i = i32(inc_i) < i32(settings_2);
      i_0_i3 = inc_i;
      p_i = p;
      p_i_1 = p_1;
      p_i_2 = p_2;
      p_i_3 = t17;
      p_i_4 = p_3;
      p_i_5 = t18;
      p_i_6 = t22;
      p_i_7 = p;
      p_i_8 = p_1;
      p_i_9 = p_2;
      p_i_10 = bitcast<u32>(extractVec21.w);
      p_i_11 = t17;
      p_i_12 = p_3;
      p_i_13 = t18;
      p_i_14 = bitcast<u32>(extractVec11.w);
      p_i_15 = t22;
      if !cmp_i {
        break;
      }
    }
  }
  all[global_id.x * 12u] = p_i_7;
  all[global_id.x * 12u + 1u] = p_i_8;
  all[global_id.x * 12u + 2u] = p_i_9;
  all[global_id.x * 12u + 3u] = p_i_10;
  all[global_id.x * 12u + 4u] = p_i_11;
  all[global_id.x * 12u + 5u] = p_i_12;
  all[global_id.x * 12u + 6u] = p_i_13;
  all[global_id.x * 12u + 7u] = p_i_14;
  all[global_id.x * 12u + 8u] = t7;
  all[global_id.x * 12u + 9u] = p_i_15;
  all[global_id.x * 12u + 10u] = t9;
  all[global_id.x * 12u + 11u] = t10;
}
