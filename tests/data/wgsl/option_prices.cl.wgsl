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

fn spirula_f64_fma(arg0: vec2u, arg1: vec2u, arg2: vec2u) -> vec2u {
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = arg1.y & 0x7fffffffu;
  let t3 = (arg0.x == 0u && t1 == 0u) || (arg1.x == 0u && t2 == 0u);
  let t4 = t1 < 0x7ff00000u && t2 < 0x7ff00000u;
  let t5 = (arg0.y ^ arg1.y) & 0x80000000u;
  let t6 = arg2.y & 0x7fffffffu;
  let t7 = arg2.x == 0u;
  let t8 = t7 && t6 == 0u;
  let t9 = t1 >> 20u;
  let t10 = (arg0.y & 0xfffffu) | (min(t9, 1u) << 20u);
  let t11 = select(firstLeadingBit(t10) + 33u, firstLeadingBit(arg0.x) + 1u, t10 == 0u);
  let t12 = spirula_shift_left_64(arg0.x, t10, 63u - t11);
  let t13 = t2 >> 20u;
  let t14 = (arg1.y & 0xfffffu) | (min(t13, 1u) << 20u);
  let t15 = select(firstLeadingBit(t14) + 33u, firstLeadingBit(arg1.x) + 1u, t14 == 0u);
  let t16 = spirula_shift_left_64(arg1.x, t14, 63u - t15);
  let t17 = t6 >> 20u;
  let t18 = (arg2.y & 0xfffffu) | (min(t17, 1u) << 20u);
  let t19 = select(firstLeadingBit(t18) + 33u, firstLeadingBit(arg2.x) + 1u, t18 == 0u);
  let t20 = spirula_shift_left_64(arg2.x, t18, 63u - t19);
  let t21 = t12.x * t16.x;
  let t22 = t12.y * t16.x;
  let t23 = t22 + Struct(t12.x * t16.x, mul_high_u32(t12.x, t16.x)).member1;
  let t24 = t12.x * t16.y;
  let t25 = t24 + t23;
  let t26 = t12.y * t16.y;
  let t27 = Struct(t12.y * t16.x, mul_high_u32(t12.y, t16.x)).member1 + u32(t23 < t22);
  let t28 = t26 + t27;
  let t29 = Struct(t12.x * t16.y, mul_high_u32(t12.x, t16.y)).member1 + u32(t25 < t24);
  let t30 = t28 + t29;
  let t31 = Struct(t12.y * t16.y, mul_high_u32(t12.y, t16.y)).member1 + u32(t28 < t26);
  let t32 = t31 + u32(t30 < t28);
  let t33 = u32(max(i32(t9), 1)) + t11 - 1076u + (u32(max(i32(t13), 1)) + t15 - 1076u);
  let t34 = t20.y >> 2u;
  let t35 = (t20.x >> 2u) | (t20.y << 30u);
  let t36 = select(u32(max(i32(t17), 1)) + t19 - 1076u, 0xffff0000u, t20.x == 0u && t20.y == 0u);
  let t37 = u32(max(i32(t33), i32(t36)));
  let t38 = u32(min(i32(t37 - t33), 127));
  let t39 = t38 & 63u;
  let t40 = t39 ^ 63u;
  let t41 = spirula_shift_left_64(t30 << 1u, (t32 << 1u) | (t30 >> 31u), t40);
  let t42 = spirula_shift_left_64(t21 << 1u, (t25 << 1u) | (t21 >> 31u), t40);
  let t43 = spirula_shift_right_64(t30, t32, t39);
  let t44 = spirula_shift_right_64(t21, t25, t39);
  let t45 = t41.x | t21;
  let t46 = i32(t38) >= 64;
  let t47 = select(t43.x, 0u, t46);
  let t48 = select(t44.x | t41.x | select(1u, t42.x, t42.x == 0u && t42.y == 0u), t43.x | select(1u, t45, t45 == 0u && (t41.y | t25) == 0u), t46);
  let t49 = select(t44.y | t41.y, t43.y, t46);
  let t50 = u32(min(i32(t37 - t36), 127));
  let t51 = t50 & 63u;
  let t52 = spirula_shift_left_64(t35 << 1u, (t34 << 1u) | (t35 >> 31u), t51 ^ 63u);
  let t53 = spirula_shift_right_64(t35, t34, t51);
  let t54 = i32(t50) >= 64;
  let t55 = select(t53.x, 0u, t54);
  let t56 = select(t53.y, 0u, t54);
  let t57 = select(t52.x, t53.x | select(1u, t52.x, t52.x == 0u && t52.y == 0u), t54);
  let t58 = select(t52.y, t53.y, t54);
  let t59 = (i32(arg0.y) < 0) != (i32(arg1.y) < 0);
  let t60 = t59 != (i32(arg2.y) < 0);
  let t61 = ~t55;
  let t62 = t61 + u32(t57 == 0u && t58 == 0u);
  let t63 = t48 + select(t57, 0u - t57, t60);
  let t64 = t63 < t48;
  let t65 = t49 + select(t58, 0u - t58 - u32(t57 > 0u), t60) + u32(t64);
  let t66 = t47 + select(t55, t62, t60);
  let t67 = t66 + u32(t65 < t49 || (t64 && t65 == t49));
  let t68 = select(t43.y, 0u, t46) + select(t56, ~t56 + u32(t62 < t61), t60) + u32(t66 < t47);
  let t69 = t68 + u32(t67 < t66);
  let t70 = i32(t69) < 0;
  let t71 = ~t67;
  let t72 = t71 + u32(t63 == 0u && t65 == 0u);
  let t73 = select(t67, t72, t70);
  let t74 = select(t69, ~t69 + u32(t72 < t71), t70);
  let t75 = select(t63, 0u - t63, t70);
  let t76 = select(t65, 0u - t65 - u32(t63 > 0u), t70);
  let t77 = t74 == 0u;
  let t78 = select(firstLeadingBit(t74) + 33u, firstLeadingBit(t73) + 1u, t77);
  let t79 = select(firstLeadingBit(t76) + 33u, firstLeadingBit(t75) + 1u, t76 == 0u);
  let t80 = select(t78 + 64u, t79, t73 == 0u && t77);
  let t81 = 128u - t80;
  let t82 = t81 & 63u;
  let t83 = spirula_shift_right_64((t75 >> 1u) | (t76 << 31u), t76 >> 1u, t82 ^ 63u);
  let t84 = spirula_shift_left_64(t73, t74, t82);
  let t85 = spirula_shift_left_64(t75, t76, t82);
  let t86 = i32(t81) >= 64;
  let t87 = select(t84.y | t83.y, t85.y, t86);
  let t88 = select(t85.x, 0u, t86);
  let t89 = select(t84.x | t83.x, t85.x, t86) | select(1u, t88, t88 == 0u && select(t85.y, 0u, t86) == 0u);
  let t90 = t37 + t80 + 898u;
  let t91 = min(u32(max(i32(2u - t90), 1)), 63u);
  let t92 = spirula_shift_right_64(t89, t87, t91);
  let t93 = spirula_shift_left_64(t92.x, t92.y, t91);
  let t94 = t92.x | select(1u, 0u, t93.x == t89 && t93.y == t87);
  let t95 = t94 + ((((t94 >> 10u) | (t92.y << 22u)) & 1u) + 511u);
  let t96 = t92.y + u32(t95 < t94);
  let t97 = i32(t90) > 2046;
  let t98 = select(((u32(max(i32(t90), 1)) - 1u) << 20u) + (t96 >> 10u), 0x7ff00000u, t97);
  let t99 = t80 == 0u;
  let t100 = t6 < 0x7ff00000u;
  let t101 = select(select(select((t95 >> 10u) | (t96 << 22u), 0u, t97), 0u, t99), select(arg2.x, 0u, t8), t3);
  let t102 = select(select(select(t98, t98 | 0x80000000u, t59 != t70), 0u, t99), select(arg2.y, arg2.y & t5, t8), t3);
  let t103 = t1 > 0x7ff00000u || (arg0.x > 0u && t1 == 0x7ff00000u) || (t2 > 0x7ff00000u || (arg1.x > 0u && t2 == 0x7ff00000u));
  let t104 = t6 > 0x7ff00000u || (arg2.x > 0u && t6 == 0x7ff00000u);
  let t105 = t103 || t104 || (!t4 && (t3 || (t7 && arg2.y == (t5 ^ 0xfff00000u))));
  let t106 = t103 || !t104;
  let t107 = t2 < t1 || (arg1.x < arg0.x && t2 == t1);
  let t108 = select(arg2.y | 0x7ff80000u, select(t2, t1, t107) | 0x7ff80000u, t106);
  let t109 = select(select(0u, select(arg2.x, t101, t100), t4), select(arg2.x, select(arg1.x, arg0.x, t107), t106), t105);
  let t110 = select(select(t5 | 0x7ff00000u, select(arg2.y, t102, t100), t4), t108, t105);
  return vec2u(t109, t110);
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
  let t8 = t5 & 0x7fffffffu;
  let t9 = t8 >> 20u;
  let t10 = u32(max(i32(t9), 1));
  let t11 = t4 << 10u;
  let t12 = t7 & 0x7fffffffu;
  let t13 = t12 >> 20u;
  let t14 = t6 << 10u;
  let t15 = (((t7 & 0xfffffu) | (min(t13, 1u) << 20u)) << 10u) | (t6 >> 22u);
  let t16 = min(t10 - u32(max(i32(t13), 1)), 63u);
  let t17 = spirula_shift_right_64(t14, t15, t16);
  let t18 = spirula_shift_left_64(t17.x, t17.y, t16);
  let t19 = t17.x | select(1u, 0u, t18.x == t14 && t18.y == t15);
  let t20 = i32(arg0.y ^ arg1.y) < 0;
  let t21 = t11 + select(t19, 0u - t19, t20);
  let t22 = ((((t5 & 0xfffffu) | (min(t9, 1u) << 20u)) << 10u) | (t4 >> 22u)) + select(t17.y, 0u - t17.y - u32(t19 > 0u), t20);
  let t23 = t22 + u32(t21 < t11);
  let t24 = t23 == 0u;
  let t25 = t21 == 0u && t24;
  let t26 = select(firstLeadingBit(t23) + 33u, firstLeadingBit(t21) + 1u, t24);
  let t27 = spirula_shift_left_64(t21, t23, 64u - t26);
  let t28 = t10 - 1085u + t26 + 1022u;
  let t29 = min(u32(max(i32(2u - t28), 1)), 63u);
  let t30 = spirula_shift_right_64(t27.x, t27.y, t29);
  let t31 = spirula_shift_left_64(t30.x, t30.y, t29);
  let t32 = t30.x | select(1u, 0u, t31.x == t27.x && t31.y == t27.y);
  let t33 = t32 + ((((t32 >> 10u) | (t30.y << 22u)) & 1u) + 511u);
  let t34 = t30.y + u32(t33 < t32);
  let t35 = i32(t28) > 2046;
  let t36 = select(((u32(max(i32(t28), 1)) - 1u) << 20u) + (t34 >> 10u), 0x7ff00000u, t35);
  let t37 = t8 < 0x7ff00000u;
  let t38 = t8 > 0x7ff00000u || (t4 > 0u && t8 == 0x7ff00000u) || (t20 && t12 >= 0x7ff00000u);
  let t39 = select(t36 | (t5 & 0x80000000u), arg0.y & arg1.y & 0x80000000u, t25);
  let t40 = select(t4, select(select((t33 >> 10u) | (t34 << 22u), 0u, t35), 0u, t25), t37);
  return vec2u(t40, select(select(t5, t5 | 0x7ff80000u, t38), t39, t37));
}

