struct Slot {
  key: atomic<u32>,
  mass: atomic<u32>,
  lowest: atomic<i32>,
  spare: atomic<u32>,
}

struct Table {
  slots: array<Slot>,
}

struct Points {
  points: array<vec4f>,
}

struct Slot_1 {
  key: u32,
  mass: u32,
  lowest: i32,
  spare: f32,
}

struct Copies {
  copies: array<Slot_1>,
}

@group(0) @binding(1) var<storage, read_write> table: Table;
@group(0) @binding(0) var<storage> points: Points;
@group(0) @binding(2) var<storage, read_write> copies: Copies;

fn addMass(slot: u32, mass: f32) {
  var found = atomicLoad(&table.slots[slot].mass);
  loop {
    let expected = found;
    let t1 = &table.slots[slot].mass;
    let t2 = bitcast<u32>(bitcast<f32>(expected) + mass);
    var t3 = expected;
    loop {
      let attempt = atomicCompareExchangeWeak(t1, t3, t2);
      t3 = attempt.old_value;
      if attempt.exchanged || t3 != expected {
        break;
      }
    }
    found = t3;
    if found == expected {
      break;
    }
  }
}

@compute @workgroup_size(16u)
fn main(@builtin(local_invocation_id) gl_LocalInvocationID: vec3u) {
  let id = gl_LocalInvocationID.x;
  atomicStore(&table.slots[id].key, 0u);
  atomicStore(&table.slots[id].mass, 0u);
  atomicStore(&table.slots[id].lowest, 99);
  atomicStore(&table.slots[id].spare, bitcast<u32>(points.points[id].z));
  workgroupBarrier();
  storageBarrier();
  let cell = vec2u(points.points[id].xy * 3.0);
  let key = cell.x + 1u + cell.y * 3u;
  let slot = key * 7u % arrayLength(&table.slots);
  let t1 = &table.slots[slot].key;
  var t2 = 0u;
  loop {
    let attempt = atomicCompareExchangeWeak(t1, t2, key);
    t2 = attempt.old_value;
    if attempt.exchanged || t2 != 0u {
      break;
    }
  }
  let owner = t2;
  if owner == 0u || owner == key {
    addMass(slot, floor(16.0 * points.points[id].w));
    atomicMin(&table.slots[slot].lowest, i32(id) - 8);
  }
  workgroupBarrier();
  storageBarrier();
  var t3 = Slot_1();
  let t4 = &table.slots[15u - id];
  t3.key = atomicLoad(&(*t4).key);
  t3.mass = atomicLoad(&(*t4).mass);
  t3.lowest = atomicLoad(&(*t4).lowest);
  t3.spare = bitcast<f32>(atomicLoad(&(*t4).spare));
  copies.copies[id] = t3;
}
