// Inserts cells into a hash table by compare-and-swap, and sums floats the same way.
#version 450
layout(local_size_x = 16) in;
struct Slot { uint key; uint mass; int lowest; float spare; };
layout(std430, binding = 0) readonly buffer Points { vec4 points[]; };
layout(std430, binding = 1) coherent buffer Table { Slot slots[]; };
layout(std430, binding = 2) writeonly buffer Copies { Slot copies[]; };

void addMass(uint slot, float mass) {
    uint expected, found = slots[slot].mass;
    do {
        expected = found;
        found = atomicCompSwap(slots[slot].mass, expected,
            floatBitsToUint(uintBitsToFloat(expected) + mass));
    } while (found != expected);
}

void main() {
    uint id = gl_LocalInvocationID.x;
    slots[id] = Slot(0u, 0u, 99, points[id].z);
    memoryBarrierBuffer();
    barrier();
    uvec2 cell = uvec2(points[id].xy * 3.0);
    uint key = 1u + cell.x + 3u * cell.y, slot = key * 7u % uint(slots.length());
    uint owner = atomicCompSwap(slots[slot].key, 0u, key);
    if (owner == 0u || owner == key) {
        addMass(slot, floor(16.0 * points[id].w));
        atomicMin(slots[slot].lowest, int(id) - 8);
    }
    memoryBarrierBuffer();
    barrier();
    copies[id] = slots[15u - id];
}
