struct Arguments {
  seed: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> text: array<u32>;
@group(0) @binding(1) var<storage> starts: array<u32>;
@group(0) @binding(2) var<storage, read_write> hashes: array<u32>;
@group(0) @binding(3) var<uniform> arguments: Arguments;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn hash32(@builtin(global_invocation_id) global_id: vec3u) {
  var hash_1_i: u32;
  var tail_0_i: u32;
  var tail_1_i: u32;
  var to_sw_bb9_i = false;
  var to_sw_bb14_i = false;
  let seed = arguments.seed;
  let t1 = starts[global_id.x];
  let sub_i = starts[global_id.x + 1u] - t1;
  let div43_i = sub_i >> 2u;
  let tobool_not_i9 = div43_i == 0u;
  var at_0_i_lcssa = t1;
  var hash_0_i_lcssa = seed;
  var words_0_i12 = div43_i;
  var hash_0_i11 = seed;
  var at_0_i10 = t1;
  if !tobool_not_i9 {
    loop {
      let t2 = (at_0_i10 & 3u) * 8u;
      let t3 = (text[at_0_i10 >> 2u] >> t2) | ((text[(at_0_i10 + 3u) >> 2u] << 1u) << (31u - t2));
      let t4 = (t3 & 255u) | (((t3 >> 8u) & 255u) << 8u) | (((t3 >> 16u) & 255u) << 16u);
      let t5 = t4 | ((t3 >> 24u) << 24u);
      let mul_i1 = t5 * 0x9e3779b1u;
      let shl_i2 = t5 * 0xef362000u;
      let shr_i3 = mul_i1 >> 19u;
      let or_i = shr_i3 | shl_i2;
      let mul1_i = or_i * 0x85ebca77u;
      let xor_i = mul1_i ^ hash_0_i11;
      let mul_i = ((xor_i << 11u) | (xor_i >> 21u)) * 5u;
      let add6_i = mul_i + 0x27d4eb2fu;
      let dec_i = words_0_i12 + 0xffffffffu;
      let tobool_not_i = dec_i == 0u;
      let t6 = at_0_i10 + 4u;
      at_0_i_lcssa = t6;
      hash_0_i_lcssa = add6_i;
      words_0_i12 = dec_i;
      hash_0_i11 = add6_i;
      at_0_i10 = t6;
      if tobool_not_i {
        break;
      }
    }
  }
  let and_i = sub_i & 3u;
  switch and_i {
    case 3u {
      let t7 = at_0_i_lcssa + 2u;
      let shl_i = ((text[t7 >> 2u] >> ((t7 & 3u) * 8u)) & 255u) << 16u;
      tail_0_i = shl_i;
      to_sw_bb9_i = true;
    }
    case 2u {
      tail_0_i = 0u;
      to_sw_bb9_i = true;
    }
    case 1u {
      tail_1_i = 0u;
      to_sw_bb14_i = true;
    }
    default {
      hash_1_i = hash_0_i_lcssa;
    }
  }
  if to_sw_bb9_i {
    let t8 = at_0_i_lcssa + 1u;
    let shl12_i = ((text[t8 >> 2u] >> ((t8 & 3u) * 8u)) & 255u) << 8u;
    let or13_i = shl12_i | tail_0_i;
    tail_1_i = or13_i;
    to_sw_bb14_i = true;
  }
  if to_sw_bb14_i {
    let or17_i = tail_1_i | ((text[at_0_i_lcssa >> 2u] >> ((at_0_i_lcssa & 3u) * 8u)) & 255u);
    let mul_i4 = or17_i * 0x9e3779b1u;
    let shl_i5 = or17_i * 0xef362000u;
    let shr_i6 = mul_i4 >> 19u;
    let or_i7 = shr_i6 | shl_i5;
    let mul1_i8 = or_i7 * 0x85ebca77u;
    let xor19_i = mul1_i8 ^ hash_0_i_lcssa;
    hash_1_i = xor19_i;
  }
  let xor20_i = hash_1_i ^ sub_i;
  let shr_i = xor20_i >> 15u;
  let xor21_i = shr_i ^ xor20_i;
  let mul22_i = xor21_i * 0xc2b2ae3du;
  hashes[global_id.x] = mul22_i;
}
