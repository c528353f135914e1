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
  let seed = arguments.seed;
  var at = starts[global_id.x];
  let t1 = starts[global_id.x + 1u] - at;
  var hash = seed;
  for (var words = t1 >> 2u; words != 0u; words--) {
    let t2 = (at & 3u) * 8u;
    let t3 = (text[at >> 2u] >> t2) | ((text[(at + 3u) >> 2u] << 1u) << (31u - t2));
    let t4 = (t3 & 255u) | (((t3 >> 8u) & 255u) << 8u) | (((t3 >> 16u) & 255u) << 16u);
    let t5 = t4 | ((t3 >> 24u) << 24u);
    let t6 = ((((t5 * 0x9e3779b1u) >> 19u) | (t5 * 0xef362000u)) * 0x85ebca77u) ^ hash;
    hash = ((t6 << 11u) | (t6 >> 21u)) * 5u + 0x27d4eb2fu;
    at += 4u;
  }
  var tail: u32;
  var to_sw_bb = false;
  var tail_1: u32;
  var to_sw_bb_1 = false;
  var hash_1: u32;
  switch t1 & 3u {
    case 3u {
      let t7 = at + 2u;
      tail = ((text[t7 >> 2u] >> ((t7 & 3u) * 8u)) & 255u) << 16u;
      to_sw_bb = true;
    }
    case 2u {
      tail = 0u;
      to_sw_bb = true;
    }
    case 1u {
      tail_1 = 0u;
      to_sw_bb_1 = true;
    }
    default {
      hash_1 = hash;
    }
  }
  if to_sw_bb {
    let t8 = at + 1u;
    tail_1 = (((text[t8 >> 2u] >> ((t8 & 3u) * 8u)) & 255u) << 8u) | tail;
    to_sw_bb_1 = true;
  }
  if to_sw_bb_1 {
    let t9 = tail_1 | ((text[at >> 2u] >> ((at & 3u) * 8u)) & 255u);
    hash_1 = ((((t9 * 0x9e3779b1u) >> 19u) | (t9 * 0xef362000u)) * 0x85ebca77u) ^ hash;
  }
  let t10 = hash_1 ^ t1;
  hashes[global_id.x] = ((t10 >> 15u) ^ t10) * 0xc2b2ae3du;
}
