#version 450
// Like the translation, it asks for no 64-bit integers: a number is its low word and its high one.
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Keys { uvec2 keys[]; };
layout(binding = 1) writeonly buffer Hashes { uvec2 hashes[]; };
layout(binding = 2) uniform Size { uint n; };

uvec2 add(uvec2 a, uvec2 b) {
    uint carry, low = uaddCarry(a.x, b.x, carry);
    return uvec2(low, a.y + b.y + carry);
}

uvec2 multiply(uvec2 a, uvec2 b) {
    uint high, low;
    umulExtended(a.x, b.x, high, low);
    return uvec2(low, high + a.x * b.y + a.y * b.x);
}

uvec2 fold(uvec2 a, uint shift) {
    return a ^ uvec2(a.x >> shift | a.y << 32 - shift, a.y >> shift);
}

void main() {
    uvec2 x = keys[gl_GlobalInvocationID.x];
    for (uint round = 0; round < n; round++) {
        x = add(x, uvec2(0x7f4a7c15u, 0x9e3779b9u));
        x = multiply(fold(x, 30), uvec2(0x1ce4e5b9u, 0xbf58476du));
        x = multiply(fold(x, 27), uvec2(0x133111ebu, 0x94d049bbu));
        x = fold(x, 31);
    }
    hashes[gl_GlobalInvocationID.x] = x;
}
