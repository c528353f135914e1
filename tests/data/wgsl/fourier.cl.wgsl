struct Struct {
  member0: u32,
  member1: u32,
}

@group(0) @binding(0) var<storage, read_write> signals: array<vec2f>;
var<workgroup> fourier_points: array<vec2f, 32>;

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

fn opaque_1(x: vec2f, zero: u32) -> vec2f {
  return bitcast<vec2f>(bitcast<vec2u>(x) | vec2u(zero, zero * 3u));
}

fn spirula_circle(arg0: f32, num_groups: vec3u) -> vec2f {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = bitcast<u32>(arg0);
  let t2 = (t1 & 0x7fffffu) | 0x800000u;
  let t3 = t1 & 0x7fffffffu;
  let t4 = u32(max(i32(t3 >> 23u), 120)) - 120u;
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
  let t20 = (t14 << t16) | ((select(t15, 0xfe5163abu, t9) >> 1u) >> t17);
  let t21 = t19 + Struct(t2 * t20, mul_high_u32(t2, t20)).member1;
  let t22 = t2 * ((select(t10, 0xf534ddc0u, t9) << t16) | ((t12 >> 1u) >> t17));
  let t23 = t22 + Struct(t2 * t18, mul_high_u32(t2, t18)).member1 + u32(t21 < t19);
  let t24 = (t23 << 2u) | (t21 >> 30u);
  let t25 = u32(i32(t24) >> 31u);
  let t26 = f32(i32(t24 ^ t25)) + f32((t21 << 2u) ^ t25) * 2.3283064e-10;
  let t27 = i32(t1) < 0;
  let t28 = opaque(select(t26, -opaque(t26, zero), (i32(t24) < 0) != t27), zero);
  let t29 = ((t23 >> 29u) + 1u) >> 1u;
  let t30 = abs(arg0) < 0.7853982;
  let t31 = select(from_bits_f32(0x7fc00000u), t28 * 3.6572953e-10, t3 < 0x7f800000u);
  let t32 = select(t31, arg0, t30);
  let t33 = select(select(t29, 0u - t29, t27), 0u, t30);
  let t34 = opaque(t32, zero);
  let t35 = opaque(opaque(-t32, zero) * t34, zero);
  let t36 = fma(opaque(fma(opaque(2.7557319e-6, zero), t35, 0.0001984127), zero), t35, 0.008333334);
  let t37 = opaque(t34 * t35, zero) * opaque(fma(opaque(t36, zero), t35, 0.16666667), zero);
  let t38 = t34 + opaque(t37, zero_1);
  let t39 = fma(opaque(fma(opaque(2.755732e-7, zero), t35, 2.4801588e-5), zero), t35, 0.0013888889);
  let t40 = fma(opaque(fma(opaque(t39, zero), t35, 0.041666668), zero), t35, 0.5);
  let t41 = fma(opaque(t40, zero), t35, 1.0);
  let t42 = (t33 & 1u) == 1u;
  let t43 = vec2f(select(t38, t41, t42), select(t41, -opaque(t38, zero), t42));
  return select(-opaque_1(t43, zero), t43, (t33 & 2u) == 0u);
}

fn spirula_cos(arg0: f32, num_groups: vec3u) -> f32 {
  return spirula_circle(arg0, num_groups).y;
}

fn spirula_sincos(arg0: f32, num_groups: vec3u) -> f32 {
  return spirula_circle(arg0, num_groups).x;
}

@compute @workgroup_size(16u)
fn fourier(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(workgroup_id) group_id: vec3u,
  @builtin(local_invocation_id) local_id: vec3u,
) {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let idxprom_i = local_id.x;
  let t1 = group_id.x * 32u;
  let t2 = t1 + idxprom_i;
  let trunc9_i = idxprom_i & 31u;
  let t3 = ((trunc9_i << 4u) & 255u) | (trunc9_i >> 4u);
  let t4 = ((t3 & 51u) << 2u) | ((t3 >> 2u) & 51u);
  let rev_i = (((t4 & 85u) << 1u) | ((t4 >> 1u) & 85u)) >> 3u;
  fourier_points[rev_i] = signals[t2];
  let add_i = idxprom_i + 16u;
  let t5 = t1 + add_i;
  let trunc9_i1 = add_i & 31u;
  let t6 = ((trunc9_i1 << 4u) & 255u) | (trunc9_i1 >> 4u);
  let t7 = ((t6 & 51u) << 2u) | ((t6 >> 2u) & 51u);
  let rev_i2 = (((t7 & 85u) << 1u) | ((t7 >> 1u) & 85u)) >> 3u;
  fourier_points[rev_i2] = signals[t5];
  var span_0_i4 = 1u;
  loop {
    workgroupBarrier();
    let rem_i = (span_0_i4 + 0xffffffffu) & idxprom_i;
    let sub_i = idxprom_i - rem_i;
    let mul12_i = sub_i << 1u;
    let add13_i = mul12_i + rem_i;
    let conv14_i = f32(rem_i);
    let mul15_i = opaque(conv14_i, zero) * -3.1415927;
    let conv16_i = f32(span_0_i4);
    let div_i = opaque(mul15_i, zero) / opaque(conv16_i, zero);
    let t8 = opaque(div_i, zero);
    let t9 = fourier_points[add13_i];
    let add20_i = add13_i + span_0_i4;
    let t10 = fourier_points[add20_i];
    let splat_splat_i = vec2f(spirula_cos(t8, num_groups));
    let vecinit24_i = vec2f((-t10).y, t10.x);
    let splat_splat26_i = vec2f(spirula_sincos(t8, num_groups));
    let mul27_i = opaque_1(splat_splat26_i, zero) * vecinit24_i;
    let t11 = fma(t10, opaque_1(splat_splat_i, zero), opaque_1(mul27_i, zero_1));
    let t12 = opaque_1(t11, zero);
    let add28_i = t9 + t12;
    fourier_points[add13_i] = add28_i;
    let sub31_i = t9 - t12;
    fourier_points[add20_i] = sub31_i;
    let mul35_i = span_0_i4 << 1u;
    let cmp_i = span_0_i4 < 16u;
    span_0_i4 = mul35_i;
    if !cmp_i {
      break;
    }
  }
  workgroupBarrier();
  signals[t2] = fourier_points[idxprom_i];
  signals[t5] = fourier_points[add_i];
}
