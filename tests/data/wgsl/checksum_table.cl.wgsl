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

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn checksum_table(@builtin(global_invocation_id) global_id: vec3u) {
  let length = arguments.length;
  var sum = 0xffffu;
  if i32(length) > 0 {
    let t1 = global_id.x * length;
    let t2 = length & 1u;
    var i = 0u;
    var to_for_body = false;
    if length == 1u {
      to_for_body = true;
    } else {
      let unroll_iter = length & 0x7ffffffeu;
      var t3 = 0u;
      loop {
        let t4 = t1 + i;
        let t5 = packets[t4 >> 2u] >> ((t4 & 3u) * 8u);
        let t6 = ((t5 & 255u) >> 4u) ^ (sum >> 12u);
        let t7 = ((NIBBLES[t6 >> 1u] >> ((t6 & 1u) * 16u)) & 0xffffu) ^ ((sum << 4u) & 0xffffu);
        let t8 = (t5 & 15u) ^ (t7 >> 12u);
        let t9 = ((t7 << 4u) & 0xffffu) ^ ((NIBBLES[t8 >> 1u] >> ((t8 & 1u) * 16u)) & 0xffffu);
        let t10 = t4 + 1u;
        let t11 = packets[t10 >> 2u] >> ((t10 & 3u) * 8u);
        let t12 = ((t11 & 255u) >> 4u) ^ (t9 >> 12u);
        let t13 = ((NIBBLES[t12 >> 1u] >> ((t12 & 1u) * 16u)) & 0xffffu) ^ ((t9 << 4u) & 0xffffu);
        let t14 = (t11 & 15u) ^ (t13 >> 12u);
        sum = ((t13 << 4u) & 0xffffu) ^ ((NIBBLES[t14 >> 1u] >> ((t14 & 1u) * 16u)) & 0xffffu);
        i += 2u;
        t3 += 2u;
        if t3 == unroll_iter {
          break;
        }
      }
      if t2 != 0u {
        to_for_body = true;
      }
    }
    if to_for_body {
      let t15 = t1 + i;
      let t16 = packets[t15 >> 2u] >> ((t15 & 3u) * 8u);
      let t17 = ((t16 & 255u) >> 4u) ^ (sum >> 12u);
      let t18 = ((NIBBLES[t17 >> 1u] >> ((t17 & 1u) * 16u)) & 0xffffu) ^ ((sum << 4u) & 0xffffu);
      let t19 = (t16 & 15u) ^ (t18 >> 12u);
      sum = ((t18 << 4u) & 0xffffu) ^ ((NIBBLES[t19 >> 1u] >> ((t19 & 1u) * 16u)) & 0xffffu);
    }
  }
  let t20 = global_id.x * 5u;
  let t21 = (t20 & 3u) * 8u;
  let t22 = ((DIGITS[sum >> 14u] >> (((sum >> 12u) & 3u) * 8u)) & 255u) << t21;
  store_bits_to_hex(t20 >> 2u, 255u << t21, t22);
  let t23 = sum >> 8u;
  let t24 = t20 + 1u;
  let t25 = (t24 & 3u) * 8u;
  store_bits_to_hex(
    t24 >> 2u, 255u << t25, ((DIGITS[(t23 & 15u) >> 2u] >> ((t23 & 3u) * 8u)) & 255u) << t25,
  );
  let t26 = sum >> 4u;
  let t27 = t20 + 2u;
  let t28 = (t27 & 3u) * 8u;
  store_bits_to_hex(
    t27 >> 2u, 255u << t28, ((DIGITS[(t26 & 15u) >> 2u] >> ((t26 & 3u) * 8u)) & 255u) << t28,
  );
  let t29 = t20 + 3u;
  let t30 = (t29 & 3u) * 8u;
  store_bits_to_hex(
    t29 >> 2u, 255u << t30, ((DIGITS[(sum & 15u) >> 2u] >> ((sum & 3u) * 8u)) & 255u) << t30,
  );
  let t31 = t20 + 4u;
  let t32 = (t31 & 3u) * 8u;
  store_bits_to_hex(t31 >> 2u, 255u << t32, 10u << t32);
}