fn opaque(x: vec2u, zero: u32) -> vec2u {
  return x | vec2u(zero, zero * 3u);
}

fn spirula_f64_div(arg0: vec2u, arg1: vec2u) -> vec2u {
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (arg0.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(arg0.x) + 1u, t3 == 0u);
  let t5 = spirula_shift_left_64(arg0.x, t3, 53u - t4);
  let t6 = arg1.y & 0x7fffffffu;
  let t7 = t6 >> 20u;
  let t8 = (arg1.y & 0xfffffu) | (min(t7, 1u) << 20u);
  let t9 = select(firstLeadingBit(t8) + 33u, firstLeadingBit(arg1.x) + 1u, t8 == 0u);
  let t10 = spirula_shift_left_64(arg1.x, t8, 53u - t9);
  let t11 = t10.y | 0x100000u;
  let t12 = t5.y < t11 || (t5.x < t10.x && t5.y == t11);
  let t13 = select(t5.x, t5.x << 1u, t12);
  let t14 = select(t5.y, (t5.y << 1u) | (t5.x >> 31u), t12);
  let t15 = (t10.x >> 21u) | (t11 << 11u);
  let t16 = u32(9.223363e18 / f32(t15));
  let t17 = t16 * t15;
  let t18 = 0x80000000u - Struct(t16 * t15, mul_high_u32(t16, t15)).member1 - u32(t17 > 0u);
  let t19 = ((0u - t17) >> 31u) | (t18 << 1u);
  let t20 = t16 + Struct(t16 * t19, mul_high_u32(t16, t19)).member1 - 2u;
  let t21 = (t13 >> 22u) | (t14 << 10u);
  let t22 = Struct(t21 * t20, mul_high_u32(t21, t20)).member1;
  let t23 = t22 >> 3u;
  let t24 = t13 << 27u;
  let t25 = t23 * t10.x;
  let t26 = t24 - t25;
  let t27 = Struct(t23 * t10.x, mul_high_u32(t23, t10.x)).member1 + t23 * t11;
  let t28 = ((t14 << 27u) | (t13 >> 5u)) - t27 - u32(t24 < t25);
  let t29 = (t26 >> 22u) | (t28 << 10u);
  let t30 = Struct(t29 * t20, mul_high_u32(t29, t20)).member1 >> 3u;
  let t31 = t23 << 27u;
  let t32 = t31 + t30;
  let t33 = t26 << 27u;
  let t34 = t30 * t10.x;
  let t35 = t33 - t34;
  let t36 = Struct(t30 * t10.x, mul_high_u32(t30, t10.x)).member1 + t30 * t11;
  let t37 = ((t28 << 27u) | (t26 >> 5u)) - t36 - u32(t33 < t34);
  let t38 = u32(max(i32(t2), 1)) + t4 - 1076u - (u32(max(i32(t7), 1)) + t9 - 1076u);
  let t39 = t37 == t11;
  let t40 = t32 + select(1u, 0u, t37 < t11 || (t35 < t10.x && t39));
  let t41 = (((t22 >> 8u) + u32(t32 < t31) + u32(t40 < t32)) << 9u) | (t40 >> 23u);
  let t42 = (t40 << 9u) | u32(!(t35 == 0u && t37 == 0u) && !(t35 == t10.x && t39));
  let t43 = t38 - u32(t12) + 1023u;
  let t44 = min(u32(max(i32(2u - t43), 1)), 63u);
  let t45 = spirula_shift_right_64(t42, t41, t44);
  let t46 = spirula_shift_left_64(t45.x, t45.y, t44);
  let t47 = t45.x | select(1u, 0u, t46.x == t42 && t46.y == t41);
  let t48 = t47 + ((((t47 >> 10u) | (t45.y << 22u)) & 1u) + 511u);
  let t49 = t45.y + u32(t48 < t47);
  let t50 = i32(t43) > 2046;
  let t51 = t1 >= 0x7ff00000u || (arg1.x == 0u && t6 == 0u);
  let t52 = (arg0.x == 0u && t1 == 0u) || t6 >= 0x7ff00000u;
  let t53 = select(((u32(max(i32(t43), 1)) - 1u) << 20u) + (t49 >> 10u), 0x7ff00000u, t50);
  let t54 = t1 > 0x7ff00000u || (arg0.x > 0u && t1 == 0x7ff00000u) || (t6 > 0x7ff00000u || (arg1.x > 0u && t6 == 0x7ff00000u));
  let t55 = t54 || (t51 && t52);
  let t56 = t6 < t1 || (arg1.x < arg0.x && t6 == t1);
  let t57 = select(select(select((t48 >> 10u) | (t49 << 22u), 0u, t50), 0u, t52), 0u, t51);
  let t58 = select(select(t53, 0u, t52), 0x7ff00000u, t51) | ((arg0.y ^ arg1.y) & 0x80000000u);
  return vec2u(select(t57, select(arg1.x, arg0.x, t56), t55), select(t58, select(t6, t1, t56) | 0x7ff80000u, t55));
}

