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
  var expected: u32;
  var found = atomicLoad(&table.slots[slot].mass);
  loop {
    expected = found;
    let t1 = &table.slots[slot].mass;
    let t2 = bitcast<u32>(bitcast<f32>(expected) + mass);
    let t3 = expected;
    var t4 = t3;
    loop {
      let attempt = atomicCompareExchangeWeak(t1, t4, t2);
      t4 = attempt.old_value;
      if attempt.exchanged || t4 != t3 {
        break;
      }
    }
    found = t4;
    continuing {
      break if found == expected;
    }
  }
}

@compute @workgroup_size(16u)
fn main(@builtin(local_invocation_id) gl_LocalInvocationID: vec3u) {
  let id = gl_LocalInvocationID.x;
  let t1 = Slot_1(0u, 0u, 99, points.points[id].z);
  atomicStore(&table.slots[id].key, t1.key);
  atomicStore(&table.slots[id].mass, t1.mass);
  atomicStore(&table.slots[id].lowest, t1.lowest);
  atomicStore(&table.slots[id].spare, bitcast<u32>(t1.spare));
  workgroupBarrier();
  storageBarrier();
  let cell = vec2u(points.points[id].xy * 3.0);
  let key = 1u + cell.x + 3u * cell.y;
  let slot = key * 7u % arrayLength(&table.slots);
  let t2 = &table.slots[slot].key;
  let t3 = key;
  var t4 = 0u;
  loop {
    let attempt = atomicCompareExchangeWeak(t2, t4, t3);
    t4 = attempt.old_value;
    if attempt.exchanged || t4 != 0u {
      break;
    }
  }
  let owner = t4;
  if owner == 0u || owner == key {
    addMass(slot, floor(16.0 * points.points[id].w));
    atomicMin(&table.slots[slot].lowest, i32(id) - 8);
  }
  workgroupBarrier();
  storageBarrier();
  var t5 = Slot_1();
  let t6 = &table.slots[15u - id];
  t5.key = atomicLoad(&(*t6).key);
  t5.mass = atomicLoad(&(*t6).mass);
  t5.lowest = atomicLoad(&(*t6).lowest);
  t5.spare = bitcast<f32>(atomicLoad(&(*t6).spare));
  copies.copies[id] = t5;
}
