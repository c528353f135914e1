struct Arguments {
  mask: u32,
}

@id(0) override workgroup_size_x: u32;
@id(1) override workgroup_size_y: u32 = 1u;
@id(2) override workgroup_size_z: u32 = 1u;

@group(0) @binding(0) var<storage> keys: array<u32>;
@group(0) @binding(1) var<storage, read_write> occupied: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read_write> distinct: array<atomic<u32>>;
var<workgroup> slots: array<atomic<u32>, 128>;
@group(0) @binding(3) var<uniform> arguments: Arguments;

@compute @workgroup_size(workgroup_size_x, workgroup_size_y, workgroup_size_z)
fn hash_set(
  @builtin(local_invocation_id) local_id: vec3u,
  @builtin(global_invocation_id) global_id: vec3u,
) {
  let mask = arguments.mask;
  for (var i = local_id.x; i <= mask; i += workgroup_size_x) {
    atomicStore(&slots[i], 0u);
  }
  workgroupBarrier();
  let t1 = keys[global_id.x] | 1u;
  var t2 = (t1 * 0x9e3779b1u) >> 20u;
  var slot: u32;
  var to_if_then = false;
  loop {
    slot = t2 & mask;
    let t3 = &slots[slot];
    var t4 = 0u;
    loop {
      let attempt = atomicCompareExchangeWeak(t3, t4, t1);
      t4 = attempt.old_value;
      if attempt.exchanged || t4 != 0u {
        break;
      }
    }
    if t4 == 0u {
      to_if_then = true;
      break;
    }
    if t4 == t1 {
      break;
    }
    t2 = slot + 1u;
  }
  if to_if_then {
    atomicAdd(&distinct[0], 1u);
    atomicOr(&occupied[slot >> 5u], 1u << (slot & 31u));
  }
}
