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
  let t10 = t9 + 1u;
  let t11 = t9 + 2u;
  let t12 = t9 + 3u;
  let t13 = t9 + 4u;
  let t14 = t9 + 5u;
  let t15 = t9 + 6u;
  let t16 = t9 + 7u;
  let t17 = vec4f(t1 * signal[t9], t2 * signal[t10], t3 * signal[t11], t4 * signal[t12]);
  let t18 = vec4f(t5 * signal[t13], t6 * signal[t14], t7 * signal[t15], t8 * signal[t16]);
  let t19 = opaque_vec4(vec4f(1.0), zero << 1u);
  let t20 = t9 + 8u;
  let t21 = vec4f(t1 * signal[t10], t2 * signal[t11], t3 * signal[t12], t4 * signal[t13]);
  let t22 = vec4f(t5 * signal[t14], t6 * signal[t15], t7 * signal[t16], t8 * signal[t20]);
  let t23 = t9 + 9u;
  let t24 = vec4f(t1 * signal[t11], t2 * signal[t12], t3 * signal[t13], t4 * signal[t14]);
  let t25 = vec4f(t5 * signal[t15], t6 * signal[t16], t7 * signal[t20], t8 * signal[t23]);
  let t26 = t9 + 10u;
  let t27 = vec4f(t1 * signal[t12], t2 * signal[t13], t3 * signal[t14], t4 * signal[t15]);
  let t28 = vec4f(t5 * signal[t16], t6 * signal[t20], t7 * signal[t23], t8 * signal[t26]);
  let t29 = t9 + 11u;
  let t30 = vec4f(t1 * signal[t13], t2 * signal[t14], t3 * signal[t15], t4 * signal[t16]);
  let t31 = vec4f(t5 * signal[t20], t6 * signal[t23], t7 * signal[t26], t8 * signal[t29]);
  let t32 = t9 + 12u;
  let t33 = vec4f(t1 * signal[t14], t2 * signal[t15], t3 * signal[t16], t4 * signal[t20]);
  let t34 = vec4f(t5 * signal[t23], t6 * signal[t26], t7 * signal[t29], t8 * signal[t32]);
  let t35 = t9 + 13u;
  let t36 = vec4f(t1 * signal[t15], t2 * signal[t16], t3 * signal[t20], t4 * signal[t23]);
  let t37 = vec4f(t5 * signal[t26], t6 * signal[t29], t7 * signal[t32], t8 * signal[t35]);
  let t38 = vec4f(t1 * signal[t16], t2 * signal[t20], t3 * signal[t23], t4 * signal[t26]);
  let t39 = vec4f(t5 * signal[t29], t6 * signal[t32], t7 * signal[t35], t8 * signal[t9 + 14u]);
  let t40 = opaque(dot(opaque_vec4(t17 + t18, zero), t19), zero) * 700.25;
  let t41 = opaque(dot(opaque_vec4(t21 + t22, zero), t19), zero) * 700.25;
  let t42 = opaque(dot(opaque_vec4(t24 + t25, zero), t19), zero) * 700.25;
  let t43 = opaque(dot(opaque_vec4(t27 + t28, zero), t19), zero) * 700.25;
  let t44 = opaque(dot(opaque_vec4(t30 + t31, zero), t19), zero) * 700.25;
  let t45 = opaque(dot(opaque_vec4(t33 + t34, zero), t19), zero) * 700.25;
  let t46 = opaque(dot(opaque_vec4(t36 + t37, zero), t19), zero) * 700.25;
  let t47 = opaque(dot(opaque_vec4(t38 + t39, zero), t19), zero) * 700.25;
  let t48 = round(select(t40, 0.0, opaque(abs(t40), zero) < 3000.0));
  let t49 = round(select(t41, 0.0, opaque(abs(t41), zero) < 3000.0));
  let t50 = round(select(t42, 0.0, opaque(abs(t42), zero) < 3000.0));
  let t51 = round(select(t43, 0.0, opaque(abs(t43), zero) < 3000.0));
  let t52 = round(select(t44, 0.0, opaque(abs(t44), zero) < 3000.0));
  let t53 = round(select(t45, 0.0, opaque(abs(t45), zero) < 3000.0));
  let t54 = round(select(t46, 0.0, opaque(abs(t46), zero) < 3000.0));
  let t55 = round(select(t47, 0.0, opaque(abs(t47), zero) < 3000.0));
  let t56 = opaque(t48, zero);
  let t57 = opaque(t49, zero);
  let t58 = opaque(t50, zero);
  let t59 = opaque(t51, zero);
  let t60 = opaque(t52, zero);
  let t61 = opaque(t53, zero);
  let t62 = opaque(t54, zero);
  let t63 = opaque(t55, zero);
  let t64 = select(u32(i32(max(t56, -32768.0))) & 0xffffu, 32767u, t56 >= 32768.0);
  let t65 = select(u32(i32(max(t57, -32768.0))) & 0xffffu, 32767u, t57 >= 32768.0);
  let t66 = select(u32(i32(max(t58, -32768.0))) & 0xffffu, 32767u, t58 >= 32768.0);
  let t67 = select(u32(i32(max(t59, -32768.0))) & 0xffffu, 32767u, t59 >= 32768.0);
  let t68 = select(u32(i32(max(t60, -32768.0))) & 0xffffu, 32767u, t60 >= 32768.0);
  let t69 = select(u32(i32(max(t61, -32768.0))) & 0xffffu, 32767u, t61 >= 32768.0);
  let t70 = select(u32(i32(max(t62, -32768.0))) & 0xffffu, 32767u, t62 >= 32768.0);
  let t71 = select(u32(i32(max(t63, -32768.0))) & 0xffffu, 32767u, t63 >= 32768.0);
  let t72 = select(t65, 0u, (bitcast<u32>(t49) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t73 = select(t67, 0u, (bitcast<u32>(t51) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t74 = select(t69, 0u, (bitcast<u32>(t53) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t75 = select(t71, 0u, (bitcast<u32>(t55) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t76 = global_id.x * 4u;
  output[t76] = select(t64, 0u, (bitcast<u32>(t48) & 0x7fffffffu) > 0x7f800000u) | t72;
  output[t76 + 1u] = select(t66, 0u, (bitcast<u32>(t50) & 0x7fffffffu) > 0x7f800000u) | t73;
  output[t76 + 2u] = select(t68, 0u, (bitcast<u32>(t52) & 0x7fffffffu) > 0x7f800000u) | t74;
  output[t76 + 3u] = select(t70, 0u, (bitcast<u32>(t54) & 0x7fffffffu) > 0x7f800000u) | t75;
}
