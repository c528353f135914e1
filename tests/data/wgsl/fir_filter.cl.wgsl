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
  let t10 = vec4f(t1 * signal[t9], t2 * signal[t9 + 1u], t3 * signal[t9 + 2u], t4 * signal[t9 + 3u]);
  let t11 = vec4f(t5 * signal[t9 + 4u], t6 * signal[t9 + 5u], t7 * signal[t9 + 6u], t8 * signal[t9 + 7u]);
  let add_i = t10 + t11;
  let t12 = global_id.x * 8u;
  let t13 = vec4f(t1 * signal[t12 + 1u], t2 * signal[t12 + 2u], t3 * signal[t12 + 3u], t4 * signal[t12 + 4u]);
  let t14 = vec4f(t5 * signal[t12 + 5u], t6 * signal[t12 + 6u], t7 * signal[t12 + 7u], t8 * signal[t12 + 8u]);
  let add_i_1 = t13 + t14;
  let t15 = global_id.x * 8u;
  let t16 = vec4f(t1 * signal[t15 + 2u], t2 * signal[t15 + 3u], t3 * signal[t15 + 4u], t4 * signal[t15 + 5u]);
  let t17 = vec4f(t5 * signal[t15 + 6u], t6 * signal[t15 + 7u], t7 * signal[t15 + 8u], t8 * signal[t15 + 9u]);
  let add_i_2 = t16 + t17;
  let t18 = global_id.x * 8u;
  let t19 = vec4f(t1 * signal[t18 + 3u], t2 * signal[t18 + 4u], t3 * signal[t18 + 5u], t4 * signal[t18 + 6u]);
  let t20 = vec4f(t5 * signal[t18 + 7u], t6 * signal[t18 + 8u], t7 * signal[t18 + 9u], t8 * signal[t18 + 10u]);
  let add_i_3 = t19 + t20;
  let t21 = global_id.x * 8u;
  let t22 = vec4f(t1 * signal[t21 + 4u], t2 * signal[t21 + 5u], t3 * signal[t21 + 6u], t4 * signal[t21 + 7u]);
  let t23 = vec4f(t5 * signal[t21 + 8u], t6 * signal[t21 + 9u], t7 * signal[t21 + 10u], t8 * signal[t21 + 11u]);
  let add_i_4 = t22 + t23;
  let t24 = global_id.x * 8u;
  let t25 = vec4f(t1 * signal[t24 + 5u], t2 * signal[t24 + 6u], t3 * signal[t24 + 7u], t4 * signal[t24 + 8u]);
  let t26 = vec4f(t5 * signal[t24 + 9u], t6 * signal[t24 + 10u], t7 * signal[t24 + 11u], t8 * signal[t24 + 12u]);
  let add_i_5 = t25 + t26;
  let t27 = global_id.x * 8u;
  let t28 = vec4f(t1 * signal[t27 + 6u], t2 * signal[t27 + 7u], t3 * signal[t27 + 8u], t4 * signal[t27 + 9u]);
  let t29 = vec4f(t5 * signal[t27 + 10u], t6 * signal[t27 + 11u], t7 * signal[t27 + 12u], t8 * signal[t27 + 13u]);
  let add_i_6 = t28 + t29;
  let t30 = global_id.x * 8u;
  let t31 = vec4f(t1 * signal[t30 + 7u], t2 * signal[t30 + 8u], t3 * signal[t30 + 9u], t4 * signal[t30 + 10u]);
  let t32 = vec4f(t5 * signal[t30 + 11u], t6 * signal[t30 + 12u], t7 * signal[t30 + 13u], t8 * signal[t30 + 14u]);
  let add_i_7 = t31 + t32;
  let t33 = opaque_1(dot(opaque(add_i, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t34 = t33 * 700.25;
  let t35 = opaque_1(dot(opaque(add_i_1, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t36 = t35 * 700.25;
  let t37 = opaque_1(dot(opaque(add_i_2, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t38 = t37 * 700.25;
  let t39 = opaque_1(dot(opaque(add_i_3, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t40 = t39 * 700.25;
  let t41 = opaque_1(dot(opaque(add_i_4, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t42 = t41 * 700.25;
  let t43 = opaque_1(dot(opaque(add_i_5, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t44 = t43 * 700.25;
  let t45 = opaque_1(dot(opaque(add_i_6, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t46 = t45 * 700.25;
  let t47 = opaque_1(dot(opaque(add_i_7, zero), opaque(vec4f(1.0), zero_1)), zero);
  let t48 = t47 * 700.25;
  let t49 = i32(select(0u, 0xffffffffu, opaque_1(abs(t34), zero) < 3000.0)) < 0;
  let t50 = i32(select(0u, 0xffffffffu, opaque_1(abs(t36), zero) < 3000.0)) < 0;
  let t51 = i32(select(0u, 0xffffffffu, opaque_1(abs(t38), zero) < 3000.0)) < 0;
  let t52 = i32(select(0u, 0xffffffffu, opaque_1(abs(t40), zero) < 3000.0)) < 0;
  let t53 = i32(select(0u, 0xffffffffu, opaque_1(abs(t42), zero) < 3000.0)) < 0;
  let t54 = i32(select(0u, 0xffffffffu, opaque_1(abs(t44), zero) < 3000.0)) < 0;
  let t55 = i32(select(0u, 0xffffffffu, opaque_1(abs(t46), zero) < 3000.0)) < 0;
  let t56 = i32(select(0u, 0xffffffffu, opaque_1(abs(t48), zero) < 3000.0)) < 0;
  let t57 = round(select(t34, 0.0, t49));
  let t58 = round(select(t36, 0.0, t50));
  let t59 = round(select(t38, 0.0, t51));
  let t60 = round(select(t40, 0.0, t52));
  let t61 = round(select(t42, 0.0, t53));
  let t62 = round(select(t44, 0.0, t54));
  let t63 = round(select(t46, 0.0, t55));
  let t64 = round(select(t48, 0.0, t56));
  let t65 = select(u32(i32(max(opaque_1(t57, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t57, zero) >= 32768.0);
  let t66 = select(u32(i32(max(opaque_1(t58, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t58, zero) >= 32768.0);
  let t67 = select(u32(i32(max(opaque_1(t59, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t59, zero) >= 32768.0);
  let t68 = select(u32(i32(max(opaque_1(t60, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t60, zero) >= 32768.0);
  let t69 = select(u32(i32(max(opaque_1(t61, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t61, zero) >= 32768.0);
  let t70 = select(u32(i32(max(opaque_1(t62, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t62, zero) >= 32768.0);
  let t71 = select(u32(i32(max(opaque_1(t63, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t63, zero) >= 32768.0);
  let t72 = select(u32(i32(max(opaque_1(t64, zero), -32768.0))) & 0xffffu, 32767u, opaque_1(t64, zero) >= 32768.0);
  let t73 = select(t66, 0u, (bitcast<u32>(t58) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t74 = select(t68, 0u, (bitcast<u32>(t60) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t75 = select(t70, 0u, (bitcast<u32>(t62) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t76 = select(t72, 0u, (bitcast<u32>(t64) & 0x7fffffffu) > 0x7f800000u) << 16u;
  let t77 = global_id.x * 4u;
  output[t77] = select(t65, 0u, (bitcast<u32>(t57) & 0x7fffffffu) > 0x7f800000u) | t73;
  output[t77 + 1u] = select(t67, 0u, (bitcast<u32>(t59) & 0x7fffffffu) > 0x7f800000u) | t74;
  output[t77 + 2u] = select(t69, 0u, (bitcast<u32>(t61) & 0x7fffffffu) > 0x7f800000u) | t75;
  output[t77 + 3u] = select(t71, 0u, (bitcast<u32>(t63) & 0x7fffffffu) > 0x7f800000u) | t76;
}
