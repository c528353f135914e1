struct Arguments {
  mask: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> keys: array<u32>;
@group(0) @binding(1) var<storage, read_write> occupied: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> distinct: array<atomic<u32>>;
var<workgroup> hash_set_slots: array<atomic<u32>, 128>;
@group(0) @binding(3) var<uniform> arguments: Arguments;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn hash_set(
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  var to_if_then_i = false;
  var slot_0_i: u32;
  let mask = arguments.mask;
  let conv_i = local_id.x;
  let cmp_not_i2 = mask < conv_i;
  var i_0_i3 = conv_i;
  if !cmp_not_i2 {
    loop {
      atomicStore(&hash_set_slots[i_0_i3], 0u);
      let conv4_i = i_0_i3 + workgroup_size_x;
      let cmp_not_i = conv4_i > mask;
      i_0_i3 = conv4_i;
      if cmp_not_i {
        break;
      }
    }
  }
  workgroupBarrier();
  let or_i = keys[global_id.x] | 1u;
  let mul_i = or_i * 0x9e3779b1u;
  let shr_i = mul_i >> 20u;
  var shr_pn_i = shr_i;
  loop {
    let slot_0_i_1 = shr_pn_i & mask;
    slot_0_i = slot_0_i_1;
    let t1 = &hash_set_slots[slot_0_i_1];
    let t2 = or_i;
    var t3 = 0u;
    loop {
      let attempt = atomicCompareExchangeWeak(t1, t3, t2);
      t3 = attempt.old_value;
      if attempt.exchanged || t3 != 0u {
        break;
      }
    }
    let t4 = t3;
    if t4 == 0u {
      to_if_then_i = true;
      break;
    }
    let cmp15_i_not = t4 == or_i;
    if cmp15_i_not {
      break;
    }
    let add20_i = slot_0_i_1 + 1u;
    shr_pn_i = add20_i;
  }
  if to_if_then_i {
    atomicAdd(&distinct[0], 1u);
    let div33_i = slot_0_i >> 5u;
    let rem_i = slot_0_i & 31u;
    let shl_i = 1u << rem_i;
    atomicOr(&occupied[div33_i], shl_i);
  }
}
