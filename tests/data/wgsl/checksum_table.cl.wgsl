struct Arguments {
  length: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;
const table = array<u32, 8>(
  0x10210000u, 0x30632042u, 0x50a54084u, 0x70e760c6u, 0x91298108u, 0xb16ba14au, 0xd1adc18cu,
  0xf1efe1ceu,
);
const table_1 = array<u32, 5>(0x33323130u, 0x37363534u, 0x62613938u, 0x66656463u, 0u);

@group(0) @binding(0) var<storage> packets: array<u32>;
@group(0) @binding(1) var<storage, read_write> hex: array<atomic<u32>>;
var<private> NIBBLES: array<u32, 8> = table;
var<private> DIGITS: array<u32, 5> = table_1;
@group(0) @binding(2) var<uniform> arguments: Arguments;

fn store_bits_to_hex(index: u32, mask: u32, bits: u32) {
  var old = atomicLoad(&hex[index]);
  loop {
    let t1 = &hex[index];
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

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn checksum_table(@builtin(global_invocation_id) global_id: vec3u) {
  _ = &hex;
  var to_for_body_i_epil_preheader = false;
  var xor19_i_1: u32;
  var inc_i_1: u32;
  let length = arguments.length;
  let cmp_i1 = i32(length) > 0;
  var sum_0_i_lcssa = 0xffffu;
  if cmp_i1 {
    let mul_i = global_id.x * length;
    let xtraiter = length & 1u;
    var sum_0_i3_epil_init = 0xffffu;
    var i_0_i2_epil_init = 0u;
    if length == 1u {
      to_for_body_i_epil_preheader = true;
    } else {
      let unroll_iter = length & 0x7ffffffeu;
      var sum_0_i3 = 0xffffu;
      var i_0_i2 = 0u;
      var niter = 0u;
      loop {
        let t1 = mul_i + i_0_i2;
        let t2 = packets[t1 >> 2u] >> ((t1 & 3u) * 8u);
        let shl_i = (sum_0_i3 << 4u) & 0xffffu;
        let shr5_i = (t2 & 255u) >> 4u;
        let xor_i = shr5_i ^ (sum_0_i3 >> 12u);
        let xor8_i = ((NIBBLES[xor_i >> 1u] >> ((xor_i & 1u) * 16u)) & 0xffffu) ^ shl_i;
        let shl11_i = (xor8_i << 4u) & 0xffffu;
        let and_i = t2 & 15u;
        let xor15_i = and_i ^ (xor8_i >> 12u);
        let xor19_i = shl11_i ^ ((NIBBLES[xor15_i >> 1u] >> ((xor15_i & 1u) * 16u)) & 0xffffu);
        let t3 = t1 + 1u;
        let t4 = packets[t3 >> 2u] >> ((t3 & 3u) * 8u);
        let shl_i_1 = (xor19_i << 4u) & 0xffffu;
        let shr5_i_1 = (t4 & 255u) >> 4u;
        let xor_i_1 = shr5_i_1 ^ (xor19_i >> 12u);
        let xor8_i_1 = ((NIBBLES[xor_i_1 >> 1u] >> ((xor_i_1 & 1u) * 16u)) & 0xffffu) ^ shl_i_1;
        let shl11_i_1 = (xor8_i_1 << 4u) & 0xffffu;
        let and_i_1 = t4 & 15u;
        let xor15_i_1 = and_i_1 ^ (xor8_i_1 >> 12u);
        let xor19_i_1_1 = shl11_i_1 ^ ((NIBBLES[xor15_i_1 >> 1u] >> ((xor15_i_1 & 1u) * 16u)) & 0xffffu);
        xor19_i_1 = xor19_i_1_1;
        let inc_i_1_1 = i_0_i2 + 2u;
        inc_i_1 = inc_i_1_1;
        let niter_next_1 = niter + 2u;
        let niter_ncmp_1_not = niter_next_1 == unroll_iter;
        sum_0_i3 = xor19_i_1_1;
        i_0_i2 = inc_i_1_1;
        niter = niter_next_1;
        if niter_ncmp_1_not {
          break;
        }
      }
      let lcmp_mod_not = xtraiter == 0u;
      sum_0_i_lcssa = xor19_i_1;
      sum_0_i3_epil_init = xor19_i_1;
      i_0_i2_epil_init = inc_i_1;
      if !lcmp_mod_not {
        to_for_body_i_epil_preheader = true;
      }
    }
    if to_for_body_i_epil_preheader {
      let t5 = mul_i + i_0_i2_epil_init;
      let t6 = packets[t5 >> 2u] >> ((t5 & 3u) * 8u);
      let shl_i_epil = (sum_0_i3_epil_init << 4u) & 0xffffu;
      let shr5_i_epil = (t6 & 255u) >> 4u;
      let xor_i_epil = shr5_i_epil ^ (sum_0_i3_epil_init >> 12u);
      let t7 = (NIBBLES[xor_i_epil >> 1u] >> ((xor_i_epil & 1u) * 16u)) & 0xffffu;
      let xor8_i_epil = t7 ^ shl_i_epil;
      let shl11_i_epil = (xor8_i_epil << 4u) & 0xffffu;
      let and_i_epil = t6 & 15u;
      let xor15_i_epil = and_i_epil ^ (xor8_i_epil >> 12u);
      let t8 = (NIBBLES[xor15_i_epil >> 1u] >> ((xor15_i_epil & 1u) * 16u)) & 0xffffu;
      let xor19_i_epil = shl11_i_epil ^ t8;
      sum_0_i_lcssa = xor19_i_epil;
    }
  }
  let shr28_i = sum_0_i_lcssa >> 12u;
  let t9 = global_id.x * 5u;
  let t10 = (t9 & 3u) * 8u;
  let t11 = ((DIGITS[sum_0_i_lcssa >> 14u] >> ((shr28_i & 3u) * 8u)) & 255u) << t10;
  store_bits_to_hex(t9 >> 2u, 255u << t10, t11);
  let shr28_i_1 = sum_0_i_lcssa >> 8u;
  let and29_i_1 = shr28_i_1 & 15u;
  let t12 = t9 + 1u;
  let t13 = (t12 & 3u) * 8u;
  let t14 = ((DIGITS[and29_i_1 >> 2u] >> ((shr28_i_1 & 3u) * 8u)) & 255u) << t13;
  store_bits_to_hex(t12 >> 2u, 255u << t13, t14);
  let shr28_i_2 = sum_0_i_lcssa >> 4u;
  let and29_i_2 = shr28_i_2 & 15u;
  let t15 = t9 + 2u;
  let t16 = (t15 & 3u) * 8u;
  let t17 = ((DIGITS[and29_i_2 >> 2u] >> ((shr28_i_2 & 3u) * 8u)) & 255u) << t16;
  store_bits_to_hex(t15 >> 2u, 255u << t16, t17);
  let and29_i_3 = sum_0_i_lcssa & 15u;
  let t18 = t9 + 3u;
  let t19 = (t18 & 3u) * 8u;
  let t20 = ((DIGITS[and29_i_3 >> 2u] >> ((sum_0_i_lcssa & 3u) * 8u)) & 255u) << t19;
  store_bits_to_hex(t18 >> 2u, 255u << t19, t20);
  let t21 = t9 + 4u;
  let t22 = (t21 & 3u) * 8u;
  store_bits_to_hex(t21 >> 2u, 255u << t22, 10u << t22);
}
