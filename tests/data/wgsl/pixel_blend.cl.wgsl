struct front_buffer {
  data: array<u32>,
}

struct back_buffer {
  data: array<u32>,
}

struct changed_buffer {
  data: array<u32>,
}

struct Arguments {
  gain: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> front: front_buffer;
@group(0) @binding(1) var<storage, read_write> back: back_buffer;
@group(0) @binding(2) var<storage, read_write> changed: changed_buffer;
@group(0) @binding(3) var<uniform> arguments: Arguments;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn pixel_blend(@builtin(global_invocation_id) global_id: vec3u) {
  let gain = arguments.gain;
  let t1 = gain & 255u;
  let t2 = global_id.x * 4u;
  let t3 = front.data[t2];
  let t4 = front.data[t2 + 1u];
  let t5 = front.data[t2 + 2u];
  let t6 = front.data[t2 + 3u];
  let t7 = t3 & 255u;
  let t8 = (t3 >> 8u) & 255u;
  let t9 = (t3 >> 16u) & 255u;
  let t10 = (t3 >> 24u) & 255u;
  let t11 = t4 & 255u;
  let t12 = (t4 >> 8u) & 255u;
  let t13 = (t4 >> 16u) & 255u;
  let t14 = (t4 >> 24u) & 255u;
  let t15 = t5 & 255u;
  let t16 = (t5 >> 8u) & 255u;
  let t17 = (t5 >> 16u) & 255u;
  let t18 = (t5 >> 24u) & 255u;
  let t19 = t6 & 255u;
  let t20 = (t6 >> 8u) & 255u;
  let t21 = (t6 >> 16u) & 255u;
  let t22 = (t6 >> 24u) & 255u;
  let t23 = global_id.x * 4u;
  let t24 = back.data[t23];
  let t25 = back.data[t23 + 1u];
  let t26 = back.data[t23 + 2u];
  let t27 = back.data[t23 + 3u];
  let t28 = t24 & 255u;
  let t29 = (t24 >> 8u) & 255u;
  let t30 = (t24 >> 16u) & 255u;
  let t31 = (t24 >> 24u) & 255u;
  let t32 = t25 & 255u;
  let t33 = (t25 >> 8u) & 255u;
  let t34 = (t25 >> 16u) & 255u;
  let t35 = (t25 >> 24u) & 255u;
  let t36 = t26 & 255u;
  let t37 = (t26 >> 8u) & 255u;
  let t38 = (t26 >> 16u) & 255u;
  let t39 = (t26 >> 24u) & 255u;
  let t40 = t27 & 255u;
  let t41 = (t27 >> 8u) & 255u;
  let t42 = (t27 >> 16u) & 255u;
  let t43 = (t27 >> 24u) & 255u;
  let t44 = ((t28 * ((255u - t10) & 0xffffu)) & 0xffffu) + ((t7 * t10) & 0xffffu);
  let t45 = ((t29 * ((255u - t10) & 0xffffu)) & 0xffffu) + ((t8 * t10) & 0xffffu);
  let t46 = ((t30 * ((255u - t10) & 0xffffu)) & 0xffffu) + ((t9 * t10) & 0xffffu);
  let t47 = ((t31 * ((255u - t10) & 0xffffu)) & 0xffffu) + ((t10 * t10) & 0xffffu);
  let t48 = ((t32 * ((255u - t14) & 0xffffu)) & 0xffffu) + ((t11 * t14) & 0xffffu);
  let t49 = ((t33 * ((255u - t14) & 0xffffu)) & 0xffffu) + ((t12 * t14) & 0xffffu);
  let t50 = ((t34 * ((255u - t14) & 0xffffu)) & 0xffffu) + ((t13 * t14) & 0xffffu);
  let t51 = ((t35 * ((255u - t14) & 0xffffu)) & 0xffffu) + ((t14 * t14) & 0xffffu);
  let t52 = ((t36 * ((255u - t18) & 0xffffu)) & 0xffffu) + ((t15 * t18) & 0xffffu);
  let t53 = ((t37 * ((255u - t18) & 0xffffu)) & 0xffffu) + ((t16 * t18) & 0xffffu);
  let t54 = ((t38 * ((255u - t18) & 0xffffu)) & 0xffffu) + ((t17 * t18) & 0xffffu);
  let t55 = ((t39 * ((255u - t18) & 0xffffu)) & 0xffffu) + ((t18 * t18) & 0xffffu);
  let t56 = ((t40 * ((255u - t22) & 0xffffu)) & 0xffffu) + ((t19 * t22) & 0xffffu);
  let t57 = ((t41 * ((255u - t22) & 0xffffu)) & 0xffffu) + ((t20 * t22) & 0xffffu);
  let t58 = ((t42 * ((255u - t22) & 0xffffu)) & 0xffffu) + ((t21 * t22) & 0xffffu);
  let t59 = ((t43 * ((255u - t22) & 0xffffu)) & 0xffffu) + ((t22 * t22) & 0xffffu);
  let t60 = min((t44 & 0xffffu) >> 8u, 255u) & 255u;
  let t61 = min((t45 & 0xffffu) >> 8u, 255u) & 255u;
  let t62 = min((t46 & 0xffffu) >> 8u, 255u) & 255u;
  let t63 = min((t47 & 0xffffu) >> 8u, 255u) & 255u;
  let t64 = min((t48 & 0xffffu) >> 8u, 255u) & 255u;
  let t65 = min((t49 & 0xffffu) >> 8u, 255u) & 255u;
  let t66 = min((t50 & 0xffffu) >> 8u, 255u) & 255u;
  let t67 = min((t51 & 0xffffu) >> 8u, 255u) & 255u;
  let t68 = min((t52 & 0xffffu) >> 8u, 255u) & 255u;
  let t69 = min((t53 & 0xffffu) >> 8u, 255u) & 255u;
  let t70 = min((t54 & 0xffffu) >> 8u, 255u) & 255u;
  let t71 = min((t55 & 0xffffu) >> 8u, 255u) & 255u;
  let t72 = min((t56 & 0xffffu) >> 8u, 255u) & 255u;
  let t73 = min((t57 & 0xffffu) >> 8u, 255u) & 255u;
  let t74 = min((t58 & 0xffffu) >> 8u, 255u) & 255u;
  let t75 = min((t59 & 0xffffu) >> 8u, 255u) & 255u;
  let t76 = select((t60 + min(t1, ~t60 & 255u)) & 255u, t28, (i32(select(0u, 255u, t7 < 32u) << 24u) >> 24u) < 0);
  let t77 = select((t61 + min(t1, ~t61 & 255u)) & 255u, t29, (i32(select(0u, 255u, t8 < 32u) << 24u) >> 24u) < 0);
  let t78 = select((t62 + min(t1, ~t62 & 255u)) & 255u, t30, (i32(select(0u, 255u, t9 < 32u) << 24u) >> 24u) < 0);
  let t79 = select((t63 + min(t1, ~t63 & 255u)) & 255u, t31, (i32(select(0u, 255u, t10 < 32u) << 24u) >> 24u) < 0);
  let t80 = select((t64 + min(t1, ~t64 & 255u)) & 255u, t32, (i32(select(0u, 255u, t11 < 32u) << 24u) >> 24u) < 0);
  let t81 = select((t65 + min(t1, ~t65 & 255u)) & 255u, t33, (i32(select(0u, 255u, t12 < 32u) << 24u) >> 24u) < 0);
  let t82 = select((t66 + min(t1, ~t66 & 255u)) & 255u, t34, (i32(select(0u, 255u, t13 < 32u) << 24u) >> 24u) < 0);
  let t83 = select((t67 + min(t1, ~t67 & 255u)) & 255u, t35, (i32(select(0u, 255u, t14 < 32u) << 24u) >> 24u) < 0);
  let t84 = select((t68 + min(t1, ~t68 & 255u)) & 255u, t36, (i32(select(0u, 255u, t15 < 32u) << 24u) >> 24u) < 0);
  let t85 = select((t70 + min(t1, ~t70 & 255u)) & 255u, t38, (i32(select(0u, 255u, t17 < 32u) << 24u) >> 24u) < 0);
  let t86 = select((t72 + min(t1, ~t72 & 255u)) & 255u, t40, (i32(select(0u, 255u, t19 < 32u) << 24u) >> 24u) < 0);
  let t87 = select((t74 + min(t1, ~t74 & 255u)) & 255u, t42, (i32(select(0u, 255u, t21 < 32u) << 24u) >> 24u) < 0);
  let t88 = select((t69 + min(t1, ~t69 & 255u)) & 255u, t37, (i32(select(0u, 255u, t16 < 32u) << 24u) >> 24u) < 0);
  let t89 = select((t71 + min(t1, ~t71 & 255u)) & 255u, t39, (i32(select(0u, 255u, t18 < 32u) << 24u) >> 24u) < 0);
  let t90 = select((t73 + min(t1, ~t73 & 255u)) & 255u, t41, (i32(select(0u, 255u, t20 < 32u) << 24u) >> 24u) < 0);
  let t91 = select((t75 + min(t1, ~t75 & 255u)) & 255u, t43, (i32(select(0u, 255u, t22 < 32u) << 24u) >> 24u) < 0);
  let t92 = global_id.x * 4u;
  back.data[t92] = t78 | (t77 << 8u) | (t76 << 16u) | (t79 << 24u);
  back.data[t92 + 1u] = t82 | (t81 << 8u) | (t80 << 16u) | (t83 << 24u);
  back.data[t92 + 2u] = t85 | (t88 << 8u) | (t84 << 16u) | (t89 << 24u);
  back.data[t92 + 3u] = t87 | (t90 << 8u) | (t86 << 16u) | (t91 << 24u);
  let t93 = select(0u, 255u, ((max(t76, t36) - min(t76, t36)) & 255u) > 200u);
  let t94 = select(0u, 255u, ((max(t77, t37) - min(t77, t37)) & 255u) > 200u);
  let t95 = select(0u, 255u, ((max(t78, t38) - min(t78, t38)) & 255u) > 200u);
  let t96 = select(0u, 255u, ((max(t79, t39) - min(t79, t39)) & 255u) > 200u);
  let t97 = select(0u, 255u, ((max(t80, t40) - min(t80, t40)) & 255u) > 200u);
  let t98 = select(0u, 255u, ((max(t81, t41) - min(t81, t41)) & 255u) > 200u);
  let t99 = select(0u, 255u, ((max(t82, t42) - min(t82, t42)) & 255u) > 200u);
  let t100 = select(0u, 255u, ((max(t83, t43) - min(t83, t43)) & 255u) > 200u);
  let t101 = (i32(t93 << 24u) >> 24u) < 0 || (i32(t94 << 24u) >> 24u) < 0 || (i32(t95 << 24u) >> 24u) < 0;
  let t102 = t101 || (i32(t96 << 24u) >> 24u) < 0 || (i32(t97 << 24u) >> 24u) < 0;
  let t103 = t102 || (i32(t98 << 24u) >> 24u) < 0 || (i32(t99 << 24u) >> 24u) < 0;
  let call14_i = u32(t103 || (i32(t100 << 24u) >> 24u) < 0);
  let t104 = (i32(select(0u, 255u, t76 != t29) << 24u) >> 24u) < 0 && (i32(select(0u, 255u, t78 != t31) << 24u) >> 24u) < 0;
  let t105 = t104 && (i32(select(0u, 255u, t80 != t33) << 24u) >> 24u) < 0 && (i32(select(0u, 255u, t82 != t35) << 24u) >> 24u) < 0;
  let t106 = t105 && (i32(select(0u, 255u, t84 != t37) << 24u) >> 24u) < 0 && (i32(select(0u, 255u, t85 != t39) << 24u) >> 24u) < 0;
  let t107 = t106 && (i32(select(0u, 255u, t86 != t41) << 24u) >> 24u) < 0 && (i32(select(0u, 255u, t87 != t43) << 24u) >> 24u) < 0;
  let call17_i = u32(t107);
  let mul18_i = call17_i << 1u;
  let add19_i = mul18_i + call14_i;
  changed.data[global_id.x] = add19_i;
}
