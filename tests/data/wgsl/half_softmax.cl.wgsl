struct Arguments {
  width: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> scores: array<u32>;
@group(0) @binding(1) var<storage, read_write> weights: array<atomic<u32>>;
@group(0) @binding(2) var<uniform> arguments: Arguments;

fn from_bits_f32(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}

fn max_number_vec4f(x: vec4f, y: vec4f) -> vec4f {
  let is_nan = (bitcast<vec4u>(x) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u);
  return select(x, y, (y > x) | is_nan);
}

fn max_number_f32(x: f32, y: f32) -> f32 {
  let is_nan = (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u;
  return select(x, y, (y > x) | is_nan);
}

fn store_bits_to_weights(index: u32, mask: u32, bits: u32) {
  var old = atomicLoad(&weights[index]);
  loop {
    let t1 = &weights[index];
    let t2 = (old & ~mask) | bits;
    let t3 = old;
    var t4 = t3;
    loop {
      let attempt = atomicCompareExchangeWeak(t1, t4, t2);
      t4 = attempt.old_value;
      if attempt.exchanged || t4 != t3 {
        break;
      }
    }
    let t5 = t4;
    let t6 = t5 == old;
    old = t5;
    if t6 {
      break;
    }
  }
}

fn spirula_from_half(arg0: u32) -> f32 {
  let t1 = arg0 & 32767u;
  let t2 = select((t1 << 13u) + select(0x38000000u, 0x70000000u, t1 >= 31744u), bitcast<u32>(f32(t1) * 5.9604645e-8), t1 < 1024u);
  return bitcast<f32>(t2 | ((arg0 & 32768u) << 16u));
}

fn spirula_ldexp(arg0: f32, arg1: u32) -> f32 {
  let t1 = u32(min(max(i32(arg1), -4096), 4096));
  let t2 = bitcast<u32>(arg0);
  let t3 = t2 & 0x7fffffffu;
  let t4 = (t3 >> 23u) + t1;
  let t5 = select(select(0u, 0x7f800000u, i32(t4) > 0) | (t2 & 0x80000000u), t2 + (t1 << 23u), t4 - 1u < 254u);
  return select(arg0, bitcast<f32>(t5), t3 - 0x800000u < 0x7f000000u);
}

fn opaque_1(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn opaque_2(x: u32, zero: u32) -> u32 {
  return x | zero;
}

fn spirula_exp(arg0: f32, num_groups: vec3u) -> f32 {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let zero_4 = zero << 4u;
  let zero_5 = zero << 5u;
  let t1 = min(max(arg0, -132.04454), 132.04454);
  let t2 = round(t1 * 1.442695);
  let t3 = opaque_1(t2, zero);
  let t4 = opaque_1(min(t1 - opaque_1(t3 * 0.69311523, zero_1), 1.0), zero) - opaque_1(t3 * 3.1946183e-5, zero_1);
  let t5 = opaque_1(t4, zero);
  let t6 = opaque_1(fma(opaque_1(0.0001984127, zero), t5, 0.0013888889), zero);
  let t7 = opaque_1(fma(opaque_1(fma(t6, t5, 0.008333334), zero), t5, 0.041666668), zero);
  let t8 = opaque_1(1.0, zero_1);
  let t9 = opaque_1(fma(opaque_1(fma(t7, t5, 0.16666667), zero), t5, 0.5), zero);
  let t10 = spirula_ldexp(opaque_1(fma(opaque_1(fma(t9, t5, t8), zero), t5, t8), zero_4), opaque_2(u32(i32(t2)), zero_5));
  return select(t10, arg0, (bitcast<u32>(arg0) & 0x7fffffffu) > 0x7f800000u);
}

fn spirula_to_half_rte(arg0: f32) -> u32 {
  let t1 = bitcast<u32>(arg0);
  let t2 = t1 & 0x7fffffffu;
  let t3 = min(t2, 0x477fffffu);
  let t4 = t3 >> 23u;
  let t5 = t4 > 112u;
  let t6 = select((t3 & 0x7fffffu) | (min(t4, 1u) << 23u), t3 - 0x38000000u, t5);
  let t7 = select(min(126u - t4, 25u), 13u, t5);
  let t8 = select((t6 + ((((1u << t7) - 1u) >> 1u) + ((t6 >> t7) & 1u))) >> t7, select(31744u, 32256u, t2 > 0x7f800000u), t2 >= 0x7f800000u);
  return t8 | ((t1 >> 16u) & 32768u);
}

fn opaque(x: vec4f, zero: u32) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(x) | vec4u(zero, zero * 3u, zero * 5u, zero * 7u));
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn half_softmax(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  _ = &weights;
  var i21_0_i9: u32;
  var add17_i: f32;
  let width = arguments.width;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_6 = zero << 6u;
  let zero_1 = zero << 1u;
  let zero_3 = zero << 3u;
  let mul_i = global_id.x * width;
  let div_i = u32(i32(width) / 4);
  let cmp_i1 = i32(width) > 3;
  var peaks_0_i_lcssa = vec4f(from_bits_f32(0xff800000u));
  if cmp_i1 {
    var peaks_0_i3 = vec4f(from_bits_f32(0xff800000u));
    var i_0_i2 = 0u;
    loop {
      let t1 = mul_i + i_0_i2 * 4u;
      let t2 = (t1 & 1u) * 16u;
      let t3 = t1 >> 1u;
      let t4 = 31u - t2;
      let t5 = (scores[t3] >> t2) | ((scores[(t1 + 1u) >> 1u] << 1u) << t4);
      let t6 = (scores[t3 + 1u] >> t2) | ((scores[(t1 + 3u) >> 1u] << 1u) << t4);
      let t7 = vec4f(spirula_from_half(t5 & 0xffffu), spirula_from_half(t5 >> 16u), spirula_from_half(t6 & 0xffffu), spirula_from_half(t6 >> 16u));
      let t8 = max_number_vec4f(peaks_0_i3, t7);
      let inc_i = i_0_i2 + 1u;
      let cmp_i = i32(inc_i) < i32(div_i);
      peaks_0_i3 = opaque(t8, zero_6);
      i_0_i2 = inc_i;
      peaks_0_i_lcssa = t8;
      if !cmp_i {
        break;
      }
    }
  }
  let t9 = max_number_f32(opaque_1(peaks_0_i_lcssa.z, zero), opaque_1(peaks_0_i_lcssa.w, zero_1));
  let t10 = max_number_f32(opaque_1(peaks_0_i_lcssa.x, zero), opaque_1(peaks_0_i_lcssa.y, zero_1));
  let t11 = max_number_f32(t10, opaque_1(t9, zero_1));
  let cmp10_i4 = i32(width) > 0;
  var i8_0_i6 = 0u;
  var total_0_i5 = 0.0;
  if cmp10_i4 {
    loop {
      let add_i = mul_i + i8_0_i6;
      let t12 = spirula_from_half((scores[add_i >> 1u] >> ((add_i & 1u) * 16u)) & 0xffffu);
      let sub_i = opaque_1(t12, zero) - opaque_1(t11, zero);
      let add17_i_1 = opaque_1(total_0_i5, zero) + opaque_1(spirula_exp(opaque_1(sub_i, zero), num_groups), zero);
      add17_i = add17_i_1;
      let inc19_i = i8_0_i6 + 1u;
      let cmp10_i = i32(inc19_i) < i32(width);
      i8_0_i6 = inc19_i;
      total_0_i5 = opaque_1(add17_i_1, zero_3);
      i21_0_i9 = 0u;
      if !cmp10_i {
        break;
      }
    }
    loop {
      let add28_i = mul_i + i21_0_i9;
      let t13 = spirula_from_half((scores[add28_i >> 1u] >> ((add28_i & 1u) * 16u)) & 0xffffu);
      let sub30_i = opaque_1(t13, zero) - opaque_1(t11, zero);
      let div32_i = opaque_1(spirula_exp(opaque_1(sub30_i, zero), num_groups), zero) / opaque_1(add17_i, zero_1);
      let t14 = add28_i * 2u;
      let t15 = (t14 & 3u) * 8u;
      store_bits_to_weights(t14 >> 2u, 0xffffu << t15, (spirula_to_half_rte(opaque_1(div32_i, zero)) & 0xffffu) << t15);
      let inc36_i = i21_0_i9 + 1u;
      let cmp23_i = i32(inc36_i) < i32(width);
      i21_0_i9 = inc36_i;
      if !cmp23_i {
        break;
      }
    }
  }
}
