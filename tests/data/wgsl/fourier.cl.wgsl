@group(0) @binding(0) var<storage, read_write> signals: array<vec2f>;
var<workgroup> points: array<vec2f, 32>;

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

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn opaque_vec2(x: vec2f, zero: u32) -> vec2f {
  return bitcast<vec2f>(bitcast<vec2u>(x) | vec2u(zero, zero * 3u));
}

fn spirula_circle(x: f32, num_groups: vec3u) -> vec2f {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let t1 = bitcast<u32>(x);
  let t2 = (t1 & 0x7fffffu) | 0x800000u;
  let t3 = t1 & 0x7fffffffu;
  let t4 = u32(max(i32(t3 >> 23u), 120) - 120);
  let t5 = t4 / 32u;
  let t6 = t5 == 1u;
  let t7 = t5 == 2u;
  let t8 = t5 == 3u;
  let t9 = t5 == 4u;
  let t10 = select(select(select(0u, 0xa2f9836eu, t6), 0x4e441529u, t7), 0xfc2757d1u, t8);
  let t11 = select(select(select(0xa2f9836eu, 0x4e441529u, t6), 0xfc2757d1u, t7), 0xf534ddc0u, t8);
  let t12 = select(t11, 0xdb629599u, t9);
  let t13 = select(select(select(0x4e441529u, 0xfc2757d1u, t6), 0xf534ddc0u, t7), 0xdb629599u, t8);
  let t14 = select(t13, 0x3c439041u, t9);
  let t15 = select(select(select(0xfc2757d1u, 0xf534ddc0u, t6), 0xdb629599u, t7), 0x3c439041u, t8);
  let t16 = t4 & 31u;
  let t17 = t16 ^ 31u;
  let t18 = (t12 << t16) | ((t14 >> 1u) >> t17);
  let t19 = t2 * t18;
  let t20 = mul_high_u32(t2, (t14 << t16) | ((select(t15, 0xfe5163abu, t9) >> 1u) >> t17));
  let t21 = t19 + t20;
  let t22 = t2 * ((select(t10, 0xf534ddc0u, t9) << t16) | ((t12 >> 1u) >> t17));
  let t23 = t22 + mul_high_u32(t2, t18) + u32(t21 < t19);
  let t24 = (t23 << 2u) | (t21 >> 30u);
  let t25 = u32(i32(t24) >> 31u);
  let t26 = f32(i32(t24 ^ t25)) + f32((t21 << 2u) ^ t25) * 2.3283064e-10;
  let t27 = i32(t1) < 0;
  let t28 = opaque(select(t26, -opaque(t26, zero), (i32(t24) < 0) != t27), zero);
  let t29 = ((t23 >> 29u) + 1u) >> 1u;
  let t30 = abs(x) < 0.7853982;
  let t31 = select(from_bits_f32(0x7fc00000u), t28 * 3.6572953e-10, t3 < 0x7f800000u);
  let t32 = select(t31, x, t30);
  let t33 = select(select(t29, 0u - t29, t27), 0u, t30);
  let t34 = opaque(t32, zero);
  let t35 = opaque(opaque(-t32, zero) * t34, zero);
  let t36 = fma(opaque(fma(opaque(2.7557319e-6, zero), t35, 0.0001984127), zero), t35, 0.008333334);
  let t37 = opaque(t34 * t35, zero) * opaque(fma(opaque(t36, zero), t35, 0.16666667), zero);
  let t38 = t34 + opaque(t37, zero << 1u);
  let t39 = fma(opaque(fma(opaque(2.755732e-7, zero), t35, 2.4801588e-5), zero), t35, 0.0013888889);
  let t40 = fma(opaque(fma(opaque(t39, zero), t35, 0.041666668), zero), t35, 0.5);
  let t41 = fma(opaque(t40, zero), t35, 1.0);
  let t42 = (t33 & 1u) == 1u;
  let t43 = vec2f(select(t38, t41, t42), select(t41, -opaque(t38, zero), t42));
  return select(-opaque_vec2(t43, zero), t43, (t33 & 2u) == 0u);
}

fn spirula_cos(x: f32, num_groups: vec3u) -> f32 {
  return spirula_circle(x, num_groups).y;
}

fn spirula_sincos(x: f32, num_groups: vec3u) -> f32 {
  return spirula_circle(x, num_groups).x;
}

@compute @workgroup_size(16u)
fn fourier(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(workgroup_id) group_id: vec3u,
  @builtin(local_invocation_id) local_id: vec3u,
) {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = group_id.x * 32u;
  let t2 = t1 + local_id.x;
  let t3 = local_id.x & 31u;
  let t4 = ((t3 << 4u) & 255u) | (t3 >> 4u);
  let t5 = ((t4 & 51u) << 2u) | ((t4 >> 2u) & 51u);
  points[(((t5 & 85u) << 1u) | ((t5 >> 1u) & 85u)) >> 3u] = signals[t2];
  let t6 = local_id.x + 16u;
  let t7 = t1 + t6;
  let t8 = t6 & 31u;
  let t9 = ((t8 << 4u) & 255u) | (t8 >> 4u);
  let t10 = ((t9 & 51u) << 2u) | ((t9 >> 2u) & 51u);
  points[(((t10 & 85u) << 1u) | ((t10 >> 1u) & 85u)) >> 3u] = signals[t7];
  for (var span = 1u; span < 32u; span <<= 1u) {
    workgroupBarrier();
    let t11 = (span - 1u) & local_id.x;
    let t12 = ((local_id.x - t11) << 1u) + t11;
    let t13 = opaque(opaque(f32(t11), zero) * -3.1415927, zero) / opaque(f32(span), zero);
    let t14 = opaque(t13, zero);
    let t15 = points[t12];
    let t16 = t12 + span;
    let t17 = points[t16];
    let t18 = opaque_vec2(vec2f(spirula_sincos(t14, num_groups)), zero) * vec2f((-t17).y, t17.x);
    let t19 = fma(
      t17, opaque_vec2(vec2f(spirula_cos(t14, num_groups)), zero), opaque_vec2(t18, zero_1),
    );
    let t20 = opaque_vec2(t19, zero);
    points[t12] = t15 + t20;
    points[t16] = t15 - t20;
  }
  workgroupBarrier();
  signals[t2] = points[local_id.x];
  signals[t7] = points[t6];
}
