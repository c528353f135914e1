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
    var t3 = old;
    loop {
      let attempt = atomicCompareExchangeWeak(t1, t3, t2);
      t3 = attempt.old_value;
      if attempt.exchanged || t3 != old {
        break;
      }
    }
    let t4 = t3 == old;
    old = t3;
    if t4 {
      break;
    }
  }
}

fn spirula_from_half(x: u32) -> f32 {
  let t1 = x & 32767u;
  let t2 = select(
    (t1 << 13u) + select(0x38000000u, 0x70000000u, t1 >= 31744u),
    bitcast<u32>(f32(t1) * 5.9604645e-8), t1 < 1024u,
  );
  return bitcast<f32>(t2 | ((x & 32768u) << 16u));
}

fn spirula_ldexp(x: f32, y: u32) -> f32 {
  let t1 = u32(min(max(i32(y), -4096), 4096));
  let t2 = bitcast<u32>(x);
  let t3 = t2 & 0x7fffffffu;
  let t4 = (t3 >> 23u) + t1;
  let t5 = select(
    select(0u, 0x7f800000u, i32(t4) > 0) | (t2 & 0x80000000u), t2 + (t1 << 23u), t4 - 1u < 254u,
  );
  return select(x, bitcast<f32>(t5), t3 - 0x800000u < 0x7f000000u);
}

fn opaque(x: f32, zero: u32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) | zero);
}

fn opaque_bits(x: u32, zero: u32) -> u32 {
  return x | zero;
}

fn spirula_exp(x: f32, num_groups: vec3u) -> f32 {
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_1 = zero << 1u;
  let t1 = min(max(x, -132.04454), 132.04454);
  let t2 = round(t1 * 1.442695);
  let t3 = opaque(t2, zero);
  let t4 = opaque(min(t1 - opaque(t3 * 0.69311523, zero_1), 1.0), zero) - opaque(t3 * 3.1946183e-5, zero_1);
  let t5 = opaque(t4, zero);
  let t6 = fma(opaque(fma(opaque(0.0001984127, zero), t5, 0.0013888889), zero), t5, 0.008333334);
  let t7 = fma(opaque(fma(opaque(t6, zero), t5, 0.041666668), zero), t5, 0.16666667);
  let t8 = opaque(1.0, zero_1);
  let t9 = opaque(fma(opaque(fma(opaque(t7, zero), t5, 0.5), zero), t5, t8), zero);
  let t10 = spirula_ldexp(
    opaque(fma(t9, t5, t8), zero << 4u), opaque_bits(u32(i32(t2)), zero << 5u),
  );
  return select(t10, x, (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u);
}

fn spirula_to_half_rte(x: f32) -> u32 {
  let t1 = bitcast<u32>(x);
  let t2 = t1 & 0x7fffffffu;
  let t3 = min(t2, 0x477fffffu);
  let t4 = t3 >> 23u;
  let t5 = t4 > 112u;
  let t6 = select((t3 & 0x7fffffu) | (min(t4, 1u) << 23u), t3 - 0x38000000u, t5);
  let t7 = select(min(126u - t4, 25u), 13u, t5);
  let t8 = select(
    (t6 + ((((1u << t7) - 1u) >> 1u) + ((t6 >> t7) & 1u))) >> t7,
    ((t2 >> 13u) & 32767u) | (min(t1 & 8191u, 1u) << 9u), t2 >= 0x7f800000u,
  );
  return t8 | ((t1 >> 16u) & 32768u);
}

fn opaque_vec4(x: vec4f, zero: u32) -> vec4f {
  return bitcast<vec4f>(bitcast<vec4u>(x) | vec4u(zero, zero * 3u, zero * 5u, zero * 7u));
}

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn half_softmax(
  @builtin(num_workgroups) num_groups: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let width = arguments.width;
  let zero = select(0u, num_groups.y, num_groups.x == 0u);
  let zero_6 = zero << 6u;
  let zero_1 = zero << 1u;
  let zero_3 = zero << 3u;
  let t1 = global_id.x * width;
  let t2 = u32(i32(width) / 4);
  var peaks = vec4f(from_bits_f32(0xff800000u));
  if i32(width) > 3 {
    var peaks_1 = vec4f(from_bits_f32(0xff800000u));
    var i = 0u;
    loop {
      let t3 = t1 + i * 4u;
      let t4 = (t3 & 1u) * 16u;
      let t5 = t3 >> 1u;
      let t6 = 31u - t4;
      let t7 = (scores[t5] >> t4) | ((scores[(t3 + 1u) >> 1u] << 1u) << t6);
      let t8 = (scores[t5 + 1u] >> t4) | ((scores[(t3 + 3u) >> 1u] << 1u) << t6);
      let t9 = vec4f(
        spirula_from_half(t7 & 0xffffu), spirula_from_half(t7 >> 16u),
        spirula_from_half(t8 & 0xffffu), spirula_from_half(t8 >> 16u),
      );
      peaks = max_number_vec4f(peaks_1, t9);
      i++;
      peaks_1 = opaque_vec4(peaks, zero_6);
      if i32(i) >= i32(t2) {
        break;
      }
    }
  }
  let t10 = opaque(max_number_f32(opaque(peaks.z, zero), opaque(peaks.w, zero_1)), zero_1);
  let t11 = max_number_f32(max_number_f32(opaque(peaks.x, zero), opaque(peaks.y, zero_1)), t10);
  var i8 = 0u;
  var total = 0.0;
  if i32(width) > 0 {
    var t15: f32;
    var i21: u32;
    while i32(i8) < i32(width) {
      let t12 = t1 + i8;
      let t13 = spirula_from_half((scores[t12 >> 1u] >> ((t12 & 1u) * 16u)) & 0xffffu);
      let t14 = spirula_exp(opaque(opaque(t13, zero) - opaque(t11, zero), zero), num_groups);
      t15 = opaque(total, zero) + opaque(t14, zero);
      i8++;
      total = opaque(t15, zero_3);
      i21 = 0u;
    }
    loop {
      let t16 = t1 + i21;
      let t17 = spirula_from_half((scores[t16 >> 1u] >> ((t16 & 1u) * 16u)) & 0xffffu);
      let t18 = spirula_exp(opaque(opaque(t17, zero) - opaque(t11, zero), zero), num_groups);
      let t19 = spirula_to_half_rte(opaque(opaque(t18, zero) / opaque(t15, zero_1), zero));
      let t20 = t16 * 2u;
      let t21 = (t20 & 3u) * 8u;
      store_bits_to_weights(t20 >> 2u, 0xffffu << t21, (t19 & 0xffffu) << t21);
      i21++;
      if i32(i21) >= i32(width) {
        break;
      }
    }
  }
}