fn spirula_f64_mul(arg0: vec2u, arg1: vec2u) -> vec2u {
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (arg0.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(arg0.x) + 1u, t3 == 0u);
  let t5 = spirula_shift_left_64(arg0.x, t3, 64u - t4);
  let t6 = arg1.y & 0x7fffffffu;
  let t7 = t6 >> 20u;
  let t8 = (arg1.y & 0xfffffu) | (min(t7, 1u) << 20u);
  let t9 = select(firstLeadingBit(t8) + 33u, firstLeadingBit(arg1.x) + 1u, t8 == 0u);
  let t10 = spirula_shift_left_64(arg1.x, t8, 64u - t9);
  let t11 = t5.y * t10.x;
  let t12 = t11 + Struct(t5.x * t10.x, mul_high_u32(t5.x, t10.x)).member1;
  let t13 = t5.x * t10.y;
  let t14 = t13 + t12;
  let t15 = t5.y * t10.y;
  let t16 = Struct(t5.y * t10.x, mul_high_u32(t5.y, t10.x)).member1 + u32(t12 < t11);
  let t17 = t15 + t16;
  let t18 = Struct(t5.x * t10.y, mul_high_u32(t5.x, t10.y)).member1 + u32(t14 < t13);
  let t19 = t17 + t18;
  let t20 = Struct(t5.y * t10.y, mul_high_u32(t5.y, t10.y)).member1 + u32(t17 < t15);
  let t21 = t20 + u32(t19 < t17);
  let t22 = t19 | select(1u, 0u, t5.x * t10.x == 0u && t14 == 0u);
  let t23 = u32(max(i32(t2), 1)) + t4 - 1076u + (u32(max(i32(t7), 1)) + t9 - 1076u);
  let t24 = select(firstLeadingBit(t21) + 33u, firstLeadingBit(t22) + 1u, t21 == 0u);
  let t25 = spirula_shift_left_64(t22, t21, 64u - t24);
  let t26 = t23 - 62u + t24 + 1022u;
  let t27 = min(u32(max(i32(2u - t26), 1)), 63u);
  let t28 = spirula_shift_right_64(t25.x, t25.y, t27);
  let t29 = spirula_shift_left_64(t28.x, t28.y, t27);
  let t30 = t28.x | select(1u, 0u, t29.x == t25.x && t29.y == t25.y);
  let t31 = t30 + ((((t30 >> 10u) | (t28.y << 22u)) & 1u) + 511u);
  let t32 = t28.y + u32(t31 < t30);
  let t33 = i32(t26) > 2046;
  let t34 = (arg0.x == 0u && t1 == 0u) || (arg1.x == 0u && t6 == 0u);
  let t35 = t1 < 0x7ff00000u && t6 < 0x7ff00000u;
  let t36 = select(((u32(max(i32(t26), 1)) - 1u) << 20u) + (t32 >> 10u), 0x7ff00000u, t33);
  let t37 = t1 > 0x7ff00000u || (arg0.x > 0u && t1 == 0x7ff00000u) || (t6 > 0x7ff00000u || (arg1.x > 0u && t6 == 0x7ff00000u));
  let t38 = t37 || (t34 && !t35);
  let t39 = t6 < t1 || (arg1.x < arg0.x && t6 == t1);
  let t40 = select(0u, select(select((t31 >> 10u) | (t32 << 22u), 0u, t33), 0u, t34), t35);
  let t41 = select(0x7ff00000u, select(t36, 0u, t34), t35) | ((arg0.y ^ arg1.y) & 0x80000000u);
  return vec2u(select(t40, select(arg1.x, arg0.x, t39), t38), select(t41, select(t6, t1, t39) | 0x7ff80000u, t38));
}

