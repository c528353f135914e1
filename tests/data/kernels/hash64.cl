// 64-bit mixing with a full product, rotations, a byte swap, a remainder and bit counts.
static ulong fold(ulong a, ulong b) { return mul_hi(a, b) ^ a * b; }

static ulong swap_bytes(ulong x) {
    x = (x & 0x00FF00FF00FF00FFul) << 8 | (x >> 8 & 0x00FF00FF00FF00FFul);
    x = (x & 0x0000FFFF0000FFFFul) << 16 | (x >> 16 & 0x0000FFFF0000FFFFul);
    return x << 32 | x >> 32;
}

kernel void hash64(global const ulong *keys, global ulong *hashes, global uint *buckets,
                   ulong seed, uint table_size) {
    size_t id = get_global_id(0);
    ulong state = seed;
    for (int i = 0; i < 4; i++) {
        ulong key = keys[4 * id + i];
        state = fold(state ^ key, 0x9E3779B97F4A7C15ul) + swap_bytes(key);
        uint turn = key & 63;
        state = state << turn | state >> (-turn & 63);
        state ^= (long)state >> 29;
    }
    hashes[id] = state;
    buckets[id] = state % table_size + (uint)(popcount(state) << 16 | clz(state) << 24);
}
