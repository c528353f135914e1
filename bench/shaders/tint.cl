// Blends n pixels of four bytes with a colour, a byte at a time.
kernel void tint(global const uchar *before, global uchar *after, uint n) {
    uint pixel = get_global_id(0);
    if (pixel >= n)
        return;
    uint alpha = before[4 * pixel + 3], rest = 255 - alpha;
    after[4 * pixel] = (before[4 * pixel] * alpha + 200 * rest) >> 8;
    after[4 * pixel + 1] = (before[4 * pixel + 1] * alpha + 120 * rest) >> 8;
    after[4 * pixel + 2] = (before[4 * pixel + 2] * alpha + 40 * rest) >> 8;
    after[4 * pixel + 3] = alpha;
}
