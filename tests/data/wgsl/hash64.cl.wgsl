struct Arguments {
  seed_0: u32,
  seed_1: u32,
  table_size: u32,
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

fn spirula_divide_64(low: u32, high: u32, by_low: u32, by_high: u32) -> vec2u {
  let t1 = by_high == 0u;
  let t2 = max(by_low, 1u);
  let t3 = firstLeadingBit(select(by_high, t2, t1));
  let t4 = t3 ^ 31u;
  let t5 = t4 & 31u;
  let t6 = select(by_low << t5, (by_high << t5) | ((by_low >> 1u) >> (t5 ^ 31u)), (t4 & 32u) == 0u);
  let t7 = select(t6, t2 << t4, t1);
  let t8 = spirula_shift_left_64(low, high % t2, t4);
  let t9 = select((low >> 1u) | (high << 31u), t8.x, t1);
  let t10 = select(high >> 1u, t8.y, t1);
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
  let t24 = t23 * by_low;
  let t25 = high - (mul_high_u32(t23, by_low) + t23 * by_high) - u32(low < t24);
  let t26 = select(1u, 0u, t25 < by_high || (low - t24 < by_low && t25 == by_high));
  return vec2u(select(t23 + t26, t22, t1), select(0u, high / t2, t1));
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn hash64(@builtin(global_invocation_id) global_id: vec3u) {
  let table_size = arguments.table_size;
  let t1 = global_id.x * 8u;
  let t2 = keys[t1];
  let t3 = keys[t1 + 1u];
  let t4 = t2 ^ arguments.seed_0;
  let t5 = t3 ^ arguments.seed_1;
  let t6 = t5 * 0x7f4a7c15u;
  let t7 = mul_high_u32(t4, 0x7f4a7c15u);
  let t8 = t6 + t7;
  let t9 = t4 * 0x9e3779b9u;
  let t10 = t5 * 0x9e3779b9u;
  let t11 = t10 + (mul_high_u32(t5, 0x7f4a7c15u) + u32(t8 < t6));
  let t12 = t11 + (mul_high_u32(t4, 0x9e3779b9u) + u32(t9 + t8 < t9));
  let t13 = (t4 * 0x7f4a7c15u) ^ t12;
  let t14 = ((t3 & 0xffffu) << 16u) | (((t3 >> 16u) | (t2 << 16u)) & 0xffffu);
  let t15 = ((t2 & 0xffffu) << 16u) | (t2 >> 16u);
  let t16 = ((t14 & 0xff00ffu) << 8u) | (((t14 >> 8u) | (t15 << 24u)) & 0xff00ffu);
  let t17 = t13 + t16;
  let t18 = (t7 + (t9 + t6)) ^ (mul_high_u32(t5, 0x9e3779b9u) + u32(t11 < t10) + u32(t12 < t11));
  let t19 = t18 + (((t15 & 0xff00ffu) << 8u) | ((t15 >> 8u) & 0xff00ffu)) + u32(t17 < t13);
  let t20 = spirula_shift_left_64(t17, t19, t2 & 63u);
  let t21 = spirula_shift_right_64(t17, t19, (0u - t2) & 63u);
  let t22 = t20.x | t21.x;
  let t23 = t20.y | t21.y;
  let t24 = keys[t1 + 2u];
  let t25 = keys[t1 + 3u];
  let t26 = t24 ^ (((t22 >> 29u) | (t23 << 3u)) ^ t22);
  let t27 = t25 ^ (u32(i32(t23) >> 29u) ^ t23);
  let t28 = t27 * 0x7f4a7c15u;
  let t29 = mul_high_u32(t26, 0x7f4a7c15u);
  let t30 = t28 + t29;
  let t31 = t26 * 0x9e3779b9u;
  let t32 = t27 * 0x9e3779b9u;
  let t33 = t32 + (mul_high_u32(t27, 0x7f4a7c15u) + u32(t30 < t28));
  let t34 = t33 + (mul_high_u32(t26, 0x9e3779b9u) + u32(t31 + t30 < t31));
  let t35 = (t26 * 0x7f4a7c15u) ^ t34;
  let t36 = ((t25 & 0xffffu) << 16u) | (((t25 >> 16u) | (t24 << 16u)) & 0xffffu);
  let t37 = ((t24 & 0xffffu) << 16u) | (t24 >> 16u);
  let t38 = ((t36 & 0xff00ffu) << 8u) | (((t36 >> 8u) | (t37 << 24u)) & 0xff00ffu);
  let t39 = t35 + t38;
  let t40 = (t29 + (t31 + t28)) ^ (mul_high_u32(t27, 0x9e3779b9u) + u32(t33 < t32) + u32(t34 < t33));
  let t41 = t40 + (((t37 & 0xff00ffu) << 8u) | ((t37 >> 8u) & 0xff00ffu)) + u32(t39 < t35);
  let t42 = spirula_shift_left_64(t39, t41, t24 & 63u);
  let t43 = spirula_shift_right_64(t39, t41, (0u - t24) & 63u);
  let t44 = t42.x | t43.x;
  let t45 = t42.y | t43.y;
  let t46 = keys[t1 + 4u];
  let t47 = keys[t1 + 5u];
  let t48 = t46 ^ (((t44 >> 29u) | (t45 << 3u)) ^ t44);
  let t49 = t47 ^ (u32(i32(t45) >> 29u) ^ t45);
  let t50 = t49 * 0x7f4a7c15u;
  let t51 = mul_high_u32(t48, 0x7f4a7c15u);
  let t52 = t50 + t51;
  let t53 = t48 * 0x9e3779b9u;
  let t54 = t49 * 0x9e3779b9u;
  let t55 = t54 + (mul_high_u32(t49, 0x7f4a7c15u) + u32(t52 < t50));
  let t56 = t55 + (mul_high_u32(t48, 0x9e3779b9u) + u32(t53 + t52 < t53));
  let t57 = (t48 * 0x7f4a7c15u) ^ t56;
  let t58 = ((t47 & 0xffffu) << 16u) | (((t47 >> 16u) | (t46 << 16u)) & 0xffffu);
  let t59 = ((t46 & 0xffffu) << 16u) | (t46 >> 16u);
  let t60 = ((t58 & 0xff00ffu) << 8u) | (((t58 >> 8u) | (t59 << 24u)) & 0xff00ffu);
  let t61 = t57 + t60;
  let t62 = (t51 + (t53 + t50)) ^ (mul_high_u32(t49, 0x9e3779b9u) + u32(t55 < t54) + u32(t56 < t55));
  let t63 = t62 + (((t59 & 0xff00ffu) << 8u) | ((t59 >> 8u) & 0xff00ffu)) + u32(t61 < t57);
  let t64 = spirula_shift_left_64(t61, t63, t46 & 63u);
  let t65 = spirula_shift_right_64(t61, t63, (0u - t46) & 63u);
  let t66 = t64.x | t65.x;
  let t67 = t64.y | t65.y;
  let t68 = keys[t1 + 6u];
  let t69 = keys[t1 + 7u];
  let t70 = t68 ^ (((t66 >> 29u) | (t67 << 3u)) ^ t66);
  let t71 = t69 ^ (u32(i32(t67) >> 29u) ^ t67);
  let t72 = t71 * 0x7f4a7c15u;
  let t73 = mul_high_u32(t70, 0x7f4a7c15u);
  let t74 = t72 + t73;
  let t75 = t70 * 0x9e3779b9u;
  let t76 = t71 * 0x9e3779b9u;
  let t77 = t76 + (mul_high_u32(t71, 0x7f4a7c15u) + u32(t74 < t72));
  let t78 = t77 + (mul_high_u32(t70, 0x9e3779b9u) + u32(t75 + t74 < t75));
  let t79 = (t70 * 0x7f4a7c15u) ^ t78;
  let t80 = ((t69 & 0xffffu) << 16u) | (((t69 >> 16u) | (t68 << 16u)) & 0xffffu);
  let t81 = ((t68 & 0xffffu) << 16u) | (t68 >> 16u);
  let t82 = ((t80 & 0xff00ffu) << 8u) | (((t80 >> 8u) | (t81 << 24u)) & 0xff00ffu);
  let t83 = t79 + t82;
  let t84 = (t73 + (t75 + t72)) ^ (mul_high_u32(t71, 0x9e3779b9u) + u32(t77 < t76) + u32(t78 < t77));
  let t85 = t84 + (((t81 & 0xff00ffu) << 8u) | ((t81 >> 8u) & 0xff00ffu)) + u32(t83 < t79);
  let t86 = spirula_shift_left_64(t83, t85, t68 & 63u);
  let t87 = spirula_shift_right_64(t83, t85, (0u - t68) & 63u);
  let t88 = t86.x | t87.x;
  let t89 = t86.y | t87.y;
  let t90 = ((t88 >> 29u) | (t89 << 3u)) ^ t88;
  let t91 = u32(i32(t89) >> 29u) ^ t89;
  let t92 = global_id.x * 2u;
  hashes[t92] = t90;
  hashes[t92 + 1u] = t91;
  let t93 = select(firstLeadingBit(t91) + 33u, firstLeadingBit(t90) + 1u, t91 == 0u);
  let t94 = ((64u - t93) << 24u) | ((countOneBits(t90) + countOneBits(t91)) << 16u);
  buckets[global_id.x] = t94 + (t90 - spirula_divide_64(t90, t91, table_size, 0u).x * table_size);
}