fn spirula_f64_from_signed(arg0: u32) -> vec2u {
  let t1 = u32(abs(i32(arg0)));
  let t2 = firstLeadingBit(t1);
  let t3 = 53u - (t2 + 1u);
  let t4 = t3 & 31u;
  let t5 = t1 << t4;
  let t6 = (t3 & 32u) == 0u;
  let t7 = t1 == 0u;
  let t8 = select(((t2 + 1022u) << 20u) + select(t5, (t1 >> 1u) >> (t4 ^ 31u), t6), 0u, t7);
  return vec2u(select(select(0u, t5, t6), 0u, t7), select(t8, t8 | 0x80000000u, i32(arg0) < 0));
}

fn spirula_log(arg0: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (arg0.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(arg0.x) + 1u, t3 == 0u);
  let t5 = spirula_shift_left_64(arg0.x, t3, 53u - t4);
  let t6 = t5.y < 0x16a09eu || (t5.x < 0x667f3bcdu && t5.y == 0x16a09eu);
  let t7 = vec2u(t5.x, t5.y - 0x100000u + select(0x3fe00000u, 0x3ff00000u, t6));
  let t8 = spirula_f64_add(t7, vec2u(0u, 0xbff00000u));
  let t9 = spirula_f64_div(opaque(t8, zero), opaque(spirula_f64_add(t8, vec2u(0u, 0x40000000u)), zero));
  let t10 = spirula_f64_mul(t9, t9);
  let t11 = spirula_f64_mul(t10, spirula_polynomial(t10));
  let t12 = spirula_f64_mul(t9, spirula_f64_add(t8, vec2u(t11.x, t11.y ^ 0x80000000u)));
  let t13 = spirula_f64_from_signed(u32(max(i32(t2), 1)) + t4 - 1076u + select(1u, 0u, t6));
  let t14 = spirula_f64_add(spirula_f64_mul(t13, vec2u(0xfefa39efu, 0x3fe62e42u)), spirula_f64_add(t8, vec2u(t12.x, t12.y ^ 0x80000000u)));
  let t15 = arg0.x == 0u && t1 == 0u;
  let t16 = i32(arg0.y) < 0;
  let t17 = t1 < 0x7ff00000u;
  let t18 = select(select(select(arg0.y, t14.y, t17), 0x7ff80000u, t16), 0xfff00000u, t15);
  return vec2u(select(select(select(arg0.x, t14.x, t17), 0u, t16), 0u, t15), t18);
}

