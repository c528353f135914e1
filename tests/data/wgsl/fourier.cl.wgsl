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
  let t1 = (bitcast<u32>(arg0) & 0x7fffffu) | 0x800000u;
  let t2 = u32(max(i32((bitcast<u32>(arg0) & 0x7fffffffu) >> 23u), 120)) - 120u;
  let t3 = t2 / 32u == 1u;
  let t4 = t2 / 32u == 2u;
  let t5 = t2 / 32u == 3u;
  let t6 = t2 / 32u == 4u;
  let t7 = select(select(select(0u, 0xa2f9836eu, t3), 0x4e441529u, t4), 0xfc2757d1u, t5);
  let t8 = select(select(select(0xa2f9836eu, 0x4e441529u, t3), 0xfc2757d1u, t4), 0xf534ddc0u, t5);
  let t9 = select(t8, 0xdb629599u, t6);
  let t10 = select(select(select(0x4e441529u, 0xfc2757d1u, t3), 0xf534ddc0u, t4), 0xdb629599u, t5);
  let t11 = select(t10, 0x3c439041u, t6);
  let t12 = select(select(select(0xfc2757d1u, 0xf534ddc0u, t3), 0xdb629599u, t4), 0x3c439041u, t5);
  let t13 = t2 & 31u;
  let t14 = (t9 << t13) | ((t11 >> 1u) >> (t13 ^ 31u));
  let t15 = t1 * t14;
  let t16 = (t11 << t13) | ((select(t12, 0xfe5163abu, t6) >> 1u) >> (t13 ^ 31u));
  let t17 = t15 + Struct(t1 * t16, mul_high_u32(t1, t16)).member1;
  let t18 = (select(t7, 0xf534ddc0u, t6) << t13) | ((t9 >> 1u) >> (t13 ^ 31u));
  let t19 = t1 * t18 + Struct(t1 * t14, mul_high_u32(t1, t14)).member1 + u32(t17 < t15);
  let t20 = (t19 << 2u) | (t17 >> 30u);
  let t21 = u32(i32(t20) >> 31u);
  let t22 = f32(i32(t20 ^ t21)) + f32((t17 << 2u) ^ t21) * 2.3283064e-10;
  let t23 = select(t22, -opaque(t22, zero), (i32(t20) < 0) != (i32(bitcast<u32>(arg0)) < 0));
  let t24 = ((t19 >> 29u) + 1u) >> 1u;
  let t25 = abs(arg0) < 0.7853982;
  let t26 = select(from_bits_f32(0x7fc00000u), opaque(t23, zero) * 3.6572953e-10, (bitcast<u32>(arg0) & 0x7fffffffu) < 0x7f800000u);
  let t27 = select(t26, arg0, t25);
  let t28 = select(select(t24, 0u - t24, i32(bitcast<u32>(arg0)) < 0), 0u, t25);
  let t29 = opaque(-t27, zero) * opaque(t27, zero);
  let t30 = opaque(fma(opaque(2.7557319e-6, zero), opaque(t29, zero), 0.0001984127), zero);
  let t31 = fma(opaque(fma(t30, opaque(t29, zero), 0.008333334), zero), opaque(t29, zero), 0.16666667);
  let t32 = opaque(opaque(t27, zero) * opaque(t29, zero), zero) * opaque(t31, zero);
  let t33 = opaque(t27, zero) + opaque(t32, zero_1);
  let t34 = opaque(fma(opaque(2.755732e-7, zero), opaque(t29, zero), 2.4801588e-5), zero);
  let t35 = fma(opaque(fma(t34, opaque(t29, zero), 0.0013888889), zero), opaque(t29, zero), 0.041666668);
  let t36 = fma(opaque(fma(opaque(t35, zero), opaque(t29, zero), 0.5), zero), opaque(t29, zero), 1.0);
  let t37 = (t28 & 1u) == 1u;
  let t38 = vec2f(select(t33, t36, t37), select(t36, -opaque(t33, zero), t37));
  return select(-opaque_1(t38, zero), t38, (t28 & 2u) == 0u);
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
  let t1 = group_id.x * 32u + local_id.x;
  let trunc9_i = local_id.x & 255u & 31u;
  let t2 = ((trunc9_i << 4u) & 255u) | (trunc9_i >> 4u);
  let t3 = (((t2 & 51u) << 2u) & 255u) | ((t2 >> 2u) & 51u);
  let rev_i = (((((t3 & 85u) << 1u) & 255u) | ((t3 >> 1u) & 85u)) >> 3u) & 31u;
  fourier_points[rev_i] = signals[t1];
  let add_i = local_id.x + 16u;
  let t4 = group_id.x * 32u + add_i;
  let trunc9_i1 = add_i & 255u & 31u;
  let t5 = ((trunc9_i1 << 4u) & 255u) | (trunc9_i1 >> 4u);
  let t6 = (((t5 & 51u) << 2u) & 255u) | ((t5 >> 2u) & 51u);
  let rev_i2 = (((((t6 & 85u) << 1u) & 255u) | ((t6 >> 1u) & 85u)) >> 3u) & 31u;
  fourier_points[rev_i2] = signals[t4];
  var span_0_i4 = 1u;
  loop {
    workgroupBarrier();
    let rem_i = (span_0_i4 + 0xffffffffu) & local_id.x;
    let sub_i = local_id.x - rem_i;
    let mul12_i = sub_i << 1u;
    let add13_i = mul12_i + rem_i;
    let conv14_i = f32(rem_i);
    let mul15_i = opaque(conv14_i, zero) * -3.1415927;
    let conv16_i = f32(span_0_i4);
    let div_i = opaque(mul15_i, zero) / opaque(conv16_i, zero);
    let t7 = fourier_points[add13_i];
    let add20_i = add13_i + span_0_i4;
    let t8 = fourier_points[add20_i];
    var splat_splatinsert_i = vec2f();
    splat_splatinsert_i.x = spirula_cos(opaque(div_i, zero), num_groups);
    let splat_splat_i = splat_splatinsert_i.xx;
    let vecinit24_i = vec2f((-t8).y, t8.x);
    var splat_splatinsert25_i = vec2f();
    splat_splatinsert25_i.x = spirula_sincos(opaque(div_i, zero), num_groups);
    let splat_splat26_i = splat_splatinsert25_i.xx;
    let mul27_i = opaque_1(splat_splat26_i, zero) * vecinit24_i;
    let t9 = fma(t8, opaque_1(splat_splat_i, zero), opaque_1(mul27_i, zero_1));
    let add28_i = t7 + opaque_1(t9, zero);
    fourier_points[add13_i] = add28_i;
    let sub31_i = t7 - opaque_1(t9, zero);
    fourier_points[add20_i] = sub31_i;
    let mul35_i = span_0_i4 << 1u;
    let cmp_i = span_0_i4 < 16u;
    span_0_i4 = mul35_i;
    if !cmp_i {
      break;
    }
  }
  workgroupBarrier();
  signals[t1] = fourier_points[local_id.x];
  signals[t4] = fourier_points[add_i];
}
