// Counter-based random numbers and bit tricks: wide products, carries, and mixed signedness.
#version 450
layout(local_size_x = 16) in;
layout(std430, binding = 0) buffer State { uvec4 state[][5]; };

uvec2 philox(uvec2 counter, uint key) {
    for (int round_ = 0; round_ < 4; round_++, key += 0x9E3779B9u) {
        uint high, low;
        umulExtended(counter.x, 0xD256D193u, high, low);
        counter = uvec2(high ^ key ^ counter.y, low);
    }
    return counter;
}

void main() {
    uint id = gl_GlobalInvocationID.x, carry, borrow;
    uvec2 bits = philox(state[id][0].xy, id);
    ivec2 value = ivec2(bits), high, low;
    int divisor = int(id) - 20;
    imulExtended(value, value.yx >> 3, high, low);
    uint sum = uaddCarry(bits.x, bits.y, carry), difference = usubBorrow(bits.x, bits.y, borrow);
    state[id][0] = uvec4(sum, carry, difference, borrow);
    state[id][1] = uvec4(high, low);
    state[id][2] = uvec4(value.x / divisor, abs(value.y) % -divisor, value.x >> id, bits.x >> id);
    state[id][3] = uvec4(findMSB(value.x >> id), findMSB(bits.y >> 2u * id), bitCount(bits.x),
        bitfieldReverse(bits.y));
    state[id][4] = uvec4(bitfieldInsert(bits.x, bits.y, int(id), 9), sign(value.x),
        clamp(value.y, -5, 1 << 30), min(bits.x, bits.y));
}
