struct Keys {
  data: array<u32>,
}

struct Keys_1 {
  data: array<atomic<u32>>,
}

var<workgroup> sorted: array<i32, 16>;
@group(0) @binding(0) var<storage, read_write> keys: Keys;
var<workgroup> swaps: atomic<u32>;
@group(0) @binding(1) var<storage, read_write> totals: Keys_1;

@compute @workgroup_size(16)
fn computeMain(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  let t1 = 4u * (16u * group.x + local);
  sorted[local] = i32(keys.data[i32(t1 >> 2u)]);
  if local == 0u {
    atomicStore(&swaps, 0u);
  }
  for (var t2 = 2u; t2 <= 16u; t2 *= 2u) {
    for (var t3 = t2 / 2u; t3 > 0u; t3 /= 2u) {
      workgroupBarrier();
      let t4 = sorted[local];
      let t5 = sorted[local ^ t3];
      workgroupBarrier();
      if select(t5 > t4, (t5 < t4), ((local & t2) == 0u) == ((local & t3) == 0u)) {
        sorted[local] = t5;
        atomicAdd(&swaps, 1u);
      }
    }
  }
  workgroupBarrier();
  storageBarrier();
  textureBarrier();
  keys.data[i32(t1 >> 2u)] = u32(sorted[local]);
  if local == 0u {
    atomicAdd(&totals.data[1], atomicLoad(&swaps));
  }
}
