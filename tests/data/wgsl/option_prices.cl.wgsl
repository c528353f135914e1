struct Arguments {
  rate_0: u32,
  rate_1: u32,
}

struct Struct {
  member0: u32,
  member1: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> quotes: array<u32>;
@group(0) @binding(1) var<storage, read_write> prices: array<u32>;
@group(0) @binding(2) var<uniform> arguments: Arguments;

fn mul_high_u32(x: u32, y: u32) -> u32 {
  let half = 16u;
  let mask = 0xffffu;
  let low = (x & mask) * (y & mask);
  let first = (x >> half) * (y & mask) + (low >> half);
  let second = (x & mask) * (y >> half) + (first & mask);
  return (x >> half) * (y >> half) + (first >> half) + (second >> half);
}

fn from_bits_f32(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}

fn spirula_f64_fma(arg0: vec2u, arg1: vec2u, arg2: vec2u) -> vec2u {
  let t1 = (arg0.x == 0u && (arg0.y & 0x7fffffffu) == 0u) || (arg1.x == 0u && (arg1.y & 0x7fffffffu) == 0u);
  let t2 = (arg0.y & 0x7fffffffu) < 0x7ff00000u && (arg1.y & 0x7fffffffu) < 0x7ff00000u;
  let t3 = (arg0.y ^ arg1.y) & 0x80000000u;
  let t4 = arg2.x == 0u && (arg2.y & 0x7fffffffu) == 0u;
  let t5 = (arg0.y & 0xfffffu) | (min((arg0.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t6 = select(firstLeadingBit(t5) + 1u + 32u, firstLeadingBit(arg0.x) + 1u, t5 == 0u);
  let t7 = 63u - t6;
  let t8 = t7 & 31u;
  let t9 = arg0.x << t8;
  let t10 = (t7 & 32u) == 0u;
  let t11 = select(0u, t9, t10);
  let t12 = select(t9, (t5 << t8) | ((arg0.x >> 1u) >> (t8 ^ 31u)), t10);
  let t13 = (arg1.y & 0xfffffu) | (min((arg1.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t14 = select(firstLeadingBit(t13) + 1u + 32u, firstLeadingBit(arg1.x) + 1u, t13 == 0u);
  let t15 = 63u - t14;
  let t16 = t15 & 31u;
  let t17 = arg1.x << t16;
  let t18 = (t15 & 32u) == 0u;
  let t19 = select(0u, t17, t18);
  let t20 = select(t17, (t13 << t16) | ((arg1.x >> 1u) >> (t16 ^ 31u)), t18);
  let t21 = (arg2.y & 0xfffffu) | (min((arg2.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t22 = select(firstLeadingBit(t21) + 1u + 32u, firstLeadingBit(arg2.x) + 1u, t21 == 0u);
  let t23 = 63u - t22;
  let t24 = t23 & 31u;
  let t25 = arg2.x << t24;
  let t26 = (t23 & 32u) == 0u;
  let t27 = select(0u, t25, t26);
  let t28 = select(t25, (t21 << t24) | ((arg2.x >> 1u) >> (t24 ^ 31u)), t26);
  let t29 = t11 * t19;
  let t30 = t12 * t19;
  let t31 = t30 + Struct(t11 * t19, mul_high_u32(t11, t19)).member1;
  let t32 = t11 * t20;
  let t33 = t32 + t31;
  let t34 = t12 * t20;
  let t35 = Struct(t12 * t19, mul_high_u32(t12, t19)).member1 + u32(t31 < t30);
  let t36 = t34 + t35;
  let t37 = Struct(t11 * t20, mul_high_u32(t11, t20)).member1 + u32(t33 < t32);
  let t38 = t36 + t37;
  let t39 = Struct(t12 * t20, mul_high_u32(t12, t20)).member1 + u32(t36 < t34);
  let t40 = t39 + u32(t38 < t36);
  let t41 = u32(max(i32((arg0.y & 0x7fffffffu) >> 20u), 1)) + t6 - 1076u + (u32(max(i32((arg1.y & 0x7fffffffu) >> 20u), 1)) + t14 - 1076u);
  let t42 = t28 >> 2u;
  let t43 = (t27 >> 2u) | (t28 << 30u);
  let t44 = select(u32(max(i32((arg2.y & 0x7fffffffu) >> 20u), 1)) + t22 - 1076u, 0xffff0000u, t27 == 0u && t28 == 0u);
  let t45 = u32(max(i32(t41), i32(t44)));
  let t46 = u32(min(i32(t45 - t41), 127));
  let t47 = t46 & 63u;
  let t48 = t38 << 1u;
  let t49 = t47 ^ 63u;
  let t50 = t49 & 31u;
  let t51 = t48 << t50;
  let t52 = (t49 & 32u) == 0u;
  let t53 = select(0u, t51, t52);
  let t54 = (((t40 << 1u) | (t38 >> 31u)) << t50) | ((t48 >> 1u) >> (t50 ^ 31u));
  let t55 = select(t51, t54, t52);
  let t56 = t29 << 1u;
  let t57 = t47 ^ 63u;
  let t58 = t57 & 31u;
  let t59 = t56 << t58;
  let t60 = (t57 & 32u) == 0u;
  let t61 = select(0u, t59, t60);
  let t62 = (((t33 << 1u) | (t29 >> 31u)) << t58) | ((t56 >> 1u) >> (t58 ^ 31u));
  let t63 = t47 & 31u;
  let t64 = t40 >> t63;
  let t65 = (t47 & 32u) == 0u;
  let t66 = select(t64, (t38 >> t63) | ((t40 << 1u) << (t63 ^ 31u)), t65);
  let t67 = select(0u, t64, t65);
  let t68 = t47 & 31u;
  let t69 = t33 >> t68;
  let t70 = (t47 & 32u) == 0u;
  let t71 = select(t69, (t29 >> t68) | ((t33 << 1u) << (t68 ^ 31u)), t70) | t53;
  let t72 = t53 | t29;
  let t73 = i32(t46) >= 64;
  let t74 = select(t66, 0u, t73);
  let t75 = select((t71 | select(1u, t61, t61 < 1u && select(t59, t62, t60) == 0u)), (t66 | select(1u, t72, t72 < 1u && (t55 | t33) == 0u)), t73);
  let t76 = select(select(0u, t69, t70) | t55, t67, t73);
  let t77 = u32(min(i32(t45 - t44), 127));
  let t78 = t77 & 63u;
  let t79 = t43 << 1u;
  let t80 = t78 ^ 63u;
  let t81 = t80 & 31u;
  let t82 = t79 << t81;
  let t83 = (t80 & 32u) == 0u;
  let t84 = select(0u, t82, t83);
  let t85 = (((t42 << 1u) | (t43 >> 31u)) << t81) | ((t79 >> 1u) >> (t81 ^ 31u));
  let t86 = select(t82, t85, t83);
  let t87 = t78 & 31u;
  let t88 = t42 >> t87;
  let t89 = (t78 & 32u) == 0u;
  let t90 = select(t88, (t43 >> t87) | ((t42 << 1u) << (t87 ^ 31u)), t89);
  let t91 = select(0u, t88, t89);
  let t92 = i32(t77) >= 64;
  let t93 = select(t90, 0u, t92);
  let t94 = select(t91, 0u, t92);
  let t95 = select(t84, (t90 | select(1u, t84, t84 < 1u && t86 == 0u)), t92);
  let t96 = select(t86, t91, t92);
  let t97 = (i32(arg0.y) < 0) != (i32(arg1.y) < 0);
  let t98 = t97 != (i32(arg2.y) < 0);
  let t99 = ~t93;
  let t100 = t99 + u32(t95 == 0u && t96 == 0u);
  let t101 = t75 + select(t95, 0u - t95, t98);
  let t102 = t76 + select(t96, 0u - t96 - u32(0u < t95), t98) + u32(t101 < t75);
  let t103 = t74 + select(t93, t100, t98);
  let t104 = t103 + u32(t102 < t76 || (t101 < t75 && t102 == t76));
  let t105 = select(t67, 0u, t73) + select(t94, ~t94 + u32(t100 < t99), t98) + u32(t103 < t74);
  let t106 = t105 + u32(t104 < t103);
  let t107 = i32(t106) < 0;
  let t108 = ~t104;
  let t109 = t108 + u32(t101 == 0u && t102 == 0u);
  let t110 = select(t104, t109, t107);
  let t111 = select(t106, ~t106 + u32(t109 < t108), t107);
  let t112 = select(t101, 0u - t101, t107);
  let t113 = select(t102, 0u - t102 - u32(0u < t101), t107);
  let t114 = select(firstLeadingBit(t111) + 1u + 32u, firstLeadingBit(t110) + 1u, t111 == 0u);
  let t115 = select(firstLeadingBit(t113) + 1u + 32u, firstLeadingBit(t112) + 1u, t113 == 0u);
  let t116 = select(t114 + 64u, t115, t110 == 0u && t111 == 0u);
  let t117 = 128u - t116;
  let t118 = t117 & 63u;
  let t119 = t113 >> 1u;
  let t120 = t118 ^ 63u;
  let t121 = t120 & 31u;
  let t122 = t119 >> t121;
  let t123 = (t120 & 32u) == 0u;
  let t124 = (((t112 >> 1u) | (t113 << 31u)) >> t121) | ((t119 << 1u) << (t121 ^ 31u));
  let t125 = t118 & 31u;
  let t126 = t110 << t125;
  let t127 = (t118 & 32u) == 0u;
  let t128 = select(t126, (t111 << t125) | ((t110 >> 1u) >> (t125 ^ 31u)), t127);
  let t129 = t118 & 31u;
  let t130 = t112 << t129;
  let t131 = (t118 & 32u) == 0u;
  let t132 = select(0u, t130, t131);
  let t133 = select(t130, (t113 << t129) | ((t112 >> 1u) >> (t129 ^ 31u)), t131);
  let t134 = i32(t117) >= 64;
  let t135 = select(t128 | select(0u, t122, t123), t133, t134);
  let t136 = select(t132, 0u, t134);
  let t137 = select(select(0u, t126, t127) | select(t122, t124, t123), t132, t134);
  let t138 = t137 | select(1u, t136, t136 < 1u && select(t133, 0u, t134) == 0u);
  let t139 = t45 + t116 + 0xffffff83u + 1023u;
  let t140 = min(u32(max(i32(2u - t139), 1)), 63u);
  let t141 = t140 & 31u;
  let t142 = t135 >> t141;
  let t143 = (t140 & 32u) == 0u;
  let t144 = select(t142, (t138 >> t141) | ((t135 << 1u) << (t141 ^ 31u)), t143);
  let t145 = select(0u, t142, t143);
  let t146 = t140 & 31u;
  let t147 = t144 << t146;
  let t148 = (t140 & 32u) == 0u;
  let t149 = select(t147, (t145 << t146) | ((t144 >> 1u) >> (t146 ^ 31u)), t148);
  let t150 = t144 | u32(!(select(0u, t147, t148) == t138 && t149 == t135));
  let t151 = t150 + ((((t150 >> 10u) | (t145 << 22u)) & 1u) + 511u);
  let t152 = t145 + u32(t151 < t150);
  let t153 = i32(t139) > 2046;
  let t154 = select(((u32(max(i32(t139), 1)) - 1u) << 20u) + (t152 >> 10u), 0x7ff00000u, t153);
  let t155 = t116 == 0u;
  let t156 = select(select((t151 >> 10u) | (t152 << 22u), 0u, t153), 0u, t155);
  let t157 = (arg2.y & 0x7fffffffu) < 0x7ff00000u;
  let t158 = select(select(select(t154, t154 | 0x80000000u, t97 != t107), 0u, t155), select(arg2.y, arg2.y & t3, t4), t1);
  let t159 = arg0.y & 0x7fffffffu;
  let t160 = arg1.y & 0x7fffffffu;
  let t161 = arg2.y & 0x7fffffffu;
  let t162 = 0x7ff00000u < t159 || (0u < arg0.x && 0x7ff00000u == t159) || (0x7ff00000u < t160 || (0u < arg1.x && 0x7ff00000u == t160));
  let t163 = t162 || (0x7ff00000u < t161 || (0u < arg2.x && 0x7ff00000u == t161));
  let t164 = t163 || (!t2 && (t1 || (arg2.x == 0u && arg2.y == (t3 ^ 0xfff00000u))));
  let t165 = arg0.y & 0x7fffffffu;
  let t166 = arg1.y & 0x7fffffffu;
  let t167 = arg2.y & 0x7fffffffu;
  let t168 = 0x7ff00000u < t165 || (0u < arg0.x && 0x7ff00000u == t165) || (0x7ff00000u < t166 || (0u < arg1.x && 0x7ff00000u == t166));
  let t169 = t168 || !(0x7ff00000u < t167 || (0u < arg2.x && 0x7ff00000u == t167));
  let t170 = arg0.y & 0x7fffffffu;
  let t171 = arg1.y & 0x7fffffffu;
  let t172 = t171 < t170 || (arg1.x < arg0.x && t171 == t170);
  let t173 = select(0u, select(arg2.x, select(t156, select(arg2.x, 0u, t4), t1), t157), t2);
  let t174 = select(arg2.y | 0x7ff80000u, select(t171, t170, t172) | 0x7ff80000u, t169);
  let t175 = select(t173, select(arg2.x, select(arg1.x, arg0.x, t172), t169), t164);
  let t176 = select(select(t3 | 0x7ff00000u, select(arg2.y, t158, t157), t2), t174, t164);
  return vec2u(t175, t176);
}

fn spirula_polynomial(arg0: vec2u) -> vec2u {
  var t1: vec2u;
  var t2 = 9u;
  var t3 = 0x18618618u;
  var t4 = 0x3fb86186u;
  loop {
    let t5 = vec2u(t3, t4);
    t1 = t5;
    if t2 <= 0u {
      break;
    }
    let t6 = t2 > 1u;
    let t7 = t2 > 2u;
    let t8 = t2 > 3u;
    let t9 = t2 > 4u;
    let t10 = select(select(select(0x55555555u, 0x9999999au, t6), 0x92492492u, t7), 0x1c71c71cu, t8);
    let t11 = select(select(select(0x3fe55555u, 0x3fd99999u, t6), 0x3fd24924u, t7), 0x3fcc71c7u, t8);
    let t12 = t2 > 5u;
    let t13 = t2 > 6u;
    let t14 = t2 > 7u;
    let t15 = select(select(select(t10, 0x745d1746u, t9), 330382100u, t12), 0x11111111u, t13);
    let t16 = select(select(select(t11, 0x3fc745d1u, t9), 0x3fc3b13bu, t12), 0x3fc11111u, t13);
    let t17 = t2 > 8u;
    let t18 = vec2u(select(select(t15, 0x1e1e1e1eu, t14), 0xbca1af28u, t17), select(select(t16, 0x3fbe1e1eu, t14), 0x3fbaf286u, t17));
    let t19 = spirula_f64_fma(t5, arg0, t18);
    t2--;
    t3 = t19.x;
    t4 = t19.y;
  }
  return t1;
}

fn spirula_f64_add(arg0: vec2u, arg1: vec2u) -> vec2u {
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = arg1.y & 0x7fffffffu;
  let t3 = t1 < t2 || (arg0.x < arg1.x && t1 == t2);
  let t4 = select(arg0.x, arg1.x, t3);
  let t5 = select(arg0.y, arg1.y, t3);
  let t6 = select(arg1.x, arg0.x, t3);
  let t7 = select(arg1.y, arg0.y, t3);
  let t8 = u32(max(i32((t5 & 0x7fffffffu) >> 20u), 1));
  let t9 = t4 << 10u;
  let t10 = ((t5 & 0xfffffu) | (min((t5 & 0x7fffffffu) >> 20u, 1u) << 20u)) << 10u;
  let t11 = t6 << 10u;
  let t12 = ((t7 & 0xfffffu) | (min((t7 & 0x7fffffffu) >> 20u, 1u) << 20u)) << 10u;
  let t13 = t12 | (t6 >> 22u);
  let t14 = min(t8 - u32(max(i32((t7 & 0x7fffffffu) >> 20u), 1)), 63u);
  let t15 = t14 & 31u;
  let t16 = t13 >> t15;
  let t17 = (t14 & 32u) == 0u;
  let t18 = select(t16, (t11 >> t15) | ((t13 << 1u) << (t15 ^ 31u)), t17);
  let t19 = select(0u, t16, t17);
  let t20 = t14 & 31u;
  let t21 = t18 << t20;
  let t22 = (t14 & 32u) == 0u;
  let t23 = select(t21, (t19 << t20) | ((t18 >> 1u) >> (t20 ^ 31u)), t22) == t13;
  let t24 = t18 | u32(!(select(0u, t21, t22) == t11 && t23));
  let t25 = i32(arg0.y ^ arg1.y) < 0;
  let t26 = t9 + select(t24, 0u - t24, t25);
  let t27 = (t10 | (t4 >> 22u)) + select(t19, 0u - t19 - u32(0u < t24), t25) + u32(t26 < t9);
  let t28 = t26 == 0u && t27 == 0u;
  let t29 = select(firstLeadingBit(t27) + 1u + 32u, firstLeadingBit(t26) + 1u, t27 == 0u);
  let t30 = 64u - t29;
  let t31 = t30 & 31u;
  let t32 = t26 << t31;
  let t33 = (t30 & 32u) == 0u;
  let t34 = select(0u, t32, t33);
  let t35 = select(t32, (t27 << t31) | ((t26 >> 1u) >> (t31 ^ 31u)), t33);
  let t36 = t8 - 1085u + t29 - 1u + 1023u;
  let t37 = min(u32(max(i32(2u - t36), 1)), 63u);
  let t38 = t37 & 31u;
  let t39 = t35 >> t38;
  let t40 = (t37 & 32u) == 0u;
  let t41 = select(t39, (t34 >> t38) | ((t35 << 1u) << (t38 ^ 31u)), t40);
  let t42 = select(0u, t39, t40);
  let t43 = t37 & 31u;
  let t44 = t41 << t43;
  let t45 = (t37 & 32u) == 0u;
  let t46 = select(t44, (t42 << t43) | ((t41 >> 1u) >> (t43 ^ 31u)), t45) == t35;
  let t47 = t41 | u32(!(select(0u, t44, t45) == t34 && t46));
  let t48 = t47 + ((((t47 >> 10u) | (t42 << 22u)) & 1u) + 511u);
  let t49 = t42 + u32(t48 < t47);
  let t50 = i32(t36) > 2046;
  let t51 = select(((u32(max(i32(t36), 1)) - 1u) << 20u) + (t49 >> 10u), 0x7ff00000u, t50);
  let t52 = t5 & 0x7fffffffu;
  let t53 = (t5 & 0x7fffffffu) < 0x7ff00000u;
  let t54 = 0x7ff00000u < t52 || (0u < t4 && 0x7ff00000u == t52) || (t25 && (t7 & 0x7fffffffu) >= 0x7ff00000u);
  let t55 = select(t51 | (t5 & 0x80000000u), arg0.y & arg1.y & 0x80000000u, t28);
  let t56 = select(t4, select(select((t48 >> 10u) | (t49 << 22u), 0u, t50), 0u, t28), t53);
  return vec2u(t56, select(select(t5, t5 | 0x7ff80000u, t54), t55, t53));
}

fn opaque(x: vec2u, zero: u32) -> vec2u {
  return x | vec2u(zero, zero * 3u);
}

fn spirula_f64_div(arg0: vec2u, arg1: vec2u) -> vec2u {
  let t1 = (arg0.y & 0xfffffu) | (min((arg0.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t2 = select(firstLeadingBit(t1) + 1u + 32u, firstLeadingBit(arg0.x) + 1u, t1 == 0u);
  let t3 = 53u - t2;
  let t4 = t3 & 31u;
  let t5 = arg0.x << t4;
  let t6 = (t3 & 32u) == 0u;
  let t7 = select(0u, t5, t6);
  let t8 = select(t5, (t1 << t4) | ((arg0.x >> 1u) >> (t4 ^ 31u)), t6);
  let t9 = (arg1.y & 0xfffffu) | (min((arg1.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t10 = select(firstLeadingBit(t9) + 1u + 32u, firstLeadingBit(arg1.x) + 1u, t9 == 0u);
  let t11 = 53u - t10;
  let t12 = t11 & 31u;
  let t13 = arg1.x << t12;
  let t14 = (t11 & 32u) == 0u;
  let t15 = select(0u, t13, t14);
  let t16 = select(t13, (t9 << t12) | ((arg1.x >> 1u) >> (t12 ^ 31u)), t14) | 0x100000u;
  let t17 = t8 < t16 || (t7 < t15 && t8 == t16);
  let t18 = select(t7, t7 << 1u, t17);
  let t19 = select(t8, (t8 << 1u) | (t7 >> 31u), t17);
  let t20 = (t15 >> 21u) | (t16 << 11u);
  let t21 = u32(9.223363e18 / f32(t20));
  let t22 = t21 * t20;
  let t23 = 0x80000000u - Struct(t21 * t20, mul_high_u32(t21, t20)).member1 - u32(0u < t22);
  let t24 = ((0u - t22) >> 31u) | (t23 << 1u);
  let t25 = t21 + Struct(t21 * t24, mul_high_u32(t21, t24)).member1 - 2u;
  let t26 = (t18 >> 22u) | (t19 << 10u);
  let t27 = Struct(t26 * t25, mul_high_u32(t26, t25)).member1 >> 3u;
  let t28 = t18 << 27u;
  let t29 = t27 * t15;
  let t30 = t28 - t29;
  let t31 = ((t19 << 27u) | (t18 >> 5u)) - (Struct(t27 * t15, mul_high_u32(t27, t15)).member1 + t27 * t16);
  let t32 = t31 - u32(t28 < t29);
  let t33 = (t30 >> 22u) | (t32 << 10u);
  let t34 = Struct(t33 * t25, mul_high_u32(t33, t25)).member1 >> 3u;
  let t35 = t27 << 27u;
  let t36 = t35 + t34;
  let t37 = t30 << 27u;
  let t38 = t34 * t15;
  let t39 = t37 - t38;
  let t40 = ((t32 << 27u) | (t30 >> 5u)) - (Struct(t34 * t15, mul_high_u32(t34, t15)).member1 + t34 * t16);
  let t41 = t40 - u32(t37 < t38);
  let t42 = u32(max(i32((arg0.y & 0x7fffffffu) >> 20u), 1)) + t2 - 1076u - (u32(max(i32((arg1.y & 0x7fffffffu) >> 20u), 1)) + t10 - 1076u);
  let t43 = t36 + u32(!(t41 < t16 || (t39 < t15 && t41 == t16)));
  let t44 = (((t27 >> 5u) + u32(t36 < t35) + u32(t43 < t36)) << 9u) | (t43 >> 23u);
  let t45 = (t43 << 9u) | u32(!(t39 == 0u && t41 == 0u) && !(t39 == t15 && t41 == t16));
  let t46 = t42 - u32(t17) + 1023u;
  let t47 = min(u32(max(i32(2u - t46), 1)), 63u);
  let t48 = t47 & 31u;
  let t49 = t44 >> t48;
  let t50 = (t47 & 32u) == 0u;
  let t51 = select(t49, (t45 >> t48) | ((t44 << 1u) << (t48 ^ 31u)), t50);
  let t52 = select(0u, t49, t50);
  let t53 = t47 & 31u;
  let t54 = t51 << t53;
  let t55 = (t47 & 32u) == 0u;
  let t56 = select(t54, (t52 << t53) | ((t51 >> 1u) >> (t53 ^ 31u)), t55) == t44;
  let t57 = t51 | u32(!(select(0u, t54, t55) == t45 && t56));
  let t58 = t57 + ((((t57 >> 10u) | (t52 << 22u)) & 1u) + 511u);
  let t59 = t52 + u32(t58 < t57);
  let t60 = i32(t46) > 2046;
  let t61 = (arg0.y & 0x7fffffffu) >= 0x7ff00000u || (arg1.x == 0u && (arg1.y & 0x7fffffffu) == 0u);
  let t62 = (arg0.x == 0u && (arg0.y & 0x7fffffffu) == 0u) || (arg1.y & 0x7fffffffu) >= 0x7ff00000u;
  let t63 = select(((u32(max(i32(t46), 1)) - 1u) << 20u) + (t59 >> 10u), 0x7ff00000u, t60);
  let t64 = arg0.y & 0x7fffffffu;
  let t65 = arg1.y & 0x7fffffffu;
  let t66 = 0x7ff00000u < t64 || (0u < arg0.x && 0x7ff00000u == t64) || (0x7ff00000u < t65 || (0u < arg1.x && 0x7ff00000u == t65));
  let t67 = t66 || (t61 && t62);
  let t68 = arg0.y & 0x7fffffffu;
  let t69 = arg1.y & 0x7fffffffu;
  let t70 = t69 < t68 || (arg1.x < arg0.x && t69 == t68);
  let t71 = select(select(select((t58 >> 10u) | (t59 << 22u), 0u, t60), 0u, t62), 0u, t61);
  let t72 = select(select(t63, 0u, t62), 0x7ff00000u, t61) | ((arg0.y ^ arg1.y) & 0x80000000u);
  return vec2u(select(t71, select(arg1.x, arg0.x, t70), t67), select(t72, select(t69, t68, t70) | 0x7ff80000u, t67));
}

fn spirula_f64_mul(arg0: vec2u, arg1: vec2u) -> vec2u {
  let t1 = (arg0.y & 0xfffffu) | (min((arg0.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t2 = select(firstLeadingBit(t1) + 1u + 32u, firstLeadingBit(arg0.x) + 1u, t1 == 0u);
  let t3 = 64u - t2;
  let t4 = t3 & 31u;
  let t5 = arg0.x << t4;
  let t6 = (t3 & 32u) == 0u;
  let t7 = select(0u, t5, t6);
  let t8 = select(t5, (t1 << t4) | ((arg0.x >> 1u) >> (t4 ^ 31u)), t6);
  let t9 = (arg1.y & 0xfffffu) | (min((arg1.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t10 = select(firstLeadingBit(t9) + 1u + 32u, firstLeadingBit(arg1.x) + 1u, t9 == 0u);
  let t11 = 64u - t10;
  let t12 = t11 & 31u;
  let t13 = arg1.x << t12;
  let t14 = (t11 & 32u) == 0u;
  let t15 = select(0u, t13, t14);
  let t16 = select(t13, (t9 << t12) | ((arg1.x >> 1u) >> (t12 ^ 31u)), t14);
  let t17 = t8 * t15;
  let t18 = t17 + Struct(t7 * t15, mul_high_u32(t7, t15)).member1;
  let t19 = t7 * t16;
  let t20 = t19 + t18;
  let t21 = t8 * t16;
  let t22 = t21 + (Struct(t8 * t15, mul_high_u32(t8, t15)).member1 + u32(t18 < t17));
  let t23 = t22 + (Struct(t7 * t16, mul_high_u32(t7, t16)).member1 + u32(t20 < t19));
  let t24 = Struct(t8 * t16, mul_high_u32(t8, t16)).member1 + u32(t22 < t21) + u32(t23 < t22);
  let t25 = t23 | u32(!(t7 * t15 == 0u && t20 == 0u));
  let t26 = u32(max(i32((arg0.y & 0x7fffffffu) >> 20u), 1)) + t2 - 1076u + (u32(max(i32((arg1.y & 0x7fffffffu) >> 20u), 1)) + t10 - 1076u);
  let t27 = select(firstLeadingBit(t24) + 1u + 32u, firstLeadingBit(t25) + 1u, t24 == 0u);
  let t28 = 64u - t27;
  let t29 = t28 & 31u;
  let t30 = t25 << t29;
  let t31 = (t28 & 32u) == 0u;
  let t32 = select(0u, t30, t31);
  let t33 = select(t30, (t24 << t29) | ((t25 >> 1u) >> (t29 ^ 31u)), t31);
  let t34 = t26 - 62u + t27 - 1u + 1023u;
  let t35 = min(u32(max(i32(2u - t34), 1)), 63u);
  let t36 = t35 & 31u;
  let t37 = t33 >> t36;
  let t38 = (t35 & 32u) == 0u;
  let t39 = select(t37, (t32 >> t36) | ((t33 << 1u) << (t36 ^ 31u)), t38);
  let t40 = select(0u, t37, t38);
  let t41 = t35 & 31u;
  let t42 = t39 << t41;
  let t43 = (t35 & 32u) == 0u;
  let t44 = select(t42, (t40 << t41) | ((t39 >> 1u) >> (t41 ^ 31u)), t43) == t33;
  let t45 = t39 | u32(!(select(0u, t42, t43) == t32 && t44));
  let t46 = t45 + ((((t45 >> 10u) | (t40 << 22u)) & 1u) + 511u);
  let t47 = t40 + u32(t46 < t45);
  let t48 = i32(t34) > 2046;
  let t49 = (arg0.x == 0u && (arg0.y & 0x7fffffffu) == 0u) || (arg1.x == 0u && (arg1.y & 0x7fffffffu) == 0u);
  let t50 = (arg0.y & 0x7fffffffu) < 0x7ff00000u && (arg1.y & 0x7fffffffu) < 0x7ff00000u;
  let t51 = select(((u32(max(i32(t34), 1)) - 1u) << 20u) + (t47 >> 10u), 0x7ff00000u, t48);
  let t52 = arg0.y & 0x7fffffffu;
  let t53 = arg1.y & 0x7fffffffu;
  let t54 = 0x7ff00000u < t52 || (0u < arg0.x && 0x7ff00000u == t52) || (0x7ff00000u < t53 || (0u < arg1.x && 0x7ff00000u == t53));
  let t55 = t54 || (t49 && !t50);
  let t56 = arg0.y & 0x7fffffffu;
  let t57 = arg1.y & 0x7fffffffu;
  let t58 = t57 < t56 || (arg1.x < arg0.x && t57 == t56);
  let t59 = select(0u, select(select((t46 >> 10u) | (t47 << 22u), 0u, t48), 0u, t49), t50);
  let t60 = select(0x7ff00000u, select(t51, 0u, t49), t50) | ((arg0.y ^ arg1.y) & 0x80000000u);
  return vec2u(select(t59, select(arg1.x, arg0.x, t58), t55), select(t60, select(t57, t56, t58) | 0x7ff80000u, t55));
}

fn spirula_f64_from_signed(arg0: u32) -> vec2u {
  let t1 = u32(abs(i32(arg0)));
  let t2 = firstLeadingBit(t1) + 1u;
  let t3 = 53u - t2;
  let t4 = t3 & 31u;
  let t5 = t1 << t4;
  let t6 = (t3 & 32u) == 0u;
  let t7 = t1 == 0u;
  let t8 = select(((t2 + 1021u) << 20u) + select(t5, (t1 >> 1u) >> (t4 ^ 31u), t6), 0u, t7);
  return vec2u(select(select(0u, t5, t6), 0u, t7), select(t8, t8 | 0x80000000u, i32(arg0) < 0));
}

fn spirula_log(arg0: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = (arg0.y & 0xfffffu) | (min((arg0.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t2 = select(firstLeadingBit(t1) + 1u + 32u, firstLeadingBit(arg0.x) + 1u, t1 == 0u);
  let t3 = 53u - t2;
  let t4 = t3 & 31u;
  let t5 = arg0.x << t4;
  let t6 = (t3 & 32u) == 0u;
  let t7 = select(0u, t5, t6);
  let t8 = select(t5, (t1 << t4) | ((arg0.x >> 1u) >> (t4 ^ 31u)), t6);
  let t9 = !(t8 < 0x16a09eu || (t7 < 0x667f3bcdu && t8 == 0x16a09eu));
  let t10 = u32(max(i32((arg0.y & 0x7fffffffu) >> 20u), 1)) + t2 - 1076u + 1023u;
  let t11 = spirula_f64_add(vec2u(t7, t8 - 0x100000u + select(0x3ff00000u, 0x3fe00000u, t9)), vec2u(0u, 0xbff00000u));
  let t12 = spirula_f64_div(opaque(t11, zero), opaque(spirula_f64_add(t11, vec2u(0u, 0x40000000u)), zero));
  let t13 = spirula_f64_mul(t12, t12);
  let t14 = spirula_f64_mul(t13, spirula_polynomial(t13));
  let t15 = spirula_f64_mul(t12, spirula_f64_add(t11, vec2u(t14.x, t14.y ^ 0x80000000u)));
  let t16 = spirula_f64_mul(spirula_f64_from_signed(t10 - 1023u + u32(t9)), vec2u(0xfefa39efu, 0x3fe62e42u));
  let t17 = spirula_f64_add(t16, spirula_f64_add(t11, vec2u(t15.x, t15.y ^ 0x80000000u)));
  let t18 = arg0.x == 0u && (arg0.y & 0x7fffffffu) == 0u;
  let t19 = i32(arg0.y) < 0;
  let t20 = (arg0.y & 0x7fffffffu) < 0x7ff00000u;
  let t21 = select(select(select(arg0.y, t17.y, t20), 0x7ff80000u, t19), 0xfff00000u, t18);
  return vec2u(select(select(select(arg0.x, t17.x, t20), 0u, t19), 0u, t18), t21);
}

fn opaque_1(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn spirula_f64_from_float(arg0: f32) -> vec2u {
  let t1 = (bitcast<u32>(arg0) & 0x7fffffu) | (min((bitcast<u32>(arg0) & 0x7fffffffu) >> 23u, 1u) << 23u);
  let t2 = firstLeadingBit(t1) + 1u;
  let t3 = t1 << (24u - t2);
  let t4 = u32(max(i32((bitcast<u32>(arg0) & 0x7fffffffu) >> 23u), 1)) + t2 - 151u;
  let t5 = select(2046u, t4 + 1022u, (bitcast<u32>(arg0) & 0x7fffffffu) < 0x7f800000u);
  let t6 = select(t3, t3 | 0x400000u, (bitcast<u32>(arg0) & 0x7fffffffu) > 0x7f800000u);
  let t7 = t3 == 0u;
  let t8 = select((t5 << 20u) + (t6 >> 3u), 0u, t7) | ((bitcast<u32>(arg0) >> 31u) << 31u);
  return vec2u(select(t6 << 29u, 0u, t7), t8);
}

fn spirula_polynomial_1(arg0: vec2u, num_groups: vec3u) -> vec2u {
  var t1: vec2u;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  var t2 = 13u;
  var t3 = 0x13a86d09u;
  var t4 = 0x3de61246u;
  loop {
    let t5 = vec2u(t3, t4);
    t1 = t5;
    if t2 <= 0u {
      break;
    }
    let t6 = spirula_f64_from_float(opaque_1(select(1.0, 0.5, t2 > 2u), zero));
    let t7 = t2 > 3u;
    let t8 = t2 > 4u;
    let t9 = t2 > 5u;
    let t10 = t2 > 6u;
    let t11 = select(select(select(t6.x, 0x55555555u, t7), 0x55555555u, t8), 0x11111111u, t9);
    let t12 = select(select(select(t6.y, 0x3fc55555u, t7), 0x3fa55555u, t8), 0x3f811111u, t9);
    let t13 = t2 > 7u;
    let t14 = t2 > 8u;
    let t15 = t2 > 9u;
    let t16 = select(select(select(t11, 0x16c16c17u, t10), 0x1a01a01au, t13), 0x1a01a01au, t14);
    let t17 = select(select(select(t12, 0x3f56c16cu, t10), 0x3f2a01a0u, t13), 0x3efa01a0u, t14);
    let t18 = t2 > 10u;
    let t19 = t2 > 11u;
    let t20 = t2 > 12u;
    let t21 = select(select(select(t16, 0xa556c734u, t15), 0xb7789f5cu, t18), 0x67f544e4u, t19);
    let t22 = select(select(select(t17, 0x3ec71de3u, t15), 0x3e927e4fu, t18), 0x3e5ae645u, t19);
    let t23 = vec2u(select(t21, 4026063000u, t20), select(t22, 0x3e21eed8u, t20));
    let t24 = spirula_f64_fma(t5, arg0, t23);
    t2--;
    t3 = t24.x;
    t4 = t24.y;
  }
  return t1;
}

fn spirula_ldexp(arg0: vec2u, arg1: u32) -> vec2u {
  let t1 = (arg0.y & 0xfffffu) | (min((arg0.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t2 = select(firstLeadingBit(t1) + 1u + 32u, firstLeadingBit(arg0.x) + 1u, t1 == 0u);
  let t3 = 64u - t2;
  let t4 = t3 & 31u;
  let t5 = arg0.x << t4;
  let t6 = (t3 & 32u) == 0u;
  let t7 = select(0u, t5, t6);
  let t8 = select(t5, (t1 << t4) | ((arg0.x >> 1u) >> (t4 ^ 31u)), t6);
  let t9 = u32(max(i32((arg0.y & 0x7fffffffu) >> 20u), 1)) + t2 - 1076u + u32(min(max(i32(arg1), -4096), 4096));
  let t10 = t9 + 1023u;
  let t11 = min(u32(max(i32(2u - t10), 1)), 63u);
  let t12 = t11 & 31u;
  let t13 = t8 >> t12;
  let t14 = (t11 & 32u) == 0u;
  let t15 = select(t13, (t7 >> t12) | ((t8 << 1u) << (t12 ^ 31u)), t14);
  let t16 = select(0u, t13, t14);
  let t17 = t11 & 31u;
  let t18 = t15 << t17;
  let t19 = (t11 & 32u) == 0u;
  let t20 = select(t18, (t16 << t17) | ((t15 >> 1u) >> (t17 ^ 31u)), t19) == t8;
  let t21 = t15 | u32(!(select(0u, t18, t19) == t7 && t20));
  let t22 = t21 + ((((t21 >> 10u) | (t16 << 22u)) & 1u) + 511u);
  let t23 = t16 + u32(t22 < t21);
  let t24 = i32(t10) > 2046;
  let t25 = select(((u32(max(i32(t10), 1)) - 1u) << 20u) + (t23 >> 10u), 0x7ff00000u, t24);
  let t26 = (arg0.y & 0x7fffffffu) < 0x7ff00000u && !(arg0.x == 0u && (arg0.y & 0x7fffffffu) == 0u);
  let t27 = select(arg0.x, select((t22 >> 10u) | (t23 << 22u), 0u, t24), t26);
  return vec2u(t27, select(arg0.y, t25 | (arg0.y & 0x80000000u), t26));
}

fn spirula_polynomial_2(arg0: vec2u, num_groups: vec3u) -> vec2u {
  var t1: vec2u;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  var t2 = 4u;
  var t3 = 0x55555555u;
  var t4 = 0x3fa55555u;
  loop {
    let t5 = vec2u(t3, t4);
    t1 = t5;
    if t2 <= 0u {
      break;
    }
    let t6 = spirula_f64_from_float(opaque_1(select(1.0, 0.5, t2 > 2u), zero));
    let t7 = t2 > 3u;
    let t8 = vec2u(select(t6.x, 0x55555555u, t7), select(t6.y, 0x3fc55555u, t7));
    let t9 = spirula_f64_fma(t5, arg0, t8);
    t2--;
    t3 = t9.x;
    t4 = t9.y;
  }
  return t1;
}

fn spirula_polynomial_3(arg0: vec2u) -> vec2u {
  var t1: vec2u;
  var t2 = 21u;
  var t3 = 0x76a5ee8cu;
  var t4 = 0xbe534ecbu;
  loop {
    let t5 = vec2u(t3, t4);
    t1 = t5;
    if t2 <= 0u {
      break;
    }
    let t6 = t2 > 1u;
    let t7 = t2 > 2u;
    let t8 = t2 > 3u;
    let t9 = t2 > 4u;
    let t10 = select(select(select(0x1b52c776u, 0x6754eff0u, t6), 0xea6b10aau, t7), 0x61082840u, t8);
    let t11 = select(select(select(0x3ff05867u, 0xbfe5fd38u, t6), 0x3fd1e2deu, t7), 0xbfa2a88eu, t8);
    let t12 = t2 > 5u;
    let t13 = t2 > 6u;
    let t14 = t2 > 7u;
    let t15 = select(select(select(t10, 0x154ecaf0u, t9), 0xfffac3a0u, t12), 0xb3499c26u, t13);
    let t16 = select(select(select(t11, 0xbf9606e4u, t9), 0x3f7a89eau, t12), 0x3f69517bu, t13);
    let t17 = t2 > 8u;
    let t18 = t2 > 9u;
    let t19 = t2 > 10u;
    let t20 = select(select(select(t15, 0xe209a3fbu, t14), 0x8bc70038u, t17), 0xf4147a29u, t18);
    let t21 = select(select(select(t16, 0xbf4b6fbfu, t14), 0xbf45ba42u, t17), 0x3f020570u, t18);
    let t22 = t2 > 11u;
    let t23 = t2 > 12u;
    let t24 = t2 > 13u;
    let t25 = select(select(select(t20, 0x1f740b64u, t19), 0x1e80a6e1u, t22), 0x61d5c93bu, t23);
    let t26 = select(select(select(t21, 0x3f22ef7cu, t19), 0x3f01e648u, t22), 0xbef6b8a4u, t23);
    let t27 = t2 > 14u;
    let t28 = t2 > 15u;
    let t29 = t2 > 16u;
    let t30 = select(select(select(t25, 0x431390d4u, t24), 0x4c90c5ebu, t27), 0x52936a89u, t28);
    let t31 = select(select(select(t26, 0xbef0e01au, t24), 0xbeb4b2bfu, t27), 0x3ece3980u, t28);
    let t32 = t2 > 17u;
    let t33 = t2 > 18u;
    let t34 = t2 > 19u;
    let t35 = select(select(select(t30, 0xf9799234u, t29), 0x997eba62u, t32), 0x4cea9196u, t33);
    let t36 = select(select(select(t31, 0x3ec2ff4fu, t29), 0xbe4c4daau, t32), 0xbeaf81a9u, t33);
    let t37 = t2 > 20u;
    let t38 = vec2u(select(select(t35, 0xa5831d6bu, t34), 0x39e072ecu, t37), select(select(t36, 0xbe89f341u, t34), 0x3e909fd2u, t37));
    let t39 = spirula_f64_fma(t5, arg0, t38);
    t2--;
    t3 = t39.x;
    t4 = t39.y;
  }
  return t1;
}

fn spirula_polynomial_4(arg0: vec2u) -> vec2u {
  var t1: vec2u;
  var t2 = 12u;
  var t3 = 0x5e55a731u;
  var t4 = 0x3dd9e6adu;
  loop {
    let t5 = vec2u(t3, t4);
    t1 = t5;
    if t2 <= 0u {
      break;
    }
    let t6 = t2 > 1u;
    let t7 = t2 > 2u;
    let t8 = t2 > 3u;
    let t9 = t2 > 4u;
    let t10 = select(select(select(0x50429b6du, 0x6b0379e7u, t6), 0x1a042be2u, t7), 0x31288b50u, t8);
    let t11 = select(select(select(0x3ff20dd7u, 0xbfd81274u, t6), 0x3fbce2f2u, t7), 0xbf9b82ceu, t8);
    let t12 = t2 > 5u;
    let t13 = t2 > 6u;
    let t14 = t2 > 7u;
    let t15 = select(select(select(t10, 0xd0e6a53eu, t9), 0x40040b86u, t12), 0x6f9b89b7u, t13);
    let t16 = select(select(select(t11, 0x3f7565bcu, t9), 0xbf4c02dbu, t12), 0x3f1f9a32u, t13);
    let t17 = t2 > 8u;
    let t18 = t2 > 9u;
    let t19 = t2 > 10u;
    let t20 = select(select(select(t15, 0xc3e0c2ecu, t14), 0x9dc651a3u, t17), 0xec43e71au, t18);
    let t21 = select(select(select(t16, 0xbeef4d25u, t14), 0x3ebb9e6cu, t17), 0xbe85f742u, t18);
    let t22 = t2 > 11u;
    let t23 = vec2u(select(select(t20, 0x20624c1bu, t19), 0x81c5d36du, t22), select(select(t21, 0x3e4fcc57u, t19), 0xbe151d71u, t22));
    let t24 = spirula_f64_fma(t5, arg0, t23);
    t2--;
    t3 = t24.x;
    t4 = t24.y;
  }
  return t1;
}

fn spirula_f64_min(arg0: vec2u, arg1: vec2u) -> vec2u {
  let t1 = i32(arg1.y) < 0;
  let t2 = select(arg1.y, 0u - (arg1.y & 0x7fffffffu) - u32(0u < arg1.x), t1);
  let t3 = i32(arg0.y) < 0;
  let t4 = select(arg0.y, 0u - (arg0.y & 0x7fffffffu) - u32(0u < arg0.x), t3);
  let t5 = select(arg1.x, 0u - arg1.x, t1) < select(arg0.x, 0u - arg0.x, t3);
  let t6 = arg1.y & 0x7fffffffu;
  let t7 = arg0.y & 0x7fffffffu;
  let t8 = 0x7ff00000u < t6 || (0u < arg1.x && 0x7ff00000u == t6) || (0x7ff00000u < t7 || (0u < arg0.x && 0x7ff00000u == t7));
  let t9 = arg0.y & 0x7fffffffu;
  let t10 = ((i32(t2) < i32(t4) || (t5 && t2 == t4)) && !t8) || (0x7ff00000u < t9 || (0u < arg0.x && 0x7ff00000u == t9));
  return vec2u(select(arg0.x, arg1.x, t10), select(arg0.y, arg1.y, t10));
}

fn spirula_f64_max(arg0: vec2u, arg1: vec2u) -> vec2u {
  let t1 = i32(arg0.y) < 0;
  let t2 = select(arg0.y, 0u - (arg0.y & 0x7fffffffu) - u32(0u < arg0.x), t1);
  let t3 = i32(arg1.y) < 0;
  let t4 = select(arg1.y, 0u - (arg1.y & 0x7fffffffu) - u32(0u < arg1.x), t3);
  let t5 = select(arg0.x, 0u - arg0.x, t1) < select(arg1.x, 0u - arg1.x, t3);
  let t6 = arg0.y & 0x7fffffffu;
  let t7 = arg1.y & 0x7fffffffu;
  let t8 = 0x7ff00000u < t6 || (0u < arg0.x && 0x7ff00000u == t6) || (0x7ff00000u < t7 || (0u < arg1.x && 0x7ff00000u == t7));
  let t9 = arg0.y & 0x7fffffffu;
  let t10 = ((i32(t2) < i32(t4) || (t5 && t2 == t4)) && !t8) || (0x7ff00000u < t9 || (0u < arg0.x && 0x7ff00000u == t9));
  return vec2u(select(arg0.x, arg1.x, t10), select(arg0.y, arg1.y, t10));
}

fn spirula_f64_rint(arg0: vec2u) -> vec2u {
  let t1 = (arg0.y & 0x7fffffffu) >> 20u;
  let t2 = u32(min(max(i32(t1 - 1023u), 0), 52));
  let t3 = t2 & 31u;
  let t4 = 0xfffffu >> t3;
  let t5 = (t2 & 32u) == 0u;
  let t6 = select(t4, (0xffffffffu >> t3) | (0x1ffffeu << (t3 ^ 31u)), t5);
  let t7 = select(0u, t4, t5);
  let t8 = (t6 >> 1u) | (t7 << 31u);
  let t9 = t6 + 1u;
  let t10 = u32(!((arg0.x & t9) == 0u && (arg0.y & (t7 + u32(t9 < t6))) == 0u));
  let t11 = t8 + t10;
  let t12 = arg0.y & 0x7fffffffu;
  let t13 = select(0u, 0x3ff00000u, 0x3fe00000u < t12 || (0u < arg0.x && 0x3fe00000u == t12));
  let t14 = i32(t1) < 1023;
  let t15 = arg0.x + (t11 & t6);
  let t16 = (arg0.y + (((t7 >> 1u) + u32(t11 < t8)) & t7) + u32(t15 < arg0.x)) & ~t7;
  let t17 = arg0.y & 0x7fffffffu;
  let t18 = 0x7ff00000u < t17 || (0u < arg0.x && 0x7ff00000u == t17);
  let t19 = select(select(t16, (arg0.y & 0x80000000u) | t13, t14), arg0.y | 0x7ff80000u, t18);
  return vec2u(select(select(t15 & ~t6, 0u, t14), arg0.x, t18), t19);
}

fn spirula_f64_to_integer(arg0: vec2u) -> vec2u {
  let t1 = (arg0.y & 0x7fffffffu) >> 20u;
  let t2 = (arg0.y & 0xfffffu) | (min((arg0.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t3 = (t2 << 11u) | (arg0.x >> 21u);
  let t4 = (1086u - t1) & 63u;
  let t5 = t4 & 31u;
  let t6 = t3 >> t5;
  let t7 = (t4 & 32u) == 0u;
  let t8 = select(t6, ((arg0.x << 11u) >> t5) | ((t3 << 1u) << (t5 ^ 31u)), t7);
  let t9 = select(0u, t6, t7);
  let t10 = i32(t1) < 1023;
  let t11 = i32(arg0.y) < 0;
  return vec2u(select(select(t8, 0u - t8, t11), 0u, t10), select(select(t9, 0u - t9 - u32(0u < t8), t11), 0u, t10));
}

fn spirula_f64_lt(arg0: vec2u, arg1: vec2u) -> bool {
  let t1 = i32(arg0.y) < 0;
  let t2 = select(arg0.y, 0u - (arg0.y & 0x7fffffffu) - u32(0u < arg0.x), t1);
  let t3 = i32(arg1.y) < 0;
  let t4 = select(arg1.y, 0u - (arg1.y & 0x7fffffffu) - u32(0u < arg1.x), t3);
  let t5 = select(arg0.x, 0u - arg0.x, t1) < select(arg1.x, 0u - arg1.x, t3);
  let t6 = arg0.y & 0x7fffffffu;
  let t7 = arg1.y & 0x7fffffffu;
  let t8 = 0x7ff00000u < t6 || (0u < arg0.x && 0x7ff00000u == t6) || (0x7ff00000u < t7 || (0u < arg1.x && 0x7ff00000u == t7));
  return (i32(t2) < i32(t4) || (t5 && t2 == t4)) && !t8;
}

fn spirula_erfc(arg0: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = spirula_f64_min(vec2u(arg0.x, arg0.y & 0x7fffffffu), vec2u(0u, 0x403c0000u));
  let t2 = t1.x & 0xf8000000u;
  let t3 = vec2u(t2, t1.y);
  let t4 = spirula_f64_mul(vec2u(t2, t1.y ^ 0x80000000u), t3);
  let t5 = spirula_f64_min(spirula_f64_max(t4, vec2u(0x92abdc88u, 0xc0909e89u)), vec2u(0x92abdc88u, 0x40909e89u));
  let t6 = spirula_f64_rint(spirula_f64_mul(t5, vec2u(0x652b82feu, 0x3ff71547u)));
  let t7 = spirula_f64_mul(t6, vec2u(0xfefa4000u, 0x3fe62e42u));
  let t8 = spirula_f64_mul(t6, vec2u(0x1b0e2634u, 0xbd48432au));
  let t9 = spirula_f64_min(spirula_f64_add(t5, vec2u(t7.x, t7.y ^ 0x80000000u)), vec2u(0u, 0x3ff00000u));
  let t10 = t4.y & 0x7fffffffu;
  let t11 = 0x7ff00000u < t10 || (0u < t4.x && 0x7ff00000u == t10);
  let t12 = spirula_polynomial_1(spirula_f64_add(t9, vec2u(t8.x, t8.y ^ 0x80000000u)), num_groups);
  let t13 = spirula_ldexp(t12, spirula_f64_to_integer(t6).x);
  let t14 = spirula_f64_mul(spirula_f64_add(t3, vec2u(t1.x, t1.y ^ 0x80000000u)), spirula_f64_add(t3, t1));
  let t15 = spirula_f64_div(opaque(vec2u(0u, 0x3ff00000u), zero), opaque(spirula_f64_add(t1, vec2u(0u, 0x40000000u)), zero));
  let t16 = arg0.y & 0x7fffffffu;
  let t17 = 0x7ff00000u < t16 || (0u < arg0.x && 0x7ff00000u == t16);
  let t18 = spirula_f64_mul(vec2u(select(t13.x, t4.x, t11), select(t13.y, t4.y, t11)), spirula_polynomial_2(t14, num_groups));
  let t19 = spirula_f64_mul(spirula_f64_add(t1, vec2u(0u, 0xc0000000u)), t15);
  let t20 = spirula_f64_mul(spirula_f64_mul(t18, t15), spirula_polynomial_3(t19));
  let t21 = select(t20.x, arg0.x, t17);
  let t22 = select(t20.y, arg0.y, t17);
  let t23 = spirula_f64_lt(vec2u(arg0.x, arg0.y & 0x7fffffffu), vec2u(0u, 0x3fe00000u));
  let t24 = spirula_f64_mul(arg0, spirula_polynomial_4(spirula_f64_mul(arg0, arg0)));
  let t25 = spirula_f64_add(vec2u(t24.x, t24.y ^ 0x80000000u), vec2u(0u, 0x3ff00000u));
  let t26 = i32(arg0.y) < 0;
  let t27 = spirula_f64_add(vec2u(t21, t22 ^ 0x80000000u), vec2u(0u, 0x40000000u));
  return vec2u(select(select(t21, t27.x, t26), t25.x, t23), select(select(t22, t27.y, t26), t25.y, t23));
}

fn spirula_exp(arg0: vec2u, num_groups: vec3u) -> vec2u {
  let t1 = spirula_f64_min(spirula_f64_max(arg0, vec2u(0x92abdc88u, 0xc0909e89u)), vec2u(0x92abdc88u, 0x40909e89u));
  let t2 = spirula_f64_rint(spirula_f64_mul(t1, vec2u(0x652b82feu, 0x3ff71547u)));
  let t3 = spirula_f64_mul(t2, vec2u(0xfefa4000u, 0x3fe62e42u));
  let t4 = spirula_f64_mul(t2, vec2u(0x1b0e2634u, 0xbd48432au));
  let t5 = spirula_f64_min(spirula_f64_add(t1, vec2u(t3.x, t3.y ^ 0x80000000u)), vec2u(0u, 0x3ff00000u));
  let t6 = arg0.y & 0x7fffffffu;
  let t7 = 0x7ff00000u < t6 || (0u < arg0.x && 0x7ff00000u == t6);
  let t8 = spirula_polynomial_1(spirula_f64_add(t5, vec2u(t4.x, t4.y ^ 0x80000000u)), num_groups);
  let t9 = spirula_ldexp(t8, spirula_f64_to_integer(t2).x);
  return vec2u(select(t9.x, arg0.x, t7), select(t9.y, arg0.y, t7));
}

fn spirula_f64_trunc(arg0: vec2u) -> vec2u {
  let t1 = (arg0.y & 0x7fffffffu) >> 20u;
  let t2 = u32(min(max(i32(t1 - 1023u), 0), 52));
  let t3 = t2 & 31u;
  let t4 = 0xfffffu >> t3;
  let t5 = (t2 & 32u) == 0u;
  let t6 = i32(t1) < 1023;
  let t7 = arg0.x & ~select(t4, (0xffffffffu >> t3) | (0x1ffffeu << (t3 ^ 31u)), t5);
  let t8 = arg0.y & 0x7fffffffu;
  let t9 = 0x7ff00000u < t8 || (0u < arg0.x && 0x7ff00000u == t8);
  let t10 = select(select(arg0.y & ~select(0u, t4, t5), arg0.y & 0x80000000u, t6), arg0.y | 0x7ff80000u, t9);
  return vec2u(select(select(t7, 0u, t6), arg0.x, t9), t10);
}

fn spirula_f64_eq(arg0: vec2u, arg1: vec2u) -> bool {
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = arg0.x == arg1.x && arg0.y == arg1.y && !(0x7ff00000u < t1 || (0u < arg0.x && 0x7ff00000u == t1));
  let t3 = (arg0.x | arg1.x) == 0u && ((arg0.y | arg1.y) & 0x7fffffffu) == 0u;
  return t2 || t3;
}

fn spirula_pow(arg0: vec2u, arg1: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = (t1 & 0xfffffu) | (min((t1 & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t3 = select(firstLeadingBit(t2) + 1u + 32u, firstLeadingBit(arg0.x) + 1u, t2 == 0u);
  let t4 = 53u - t3;
  let t5 = t4 & 31u;
  let t6 = arg0.x << t5;
  let t7 = (t4 & 32u) == 0u;
  let t8 = select(0u, t6, t7);
  let t9 = select(t6, (t2 << t5) | ((arg0.x >> 1u) >> (t5 ^ 31u)), t7);
  let t10 = !(t9 < 0x16a09eu || (t8 < 0x667f3bcdu && t9 == 0x16a09eu));
  let t11 = u32(max(i32((t1 & 0x7fffffffu) >> 20u), 1)) + t3 - 1076u + 1023u - 1023u;
  let t12 = t11 + u32(t10);
  let t13 = vec2u(t8, t9 - 0x100000u + select(0x3ff00000u, 0x3fe00000u, t10));
  let t14 = spirula_f64_add(t13, vec2u(0u, 0xbff00000u));
  let t15 = spirula_f64_div(opaque(t14, zero), opaque(spirula_f64_add(t14, vec2u(0u, 0x40000000u)), zero));
  let t16 = spirula_f64_mul(t15, t15);
  let t17 = spirula_f64_mul(t16, spirula_polynomial(t16));
  let t18 = spirula_f64_mul(t15, spirula_f64_add(t14, vec2u(t17.x, t17.y ^ 0x80000000u)));
  let t19 = spirula_f64_min(spirula_f64_max(arg1, vec2u(0u, 0xc4500000u)), vec2u(0u, 0x44500000u));
  let t20 = t19.x & 4294963200u;
  let t21 = spirula_f64_mul(vec2u(t20, t19.y), spirula_f64_from_signed(t12));
  let t22 = spirula_f64_mul(spirula_f64_add(t14, vec2u(t18.x, t18.y ^ 0x80000000u)), vec2u(0x652b82feu, 0x3ff71547u));
  let t23 = spirula_f64_mul(spirula_f64_add(t19, vec2u(t20, t19.y ^ 0x80000000u)), spirula_f64_from_signed(t12));
  let t24 = spirula_f64_add(t23, spirula_f64_mul(t19, t22));
  let t25 = spirula_f64_max(spirula_f64_add(t21, t24), vec2u(0u, 0xc092c000u));
  let t26 = spirula_f64_rint(spirula_f64_min(t25, vec2u(0u, 0x4092c000u)));
  let t27 = spirula_f64_min(spirula_f64_add(t21, vec2u(t26.x, t26.y ^ 0x80000000u)), vec2u(0u, 0x40b00000u));
  let t28 = spirula_f64_max(spirula_f64_add(t27, t24), vec2u(0u, 0xbff00000u));
  let t29 = spirula_f64_mul(spirula_f64_min(t28, vec2u(0u, 0x3ff00000u)), vec2u(0xfefa39efu, 0x3fe62e42u));
  let t30 = spirula_ldexp(spirula_polynomial_1(t29, num_groups), spirula_f64_to_integer(t26).x);
  let t31 = (arg0.x == 0u && (arg0.y & 0x7fffffffu) == 0u) == (i32(arg1.y) < 0);
  let t32 = spirula_f64_from_float(opaque_1(select(0.0, from_bits_f32(0x7f800000u), t31), zero));
  let t33 = arg0.y & 0x7fffffffu;
  let t34 = arg1.y & 0x7fffffffu;
  let t35 = 0x7ff00000u < t33 || (0u < arg0.x && 0x7ff00000u == t33) || (0x7ff00000u < t34 || (0u < arg1.x && 0x7ff00000u == t34));
  let t36 = (arg0.y & 0x7fffffffu) < 0x7ff00000u && !(arg0.x == 0u && (arg0.y & 0x7fffffffu) == 0u);
  let t37 = select(select(t32.y, t30.y, t36), 0x7ff80000u, t35);
  let t38 = spirula_f64_eq(spirula_f64_trunc(arg1), arg1);
  let t39 = spirula_f64_eq(spirula_f64_trunc(spirula_f64_mul(arg1, vec2u(0u, 0x3fe00000u))), spirula_f64_mul(arg1, vec2u(0u, 0x3fe00000u)));
  let t40 = (arg0.y & 0x7fffffffu) < 0x7ff00000u && !(arg0.x == 0u && (arg0.y & 0x7fffffffu) == 0u);
  let t41 = i32(arg0.y) < 0 && t40 && !t38;
  let t42 = select(t37, (t37 & 0x7fffffffu) | (arg0.y & 0x80000000u), t38 && !t39);
  let t43 = (arg1.x == 0u && (arg1.y & 0x7fffffffu) == 0u) || spirula_f64_eq(arg0, vec2u(0u, 0x3ff00000u));
  let t44 = select(select(select(select(t32.x, t30.x, t36), 0u, t35), 0u, t41), 0u, t43);
  return vec2u(t44, select(select(t42, 0x7ff80000u, t41), 0x3ff00000u, t43));
}

fn spirula_f64_sqrt(arg0: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = (arg0.y & 0xfffffu) | (min((arg0.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t2 = select(firstLeadingBit(t1) + 1u + 32u, firstLeadingBit(arg0.x) + 1u, t1 == 0u);
  let t3 = u32(max(i32((arg0.y & 0x7fffffffu) >> 20u), 1)) + t2 - 1076u;
  let t4 = 53u - t2;
  let t5 = t4 & 31u;
  let t6 = arg0.x << t5;
  let t7 = (t4 & 32u) == 0u;
  let t8 = select(0u, t6, t7);
  let t9 = t3 & 1u;
  let t10 = t9 & 31u;
  let t11 = t8 << t10;
  let t12 = select(t6, (t1 << t5) | ((arg0.x >> 1u) >> (t5 ^ 31u)), t7) | 0x100000u;
  let t13 = (t9 & 32u) == 0u;
  let t14 = select(0u, t11, t13);
  let t15 = select(t11, (t12 << t10) | ((t8 >> 1u) >> (t10 ^ 31u)), t13);
  let t16 = f32((t14 >> 22u) | (t15 << 10u));
  let t17 = inverseSqrt(opaque_1(t16, zero));
  let t18 = opaque_1(opaque_1(t16, zero) * opaque_1(t17, zero_1), zero) * 8.0;
  let t19 = u32(t18);
  let t20 = t19 << 18u;
  let t21 = t19 >> 14u;
  let t22 = t14 << 20u;
  let t23 = t20 * t20;
  let t24 = Struct(t20 * t20, mul_high_u32(t20, t20)).member1 + (t20 * t21 + t21 * t20);
  let t25 = ((t22 - t23) >> 26u) | ((((t15 << 20u) | (t14 >> 12u)) - t24 - u32(t22 < t23)) << 6u);
  let t26 = u32(i32(opaque_1(f32(i32(t25)) * opaque_1(t17, zero), zero) * 16.0));
  let t27 = t20 + t26;
  let t28 = t21 + u32(i32(t26) >> 31u) + u32(t27 < t20);
  let t29 = t14 << 20u;
  let t30 = t27 * t27;
  let t31 = Struct(t27 * t27, mul_high_u32(t27, t27)).member1 + (t27 * t28 + t28 * t27);
  let t32 = ((t29 - t30) >> 9u) | ((((t15 << 20u) | (t14 >> 12u)) - t31 - u32(t29 < t30)) << 23u);
  let t33 = t27 << 18u;
  let t34 = floor(opaque_1(f32(i32(t32)) * opaque_1(t17, zero), zero) * 32.0 - 0.5);
  let t35 = u32(i32(t34));
  let t36 = t33 + t35;
  let t37 = ((t28 << 18u) | (t27 >> 14u)) + u32(i32(t35) >> 31u) + u32(t36 < t33);
  let t38 = t36 * t36;
  let t39 = 0u - t38;
  let t40 = Struct(t36 * t36, mul_high_u32(t36, t36)).member1 + (t36 * t37 + t37 * t36);
  let t41 = (t14 << 24u) - t40 - u32(0u < t38);
  let t42 = (t37 << 1u) | (t36 >> 31u);
  let t43 = (t36 << 1u) | 1u;
  let t44 = t36 + u32(!(t41 < t42 || (t39 < t43 && t41 == t42)));
  let t45 = ((t37 + u32(t44 < t36)) << 9u) | (t44 >> 23u);
  let t46 = (t44 << 9u) | u32(!(t39 == 0u && t41 == 0u) && !(t39 == t43 && t41 == t42));
  let t47 = u32(i32(t3) >> 1u) + 1023u;
  let t48 = min(u32(max(i32(2u - t47), 1)), 63u);
  let t49 = t48 & 31u;
  let t50 = t45 >> t49;
  let t51 = (t48 & 32u) == 0u;
  let t52 = select(t50, (t46 >> t49) | ((t45 << 1u) << (t49 ^ 31u)), t51);
  let t53 = select(0u, t50, t51);
  let t54 = t48 & 31u;
  let t55 = t52 << t54;
  let t56 = (t48 & 32u) == 0u;
  let t57 = select(t55, (t53 << t54) | ((t52 >> 1u) >> (t54 ^ 31u)), t56) == t45;
  let t58 = t52 | u32(!(select(0u, t55, t56) == t46 && t57));
  let t59 = t58 + ((((t58 >> 10u) | (t53 << 22u)) & 1u) + 511u);
  let t60 = t53 + u32(t59 < t58);
  let t61 = i32(t47) > 2046;
  let t62 = (arg0.x == 0u && (arg0.y & 0x7fffffffu) == 0u) || (arg0.x == 0u && arg0.y == 0x7ff00000u);
  let t63 = arg0.y & 0x7fffffffu;
  let t64 = 0x7ff00000u < t63 || (0u < arg0.x && 0x7ff00000u == t63);
  let t65 = arg0.y < 0x7ff00000u;
  let t66 = select(((u32(max(i32(t47), 1)) - 1u) << 20u) + (t60 >> 10u), 0x7ff00000u, t61);
  let t67 = select(select(0u, arg0.x, t64), select((t59 >> 10u) | (t60 << 22u), 0u, t61), t65);
  let t68 = select(select(select(0x7ff80000u, arg0.y | 0x7ff80000u, t64), t66, t65), arg0.y, t62);
  return vec2u(select(t67, arg0.x, t62), t68);
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn option_prices(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let rate_0 = arguments.rate_0;
  let rate_1 = arguments.rate_1;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = vec2u(rate_0, rate_1);
  let t2 = global_id.x * 4u;
  let mul_i = spirula_f64_mul(vec2u(quotes[t2], quotes[t2 + 1u]), vec2u(0u, 0x40590000u));
  let t3 = global_id.x * 4u;
  let t4 = vec2u(quotes[t3 + 2u], quotes[t3 + 3u]);
  let mul2_i = spirula_f64_mul(spirula_f64_sqrt(t4, num_groups), vec2u(0x33333333u, 0x3fd33333u));
  let div_i = spirula_f64_div(opaque(mul_i, zero), opaque(vec2u(0u, 0x40568000u), zero));
  let t5 = opaque(spirula_f64_fma(t1, t4, spirula_log(div_i, num_groups)), zero);
  let div5_i = spirula_f64_div(t5, opaque(mul2_i, zero));
  let div6_i = spirula_f64_mul(mul2_i, vec2u(0u, 0x3fe00000u));
  let add_i = spirula_f64_add(div6_i, div5_i);
  let mul_i1 = spirula_f64_mul(add_i, vec2u(0x667f3bcdu, 0xbfe6a09eu));
  let div_i3 = spirula_f64_mul(spirula_erfc(mul_i1, num_groups), vec2u(0u, 0x3fe00000u));
  let fneg_i = vec2u(rate_0, rate_1 ^ 0x80000000u);
  let mul10_i = spirula_f64_mul(t4, fneg_i);
  let mul12_i = spirula_f64_mul(spirula_exp(mul10_i, num_groups), vec2u(0u, 0x40568000u));
  let sub_i = spirula_f64_add(add_i, vec2u(mul2_i.x, mul2_i.y ^ 0x80000000u));
  let mul_i4 = spirula_f64_mul(sub_i, vec2u(0x667f3bcdu, 0xbfe6a09eu));
  let t6 = spirula_f64_mul(spirula_erfc(mul_i4, num_groups), vec2u(0u, 0xbfe00000u));
  let neg_i = spirula_f64_mul(mul12_i, t6);
  let t7 = spirula_f64_fma(mul_i, div_i3, neg_i);
  let t8 = spirula_f64_trunc(t7);
  let t9 = t7.x == 0u && (t7.y & 0x7fffffffu) == 0x7ff00000u;
  let t10 = spirula_f64_trunc(t7);
  let t11 = spirula_f64_add(t7, vec2u(t10.x, t10.y ^ 0x80000000u));
  let t12 = (mul_i.y & 0xfffffu) | (min((mul_i.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t13 = select(firstLeadingBit(t12) + 1u + 32u, firstLeadingBit(mul_i.x) + 1u, t12 == 0u);
  let t14 = u32(max(i32((mul_i.y & 0x7fffffffu) >> 20u), 1)) + t13 - 1076u + 1023u;
  let t15 = (mul_i.y & 0x7fffffffu) < 0x7ff00000u && !(mul_i.x == 0u && (mul_i.y & 0x7fffffffu) == 0u);
  let t16 = (mul_i.y & 0xfffffu) | (min((mul_i.y & 0x7fffffffu) >> 20u, 1u) << 20u);
  let t17 = select(firstLeadingBit(t16) + 1u + 32u, firstLeadingBit(mul_i.x) + 1u, t16 == 0u);
  let t18 = 53u - t17;
  let t19 = t18 & 31u;
  let t20 = mul_i.x << t19;
  let t21 = (t18 & 32u) == 0u;
  let t22 = select(t20, (t16 << t19) | ((mul_i.x >> 1u) >> (t19 ^ 31u)), t21);
  let t23 = (mul_i.y & 0x7fffffffu) < 0x7ff00000u && !(mul_i.x == 0u && (mul_i.y & 0x7fffffffu) == 0u);
  let t24 = select(mul_i.y, (t22 + 0x3fd00000u) | (mul_i.y & 0x80000000u), t23);
  let sub18_i = select(0u, t14 - 1022u, t15) + 0xffffffffu;
  let t25 = spirula_ldexp(vec2u(select(mul_i.x, select(0u, t20, t21), t23), t24), sub18_i);
  let t26 = spirula_pow(mul_i, t1, num_groups);
  let t27 = global_id.x * 8u;
  prices[t27] = t8.x;
  prices[t27 + 1u] = t8.y;
  prices[t27 + 2u] = select(t11.x, 0u, t9);
  prices[t27 + 3u] = (select(t11.y, 0u, t9) & 0x7fffffffu) | (t7.y & 0x80000000u);
  prices[t27 + 4u] = t25.x;
  prices[t27 + 5u] = t25.y;
  prices[t27 + 6u] = t26.x;
  prices[t27 + 7u] = t26.y;
}
