// The CRC-32 of each packet of n words, four bits at a time.
constant uint REMAINDERS[16] = {
    0x00000000u, 0x1db71064u, 0x3b6e20c8u, 0x26d930acu,
    0x76dc4190u, 0x6b6b51f4u, 0x4db26158u, 0x5005713cu,
    0xedb88320u, 0xf00f9344u, 0xd6d6a3e8u, 0xcb61b38cu,
    0x9b64c2b0u, 0x86d3d2d4u, 0xa00ae278u, 0xbdbdf21cu
};

kernel void checksum(global const uint *packets, global uint *sums, uint n) {
    size_t packet = get_global_id(0);
    uint sum = ~0u;
    for (uint word = 0; word < n; word++) {
        sum ^= packets[packet * n + word];
        for (int step = 0; step < 8; step++)
            sum = REMAINDERS[sum & 15] ^ sum >> 4;
    }
    sums[packet] = ~sum;
}