fn opaque_1(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn spirula_f64_from_float(arg0: f32) -> vec2u {
  let t1 = bitcast<u32>(arg0);
  let t2 = t1 & 0x7fffffffu;
  let t3 = t2 >> 23u;
  let t4 = (t1 & 0x7fffffu) | (min(t3, 1u) << 23u);
  let t5 = firstLeadingBit(t4) + 1u;
  let t6 = t4 << (24u - t5);
  let t7 = select(2046u, u32(max(i32(t3), 1)) + t5 + 871u, t2 < 0x7f800000u);
  let t8 = select(t6, t6 | 0x400000u, t2 > 0x7f800000u);
  let t9 = t6 == 0u;
  return vec2u(select(t8 << 29u, 0u, t9), select((t7 << 20u) + (t8 >> 3u), 0u, t9) | ((t1 >> 31u) << 31u));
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
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (arg0.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(arg0.x) + 1u, t3 == 0u);
  let t5 = spirula_shift_left_64(arg0.x, t3, 64u - t4);
  let t6 = u32(max(i32(t2), 1)) + t4 - 1076u + u32(min(max(i32(arg1), -4096), 4096));
  let t7 = t6 + 1023u;
  let t8 = min(u32(max(i32(2u - t7), 1)), 63u);
  let t9 = spirula_shift_right_64(t5.x, t5.y, t8);
  let t10 = spirula_shift_left_64(t9.x, t9.y, t8);
  let t11 = t9.x | select(1u, 0u, t10.x == t5.x && t10.y == t5.y);
  let t12 = t11 + ((((t11 >> 10u) | (t9.y << 22u)) & 1u) + 511u);
  let t13 = t9.y + u32(t12 < t11);
  let t14 = i32(t7) > 2046;
  let t15 = select(((u32(max(i32(t7), 1)) - 1u) << 20u) + (t13 >> 10u), 0x7ff00000u, t14);
  let t16 = t1 < 0x7ff00000u && !(arg0.x == 0u && t1 == 0u);
  let t17 = select(arg0.x, select((t12 >> 10u) | (t13 << 22u), 0u, t14), t16);
  return vec2u(t17, select(arg0.y, t15 | (arg0.y & 0x80000000u), t16));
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
  let t2 = arg1.y & 0x7fffffffu;
  let t3 = arg1.x > 0u;
  let t4 = select(arg1.y, 0u - t2 - u32(t3), t1);
  let t5 = i32(arg0.y) < 0;
  let t6 = arg0.y & 0x7fffffffu;
  let t7 = arg0.x > 0u;
  let t8 = select(arg0.y, 0u - t6 - u32(t7), t5);
  let t9 = select(arg1.x, 0u - arg1.x, t1) < select(arg0.x, 0u - arg0.x, t5);
  let t10 = t6 > 0x7ff00000u || (t7 && t6 == 0x7ff00000u);
  let t11 = (i32(t4) < i32(t8) || (t9 && t4 == t8)) && !(t2 > 0x7ff00000u || (t3 && t2 == 0x7ff00000u) || t10);
  let t12 = t11 || t10;
  return vec2u(select(arg0.x, arg1.x, t12), select(arg0.y, arg1.y, t12));
}

fn spirula_f64_max(arg0: vec2u, arg1: vec2u) -> vec2u {
  let t1 = i32(arg0.y) < 0;
  let t2 = arg0.y & 0x7fffffffu;
  let t3 = arg0.x > 0u;
  let t4 = select(arg0.y, 0u - t2 - u32(t3), t1);
  let t5 = i32(arg1.y) < 0;
  let t6 = arg1.y & 0x7fffffffu;
  let t7 = arg1.x > 0u;
  let t8 = select(arg1.y, 0u - t6 - u32(t7), t5);
  let t9 = select(arg0.x, 0u - arg0.x, t1) < select(arg1.x, 0u - arg1.x, t5);
  let t10 = t2 > 0x7ff00000u || (t3 && t2 == 0x7ff00000u);
  let t11 = (i32(t4) < i32(t8) || (t9 && t4 == t8)) && !(t10 || (t6 > 0x7ff00000u || (t7 && t6 == 0x7ff00000u)));
  let t12 = t11 || t10;
  return vec2u(select(arg0.x, arg1.x, t12), select(arg0.y, arg1.y, t12));
}

fn spirula_f64_rint(arg0: vec2u) -> vec2u {
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = spirula_shift_right_64(0xffffffffu, 0xfffffu, u32(min(max(i32(t2 - 1023u), 0), 52)));
  let t4 = (t3.x >> 1u) | (t3.y << 31u);
  let t5 = t3.x + 1u;
  let t6 = select(1u, 0u, (arg0.x & t5) == 0u && (arg0.y & (t3.y + u32(t5 < t3.x))) == 0u);
  let t7 = t4 + t6;
  let t8 = arg0.x > 0u;
  let t9 = select(0u, 0x3ff00000u, t1 > 0x3fe00000u || (t8 && t1 == 0x3fe00000u));
  let t10 = i32(t2) < 1023;
  let t11 = arg0.x + (t7 & t3.x);
  let t12 = arg0.y + (((t3.y >> 1u) + u32(t7 < t4)) & t3.y) + u32(t11 < arg0.x);
  let t13 = t1 > 0x7ff00000u || (t8 && t1 == 0x7ff00000u);
  let t14 = select(select(t12 & ~t3.y, (arg0.y & 0x80000000u) | t9, t10), arg0.y | 0x7ff80000u, t13);
  return vec2u(select(select(t11 & ~t3.x, 0u, t10), arg0.x, t13), t14);
}

fn spirula_f64_to_integer(arg0: vec2u) -> vec2u {
  let t1 = (arg0.y & 0x7fffffffu) >> 20u;
  let t2 = (((arg0.y & 0xfffffu) | (min(t1, 1u) << 20u)) << 11u) | (arg0.x >> 21u);
  let t3 = spirula_shift_right_64(arg0.x << 11u, t2, (1086u - t1) & 63u);
  let t4 = i32(t1) < 1023;
  let t5 = i32(arg0.y) < 0;
  return vec2u(select(select(t3.x, 0u - t3.x, t5), 0u, t4), select(select(t3.y, 0u - t3.y - u32(t3.x > 0u), t5), 0u, t4));
}

fn spirula_f64_lt(arg0: vec2u, arg1: vec2u) -> bool {
  let t1 = i32(arg0.y) < 0;
  let t2 = arg0.y & 0x7fffffffu;
  let t3 = arg0.x > 0u;
  let t4 = select(arg0.y, 0u - t2 - u32(t3), t1);
  let t5 = i32(arg1.y) < 0;
  let t6 = arg1.y & 0x7fffffffu;
  let t7 = arg1.x > 0u;
  let t8 = select(arg1.y, 0u - t6 - u32(t7), t5);
  let t9 = select(arg0.x, 0u - arg0.x, t1) < select(arg1.x, 0u - arg1.x, t5);
  let t10 = t2 > 0x7ff00000u || (t3 && t2 == 0x7ff00000u) || (t6 > 0x7ff00000u || (t7 && t6 == 0x7ff00000u));
  return (i32(t4) < i32(t8) || (t9 && t4 == t8)) && !t10;
}

fn spirula_erfc(arg0: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = vec2u(arg0.x, t1);
  let t3 = spirula_f64_min(t2, vec2u(0u, 0x403c0000u));
  let t4 = t3.x & 0xf8000000u;
  let t5 = vec2u(t4, t3.y);
  let t6 = t3.y ^ 0x80000000u;
  let t7 = spirula_f64_mul(vec2u(t4, t6), t5);
  let t8 = spirula_f64_min(spirula_f64_max(t7, vec2u(0x92abdc88u, 0xc0909e89u)), vec2u(0x92abdc88u, 0x40909e89u));
  let t9 = spirula_f64_rint(spirula_f64_mul(t8, vec2u(0x652b82feu, 0x3ff71547u)));
  let t10 = spirula_f64_mul(t9, vec2u(0xfefa4000u, 0x3fe62e42u));
  let t11 = spirula_f64_mul(t9, vec2u(0x1b0e2634u, 0xbd48432au));
  let t12 = spirula_f64_min(spirula_f64_add(t8, vec2u(t10.x, t10.y ^ 0x80000000u)), vec2u(0u, 0x3ff00000u));
  let t13 = t7.y & 0x7fffffffu;
  let t14 = t13 > 0x7ff00000u || (t7.x > 0u && t13 == 0x7ff00000u);
  let t15 = spirula_polynomial_1(spirula_f64_add(t12, vec2u(t11.x, t11.y ^ 0x80000000u)), num_groups);
  let t16 = spirula_ldexp(t15, spirula_f64_to_integer(t9).x);
  let t17 = spirula_f64_mul(spirula_f64_add(t5, vec2u(t3.x, t6)), spirula_f64_add(t5, t3));
  let t18 = spirula_f64_div(opaque(vec2u(0u, 0x3ff00000u), zero), opaque(spirula_f64_add(t3, vec2u(0u, 0x40000000u)), zero));
  let t19 = t1 > 0x7ff00000u || (arg0.x > 0u && t1 == 0x7ff00000u);
  let t20 = spirula_f64_mul(vec2u(select(t16.x, t7.x, t14), select(t16.y, t7.y, t14)), spirula_polynomial_2(t17, num_groups));
  let t21 = spirula_f64_mul(spirula_f64_add(t3, vec2u(0u, 0xc0000000u)), t18);
  let t22 = spirula_f64_mul(spirula_f64_mul(t20, t18), spirula_polynomial_3(t21));
  let t23 = select(t22.x, arg0.x, t19);
  let t24 = select(t22.y, arg0.y, t19);
  let t25 = spirula_f64_lt(t2, vec2u(0u, 0x3fe00000u));
  let t26 = spirula_f64_mul(arg0, spirula_polynomial_4(spirula_f64_mul(arg0, arg0)));
  let t27 = spirula_f64_add(vec2u(t26.x, t26.y ^ 0x80000000u), vec2u(0u, 0x3ff00000u));
  let t28 = i32(arg0.y) < 0;
  let t29 = spirula_f64_add(vec2u(t23, t24 ^ 0x80000000u), vec2u(0u, 0x40000000u));
  return vec2u(select(select(t23, t29.x, t28), t27.x, t25), select(select(t24, t29.y, t28), t27.y, t25));
}

fn spirula_exp(arg0: vec2u, num_groups: vec3u) -> vec2u {
  let t1 = spirula_f64_min(spirula_f64_max(arg0, vec2u(0x92abdc88u, 0xc0909e89u)), vec2u(0x92abdc88u, 0x40909e89u));
  let t2 = spirula_f64_rint(spirula_f64_mul(t1, vec2u(0x652b82feu, 0x3ff71547u)));
  let t3 = spirula_f64_mul(t2, vec2u(0xfefa4000u, 0x3fe62e42u));
  let t4 = spirula_f64_mul(t2, vec2u(0x1b0e2634u, 0xbd48432au));
  let t5 = spirula_f64_min(spirula_f64_add(t1, vec2u(t3.x, t3.y ^ 0x80000000u)), vec2u(0u, 0x3ff00000u));
  let t6 = arg0.y & 0x7fffffffu;
  let t7 = t6 > 0x7ff00000u || (arg0.x > 0u && t6 == 0x7ff00000u);
  let t8 = spirula_polynomial_1(spirula_f64_add(t5, vec2u(t4.x, t4.y ^ 0x80000000u)), num_groups);
  let t9 = spirula_ldexp(t8, spirula_f64_to_integer(t2).x);
  return vec2u(select(t9.x, arg0.x, t7), select(t9.y, arg0.y, t7));
}

fn spirula_f64_trunc(arg0: vec2u) -> vec2u {
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = spirula_shift_right_64(0xffffffffu, 0xfffffu, u32(min(max(i32(t2 - 1023u), 0), 52)));
  let t4 = i32(t2) < 1023;
  let t5 = t1 > 0x7ff00000u || (arg0.x > 0u && t1 == 0x7ff00000u);
  let t6 = select(select(arg0.y & ~t3.y, arg0.y & 0x80000000u, t4), arg0.y | 0x7ff80000u, t5);
  return vec2u(select(select(arg0.x & ~t3.x, 0u, t4), arg0.x, t5), t6);
}

fn spirula_f64_eq(arg0: vec2u, arg1: vec2u) -> bool {
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = arg0.x == arg1.x && arg0.y == arg1.y && !(t1 > 0x7ff00000u || (arg0.x > 0u && t1 == 0x7ff00000u));
  let t3 = (arg0.x | arg1.x) == 0u && ((arg0.y | arg1.y) & 0x7fffffffu) == 0u;
  return t2 || t3;
}

fn spirula_pow(arg0: vec2u, arg1: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (arg0.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(arg0.x) + 1u, t3 == 0u);
  let t5 = spirula_shift_left_64(arg0.x, t3, 53u - t4);
  let t6 = t5.y < 0x16a09eu || (t5.x < 0x667f3bcdu && t5.y == 0x16a09eu);
  let t7 = vec2u(t5.x, t5.y - 0x100000u + select(0x3fe00000u, 0x3ff00000u, t6));
  let t8 = spirula_f64_add(t7, vec2u(0u, 0xbff00000u));
  let t9 = spirula_f64_div(opaque(t8, zero), opaque(spirula_f64_add(t8, vec2u(0u, 0x40000000u)), zero));
  let t10 = spirula_f64_mul(t9, t9);
  let t11 = spirula_f64_mul(t10, spirula_polynomial(t10));
  let t12 = spirula_f64_mul(t9, spirula_f64_add(t8, vec2u(t11.x, t11.y ^ 0x80000000u)));
  let t13 = spirula_f64_min(spirula_f64_max(arg1, vec2u(0u, 0xc4500000u)), vec2u(0u, 0x44500000u));
  let t14 = t13.x & 4294963200u;
  let t15 = spirula_f64_from_signed(u32(max(i32(t2), 1)) + t4 - 1076u + select(1u, 0u, t6));
  let t16 = spirula_f64_mul(vec2u(t14, t13.y), t15);
  let t17 = spirula_f64_mul(spirula_f64_add(t8, vec2u(t12.x, t12.y ^ 0x80000000u)), vec2u(0x652b82feu, 0x3ff71547u));
  let t18 = spirula_f64_mul(spirula_f64_add(t13, vec2u(t14, t13.y ^ 0x80000000u)), t15);
  let t19 = spirula_f64_add(t18, spirula_f64_mul(t13, t17));
  let t20 = spirula_f64_max(spirula_f64_add(t16, t19), vec2u(0u, 0xc092c000u));
  let t21 = spirula_f64_rint(spirula_f64_min(t20, vec2u(0u, 0x4092c000u)));
  let t22 = spirula_f64_min(spirula_f64_add(t16, vec2u(t21.x, t21.y ^ 0x80000000u)), vec2u(0u, 0x40b00000u));
  let t23 = spirula_f64_max(spirula_f64_add(t22, t19), vec2u(0u, 0xbff00000u));
  let t24 = spirula_f64_mul(spirula_f64_min(t23, vec2u(0u, 0x3ff00000u)), vec2u(0xfefa39efu, 0x3fe62e42u));
  let t25 = spirula_ldexp(spirula_polynomial_1(t24, num_groups), spirula_f64_to_integer(t21).x);
  let t26 = arg0.x == 0u && t1 == 0u;
  let t27 = select(0.0, from_bits_f32(0x7f800000u), t26 == (i32(arg1.y) < 0));
  let t28 = spirula_f64_from_float(opaque_1(t27, zero));
  let t29 = arg1.y & 0x7fffffffu;
  let t30 = t1 > 0x7ff00000u || (arg0.x > 0u && t1 == 0x7ff00000u) || (t29 > 0x7ff00000u || (arg1.x > 0u && t29 == 0x7ff00000u));
  let t31 = t1 < 0x7ff00000u && !t26;
  let t32 = select(select(t28.y, t25.y, t31), 0x7ff80000u, t30);
  let t33 = spirula_f64_eq(spirula_f64_trunc(arg1), arg1);
  let t34 = spirula_f64_mul(arg1, vec2u(0u, 0x3fe00000u));
  let t35 = i32(arg0.y) < 0 && t31 && !t33;
  let t36 = select(t32, (t32 & 0x7fffffffu) | (arg0.y & 0x80000000u), t33 && !spirula_f64_eq(spirula_f64_trunc(t34), t34));
  let t37 = (arg1.x == 0u && t29 == 0u) || spirula_f64_eq(arg0, vec2u(0u, 0x3ff00000u));
  let t38 = select(select(select(select(t28.x, t25.x, t31), 0u, t30), 0u, t35), 0u, t37);
  return vec2u(t38, select(select(t36, 0x7ff80000u, t35), 0x3ff00000u, t37));
}

fn spirula_f64_sqrt(arg0: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = arg0.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (arg0.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(arg0.x) + 1u, t3 == 0u);
  let t5 = u32(max(i32(t2), 1)) + t4 - 1076u;
  let t6 = spirula_shift_left_64(arg0.x, t3, 53u - t4);
  let t7 = t5 & 1u;
  let t8 = t6.x << t7;
  let t9 = ((t6.y | 0x100000u) << t7) | ((t6.x >> 1u) >> (t7 ^ 31u));
  let t10 = opaque_1(f32((t8 >> 22u) | (t9 << 10u)), zero);
  let t11 = inverseSqrt(t10);
  let t12 = u32(opaque_1(t10 * opaque_1(t11, zero_1), zero) * 8.0);
  let t13 = t12 << 18u;
  let t14 = t12 >> 14u;
  let t15 = t8 << 20u;
  let t16 = (t9 << 20u) | (t8 >> 12u);
  let t17 = t13 * t13;
  let t18 = Struct(t13 * t13, mul_high_u32(t13, t13)).member1 + (t13 * t14 + t14 * t13);
  let t19 = opaque_1(t11, zero);
  let t20 = f32(i32(((t15 - t17) >> 26u) | ((t16 - t18 - u32(t15 < t17)) << 6u)));
  let t21 = u32(i32(opaque_1(t20 * t19, zero) * 16.0));
  let t22 = t13 + t21;
  let t23 = t14 + u32(i32(t21) >> 31u) + u32(t22 < t13);
  let t24 = t22 * t22;
  let t25 = Struct(t22 * t22, mul_high_u32(t22, t22)).member1 + (t22 * t23 + t23 * t22);
  let t26 = f32(i32(((t15 - t24) >> 9u) | ((t16 - t25 - u32(t15 < t24)) << 23u)));
  let t27 = t22 << 18u;
  let t28 = u32(i32(floor(opaque_1(t26 * t19, zero) * 32.0 - 0.5)));
  let t29 = t27 + t28;
  let t30 = ((t23 << 18u) | (t22 >> 14u)) + u32(i32(t28) >> 31u) + u32(t29 < t27);
  let t31 = t29 * t29;
  let t32 = 0u - t31;
  let t33 = Struct(t29 * t29, mul_high_u32(t29, t29)).member1 + (t29 * t30 + t30 * t29);
  let t34 = (t8 << 24u) - t33 - u32(t31 > 0u);
  let t35 = (t30 << 1u) | (t29 >> 31u);
  let t36 = (t29 << 1u) | 1u;
  let t37 = t34 == t35;
  let t38 = t29 + select(1u, 0u, t34 < t35 || (t32 < t36 && t37));
  let t39 = ((t30 + u32(t38 < t29)) << 9u) | (t38 >> 23u);
  let t40 = (t38 << 9u) | u32(!(t32 == 0u && t34 == 0u) && !(t32 == t36 && t37));
  let t41 = u32(i32(t5) >> 1u) + 1023u;
  let t42 = min(u32(max(i32(2u - t41), 1)), 63u);
  let t43 = spirula_shift_right_64(t40, t39, t42);
  let t44 = spirula_shift_left_64(t43.x, t43.y, t42);
  let t45 = t43.x | select(1u, 0u, t44.x == t40 && t44.y == t39);
  let t46 = t45 + ((((t45 >> 10u) | (t43.y << 22u)) & 1u) + 511u);
  let t47 = t43.y + u32(t46 < t45);
  let t48 = i32(t41) > 2046;
  let t49 = arg0.x == 0u;
  let t50 = (t49 && t1 == 0u) || (t49 && arg0.y == 0x7ff00000u);
  let t51 = t1 > 0x7ff00000u || (arg0.x > 0u && t1 == 0x7ff00000u);
  let t52 = arg0.y < 0x7ff00000u;
  let t53 = select(((u32(max(i32(t41), 1)) - 1u) << 20u) + (t47 >> 10u), 0x7ff00000u, t48);
  let t54 = select(select(0u, arg0.x, t51), select((t46 >> 10u) | (t47 << 22u), 0u, t48), t52);
  let t55 = select(select(select(0x7ff80000u, arg0.y | 0x7ff80000u, t51), t53, t52), arg0.y, t50);
  return vec2u(select(t54, arg0.x, t50), t55);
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
  let t3 = vec2u(quotes[t2 + 2u], quotes[t2 + 3u]);
  let mul2_i = spirula_f64_mul(spirula_f64_sqrt(t3, num_groups), vec2u(0x33333333u, 0x3fd33333u));
  let div_i = spirula_f64_div(opaque(mul_i, zero), opaque(vec2u(0u, 0x40568000u), zero));
  let t4 = opaque(spirula_f64_fma(t1, t3, spirula_log(div_i, num_groups)), zero);
  let div5_i = spirula_f64_div(t4, opaque(mul2_i, zero));
  let div6_i = spirula_f64_mul(mul2_i, vec2u(0u, 0x3fe00000u));
  let add_i = spirula_f64_add(div6_i, div5_i);
  let mul_i1 = spirula_f64_mul(add_i, vec2u(0x667f3bcdu, 0xbfe6a09eu));
  let div_i3 = spirula_f64_mul(spirula_erfc(mul_i1, num_groups), vec2u(0u, 0x3fe00000u));
  let fneg_i = vec2u(rate_0, rate_1 ^ 0x80000000u);
  let mul10_i = spirula_f64_mul(t3, fneg_i);
  let mul12_i = spirula_f64_mul(spirula_exp(mul10_i, num_groups), vec2u(0u, 0x40568000u));
  let sub_i = spirula_f64_add(add_i, vec2u(mul2_i.x, mul2_i.y ^ 0x80000000u));
  let mul_i4 = spirula_f64_mul(sub_i, vec2u(0x667f3bcdu, 0xbfe6a09eu));
  let t5 = spirula_f64_mul(spirula_erfc(mul_i4, num_groups), vec2u(0u, 0xbfe00000u));
  let neg_i = spirula_f64_mul(mul12_i, t5);
  let t6 = spirula_f64_fma(mul_i, div_i3, neg_i);
  let t7 = spirula_f64_trunc(t6);
  let t8 = t6.x == 0u && (t6.y & 0x7fffffffu) == 0x7ff00000u;
  let t9 = spirula_f64_add(t6, vec2u(t7.x, t7.y ^ 0x80000000u));
  let t10 = mul_i.y & 0x7fffffffu;
  let t11 = t10 < 0x7ff00000u && !(mul_i.x == 0u && t10 == 0u);
  let t12 = t10 >> 20u;
  let t13 = (mul_i.y & 0xfffffu) | (min(t12, 1u) << 20u);
  let t14 = select(firstLeadingBit(t13) + 33u, firstLeadingBit(mul_i.x) + 1u, t13 == 0u);
  let t15 = spirula_shift_left_64(mul_i.x, t13, 53u - t14);
  let t16 = select(mul_i.y, (t15.y + 0x3fd00000u) | (mul_i.y & 0x80000000u), t11);
  let sub18_i = select(0u, u32(max(i32(t12), 1)) + t14 - 1075u, t11) + 0xffffffffu;
  let t17 = spirula_ldexp(vec2u(select(mul_i.x, t15.x, t11), t16), sub18_i);
  let t18 = spirula_pow(mul_i, t1, num_groups);
  let t19 = global_id.x * 8u;
  prices[t19] = t7.x;
  prices[t19 + 1u] = t7.y;
  prices[t19 + 2u] = select(t9.x, 0u, t8);
  prices[t19 + 3u] = (select(t9.y, 0u, t8) & 0x7fffffffu) | (t6.y & 0x80000000u);
  prices[t19 + 4u] = t17.x;
  prices[t19 + 5u] = t17.y;
  prices[t19 + 6u] = t18.x;
  prices[t19 + 7u] = t18.y;
}
