struct Arguments {
  taps_0: u32,
  taps_1: u32,
  taps_2: u32,
  taps_3: u32,
  taps_4: u32,
  taps_5: u32,
  taps_6: u32,
  taps_7: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> signal: array<f32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<uniform> arguments: Arguments;

fn opaque_vec4(x: vec4f, zero: u32) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(x) | vec4u(zero, zero * 3u, zero * 5u, zero * 7u));
}

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn fir_filter(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = bitcast<f32>(arguments.taps_0);
  let t2 = bitcast<f32>(arguments.taps_1);
  let t3 = bitcast<f32>(arguments.taps_2);
  let t4 = bitcast<f32>(arguments.taps_3);
  let t5 = bitcast<f32>(arguments.taps_4);
  let t6 = bitcast<f32>(arguments.taps_5);
  let t7 = bitcast<f32>(arguments.taps_6);
  let t8 = bitcast<f32>(arguments.taps_7);
  let t9 = global_id.x * 8u;
  let t10 = vec4f(
    t1 * signal[t9], t2 * signal[t9 + 1u], t3 * signal[t9 + 2u], t4 * signal[t9 + 3u],
  );
  let t11 = vec4f(
    t5 * signal[t9 + 4u], t6 * signal[t9 + 5u], t7 * signal[t9 + 6u], t8 * signal[t9 + 7u],
  );
  let t12 = opaque_vec4(vec4f(1.0), zero << 1u);
  let t13 = vec4f(
    t1 * signal[t9 + 1u], t2 * signal[t9 + 2u], t3 * signal[t9 + 3u], t4 * signal[t9 + 4u],
  );
  let t14 = vec4f(
    t5 * signal[t9 + 5u], t6 * signal[t9 + 6u], t7 * signal[t9 + 7u], t8 * signal[t9 + 8u],
  );
  let t15 = vec4f(
    t1 * signal[t9 + 2u], t2 * signal[t9 + 3u], t3 * signal[t9 + 4u], t4 * signal[t9 + 5u],
  );
  let t16 = vec4f(
    t5 * signal[t9 + 6u], t6 * signal[t9 + 7u], t7 * signal[t9 + 8u], t8 * signal[t9 + 9u],
  );
  let t17 = vec4f(
    t1 * signal[t9 + 3u], t2 * signal[t9 + 4u], t3 * signal[t9 + 5u], t4 * signal[t9 + 6u],
  );
  let t18 = vec4f(
    t5 * signal[t9 + 7u], t6 * signal[t9 + 8u], t7 * signal[t9 + 9u], t8 * signal[t9 + 10u],
  );
  let t19 = vec4f(
    t1 * signal[t9 + 4u], t2 * signal[t9 + 5u], t3 * signal[t9 + 6u], t4 * signal[t9 + 7u],
  );
  let t20 = vec4f(
    t5 * signal[t9 + 8u], t6 * signal[t9 + 9u], t7 * signal[t9 + 10u], t8 * signal[t9 + 11u],
  );
  let t21 = vec4f(
    t1 * signal[t9 + 5u], t2 * signal[t9 + 6u], t3 * signal[t9 + 7u], t4 * signal[t9 + 8u],
  );
  let t22 = vec4f(
    t5 * signal[t9 + 9u], t6 * signal[t9 + 10u], t7 * signal[t9 + 11u], t8 * signal[t9 + 12u],
  );
  let t23 = vec4f(
    t1 * signal[t9 + 6u], t2 * signal[t9 + 7u], t3 * signal[t9 + 8u], t4 * signal[t9 + 9u],
  );
  let t24 = vec4f(
    t5 * signal[t9 + 10u], t6 * signal[t9 + 11u], t7 * signal[t9 + 12u], t8 * signal[t9 + 13u],
  );
  let t25 = vec4f(
    t1 * signal[t9 + 7u], t2 * signal[t9 + 8u], t3 * signal[t9 + 9u], t4 * signal[t9 + 10u],
  );
  let t26 = vec4f(
    t5 * signal[t9 + 11u], t6 * signal[t9 + 12u], t7 * signal[t9 + 13u], t8 * signal[t9 + 14u],
  );
  let t27 = opaque(dot(opaque_vec4(t10 + t11, zero), t12), zero) * 700.25;
  let t28 = opaque(dot(opaque_vec4(t13 + t14, zero), t12), zero) * 700.25;
  let t29 = opaque(dot(opaque_vec4(t15 + t16, zero), t12), zero) * 700.25;
  let t30 = opaque(dot(opaque_vec4(t17 + t18, zero), t12), zero) * 700.25;
  let t31 = opaque(dot(opaque_vec4(t19 + t20, zero), t12), zero) * 700.25;
  let t32 = opaque(dot(opaque_vec4(t21 + t22, zero), t12), zero) * 700.25;
  let t33 = opaque(dot(opaque_vec4(t23 + t24, zero), t12), zero) * 700.25;
  let t34 = opaque(dot(opaque_vec4(t25 + t26, zero), t12), zero) * 700.25;
  let t35 = round(select(t27, 0.0, opaque(abs(t27), zero) < 3000.0));
  let t36 = round(select(t28, 0.0, opaque(abs(t28), zero) < 3000.0));
  let t37 = round(select(t29, 0.0, opaque(abs(t29), zero) < 3000.0));
  let t38 = round(select(t30, 0.0, opaque(abs(t30), zero) < 3000.0));
  let t39 = round(select(t31, 0.0, opaque(abs(t31), zero) < 3000.0));
  let t40 = round(select(t32, 0.0, opaque(abs(t32), zero) < 3000.0));
  let t41 = round(select(t33, 0.0, opaque(abs(t33), zero) < 3000.0));
  let t42 = round(select(t34, 0.0, opaque(abs(t34), zero) < 3000.0));
  let t43 = opaque(t35, zero);
  let t44 = opaque(t36, zero);
  let t45 = opaque(t37, zero);
  let t46 = opaque(t38, zero);
  let t47 = opaque(t39, zero);
  let t48 = opaque(t40, zero);
  let t49 = opaque(t41, zero);
  let t50 = opaque(t42, zero);
  let t51 = select(u32(i32(max(t43, -32768.0))) & 0xffffu, 32767u, t43 >= 32768.0);
  let t52 = select(u32(i32(max(t44, -32768.0))) & 0xffffu, 32767u, t44 >= 32768.0);
  let t53 = select(u32(i32(max(t45, -32768.0))) & 0xffffu, 32767u, t45 >= 32768.0);
  let t54 = select(u32(i32(max(t46, -32768.0))) & 0xffffu, 32767u, t46 >= 32768.0);
  let t55 = select(u32(i32(max(t47, -32768.0))) & 0xffffu, 32767u, t47 >= 32768.0);
  let t56 = select(u32(i32(max(t48, -32768.0))) & 0xffffu, 32767u, t48 >= 32768.0);
  let t57 = select(u32(i32(max(t49, -32768.0))) & 0xffffu, 32767u, t49 >= 32768.0);
  let t58 = select(u32(i32(max(t50, -32768.0))) & 0xffffu, 32767u, t50 >= 32768.0);
  let t59 = select(t52, 0u, (bitcast<u32>(t36) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t60 = select(t54, 0u, (bitcast<u32>(t38) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t61 = select(t56, 0u, (bitcast<u32>(t40) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t62 = select(t58, 0u, (bitcast<u32>(t42) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t63 = global_id.x * 4u;
  output[t63] = select(t51, 0u, (bitcast<u32>(t35) & 0x7fffffffu) > 0x7f800000u) | t59;
  output[t63 + 1u] = select(t53, 0u, (bitcast<u32>(t37) & 0x7fffffffu) > 0x7f800000u) | t60;
  output[t63 + 2u] = select(t55, 0u, (bitcast<u32>(t39) & 0x7fffffffu) > 0x7f800000u) | t61;
  output[t63 + 3u] = select(t57, 0u, (bitcast<u32>(t41) & 0x7fffffffu) > 0x7f800000u) | t62;
}
