struct Arguments {
  seed_0: u32,
  seed_1: u32,
  table_size: u32,
}

struct Struct {
  member0: u32,
  member1: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> keys: array<u32>;
@group(0) @binding(1) var<storage, read_write> hashes: array<u32>;
@group(0) @binding(2) var<storage, read_write> buckets: array<u32>;
@group(0) @binding(3) var<uniform> arguments: Arguments;

fn mul_high_u32(x: u32, y: u32) -> u32 {
  let half = 16u;
  let mask = 0xffffu;
  let low = (x & mask) * (y & mask);
  let first = (x >> half) * (y & mask) + (low >> half);
  let second = (x & mask) * (y >> half) + (first & mask);
  return (x >> half) * (y >> half) + (first >> half) + (second >> half);
}

fn spirula_shift_left_64(arg0: u32, arg1: u32, arg2: u32) -> vec2u {
  let t1 = arg2 & 31u;
  let t2 = arg0 << t1;
  let t3 = (arg2 & 32u) == 0u;
  return vec2u(select(0u, t2, t3), select(t2, (arg1 << t1) | ((arg0 >> 1u) >> (t1 ^ 31u)), t3));
}

fn spirula_shift_right_64(arg0: u32, arg1: u32, arg2: u32) -> vec2u {
  let t1 = arg2 & 31u;
  let t2 = arg1 >> t1;
  let t3 = (arg2 & 32u) == 0u;
  return vec2u(select(t2, (arg0 >> t1) | ((arg1 << 1u) << (t1 ^ 31u)), t3), select(0u, t2, t3));
}

fn spirula_divide_64(arg0: u32, arg1: u32, arg2: u32, arg3: u32) -> vec2u {
  let t1 = arg3 == 0u;
  let t2 = max(arg2, 1u);
  let t3 = firstLeadingBit(select(arg3, t2, t1));
  let t4 = t3 ^ 31u;
  let t5 = t4 & 31u;
  let t6 = select(arg2 << t5, (arg3 << t5) | ((arg2 >> 1u) >> (t5 ^ 31u)), (t4 & 32u) == 0u);
  let t7 = select(t6, t2 << t4, t1);
  let t8 = spirula_shift_left_64(arg0, arg1 % t2, t4);
  let t9 = select((arg0 >> 1u) | (arg1 << 31u), t8.x, t1);
  let t10 = select(arg1 >> 1u, t8.y, t1);
  let t11 = t9 >> 16u;
  let t12 = t7 >> 16u;
  let t13 = t7 & 0xffffu;
  let t14 = t10 / t12;
  let t15 = t14 * t13;
  let t16 = ((t10 - t14 * t12) << 16u) | t11;
  let t17 = t14 - select(0u, select(1u, 2u, t15 - t16 > t7), t15 > t16);
  let t18 = ((t10 << 16u) | t11) - t17 * t7;
  let t19 = t18 / t12;
  let t20 = t19 * t13;
  let t21 = ((t18 - t19 * t12) << 16u) | (t9 & 0xffffu);
  let t22 = (t17 << 16u) | (t19 - select(0u, select(1u, 2u, t20 - t21 > t7), t20 > t21));
  let t23 = max(t22 >> t3, 1u) - 1u;
  let t24 = t23 * arg2;
  let t25 = arg1 - (Struct(t23 * arg2, mul_high_u32(t23, arg2)).member1 + t23 * arg3);
  let t26 = t25 - u32(arg0 < t24);
  let t27 = t23 + select(1u, 0u, t26 < arg3 || (arg0 - t24 < arg2 && t26 == arg3));
  return vec2u(select(t27, t22, t1), select(0u, arg1 / t2, t1));
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn hash64(@builtin(global_invocation_id) global_id: vec3u) {
  let seed_0 = arguments.seed_0;
  let seed_1 = arguments.seed_1;
  let table_size = arguments.table_size;
  let t1 = global_id.x * 8u;
  let t2 = keys[t1];
  let t3 = keys[t1 + 1u];
  let t4 = t2 ^ seed_0;
  let t5 = t3 ^ seed_1;
  let t6 = t5 * 0x7f4a7c15u;
  let t7 = Struct(t4 * 0x7f4a7c15u, mul_high_u32(t4, 0x7f4a7c15u)).member1;
  let t8 = t6 + t7;
  let t9 = t4 * 0x9e3779b9u;
  let t10 = t5 * 0x9e3779b9u;
  let t11 = Struct(t5 * 0x7f4a7c15u, mul_high_u32(t5, 0x7f4a7c15u)).member1 + u32(t8 < t6);
  let t12 = t10 + t11;
  let t13 = Struct(t4 * 0x9e3779b9u, mul_high_u32(t4, 0x9e3779b9u)).member1 + u32(t9 + t8 < t9);
  let t14 = t12 + t13;
  let t15 = Struct(t5 * 0x9e3779b9u, mul_high_u32(t5, 0x9e3779b9u)).member1 + u32(t12 < t10);
  let t16 = (t4 * 0x7f4a7c15u) ^ t14;
  let t17 = ((t3 & 0xffffu) << 16u) | (((t3 >> 16u) | (t2 << 16u)) & 0xffffu);
  let t18 = ((t2 & 0xffffu) << 16u) | (t2 >> 16u);
  let t19 = ((t17 & 0xff00ffu) << 8u) | (((t17 >> 8u) | (t18 << 24u)) & 0xff00ffu);
  let t20 = t16 + t19;
  let t21 = ((t7 + (t9 + t6)) ^ (t15 + u32(t14 < t12))) + (((t18 & 0xff00ffu) << 8u) | ((t18 >> 8u) & 0xff00ffu));
  let t22 = t21 + u32(t20 < t16);
  let t23 = spirula_shift_left_64(t20, t22, t2 & 63u);
  let sub_i = 0u - t2;
  let and5_i = sub_i & 63u;
  let t24 = spirula_shift_right_64(t20, t22, and5_i);
  let t25 = t23.x | t24.x;
  let t26 = t23.y | t24.y;
  let t27 = keys[t1 + 2u];
  let t28 = keys[t1 + 3u];
  let t29 = t27 ^ (((t25 >> 29u) | (t26 << 3u)) ^ t25);
  let t30 = t28 ^ (u32(i32(t26) >> 29u) ^ t26);
  let t31 = t30 * 0x7f4a7c15u;
  let t32 = Struct(t29 * 0x7f4a7c15u, mul_high_u32(t29, 0x7f4a7c15u)).member1;
  let t33 = t31 + t32;
  let t34 = Struct(t30 * 0x7f4a7c15u, mul_high_u32(t30, 0x7f4a7c15u)).member1;
  let t35 = t29 * 0x9e3779b9u;
  let t36 = Struct(t29 * 0x9e3779b9u, mul_high_u32(t29, 0x9e3779b9u)).member1;
  let t37 = t30 * 0x9e3779b9u;
  let t38 = t37 + (t34 + u32(t33 < t31));
  let t39 = Struct(t30 * 0x9e3779b9u, mul_high_u32(t30, 0x9e3779b9u)).member1;
  let t40 = t38 + (t36 + u32(t35 + t33 < t35));
  let t41 = (t29 * 0x7f4a7c15u) ^ t40;
  let t42 = ((t28 & 0xffffu) << 16u) | (((t28 >> 16u) | (t27 << 16u)) & 0xffffu);
  let t43 = ((t27 & 0xffffu) << 16u) | (t27 >> 16u);
  let t44 = ((t42 & 0xff00ffu) << 8u) | (((t42 >> 8u) | (t43 << 24u)) & 0xff00ffu);
  let t45 = t41 + t44;
  let t46 = ((t32 + (t35 + t31)) ^ (t39 + u32(t38 < t37) + u32(t40 < t38))) + (((t43 & 0xff00ffu) << 8u) | ((t43 >> 8u) & 0xff00ffu));
  let t47 = t46 + u32(t45 < t41);
  let t48 = spirula_shift_left_64(t45, t47, t27 & 63u);
  let sub_i_1 = 0u - t27;
  let and5_i_1 = sub_i_1 & 63u;
  let t49 = spirula_shift_right_64(t45, t47, and5_i_1);
  let t50 = t48.x | t49.x;
  let t51 = t48.y | t49.y;
  let t52 = keys[t1 + 4u];
  let t53 = keys[t1 + 5u];
  let t54 = t52 ^ (((t50 >> 29u) | (t51 << 3u)) ^ t50);
  let t55 = t53 ^ (u32(i32(t51) >> 29u) ^ t51);
  let t56 = t55 * 0x7f4a7c15u;
  let t57 = Struct(t54 * 0x7f4a7c15u, mul_high_u32(t54, 0x7f4a7c15u)).member1;
  let t58 = t56 + t57;
  let t59 = Struct(t55 * 0x7f4a7c15u, mul_high_u32(t55, 0x7f4a7c15u)).member1;
  let t60 = t54 * 0x9e3779b9u;
  let t61 = Struct(t54 * 0x9e3779b9u, mul_high_u32(t54, 0x9e3779b9u)).member1;
  let t62 = t55 * 0x9e3779b9u;
  let t63 = t62 + (t59 + u32(t58 < t56));
  let t64 = Struct(t55 * 0x9e3779b9u, mul_high_u32(t55, 0x9e3779b9u)).member1;
  let t65 = t63 + (t61 + u32(t60 + t58 < t60));
  let t66 = (t54 * 0x7f4a7c15u) ^ t65;
  let t67 = ((t53 & 0xffffu) << 16u) | (((t53 >> 16u) | (t52 << 16u)) & 0xffffu);
  let t68 = ((t52 & 0xffffu) << 16u) | (t52 >> 16u);
  let t69 = ((t67 & 0xff00ffu) << 8u) | (((t67 >> 8u) | (t68 << 24u)) & 0xff00ffu);
  let t70 = t66 + t69;
  let t71 = ((t57 + (t60 + t56)) ^ (t64 + u32(t63 < t62) + u32(t65 < t63))) + (((t68 & 0xff00ffu) << 8u) | ((t68 >> 8u) & 0xff00ffu));
  let t72 = t71 + u32(t70 < t66);
  let t73 = spirula_shift_left_64(t70, t72, t52 & 63u);
  let sub_i_2 = 0u - t52;
  let and5_i_2 = sub_i_2 & 63u;
  let t74 = spirula_shift_right_64(t70, t72, and5_i_2);
  let t75 = t73.x | t74.x;
  let t76 = t73.y | t74.y;
  let t77 = keys[t1 + 6u];
  let t78 = keys[t1 + 7u];
  let t79 = t77 ^ (((t75 >> 29u) | (t76 << 3u)) ^ t75);
  let t80 = t78 ^ (u32(i32(t76) >> 29u) ^ t76);
  let t81 = t80 * 0x7f4a7c15u;
  let t82 = Struct(t79 * 0x7f4a7c15u, mul_high_u32(t79, 0x7f4a7c15u)).member1;
  let t83 = t81 + t82;
  let t84 = Struct(t80 * 0x7f4a7c15u, mul_high_u32(t80, 0x7f4a7c15u)).member1;
  let t85 = t79 * 0x9e3779b9u;
  let t86 = Struct(t79 * 0x9e3779b9u, mul_high_u32(t79, 0x9e3779b9u)).member1;
  let t87 = t80 * 0x9e3779b9u;
  let t88 = t87 + (t84 + u32(t83 < t81));
  let t89 = Struct(t80 * 0x9e3779b9u, mul_high_u32(t80, 0x9e3779b9u)).member1;
  let t90 = t88 + (t86 + u32(t85 + t83 < t85));
  let t91 = (t79 * 0x7f4a7c15u) ^ t90;
  let t92 = ((t78 & 0xffffu) << 16u) | (((t78 >> 16u) | (t77 << 16u)) & 0xffffu);
  let t93 = ((t77 & 0xffffu) << 16u) | (t77 >> 16u);
  let t94 = ((t92 & 0xff00ffu) << 8u) | (((t92 >> 8u) | (t93 << 24u)) & 0xff00ffu);
  let t95 = t91 + t94;
  let t96 = ((t82 + (t85 + t81)) ^ (t89 + u32(t88 < t87) + u32(t90 < t88))) + (((t93 & 0xff00ffu) << 8u) | ((t93 >> 8u) & 0xff00ffu));
  let t97 = t96 + u32(t95 < t91);
  let t98 = spirula_shift_left_64(t95, t97, t77 & 63u);
  let sub_i_3 = 0u - t77;
  let and5_i_3 = sub_i_3 & 63u;
  let t99 = spirula_shift_right_64(t95, t97, and5_i_3);
  let t100 = t98.x | t99.x;
  let t101 = t98.y | t99.y;
  let t102 = ((t100 >> 29u) | (t101 << 3u)) ^ t100;
  let t103 = u32(i32(t101) >> 29u) ^ t101;
  let t104 = global_id.x * 2u;
  hashes[t104] = t102;
  hashes[t104 + 1u] = t103;
  let shl12_i = (countOneBits(t102) + countOneBits(t103)) << 16u;
  let t105 = select(firstLeadingBit(t103) + 33u, firstLeadingBit(t102) + 1u, t103 == 0u);
  let shl14_i = (64u - t105) << 24u;
  let or15_i = shl14_i | shl12_i;
  let t106 = t102 - spirula_divide_64(t102, t103, table_size, 0u).x * table_size;
  let add18_i = or15_i + t106;
  buckets[global_id.x] = add18_i;
}
