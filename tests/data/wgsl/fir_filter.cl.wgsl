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

fn opaque(x: vec4f, zero: u32) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(x) | vec4u(zero, zero * 3u, zero * 5u, zero * 7u));
}

fn opaque_1(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn fir_filter(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let taps_0 = arguments.taps_0;
  let taps_1 = arguments.taps_1;
  let taps_2 = arguments.taps_2;
  let taps_3 = arguments.taps_3;
  let taps_4 = arguments.taps_4;
  let taps_5 = arguments.taps_5;
  let taps_6 = arguments.taps_6;
  let taps_7 = arguments.taps_7;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = bitcast<f32>(taps_0);
  let t2 = bitcast<f32>(taps_1);
  let t3 = bitcast<f32>(taps_2);
  let t4 = bitcast<f32>(taps_3);
  let t5 = bitcast<f32>(taps_4);
  let t6 = bitcast<f32>(taps_5);
  let t7 = bitcast<f32>(taps_6);
  let t8 = bitcast<f32>(taps_7);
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
  let add_i = t17 + t18;
  let t19 = t9 + 8u;
  let t20 = vec4f(t1 * signal[t10], t2 * signal[t11], t3 * signal[t12], t4 * signal[t13]);
  let t21 = vec4f(t5 * signal[t14], t6 * signal[t15], t7 * signal[t16], t8 * signal[t19]);
  let add_i_1 = t20 + t21;
  let t22 = t9 + 9u;
  let t23 = vec4f(t1 * signal[t11], t2 * signal[t12], t3 * signal[t13], t4 * signal[t14]);
  let t24 = vec4f(t5 * signal[t15], t6 * signal[t16], t7 * signal[t19], t8 * signal[t22]);
  let add_i_2 = t23 + t24;
  let t25 = t9 + 10u;
  let t26 = vec4f(t1 * signal[t12], t2 * signal[t13], t3 * signal[t14], t4 * signal[t15]);
  let t27 = vec4f(t5 * signal[t16], t6 * signal[t19], t7 * signal[t22], t8 * signal[t25]);
  let add_i_3 = t26 + t27;
  let t28 = t9 + 11u;
  let t29 = vec4f(t1 * signal[t13], t2 * signal[t14], t3 * signal[t15], t4 * signal[t16]);
  let t30 = vec4f(t5 * signal[t19], t6 * signal[t22], t7 * signal[t25], t8 * signal[t28]);
  let add_i_4 = t29 + t30;
  let t31 = t9 + 12u;
  let t32 = vec4f(t1 * signal[t14], t2 * signal[t15], t3 * signal[t16], t4 * signal[t19]);
  let t33 = vec4f(t5 * signal[t22], t6 * signal[t25], t7 * signal[t28], t8 * signal[t31]);
  let add_i_5 = t32 + t33;
  let t34 = t9 + 13u;
  let t35 = vec4f(t1 * signal[t15], t2 * signal[t16], t3 * signal[t19], t4 * signal[t22]);
  let t36 = vec4f(t5 * signal[t25], t6 * signal[t28], t7 * signal[t31], t8 * signal[t34]);
  let add_i_6 = t35 + t36;
  let t37 = vec4f(t1 * signal[t16], t2 * signal[t19], t3 * signal[t22], t4 * signal[t25]);
  let t38 = vec4f(t5 * signal[t28], t6 * signal[t31], t7 * signal[t34], t8 * signal[t9 + 14u]);
  let add_i_7 = t37 + t38;
  let t39 = opaque_1(dot(opaque(add_i, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t40 = t39 * 700.25;
  let t41 = opaque_1(dot(opaque(add_i_1, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t42 = t41 * 700.25;
  let t43 = opaque_1(dot(opaque(add_i_2, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t44 = t43 * 700.25;
  let t45 = opaque_1(dot(opaque(add_i_3, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t46 = t45 * 700.25;
  let t47 = opaque_1(dot(opaque(add_i_4, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t48 = t47 * 700.25;
  let t49 = opaque_1(dot(opaque(add_i_5, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t50 = t49 * 700.25;
  let t51 = opaque_1(dot(opaque(add_i_6, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t52 = t51 * 700.25;
  let t53 = opaque_1(dot(opaque(add_i_7, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t54 = t53 * 700.25;
  let t55 = round(select(t40, 0.0, opaque_1(abs(t40), zero) < 3000.0));
  let t56 = round(select(t42, 0.0, opaque_1(abs(t42), zero) < 3000.0));
  let t57 = round(select(t44, 0.0, opaque_1(abs(t44), zero) < 3000.0));
  let t58 = round(select(t46, 0.0, opaque_1(abs(t46), zero) < 3000.0));
  let t59 = round(select(t48, 0.0, opaque_1(abs(t48), zero) < 3000.0));
  let t60 = round(select(t50, 0.0, opaque_1(abs(t50), zero) < 3000.0));
  let t61 = round(select(t52, 0.0, opaque_1(abs(t52), zero) < 3000.0));
  let t62 = round(select(t54, 0.0, opaque_1(abs(t54), zero) < 3000.0));
  let t63 = select(u32(i32(max(opaque_1(t55, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t55, zero) >= 32768.0);
  let t64 = select(u32(i32(max(opaque_1(t56, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t56, zero) >= 32768.0);
  let t65 = select(u32(i32(max(opaque_1(t57, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t57, zero) >= 32768.0);
  let t66 = select(u32(i32(max(opaque_1(t58, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t58, zero) >= 32768.0);
  let t67 = select(u32(i32(max(opaque_1(t59, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t59, zero) >= 32768.0);
  let t68 = select(u32(i32(max(opaque_1(t60, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t60, zero) >= 32768.0);
  let t69 = select(u32(i32(max(opaque_1(t61, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t61, zero) >= 32768.0);
  let t70 = select(u32(i32(max(opaque_1(t62, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t62, zero) >= 32768.0);
  let t71 = select(t64, 0u, (bitcast<u32>(t56) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t72 = select(t66, 0u, (bitcast<u32>(t58) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t73 = select(t68, 0u, (bitcast<u32>(t60) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t74 = select(t70, 0u, (bitcast<u32>(t62) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t75 = global_id.x * 4u;
  output[t75] = select(t63, 0u, (bitcast<u32>(t55) & 0x7fffffffu) > 0x7f800000u) | t71;
  output[t75 + 1u] = select(t65, 0u, (bitcast<u32>(t57) & 0x7fffffffu) > 0x7f800000u) | t72;
  output[t75 + 2u] = select(t67, 0u, (bitcast<u32>(t59) & 0x7fffffffu) > 0x7f800000u) | t73;
  output[t75 + 3u] = select(t69, 0u, (bitcast<u32>(t61) & 0x7fffffffu) > 0x7f800000u) | t74;
}
