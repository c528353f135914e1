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

fn spirula_divide_64(arg0: u32, arg1: u32, arg2: u32, arg3: u32) -> vec2u {
  let t1 = arg3 == 0u;
  let t2 = max(arg2, 1u);
  let t3 = firstLeadingBit(select(arg3, t2, t1)) ^ 31u;
  let t4 = t3 & 31u;
  let t5 = select(arg2 << t4, (arg3 << t4) | ((arg2 >> 1u) >> (t4 ^ 31u)), (t3 & 32u) == 0u);
  let t6 = select(t5, t2 << t3, t1);
  let t7 = t3 & 31u;
  let t8 = arg0 << t7;
  let t9 = (t3 & 32u) == 0u;
  let t10 = select((arg0 >> 1u) | (arg1 << 31u), select(0u, t8, t9), t1);
  let t11 = select(t8, ((arg1 % t2) << t7) | ((arg0 >> 1u) >> (t7 ^ 31u)), t9);
  let t12 = select(arg1 >> 1u, t11, t1);
  let t13 = t10 >> 16u;
  let t14 = t6 >> 16u;
  let t15 = t12 / t14;
  let t16 = t15 * (t6 & 0xffffu);
  let t17 = ((t12 - t15 * t14) << 16u) | t13;
  let t18 = t15 - select(0u, select(1u, 2u, t16 - t17 > t6), t16 > t17);
  let t19 = ((t12 << 16u) | t13) - t18 * t6;
  let t20 = t6 >> 16u;
  let t21 = t19 / t20;
  let t22 = t21 * (t6 & 0xffffu);
  let t23 = ((t19 - t21 * t20) << 16u) | (t10 & 0xffffu);
  let t24 = (t18 << 16u) | (t21 - select(0u, select(1u, 2u, t22 - t23 > t6), t22 > t23));
  let t25 = max(t24 >> (t3 ^ 31u), 1u) - 1u;
  let t26 = t25 * arg2;
  let t27 = arg1 - (Struct(t25 * arg2, mul_high_u32(t25, arg2)).member1 + t25 * arg3);
  let t28 = t27 - u32(arg0 < t26);
  let t29 = t25 + select(1u, 0u, t28 < arg3 || (arg0 - t26 < arg2 && t28 == arg3));
  return vec2u(select(t29, t24, t1), select(0u, arg1 / t2, t1));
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
  let t7 = t6 + Struct(t4 * 0x7f4a7c15u, mul_high_u32(t4, 0x7f4a7c15u)).member1;
  let t8 = t4 * 0x9e3779b9u;
  let t9 = t5 * 0x9e3779b9u;
  let t10 = Struct(t5 * 0x7f4a7c15u, mul_high_u32(t5, 0x7f4a7c15u)).member1 + u32(t7 < t6);
  let t11 = t9 + t10;
  let t12 = Struct(t4 * 0x9e3779b9u, mul_high_u32(t4, 0x9e3779b9u)).member1 + u32(t8 + t7 < t8);
  let t13 = t11 + t12;
  let t14 = Struct(t5 * 0x9e3779b9u, mul_high_u32(t5, 0x9e3779b9u)).member1 + u32(t11 < t9);
  let t15 = (t4 * 0x7f4a7c15u) ^ t13;
  let t16 = Struct(t4 * 0x7f4a7c15u, mul_high_u32(t4, 0x7f4a7c15u)).member1 + (t4 * 0x9e3779b9u + t5 * 0x7f4a7c15u);
  let t17 = t3 & 0xffffu;
  let t18 = (t17 << 16u) | (((t3 >> 16u) | (t2 << 16u)) & 0xffffu);
  let t19 = ((t2 & 0xffffu) << 16u) | (t17 >> 16u) | ((t2 >> 16u) & 0xffffu);
  let t20 = t18 & 0xff00ffu;
  let t21 = t15 + ((t20 << 8u) | (((t18 >> 8u) | (t19 << 24u)) & 0xff00ffu));
  let t22 = ((t19 & 0xff00ffu) << 8u) | (t20 >> 24u) | ((t19 >> 8u) & 0xff00ffu);
  let t23 = (t16 ^ (t14 + u32(t13 < t11))) + t22 + u32(t21 < t15);
  let t24 = t2 & 63u;
  let t25 = t24 & 31u;
  let t26 = t21 << t25;
  let t27 = (t24 & 32u) == 0u;
  let sub_i = 0u - t2;
  let and5_i = sub_i & 63u;
  let t28 = and5_i & 31u;
  let t29 = t23 >> t28;
  let t30 = (and5_i & 32u) == 0u;
  let t31 = select(0u, t26, t27) | select(t29, (t21 >> t28) | ((t23 << 1u) << (t28 ^ 31u)), t30);
  let t32 = select(t26, (t23 << t25) | ((t21 >> 1u) >> (t25 ^ 31u)), t27) | select(0u, t29, t30);
  let t33 = global_id.x * 8u;
  let t34 = keys[t33 + 2u];
  let t35 = keys[t33 + 3u];
  let t36 = t34 ^ (((t31 >> 29u) | (t32 << 3u)) ^ t31);
  let t37 = t35 ^ (u32(i32(t32) >> 29u) ^ t32);
  let t38 = t37 * 0x7f4a7c15u;
  let t39 = Struct(t36 * 0x7f4a7c15u, mul_high_u32(t36, 0x7f4a7c15u)).member1;
  let t40 = t38 + t39;
  let t41 = Struct(t37 * 0x7f4a7c15u, mul_high_u32(t37, 0x7f4a7c15u)).member1;
  let t42 = t36 * 0x9e3779b9u;
  let t43 = Struct(t36 * 0x9e3779b9u, mul_high_u32(t36, 0x9e3779b9u)).member1;
  let t44 = t37 * 0x9e3779b9u;
  let t45 = t44 + (t41 + u32(t40 < t38));
  let t46 = Struct(t37 * 0x9e3779b9u, mul_high_u32(t37, 0x9e3779b9u)).member1;
  let t47 = t45 + (t43 + u32(t42 + t40 < t42));
  let t48 = Struct(t36 * 0x7f4a7c15u, mul_high_u32(t36, 0x7f4a7c15u)).member1;
  let t49 = (t36 * 0x7f4a7c15u) ^ t47;
  let t50 = t35 & 0xffffu;
  let t51 = (t50 << 16u) | (((t35 >> 16u) | (t34 << 16u)) & 0xffffu);
  let t52 = ((t34 & 0xffffu) << 16u) | (t50 >> 16u) | ((t34 >> 16u) & 0xffffu);
  let t53 = t51 & 0xff00ffu;
  let t54 = t49 + ((t53 << 8u) | (((t51 >> 8u) | (t52 << 24u)) & 0xff00ffu));
  let t55 = (t48 + (t36 * 0x9e3779b9u + t37 * 0x7f4a7c15u)) ^ (t46 + u32(t45 < t44) + u32(t47 < t45));
  let t56 = ((t52 & 0xff00ffu) << 8u) | (t53 >> 24u) | ((t52 >> 8u) & 0xff00ffu);
  let t57 = t55 + t56 + u32(t54 < t49);
  let t58 = t34 & 63u;
  let t59 = t58 & 31u;
  let t60 = t54 << t59;
  let t61 = (t58 & 32u) == 0u;
  let sub_i_1 = 0u - t34;
  let and5_i_1 = sub_i_1 & 63u;
  let t62 = and5_i_1 & 31u;
  let t63 = t57 >> t62;
  let t64 = (and5_i_1 & 32u) == 0u;
  let t65 = select(0u, t60, t61) | select(t63, (t54 >> t62) | ((t57 << 1u) << (t62 ^ 31u)), t64);
  let t66 = select(t60, (t57 << t59) | ((t54 >> 1u) >> (t59 ^ 31u)), t61) | select(0u, t63, t64);
  let t67 = global_id.x * 8u;
  let t68 = keys[t67 + 4u];
  let t69 = keys[t67 + 5u];
  let t70 = t68 ^ (((t65 >> 29u) | (t66 << 3u)) ^ t65);
  let t71 = t69 ^ (u32(i32(t66) >> 29u) ^ t66);
  let t72 = t71 * 0x7f4a7c15u;
  let t73 = Struct(t70 * 0x7f4a7c15u, mul_high_u32(t70, 0x7f4a7c15u)).member1;
  let t74 = t72 + t73;
  let t75 = Struct(t71 * 0x7f4a7c15u, mul_high_u32(t71, 0x7f4a7c15u)).member1;
  let t76 = t70 * 0x9e3779b9u;
  let t77 = Struct(t70 * 0x9e3779b9u, mul_high_u32(t70, 0x9e3779b9u)).member1;
  let t78 = t71 * 0x9e3779b9u;
  let t79 = t78 + (t75 + u32(t74 < t72));
  let t80 = Struct(t71 * 0x9e3779b9u, mul_high_u32(t71, 0x9e3779b9u)).member1;
  let t81 = t79 + (t77 + u32(t76 + t74 < t76));
  let t82 = Struct(t70 * 0x7f4a7c15u, mul_high_u32(t70, 0x7f4a7c15u)).member1;
  let t83 = (t70 * 0x7f4a7c15u) ^ t81;
  let t84 = t69 & 0xffffu;
  let t85 = (t84 << 16u) | (((t69 >> 16u) | (t68 << 16u)) & 0xffffu);
  let t86 = ((t68 & 0xffffu) << 16u) | (t84 >> 16u) | ((t68 >> 16u) & 0xffffu);
  let t87 = t85 & 0xff00ffu;
  let t88 = t83 + ((t87 << 8u) | (((t85 >> 8u) | (t86 << 24u)) & 0xff00ffu));
  let t89 = (t82 + (t70 * 0x9e3779b9u + t71 * 0x7f4a7c15u)) ^ (t80 + u32(t79 < t78) + u32(t81 < t79));
  let t90 = ((t86 & 0xff00ffu) << 8u) | (t87 >> 24u) | ((t86 >> 8u) & 0xff00ffu);
  let t91 = t89 + t90 + u32(t88 < t83);
  let t92 = t68 & 63u;
  let t93 = t92 & 31u;
  let t94 = t88 << t93;
  let t95 = (t92 & 32u) == 0u;
  let sub_i_2 = 0u - t68;
  let and5_i_2 = sub_i_2 & 63u;
  let t96 = and5_i_2 & 31u;
  let t97 = t91 >> t96;
  let t98 = (and5_i_2 & 32u) == 0u;
  let t99 = select(0u, t94, t95) | select(t97, (t88 >> t96) | ((t91 << 1u) << (t96 ^ 31u)), t98);
  let t100 = select(t94, (t91 << t93) | ((t88 >> 1u) >> (t93 ^ 31u)), t95) | select(0u, t97, t98);
  let t101 = global_id.x * 8u;
  let t102 = keys[t101 + 6u];
  let t103 = keys[t101 + 7u];
  let t104 = t102 ^ (((t99 >> 29u) | (t100 << 3u)) ^ t99);
  let t105 = t103 ^ (u32(i32(t100) >> 29u) ^ t100);
  let t106 = t105 * 0x7f4a7c15u;
  let t107 = Struct(t104 * 0x7f4a7c15u, mul_high_u32(t104, 0x7f4a7c15u)).member1;
  let t108 = t106 + t107;
  let t109 = Struct(t105 * 0x7f4a7c15u, mul_high_u32(t105, 0x7f4a7c15u)).member1;
  let t110 = t104 * 0x9e3779b9u;
  let t111 = Struct(t104 * 0x9e3779b9u, mul_high_u32(t104, 0x9e3779b9u)).member1;
  let t112 = t105 * 0x9e3779b9u;
  let t113 = t112 + (t109 + u32(t108 < t106));
  let t114 = Struct(t105 * 0x9e3779b9u, mul_high_u32(t105, 0x9e3779b9u)).member1;
  let t115 = t113 + (t111 + u32(t110 + t108 < t110));
  let t116 = Struct(t104 * 0x7f4a7c15u, mul_high_u32(t104, 0x7f4a7c15u)).member1;
  let t117 = (t104 * 0x7f4a7c15u) ^ t115;
  let t118 = t103 & 0xffffu;
  let t119 = (t118 << 16u) | (((t103 >> 16u) | (t102 << 16u)) & 0xffffu);
  let t120 = ((t102 & 0xffffu) << 16u) | (t118 >> 16u) | ((t102 >> 16u) & 0xffffu);
  let t121 = t119 & 0xff00ffu;
  let t122 = t117 + ((t121 << 8u) | (((t119 >> 8u) | (t120 << 24u)) & 0xff00ffu));
  let t123 = (t116 + (t104 * 0x9e3779b9u + t105 * 0x7f4a7c15u)) ^ (t114 + u32(t113 < t112) + u32(t115 < t113));
  let t124 = ((t120 & 0xff00ffu) << 8u) | (t121 >> 24u) | ((t120 >> 8u) & 0xff00ffu);
  let t125 = t123 + t124 + u32(t122 < t117);
  let t126 = t102 & 63u;
  let t127 = t126 & 31u;
  let t128 = t122 << t127;
  let t129 = (t126 & 32u) == 0u;
  let sub_i_3 = 0u - t102;
  let and5_i_3 = sub_i_3 & 63u;
  let t130 = and5_i_3 & 31u;
  let t131 = t125 >> t130;
  let t132 = (and5_i_3 & 32u) == 0u;
  let t133 = select(t131, (t122 >> t130) | ((t125 << 1u) << (t130 ^ 31u)), t132);
  let t134 = select(0u, t128, t129) | t133;
  let t135 = select(t128, (t125 << t127) | ((t122 >> 1u) >> (t127 ^ 31u)), t129);
  let t136 = t135 | select(0u, t131, t132);
  let t137 = ((t134 >> 29u) | (t136 << 3u)) ^ t134;
  let t138 = u32(i32(t136) >> 29u) ^ t136;
  let t139 = global_id.x * 2u;
  hashes[t139] = t137;
  hashes[t139 + 1u] = t138;
  let t140 = select(firstLeadingBit(t138) + 1u + 32u, firstLeadingBit(t137) + 1u, t138 == 0u);
  let t141 = ((64u - t140) << 24u) | ((countOneBits(t137) + countOneBits(t138)) << 16u);
  let t142 = t137 - spirula_divide_64(t137, t138, table_size, 0u).x * table_size;
  buckets[global_id.x] = t141 + t142;
}
