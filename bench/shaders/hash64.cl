// Takes each number through n rounds of a 64-bit hash.
kernel void hash64(global const ulong *keys, global ulong *hashes, uint n) {
    ulong x = keys[get_global_id(0)];
    for (uint round = 0; round < n; round++) {
        x += 0x9e3779b97f4a7c15;
        x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
        x = (x ^ x >> 27) * 0x94d049bb133111eb;
        x ^= x >> 31;
    }
    hashes[get_global_id(0)] = x;
}
