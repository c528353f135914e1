struct Arguments {
  rate_0: u32,
  rate_1: u32,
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

fn spirula_shift_left_64(low: u32, high: u32, amount: u32) -> vec2u {
  let t1 = amount & 31u;
  let t2 = low << t1;
  let t3 = (amount & 32u) == 0u;
  return vec2u(select(0u, t2, t3), select(t2, (high << t1) | ((low >> 1u) >> (t1 ^ 31u)), t3));
}

fn spirula_shift_right_64(low: u32, high: u32, amount: u32) -> vec2u {
  let t1 = amount & 31u;
  let t2 = high >> t1;
  let t3 = (amount & 32u) == 0u;
  return vec2u(select(t2, (low >> t1) | ((high << 1u) << (t1 ^ 31u)), t3), select(0u, t2, t3));
}

fn spirula_f64_round_1(value: vec2u, exponent: u32) -> vec2u {
  let t1 = exponent + 1023u;
  let t2 = min(u32(max(i32(2u - t1), 1)), 63u);
  let t3 = spirula_shift_right_64(value.x, value.y, t2);
  let t4 = spirula_shift_left_64(t3.x, t3.y, t2);
  let t5 = t3.x | select(1u, 0u, t4.x == value.x && t4.y == value.y);
  let t6 = t5 + ((((t5 >> 10u) | (t3.y << 22u)) & 1u) + 511u);
  let t7 = t3.y + u32(t6 < t5);
  let t8 = i32(t1) > 2046;
  let t9 = select((u32(max(i32(t1), 1) - 1) << 20u) + (t7 >> 10u), 0x7ff00000u, t8);
  return vec2u(select((t6 >> 10u) | (t7 << 22u), 0u, t8), t9);
}

fn spirula_f64_fma(x: vec2u, y: vec2u, z: vec2u) -> vec2u {
  let t1 = x.y & 0x7fffffffu;
  let t2 = y.y & 0x7fffffffu;
  let t3 = (x.x == 0u && t1 == 0u) || (y.x == 0u && t2 == 0u);
  let t4 = t1 < 0x7ff00000u && t2 < 0x7ff00000u;
  let t5 = (x.y ^ y.y) & 0x80000000u;
  let t6 = z.y & 0x7fffffffu;
  let t7 = z.x == 0u;
  let t8 = t7 && t6 == 0u;
  let t9 = t1 >> 20u;
  let t10 = (x.y & 0xfffffu) | (min(t9, 1u) << 20u);
  let t11 = select(firstLeadingBit(t10) + 33u, firstLeadingBit(x.x) + 1u, t10 == 0u);
  let t12 = spirula_shift_left_64(x.x, t10, 63u - t11);
  let t13 = t2 >> 20u;
  let t14 = (y.y & 0xfffffu) | (min(t13, 1u) << 20u);
  let t15 = select(firstLeadingBit(t14) + 33u, firstLeadingBit(y.x) + 1u, t14 == 0u);
  let t16 = spirula_shift_left_64(y.x, t14, 63u - t15);
  let t17 = t6 >> 20u;
  let t18 = (z.y & 0xfffffu) | (min(t17, 1u) << 20u);
  let t19 = select(firstLeadingBit(t18) + 33u, firstLeadingBit(z.x) + 1u, t18 == 0u);
  let t20 = spirula_shift_left_64(z.x, t18, 63u - t19);
  let t21 = t12.x * t16.x;
  let t22 = t12.y * t16.x;
  let t23 = t22 + mul_high_u32(t12.x, t16.x);
  let t24 = t12.x * t16.y;
  let t25 = t24 + t23;
  let t26 = t12.y * t16.y;
  let t27 = t26 + (mul_high_u32(t12.y, t16.x) + u32(t23 < t22));
  let t28 = t27 + (mul_high_u32(t12.x, t16.y) + u32(t25 < t24));
  let t29 = mul_high_u32(t12.y, t16.y) + u32(t27 < t26) + u32(t28 < t27);
  let t30 = u32(max(i32(t9), 1)) + t11 - 1076u + (u32(max(i32(t13), 1)) + t15 - 1076u);
  let t31 = t20.y >> 2u;
  let t32 = (t20.x >> 2u) | (t20.y << 30u);
  let t33 = select(u32(max(i32(t17), 1)) + t19 - 1076u, 0xffff0000u, t20.x == 0u && t20.y == 0u);
  let t34 = u32(max(i32(t30), i32(t33)));
  let t35 = u32(min(i32(t34 - t30), 127));
  let t36 = t35 & 63u;
  let t37 = t36 ^ 63u;
  let t38 = spirula_shift_left_64(t28 << 1u, (t29 << 1u) | (t28 >> 31u), t37);
  let t39 = spirula_shift_left_64(t21 << 1u, (t25 << 1u) | (t21 >> 31u), t37);
  let t40 = spirula_shift_right_64(t28, t29, t36);
  let t41 = spirula_shift_right_64(t21, t25, t36);
  let t42 = t38.x | t21;
  let t43 = i32(t35) >= 64;
  let t44 = select(t40.x, 0u, t43);
  let t45 = select(
    t41.x | t38.x | select(1u, t39.x, t39.x == 0u && t39.y == 0u),
    t40.x | select(1u, t42, t42 == 0u && (t38.y | t25) == 0u), t43,
  );
  let t46 = select(t41.y | t38.y, t40.y, t43);
  let t47 = u32(min(i32(t34 - t33), 127));
  let t48 = t47 & 63u;
  let t49 = spirula_shift_left_64(t32 << 1u, (t31 << 1u) | (t32 >> 31u), t48 ^ 63u);
  let t50 = spirula_shift_right_64(t32, t31, t48);
  let t51 = i32(t47) >= 64;
  let t52 = select(t50.x, 0u, t51);
  let t53 = select(t50.y, 0u, t51);
  let t54 = select(t49.x, t50.x | select(1u, t49.x, t49.x == 0u && t49.y == 0u), t51);
  let t55 = select(t49.y, t50.y, t51);
  let t56 = (i32(x.y) < 0) != (i32(y.y) < 0);
  let t57 = t56 != (i32(z.y) < 0);
  let t58 = ~t52;
  let t59 = t58 + u32(t54 == 0u && t55 == 0u);
  let t60 = t45 + select(t54, 0u - t54, t57);
  let t61 = t60 < t45;
  let t62 = t46 + select(t55, 0u - t55 - u32(t54 > 0u), t57) + u32(t61);
  let t63 = t44 + select(t52, t59, t57);
  let t64 = t63 + u32(t62 < t46 || (t61 && t62 == t46));
  let t65 = select(t40.y, 0u, t43) + select(t53, ~t53 + u32(t59 < t58), t57) + u32(t63 < t44);
  let t66 = t65 + u32(t64 < t63);
  let t67 = i32(t66) < 0;
  let t68 = ~t64;
  let t69 = t68 + u32(t60 == 0u && t62 == 0u);
  let t70 = select(t64, t69, t67);
  let t71 = select(t66, ~t66 + u32(t69 < t68), t67);
  let t72 = select(t60, 0u - t60, t67);
  let t73 = select(t62, 0u - t62 - u32(t60 > 0u), t67);
  let t74 = t71 == 0u;
  let t75 = select(firstLeadingBit(t71) + 33u, firstLeadingBit(t70) + 1u, t74);
  let t76 = select(firstLeadingBit(t73) + 33u, firstLeadingBit(t72) + 1u, t73 == 0u);
  let t77 = select(t75 + 64u, t76, t70 == 0u && t74);
  let t78 = 128u - t77;
  let t79 = t78 & 63u;
  let t80 = spirula_shift_right_64((t72 >> 1u) | (t73 << 31u), t73 >> 1u, t79 ^ 63u);
  let t81 = spirula_shift_left_64(t70, t71, t79);
  let t82 = spirula_shift_left_64(t72, t73, t79);
  let t83 = i32(t78) >= 64;
  let t84 = select(t82.x, 0u, t83);
  let t85 = select(t81.x | t80.x, t82.x, t83) | select(1u, t84, t84 == 0u && select(t82.y, 0u, t83) == 0u);
  let t86 = spirula_f64_round_1(vec2u(t85, select(t81.y | t80.y, t82.y, t83)), t34 + t77 - 125u);
  let t87 = t77 == 0u;
  let t88 = t6 < 0x7ff00000u;
  let t89 = select(
    select(select(t86.y, t86.y | 0x80000000u, t56 != t67), 0u, t87), select(z.y, z.y & t5, t8), t3,
  );
  let t90 = select(z.x, select(select(t86.x, 0u, t87), select(z.x, 0u, t8), t3), t88);
  let t91 = t1 > 0x7ff00000u || (x.x > 0u && t1 == 0x7ff00000u) || (t2 > 0x7ff00000u || (y.x > 0u && t2 == 0x7ff00000u));
  let t92 = t6 > 0x7ff00000u || (z.x > 0u && t6 == 0x7ff00000u);
  let t93 = t91 || t92 || (!t4 && (t3 || (t7 && z.y == (t5 ^ 0xfff00000u))));
  let t94 = t91 || !t92;
  let t95 = t2 < t1 || (y.x < x.x && t2 == t1);
  let t96 = select(z.y | 0x7ff80000u, select(t2, t1, t95) | 0x7ff80000u, t94);
  let t97 = select(select(0u, t90, t4), select(z.x, select(y.x, x.x, t95), t94), t93);
  let t98 = select(select(t5 | 0x7ff00000u, select(z.y, t89, t88), t4), t96, t93);
  return vec2u(t97, t98);
}

fn spirula_polynomial(x: vec2u) -> vec2u {
  var t1 = 9u;
  var t2 = 0x18618618u;
  var t3 = 0x3fb86186u;
  var t4: vec2u;
  loop {
    t4 = vec2u(t2, t3);
    if t1 <= 0u {
      break;
    }
    let t5 = t1 > 1u;
    let t6 = t1 > 2u;
    let t7 = t1 > 3u;
    let t8 = t1 > 4u;
    let t9 = select(select(select(0x55555555u, 0x9999999au, t5), 0x92492492u, t6), 0x1c71c71cu, t7);
    let t10 = select(
      select(select(0x3fe55555u, 0x3fd99999u, t5), 0x3fd24924u, t6), 0x3fcc71c7u, t7,
    );
    let t11 = t1 > 5u;
    let t12 = t1 > 6u;
    let t13 = t1 > 7u;
    let t14 = select(select(select(t9, 0x745d1746u, t8), 330382100u, t11), 0x11111111u, t12);
    let t15 = select(select(select(t10, 0x3fc745d1u, t8), 0x3fc3b13bu, t11), 0x3fc11111u, t12);
    let t16 = t1 > 8u;
    t1--;
    let t17 = vec2u(
      select(select(t14, 0x1e1e1e1eu, t13), 0xbca1af28u, t16),
      select(select(t15, 0x3fbe1e1eu, t13), 0x3fbaf286u, t16),
    );
    let t18 = spirula_f64_fma(t4, x, t17);
    t2 = t18.x;
    t3 = t18.y;
  }
  return t4;
}

fn spirula_f64_add(x: vec2u, y: vec2u) -> vec2u {
  let t1 = x.y & 0x7fffffffu;
  let t2 = y.y & 0x7fffffffu;
  let t3 = t1 < t2 || (x.x < y.x && t1 == t2);
  let t4 = select(x.x, y.x, t3);
  let t5 = select(x.y, y.y, t3);
  let t6 = select(y.x, x.x, t3);
  let t7 = select(y.y, x.y, t3);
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
  let t20 = i32(x.y ^ y.y) < 0;
  let t21 = t11 + select(t19, 0u - t19, t20);
  let t22 = ((((t5 & 0xfffffu) | (min(t9, 1u) << 20u)) << 10u) | (t4 >> 22u)) + select(t17.y, 0u - t17.y - u32(t19 > 0u), t20);
  let t23 = t22 + u32(t21 < t11);
  let t24 = t23 == 0u;
  let t25 = t21 == 0u && t24;
  let t26 = select(firstLeadingBit(t23) + 33u, firstLeadingBit(t21) + 1u, t24);
  let t27 = spirula_f64_round_1(spirula_shift_left_64(t21, t23, 64u - t26), t10 - 1085u + t26 - 1u);
  let t28 = t8 < 0x7ff00000u;
  let t29 = t8 > 0x7ff00000u || (t4 > 0u && t8 == 0x7ff00000u) || (t20 && t12 >= 0x7ff00000u);
  let t30 = select(
    select(t5, t5 | 0x7ff80000u, t29),
    select(t27.y | (t5 & 0x80000000u), x.y & y.y & 0x80000000u, t25), t28,
  );
  return vec2u(select(t4, select(t27.x, 0u, t25), t28), t30);
}

fn opaque_vec2_bits(x: vec2u, zero: u32) -> vec2u {
  return x | vec2u(zero, zero * 3u);
}

fn spirula_f64_div(x: vec2u, y: vec2u) -> vec2u {
  let t1 = x.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (x.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(x.x) + 1u, t3 == 0u);
  let t5 = spirula_shift_left_64(x.x, t3, 53u - t4);
  let t6 = y.y & 0x7fffffffu;
  let t7 = t6 >> 20u;
  let t8 = (y.y & 0xfffffu) | (min(t7, 1u) << 20u);
  let t9 = select(firstLeadingBit(t8) + 33u, firstLeadingBit(y.x) + 1u, t8 == 0u);
  let t10 = spirula_shift_left_64(y.x, t8, 53u - t9);
  let t11 = t10.y | 0x100000u;
  let t12 = t5.y < t11 || (t5.x < t10.x && t5.y == t11);
  let t13 = select(t5.x, t5.x << 1u, t12);
  let t14 = select(t5.y, (t5.y << 1u) | (t5.x >> 31u), t12);
  let t15 = (t10.x >> 21u) | (t11 << 11u);
  let t16 = u32(9.223363e18 / f32(t15));
  let t17 = t16 * t15;
  let t18 = ((0u - t17) >> 31u) | ((0x80000000u - mul_high_u32(t16, t15) - u32(t17 > 0u)) << 1u);
  let t19 = t16 + mul_high_u32(t16, t18) - 2u;
  let t20 = mul_high_u32((t13 >> 22u) | (t14 << 10u), t19);
  let t21 = t20 >> 3u;
  let t22 = t13 << 27u;
  let t23 = t21 * t10.x;
  let t24 = t22 - t23;
  let t25 = ((t14 << 27u) | (t13 >> 5u)) - (mul_high_u32(t21, t10.x) + t21 * t11);
  let t26 = t25 - u32(t22 < t23);
  let t27 = mul_high_u32((t24 >> 22u) | (t26 << 10u), t19) >> 3u;
  let t28 = t21 << 27u;
  let t29 = t28 + t27;
  let t30 = t24 << 27u;
  let t31 = t27 * t10.x;
  let t32 = t30 - t31;
  let t33 = ((t26 << 27u) | (t24 >> 5u)) - (mul_high_u32(t27, t10.x) + t27 * t11);
  let t34 = t33 - u32(t30 < t31);
  let t35 = u32(max(i32(t2), 1)) + t4 - 1076u - (u32(max(i32(t7), 1)) + t9 - 1076u);
  let t36 = t34 == t11;
  let t37 = t29 + select(1u, 0u, t34 < t11 || (t32 < t10.x && t36));
  let t38 = (t37 << 9u) | u32((t32 != 0u || t34 != 0u) && !(t32 == t10.x && t36));
  let t39 = (((t20 >> 8u) + u32(t29 < t28) + u32(t37 < t29)) << 9u) | (t37 >> 23u);
  let t40 = spirula_f64_round_1(vec2u(t38, t39), t35 - u32(t12));
  let t41 = t1 >= 0x7ff00000u || (y.x == 0u && t6 == 0u);
  let t42 = (x.x == 0u && t1 == 0u) || t6 >= 0x7ff00000u;
  let t43 = t1 > 0x7ff00000u || (x.x > 0u && t1 == 0x7ff00000u) || (t6 > 0x7ff00000u || (y.x > 0u && t6 == 0x7ff00000u));
  let t44 = t43 || (t41 && t42);
  let t45 = t6 < t1 || (y.x < x.x && t6 == t1);
  let t46 = select(select(t40.y, 0u, t42), 0x7ff00000u, t41) | ((x.y ^ y.y) & 0x80000000u);
  let t47 = select(select(select(t40.x, 0u, t42), 0u, t41), select(y.x, x.x, t45), t44);
  return vec2u(t47, select(t46, select(t6, t1, t45) | 0x7ff80000u, t44));
}

fn spirula_f64_mul(x: vec2u, y: vec2u) -> vec2u {
  let t1 = x.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (x.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(x.x) + 1u, t3 == 0u);
  let t5 = spirula_shift_left_64(x.x, t3, 64u - t4);
  let t6 = y.y & 0x7fffffffu;
  let t7 = t6 >> 20u;
  let t8 = (y.y & 0xfffffu) | (min(t7, 1u) << 20u);
  let t9 = select(firstLeadingBit(t8) + 33u, firstLeadingBit(y.x) + 1u, t8 == 0u);
  let t10 = spirula_shift_left_64(y.x, t8, 64u - t9);
  let t11 = t5.y * t10.x;
  let t12 = t11 + mul_high_u32(t5.x, t10.x);
  let t13 = t5.x * t10.y;
  let t14 = t13 + t12;
  let t15 = t5.y * t10.y;
  let t16 = t15 + (mul_high_u32(t5.y, t10.x) + u32(t12 < t11));
  let t17 = t16 + (mul_high_u32(t5.x, t10.y) + u32(t14 < t13));
  let t18 = mul_high_u32(t5.y, t10.y) + u32(t16 < t15) + u32(t17 < t16);
  let t19 = t17 | select(1u, 0u, t5.x * t10.x == 0u && t14 == 0u);
  let t20 = u32(max(i32(t2), 1)) + t4 - 1076u + (u32(max(i32(t7), 1)) + t9 - 1076u);
  let t21 = select(firstLeadingBit(t18) + 33u, firstLeadingBit(t19) + 1u, t18 == 0u);
  let t22 = spirula_f64_round_1(spirula_shift_left_64(t19, t18, 64u - t21), t20 - 62u + t21 - 1u);
  let t23 = (x.x == 0u && t1 == 0u) || (y.x == 0u && t6 == 0u);
  let t24 = t1 < 0x7ff00000u && t6 < 0x7ff00000u;
  let t25 = t1 > 0x7ff00000u || (x.x > 0u && t1 == 0x7ff00000u) || (t6 > 0x7ff00000u || (y.x > 0u && t6 == 0x7ff00000u));
  let t26 = t25 || (t23 && !t24);
  let t27 = t6 < t1 || (y.x < x.x && t6 == t1);
  let t28 = select(0x7ff00000u, select(t22.y, 0u, t23), t24) | ((x.y ^ y.y) & 0x80000000u);
  let t29 = select(select(0u, select(t22.x, 0u, t23), t24), select(y.x, x.x, t27), t26);
  return vec2u(t29, select(t28, select(t6, t1, t27) | 0x7ff80000u, t26));
}

fn spirula_f64_from_signed(x: u32) -> vec2u {
  let t1 = u32(abs(i32(x)));
  let t2 = firstLeadingBit(t1);
  let t3 = 53u - (t2 + 1u);
  let t4 = t3 & 31u;
  let t5 = t1 << t4;
  let t6 = (t3 & 32u) == 0u;
  let t7 = t1 == 0u;
  let t8 = select(((t2 + 1022u) << 20u) + select(t5, (t1 >> 1u) >> (t4 ^ 31u), t6), 0u, t7);
  return vec2u(select(select(0u, t5, t6), 0u, t7), select(t8, t8 | 0x80000000u, i32(x) < 0));
}

fn spirula_log(x: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = x.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (x.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(x.x) + 1u, t3 == 0u);
  let t5 = spirula_shift_left_64(x.x, t3, 53u - t4);
  let t6 = t5.y < 0x16a09eu || (t5.x < 0x667f3bcdu && t5.y == 0x16a09eu);
  let t7 = vec2u(t5.x, t5.y - 0x100000u + select(0x3fe00000u, 0x3ff00000u, t6));
  let t8 = spirula_f64_add(t7, vec2u(0u, 0xbff00000u));
  let t9 = opaque_vec2_bits(spirula_f64_add(t8, vec2u(0u, 0x40000000u)), zero);
  let t10 = spirula_f64_div(opaque_vec2_bits(t8, zero), t9);
  let t11 = spirula_f64_mul(t10, t10);
  let t12 = spirula_f64_mul(t11, spirula_polynomial(t11));
  let t13 = spirula_f64_mul(t10, spirula_f64_add(t8, vec2u(t12.x, t12.y ^ 0x80000000u)));
  let t14 = spirula_f64_from_signed(u32(max(i32(t2), 1)) + t4 - 1076u + select(1u, 0u, t6));
  let t15 = spirula_f64_add(
    spirula_f64_mul(t14, vec2u(0xfefa39efu, 0x3fe62e42u)),
    spirula_f64_add(t8, vec2u(t13.x, t13.y ^ 0x80000000u)),
  );
  let t16 = x.x == 0u && t1 == 0u;
  let t17 = i32(x.y) < 0;
  let t18 = t1 < 0x7ff00000u;
  let t19 = select(select(select(x.y, t15.y, t18), 0x7ff80000u, t17), 0xfff00000u, t16);
  return vec2u(select(select(select(x.x, t15.x, t18), 0u, t17), 0u, t16), t19);
}

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn spirula_f64_from_float(x: f32) -> vec2u {
  let t1 = bitcast<u32>(x);
  let t2 = t1 & 0x7fffffffu;
  let t3 = t2 >> 23u;
  let t4 = (t1 & 0x7fffffu) | (min(t3, 1u) << 23u);
  let t5 = firstLeadingBit(t4) + 1u;
  let t6 = t4 << (24u - t5);
  let t7 = select(2046u, u32(max(i32(t3), 1)) + t5 + 871u, t2 < 0x7f800000u);
  let t8 = select(t6, t6 | 0x400000u, t2 > 0x7f800000u);
  let t9 = t6 == 0u;
  return vec2u(
    select(t8 << 29u, 0u, t9), select((t7 << 20u) + (t8 >> 3u), 0u, t9) | ((t1 >> 31u) << 31u),
  );
}

fn spirula_polynomial_1(x: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  var t1 = 13u;
  var t2 = 0x13a86d09u;
  var t3 = 0x3de61246u;
  var t4: vec2u;
  loop {
    t4 = vec2u(t2, t3);
    if t1 <= 0u {
      break;
    }
    let t5 = spirula_f64_from_float(opaque(select(1.0, 0.5, t1 > 2u), zero));
    let t6 = t1 > 3u;
    let t7 = t1 > 4u;
    let t8 = t1 > 5u;
    let t9 = t1 > 6u;
    let t10 = select(select(select(t5.x, 0x55555555u, t6), 0x55555555u, t7), 0x11111111u, t8);
    let t11 = select(select(select(t5.y, 0x3fc55555u, t6), 0x3fa55555u, t7), 0x3f811111u, t8);
    let t12 = t1 > 7u;
    let t13 = t1 > 8u;
    let t14 = t1 > 9u;
    let t15 = select(select(select(t10, 0x16c16c17u, t9), 0x1a01a01au, t12), 0x1a01a01au, t13);
    let t16 = select(select(select(t11, 0x3f56c16cu, t9), 0x3f2a01a0u, t12), 0x3efa01a0u, t13);
    let t17 = t1 > 10u;
    let t18 = t1 > 11u;
    let t19 = t1 > 12u;
    let t20 = select(select(select(t15, 0xa556c734u, t14), 0xb7789f5cu, t17), 0x67f544e4u, t18);
    let t21 = select(select(select(t16, 0x3ec71de3u, t14), 0x3e927e4fu, t17), 0x3e5ae645u, t18);
    t1--;
    let t22 = vec2u(select(t20, 4026063000u, t19), select(t21, 0x3e21eed8u, t19));
    let t23 = spirula_f64_fma(t4, x, t22);
    t2 = t23.x;
    t3 = t23.y;
  }
  return t4;
}

fn spirula_f64_round(value: vec2u, exponent: u32) -> vec2u {
  let t1 = exponent + 1023u;
  let t2 = min(u32(max(i32(2u - t1), 1)), 63u);
  let t3 = spirula_shift_right_64(value.x, value.y, t2);
  let t4 = spirula_shift_left_64(t3.x, t3.y, t2);
  let t5 = t3.x | select(1u, 0u, t4.x == value.x && t4.y == value.y);
  let t6 = t5 + ((((t5 >> 10u) | (t3.y << 22u)) & 1u) + 511u);
  let t7 = t3.y + u32(t6 < t5);
  let t8 = i32(t1) > 2046;
  let t9 = select((u32(max(i32(t1), 1) - 1) << 20u) + (t7 >> 10u), 0x7ff00000u, t8);
  return vec2u(select((t6 >> 10u) | (t7 << 22u), 0u, t8), t9);
}

fn spirula_ldexp(x: vec2u, y: u32) -> vec2u {
  let t1 = x.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (x.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(x.x) + 1u, t3 == 0u);
  let t5 = u32(max(i32(t2), 1)) + t4 - 1076u + u32(min(max(i32(y), -4096), 4096));
  let t6 = spirula_f64_round(spirula_shift_left_64(x.x, t3, 64u - t4), t5);
  let t7 = t1 < 0x7ff00000u && (x.x != 0u || t1 != 0u);
  return vec2u(select(x.x, t6.x, t7), select(x.y, t6.y | (x.y & 0x80000000u), t7));
}

fn spirula_polynomial_2(x: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  var t1 = 4u;
  var t2 = 0x55555555u;
  var t3 = 0x3fa55555u;
  var t4: vec2u;
  loop {
    t4 = vec2u(t2, t3);
    if t1 <= 0u {
      break;
    }
    let t5 = spirula_f64_from_float(opaque(select(1.0, 0.5, t1 > 2u), zero));
    let t6 = t1 > 3u;
    t1--;
    let t7 = vec2u(select(t5.x, 0x55555555u, t6), select(t5.y, 0x3fc55555u, t6));
    let t8 = spirula_f64_fma(t4, x, t7);
    t2 = t8.x;
    t3 = t8.y;
  }
  return t4;
}

fn spirula_polynomial_3(x: vec2u) -> vec2u {
  var t1 = 21u;
  var t2 = 0x76a5ee8cu;
  var t3 = 0xbe534ecbu;
  var t4: vec2u;
  loop {
    t4 = vec2u(t2, t3);
    if t1 <= 0u {
      break;
    }
    let t5 = t1 > 1u;
    let t6 = t1 > 2u;
    let t7 = t1 > 3u;
    let t8 = t1 > 4u;
    let t9 = select(select(select(0x1b52c776u, 0x6754eff0u, t5), 0xea6b10aau, t6), 0x61082840u, t7);
    let t10 = select(
      select(select(0x3ff05867u, 0xbfe5fd38u, t5), 0x3fd1e2deu, t6), 0xbfa2a88eu, t7,
    );
    let t11 = t1 > 5u;
    let t12 = t1 > 6u;
    let t13 = t1 > 7u;
    let t14 = select(select(select(t9, 0x154ecaf0u, t8), 0xfffac3a0u, t11), 0xb3499c26u, t12);
    let t15 = select(select(select(t10, 0xbf9606e4u, t8), 0x3f7a89eau, t11), 0x3f69517bu, t12);
    let t16 = t1 > 8u;
    let t17 = t1 > 9u;
    let t18 = t1 > 10u;
    let t19 = select(select(select(t14, 0xe209a3fbu, t13), 0x8bc70038u, t16), 0xf4147a29u, t17);
    let t20 = select(select(select(t15, 0xbf4b6fbfu, t13), 0xbf45ba42u, t16), 0x3f020570u, t17);
    let t21 = t1 > 11u;
    let t22 = t1 > 12u;
    let t23 = t1 > 13u;
    let t24 = select(select(select(t19, 0x1f740b64u, t18), 0x1e80a6e1u, t21), 0x61d5c93bu, t22);
    let t25 = select(select(select(t20, 0x3f22ef7cu, t18), 0x3f01e648u, t21), 0xbef6b8a4u, t22);
    let t26 = t1 > 14u;
    let t27 = t1 > 15u;
    let t28 = t1 > 16u;
    let t29 = select(select(select(t24, 0x431390d4u, t23), 0x4c90c5ebu, t26), 0x52936a89u, t27);
    let t30 = select(select(select(t25, 0xbef0e01au, t23), 0xbeb4b2bfu, t26), 0x3ece3980u, t27);
    let t31 = t1 > 17u;
    let t32 = t1 > 18u;
    let t33 = t1 > 19u;
    let t34 = select(select(select(t29, 0xf9799234u, t28), 0x997eba62u, t31), 0x4cea9196u, t32);
    let t35 = select(select(select(t30, 0x3ec2ff4fu, t28), 0xbe4c4daau, t31), 0xbeaf81a9u, t32);
    let t36 = t1 > 20u;
    t1--;
    let t37 = vec2u(
      select(select(t34, 0xa5831d6bu, t33), 0x39e072ecu, t36),
      select(select(t35, 0xbe89f341u, t33), 0x3e909fd2u, t36),
    );
    let t38 = spirula_f64_fma(t4, x, t37);
    t2 = t38.x;
    t3 = t38.y;
  }
  return t4;
}

fn spirula_polynomial_4(x: vec2u) -> vec2u {
  var t1 = 12u;
  var t2 = 0x5e55a731u;
  var t3 = 0x3dd9e6adu;
  var t4: vec2u;
  loop {
    t4 = vec2u(t2, t3);
    if t1 <= 0u {
      break;
    }
    let t5 = t1 > 1u;
    let t6 = t1 > 2u;
    let t7 = t1 > 3u;
    let t8 = t1 > 4u;
    let t9 = select(select(select(0x50429b6du, 0x6b0379e7u, t5), 0x1a042be2u, t6), 0x31288b50u, t7);
    let t10 = select(
      select(select(0x3ff20dd7u, 0xbfd81274u, t5), 0x3fbce2f2u, t6), 0xbf9b82ceu, t7,
    );
    let t11 = t1 > 5u;
    let t12 = t1 > 6u;
    let t13 = t1 > 7u;
    let t14 = select(select(select(t9, 0xd0e6a53eu, t8), 0x40040b86u, t11), 0x6f9b89b7u, t12);
    let t15 = select(select(select(t10, 0x3f7565bcu, t8), 0xbf4c02dbu, t11), 0x3f1f9a32u, t12);
    let t16 = t1 > 8u;
    let t17 = t1 > 9u;
    let t18 = t1 > 10u;
    let t19 = select(select(select(t14, 0xc3e0c2ecu, t13), 0x9dc651a3u, t16), 0xec43e71au, t17);
    let t20 = select(select(select(t15, 0xbeef4d25u, t13), 0x3ebb9e6cu, t16), 0xbe85f742u, t17);
    let t21 = t1 > 11u;
    t1--;
    let t22 = vec2u(
      select(select(t19, 0x20624c1bu, t18), 0x81c5d36du, t21),
      select(select(t20, 0x3e4fcc57u, t18), 0xbe151d71u, t21),
    );
    let t23 = spirula_f64_fma(t4, x, t22);
    t2 = t23.x;
    t3 = t23.y;
  }
  return t4;
}

fn spirula_f64_min(x: vec2u, y: vec2u) -> vec2u {
  let t1 = i32(y.y) < 0;
  let t2 = y.y & 0x7fffffffu;
  let t3 = y.x > 0u;
  let t4 = select(y.y, 0u - t2 - u32(t3), t1);
  let t5 = i32(x.y) < 0;
  let t6 = x.y & 0x7fffffffu;
  let t7 = x.x > 0u;
  let t8 = select(x.y, 0u - t6 - u32(t7), t5);
  let t9 = select(y.x, 0u - y.x, t1) < select(x.x, 0u - x.x, t5) && t4 == t8;
  let t10 = t6 > 0x7ff00000u || (t7 && t6 == 0x7ff00000u);
  let t11 = (i32(t4) < i32(t8) || t9) && !(t2 > 0x7ff00000u || (t3 && t2 == 0x7ff00000u) || t10);
  let t12 = t11 || t10;
  return vec2u(select(x.x, y.x, t12), select(x.y, y.y, t12));
}

fn spirula_f64_max(x: vec2u, y: vec2u) -> vec2u {
  let t1 = i32(x.y) < 0;
  let t2 = x.y & 0x7fffffffu;
  let t3 = x.x > 0u;
  let t4 = select(x.y, 0u - t2 - u32(t3), t1);
  let t5 = i32(y.y) < 0;
  let t6 = y.y & 0x7fffffffu;
  let t7 = y.x > 0u;
  let t8 = select(y.y, 0u - t6 - u32(t7), t5);
  let t9 = select(x.x, 0u - x.x, t1) < select(y.x, 0u - y.x, t5) && t4 == t8;
  let t10 = t2 > 0x7ff00000u || (t3 && t2 == 0x7ff00000u);
  let t11 = (i32(t4) < i32(t8) || t9) && !(t10 || (t6 > 0x7ff00000u || (t7 && t6 == 0x7ff00000u)));
  let t12 = t11 || t10;
  return vec2u(select(x.x, y.x, t12), select(x.y, y.y, t12));
}

fn spirula_f64_rint(x: vec2u) -> vec2u {
  let t1 = x.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = spirula_shift_right_64(0xffffffffu, 0xfffffu, u32(min(max(i32(t2 - 1023u), 0), 52)));
  let t4 = (t3.x >> 1u) | (t3.y << 31u);
  let t5 = t3.x + 1u;
  let t6 = select(1u, 0u, (x.x & t5) == 0u && (x.y & (t3.y + u32(t5 < t3.x))) == 0u);
  let t7 = t4 + t6;
  let t8 = x.x > 0u;
  let t9 = select(0u, 0x3ff00000u, t1 > 0x3fe00000u || (t8 && t1 == 0x3fe00000u));
  let t10 = i32(t2) < 1023;
  let t11 = x.x + (t7 & t3.x);
  let t12 = (x.y + (((t3.y >> 1u) + u32(t7 < t4)) & t3.y) + u32(t11 < x.x)) & ~t3.y;
  let t13 = t1 > 0x7ff00000u || (t8 && t1 == 0x7ff00000u);
  let t14 = select(select(t12, (x.y & 0x80000000u) | t9, t10), x.y | 0x7ff80000u, t13);
  return vec2u(select(select(t11 & ~t3.x, 0u, t10), x.x, t13), t14);
}

fn spirula_f64_to_integer(x: vec2u) -> vec2u {
  let t1 = (x.y & 0x7fffffffu) >> 20u;
  let t2 = (((x.y & 0xfffffu) | (min(t1, 1u) << 20u)) << 11u) | (x.x >> 21u);
  let t3 = spirula_shift_right_64(x.x << 11u, t2, (1086u - t1) & 63u);
  let t4 = i32(t1) < 1023;
  let t5 = i32(x.y) < 0;
  return vec2u(
    select(select(t3.x, 0u - t3.x, t5), 0u, t4),
    select(select(t3.y, 0u - t3.y - u32(t3.x > 0u), t5), 0u, t4),
  );
}

fn spirula_f64_lt(x: vec2u, y: vec2u) -> bool {
  let t1 = i32(x.y) < 0;
  let t2 = x.y & 0x7fffffffu;
  let t3 = x.x > 0u;
  let t4 = select(x.y, 0u - t2 - u32(t3), t1);
  let t5 = i32(y.y) < 0;
  let t6 = y.y & 0x7fffffffu;
  let t7 = y.x > 0u;
  let t8 = select(y.y, 0u - t6 - u32(t7), t5);
  let t9 = select(x.x, 0u - x.x, t1) < select(y.x, 0u - y.x, t5) && t4 == t8;
  let t10 = !(t2 > 0x7ff00000u || (t3 && t2 == 0x7ff00000u) || (t6 > 0x7ff00000u || (t7 && t6 == 0x7ff00000u)));
  return (i32(t4) < i32(t8) || t9) && t10;
}

fn spirula_erfc(x: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = x.y & 0x7fffffffu;
  let t2 = vec2u(x.x, t1);
  let t3 = spirula_f64_min(t2, vec2u(0u, 0x403c0000u));
  let t4 = t3.x & 0xf8000000u;
  let t5 = vec2u(t4, t3.y);
  let t6 = t3.y ^ 0x80000000u;
  let t7 = spirula_f64_mul(vec2u(t4, t6), t5);
  let t8 = spirula_f64_min(
    spirula_f64_max(t7, vec2u(0x92abdc88u, 0xc0909e89u)), vec2u(0x92abdc88u, 0x40909e89u),
  );
  let t9 = spirula_f64_rint(spirula_f64_mul(t8, vec2u(0x652b82feu, 0x3ff71547u)));
  let t10 = spirula_f64_mul(t9, vec2u(0xfefa4000u, 0x3fe62e42u));
  let t11 = spirula_f64_mul(t9, vec2u(0x1b0e2634u, 0xbd48432au));
  let t12 = spirula_f64_min(
    spirula_f64_add(t8, vec2u(t10.x, t10.y ^ 0x80000000u)), vec2u(0u, 0x3ff00000u),
  );
  let t13 = t7.y & 0x7fffffffu;
  let t14 = t13 > 0x7ff00000u || (t7.x > 0u && t13 == 0x7ff00000u);
  let t15 = spirula_polynomial_1(
    spirula_f64_add(t12, vec2u(t11.x, t11.y ^ 0x80000000u)), num_groups,
  );
  let t16 = spirula_ldexp(t15, spirula_f64_to_integer(t9).x);
  let t17 = spirula_f64_mul(spirula_f64_add(t5, vec2u(t3.x, t6)), spirula_f64_add(t5, t3));
  let t18 = opaque_vec2_bits(spirula_f64_add(t3, vec2u(0u, 0x40000000u)), zero);
  let t19 = spirula_f64_div(opaque_vec2_bits(vec2u(0u, 0x3ff00000u), zero), t18);
  let t20 = t1 > 0x7ff00000u || (x.x > 0u && t1 == 0x7ff00000u);
  let t21 = spirula_f64_mul(
    vec2u(select(t16.x, t7.x, t14), select(t16.y, t7.y, t14)),
    spirula_polynomial_2(t17, num_groups),
  );
  let t22 = spirula_f64_mul(spirula_f64_add(t3, vec2u(0u, 0xc0000000u)), t19);
  let t23 = spirula_f64_mul(spirula_f64_mul(t21, t19), spirula_polynomial_3(t22));
  let t24 = select(t23.x, x.x, t20);
  let t25 = select(t23.y, x.y, t20);
  let t26 = spirula_f64_lt(t2, vec2u(0u, 0x3fe00000u));
  let t27 = spirula_f64_mul(x, spirula_polynomial_4(spirula_f64_mul(x, x)));
  let t28 = spirula_f64_add(vec2u(t27.x, t27.y ^ 0x80000000u), vec2u(0u, 0x3ff00000u));
  let t29 = i32(x.y) < 0;
  let t30 = spirula_f64_add(vec2u(t24, t25 ^ 0x80000000u), vec2u(0u, 0x40000000u));
  return vec2u(
    select(select(t24, t30.x, t29), t28.x, t26), select(select(t25, t30.y, t29), t28.y, t26),
  );
}

fn spirula_exp(x: vec2u, num_groups: vec3u) -> vec2u {
  let t1 = spirula_f64_min(
    spirula_f64_max(x, vec2u(0x92abdc88u, 0xc0909e89u)), vec2u(0x92abdc88u, 0x40909e89u),
  );
  let t2 = spirula_f64_rint(spirula_f64_mul(t1, vec2u(0x652b82feu, 0x3ff71547u)));
  let t3 = spirula_f64_mul(t2, vec2u(0xfefa4000u, 0x3fe62e42u));
  let t4 = spirula_f64_mul(t2, vec2u(0x1b0e2634u, 0xbd48432au));
  let t5 = spirula_f64_min(
    spirula_f64_add(t1, vec2u(t3.x, t3.y ^ 0x80000000u)), vec2u(0u, 0x3ff00000u),
  );
  let t6 = x.y & 0x7fffffffu;
  let t7 = t6 > 0x7ff00000u || (x.x > 0u && t6 == 0x7ff00000u);
  let t8 = spirula_polynomial_1(spirula_f64_add(t5, vec2u(t4.x, t4.y ^ 0x80000000u)), num_groups);
  let t9 = spirula_ldexp(t8, spirula_f64_to_integer(t2).x);
  return vec2u(select(t9.x, x.x, t7), select(t9.y, x.y, t7));
}

fn spirula_f64_trunc(x: vec2u) -> vec2u {
  let t1 = x.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = spirula_shift_right_64(0xffffffffu, 0xfffffu, u32(min(max(i32(t2 - 1023u), 0), 52)));
  let t4 = i32(t2) < 1023;
  let t5 = t1 > 0x7ff00000u || (x.x > 0u && t1 == 0x7ff00000u);
  let t6 = select(select(x.y & ~t3.y, x.y & 0x80000000u, t4), x.y | 0x7ff80000u, t5);
  return vec2u(select(select(x.x & ~t3.x, 0u, t4), x.x, t5), t6);
}

fn spirula_f64_eq(x: vec2u, y: vec2u) -> bool {
  let t1 = x.y & 0x7fffffffu;
  let t2 = x.x == y.x && x.y == y.y && (t1 <= 0x7ff00000u && (x.x <= 0u || t1 != 0x7ff00000u));
  return t2 || ((x.x | y.x) == 0u && ((x.y | y.y) & 0x7fffffffu) == 0u);
}

fn spirula_pow(x: vec2u, y: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = x.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (x.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(x.x) + 1u, t3 == 0u);
  let t5 = spirula_shift_left_64(x.x, t3, 53u - t4);
  let t6 = t5.y < 0x16a09eu || (t5.x < 0x667f3bcdu && t5.y == 0x16a09eu);
  let t7 = vec2u(t5.x, t5.y - 0x100000u + select(0x3fe00000u, 0x3ff00000u, t6));
  let t8 = spirula_f64_add(t7, vec2u(0u, 0xbff00000u));
  let t9 = opaque_vec2_bits(spirula_f64_add(t8, vec2u(0u, 0x40000000u)), zero);
  let t10 = spirula_f64_div(opaque_vec2_bits(t8, zero), t9);
  let t11 = spirula_f64_mul(t10, t10);
  let t12 = spirula_f64_mul(t11, spirula_polynomial(t11));
  let t13 = spirula_f64_mul(t10, spirula_f64_add(t8, vec2u(t12.x, t12.y ^ 0x80000000u)));
  let t14 = spirula_f64_min(spirula_f64_max(y, vec2u(0u, 0xc4500000u)), vec2u(0u, 0x44500000u));
  let t15 = t14.x & 4294963200u;
  let t16 = spirula_f64_from_signed(u32(max(i32(t2), 1)) + t4 - 1076u + select(1u, 0u, t6));
  let t17 = spirula_f64_mul(vec2u(t15, t14.y), t16);
  let t18 = spirula_f64_mul(
    spirula_f64_add(t8, vec2u(t13.x, t13.y ^ 0x80000000u)), vec2u(0x652b82feu, 0x3ff71547u),
  );
  let t19 = spirula_f64_mul(spirula_f64_add(t14, vec2u(t15, t14.y ^ 0x80000000u)), t16);
  let t20 = spirula_f64_add(t19, spirula_f64_mul(t14, t18));
  let t21 = spirula_f64_max(spirula_f64_add(t17, t20), vec2u(0u, 0xc092c000u));
  let t22 = spirula_f64_rint(spirula_f64_min(t21, vec2u(0u, 0x4092c000u)));
  let t23 = spirula_f64_min(
    spirula_f64_add(t17, vec2u(t22.x, t22.y ^ 0x80000000u)), vec2u(0u, 0x40b00000u),
  );
  let t24 = spirula_f64_max(spirula_f64_add(t23, t20), vec2u(0u, 0xbff00000u));
  let t25 = spirula_f64_mul(
    spirula_f64_min(t24, vec2u(0u, 0x3ff00000u)), vec2u(0xfefa39efu, 0x3fe62e42u),
  );
  let t26 = spirula_ldexp(spirula_polynomial_1(t25, num_groups), spirula_f64_to_integer(t22).x);
  let t27 = x.x == 0u && t1 == 0u;
  let t28 = opaque(select(0.0, from_bits_f32(0x7f800000u), t27 == (i32(y.y) < 0)), zero);
  let t29 = spirula_f64_from_float(t28);
  let t30 = y.y & 0x7fffffffu;
  let t31 = t1 > 0x7ff00000u || (x.x > 0u && t1 == 0x7ff00000u) || (t30 > 0x7ff00000u || (y.x > 0u && t30 == 0x7ff00000u));
  let t32 = t1 < 0x7ff00000u && !t27;
  let t33 = select(select(t29.y, t26.y, t32), 0x7ff80000u, t31);
  let t34 = spirula_f64_eq(spirula_f64_trunc(y), y);
  let t35 = spirula_f64_mul(y, vec2u(0u, 0x3fe00000u));
  let t36 = i32(x.y) < 0 && t32 && !t34;
  let t37 = select(
    t33, (t33 & 0x7fffffffu) | (x.y & 0x80000000u),
    t34 && !spirula_f64_eq(spirula_f64_trunc(t35), t35),
  );
  let t38 = (y.x == 0u && t30 == 0u) || spirula_f64_eq(x, vec2u(0u, 0x3ff00000u));
  let t39 = select(select(select(select(t29.x, t26.x, t32), 0u, t31), 0u, t36), 0u, t38);
  return vec2u(t39, select(select(t37, 0x7ff80000u, t36), 0x3ff00000u, t38));
}

fn spirula_f64_sqrt(x: vec2u, num_groups: vec3u) -> vec2u {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = x.y & 0x7fffffffu;
  let t2 = t1 >> 20u;
  let t3 = (x.y & 0xfffffu) | (min(t2, 1u) << 20u);
  let t4 = select(firstLeadingBit(t3) + 33u, firstLeadingBit(x.x) + 1u, t3 == 0u);
  let t5 = u32(max(i32(t2), 1)) + t4 - 1076u;
  let t6 = spirula_shift_left_64(x.x, t3, 53u - t4);
  let t7 = t5 & 1u;
  let t8 = t6.x << t7;
  let t9 = ((t6.y | 0x100000u) << t7) | ((t6.x >> 1u) >> (t7 ^ 31u));
  let t10 = opaque(f32((t8 >> 22u) | (t9 << 10u)), zero);
  let t11 = inverseSqrt(t10);
  let t12 = u32(opaque(t10 * opaque(t11, zero << 1u), zero) * 8.0);
  let t13 = t12 << 18u;
  let t14 = t12 >> 14u;
  let t15 = t8 << 20u;
  let t16 = (t9 << 20u) | (t8 >> 12u);
  let t17 = t13 * t13;
  let t18 = t16 - (mul_high_u32(t13, t13) + (t13 * t14 + t14 * t13)) - u32(t15 < t17);
  let t19 = opaque(t11, zero);
  let t20 = opaque(f32(i32(((t15 - t17) >> 26u) | (t18 << 6u))) * t19, zero) * 16.0;
  let t21 = u32(i32(t20));
  let t22 = t13 + t21;
  let t23 = t14 + u32(i32(t21) >> 31u) + u32(t22 < t13);
  let t24 = t22 * t22;
  let t25 = t16 - (mul_high_u32(t22, t22) + (t22 * t23 + t23 * t22)) - u32(t15 < t24);
  let t26 = opaque(f32(i32(((t15 - t24) >> 9u) | (t25 << 23u))) * t19, zero) * 32.0;
  let t27 = t22 << 18u;
  let t28 = u32(i32(floor(t26 - 0.5)));
  let t29 = t27 + t28;
  let t30 = ((t23 << 18u) | (t22 >> 14u)) + u32(i32(t28) >> 31u) + u32(t29 < t27);
  let t31 = t29 * t29;
  let t32 = 0u - t31;
  let t33 = (t8 << 24u) - (mul_high_u32(t29, t29) + (t29 * t30 + t30 * t29)) - u32(t31 > 0u);
  let t34 = (t30 << 1u) | (t29 >> 31u);
  let t35 = (t29 << 1u) | 1u;
  let t36 = t33 == t34;
  let t37 = t29 + select(1u, 0u, t33 < t34 || (t32 < t35 && t36));
  let t38 = (t37 << 9u) | u32((t32 != 0u || t33 != 0u) && !(t32 == t35 && t36));
  let t39 = spirula_f64_round_1(
    vec2u(t38, ((t30 + u32(t37 < t29)) << 9u) | (t37 >> 23u)), u32(i32(t5) >> 1u),
  );
  let t40 = x.x == 0u;
  let t41 = (t40 && t1 == 0u) || (t40 && x.y == 0x7ff00000u);
  let t42 = t1 > 0x7ff00000u || (x.x > 0u && t1 == 0x7ff00000u);
  let t43 = x.y < 0x7ff00000u;
  let t44 = select(select(select(0x7ff80000u, x.y | 0x7ff80000u, t42), t39.y, t43), x.y, t41);
  return vec2u(select(select(select(0u, x.x, t42), t39.x, t43), x.x, t41), t44);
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
  let t3 = spirula_f64_mul(vec2u(quotes[t2], quotes[t2 + 1u]), vec2u(0u, 0x40590000u));
  let t4 = vec2u(quotes[t2 + 2u], quotes[t2 + 3u]);
  let t5 = spirula_f64_mul(spirula_f64_sqrt(t4, num_groups), vec2u(0x33333333u, 0x3fd33333u));
  let t6 = spirula_f64_div(
    opaque_vec2_bits(t3, zero), opaque_vec2_bits(vec2u(0u, 0x40568000u), zero),
  );
  let t7 = opaque_vec2_bits(spirula_f64_fma(t1, t4, spirula_log(t6, num_groups)), zero);
  let t8 = spirula_f64_add(
    spirula_f64_mul(t5, vec2u(0u, 0x3fe00000u)), spirula_f64_div(t7, opaque_vec2_bits(t5, zero)),
  );
  let t9 = spirula_erfc(spirula_f64_mul(t8, vec2u(0x667f3bcdu, 0xbfe6a09eu)), num_groups);
  let t10 = spirula_exp(spirula_f64_mul(t4, vec2u(rate_0, rate_1 ^ 0x80000000u)), num_groups);
  let t11 = spirula_f64_mul(
    spirula_f64_add(t8, vec2u(t5.x, t5.y ^ 0x80000000u)), vec2u(0x667f3bcdu, 0xbfe6a09eu),
  );
  let t12 = spirula_f64_mul(spirula_erfc(t11, num_groups), vec2u(0u, 0xbfe00000u));
  let t13 = spirula_f64_mul(spirula_f64_mul(t10, vec2u(0u, 0x40568000u)), t12);
  let t14 = spirula_f64_fma(t3, spirula_f64_mul(t9, vec2u(0u, 0x3fe00000u)), t13);
  let whole = spirula_f64_trunc(t14);
  let t15 = t14.x == 0u && (t14.y & 0x7fffffffu) == 0x7ff00000u;
  let t16 = spirula_f64_add(t14, vec2u(whole.x, whole.y ^ 0x80000000u));
  let t17 = t3.y & 0x7fffffffu;
  let t18 = t17 < 0x7ff00000u && (t3.x != 0u || t17 != 0u);
  let t19 = t17 >> 20u;
  let t20 = (t3.y & 0xfffffu) | (min(t19, 1u) << 20u);
  let t21 = select(firstLeadingBit(t20) + 33u, firstLeadingBit(t3.x) + 1u, t20 == 0u);
  let t22 = spirula_shift_left_64(t3.x, t20, 53u - t21);
  let t23 = vec2u(
    select(t3.x, t22.x, t18), select(t3.y, (t22.y + 0x3fd00000u) | (t3.y & 0x80000000u), t18),
  );
  let t24 = spirula_ldexp(t23, select(0u, u32(max(i32(t19), 1)) + t21 - 1075u, t18) - 1u);
  let t25 = spirula_pow(t3, t1, num_groups);
  let t26 = global_id.x * 8u;
  prices[t26] = whole.x;
  prices[t26 + 1u] = whole.y;
  prices[t26 + 2u] = select(t16.x, 0u, t15);
  prices[t26 + 3u] = (select(t16.y, 0u, t15) & 0x7fffffffu) | (t14.y & 0x80000000u);
  prices[t26 + 4u] = t24.x;
  prices[t26 + 5u] = t24.y;
  prices[t26 + 6u] = t25.x;
  prices[t26 + 7u] = t25.y;
}
