// A multiply-and-rotate hash of byte strings: whole words, then a tail by switch fall-through.
static uint scramble(uint word) {
    word *= 0x9E3779B1u;
    return (word << 13 | word >> 19) * 0x85EBCA77u;
}

kernel void hash32(global const uchar *text, global const uint *starts, global uint *hashes,
                   uint seed) {
    size_t id = get_global_id(0);
    global const uchar *at = text + starts[id];
    uint length = starts[id + 1] - starts[id], hash = seed, tail = 0;
    for (uint words = length / 4; words; words--, at += 4)
        hash = rotate(hash ^ scramble(as_uint(vload4(0, at))), 11u) * 5 + 0x27D4EB2Fu;
    switch (length & 3) {
    case 3: tail |= at[2] << 16;
    case 2: tail |= at[1] << 8;
    case 1: tail |= at[0];
            hash ^= scramble(tail);
    }
    hash ^= length;
    hashes[id] = (hash ^ hash >> 15) * 0xC2B2AE3Du;
}
