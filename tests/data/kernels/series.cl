// Sums that the optimiser replaces by closed forms in integers of 33 and 65 bits.
kernel void series(global const uint *limits, global uint *squares, global ulong *triangles) {
    size_t id = get_global_id(0);
    uint limit = limits[id], square_sum = 0;
    for (uint i = 0; i < limit; i++)
        square_sum += i * i;
    ulong sum = 0;
    for (ulong i = 0; i < limit; i++)
        sum += i * 0x100000001ul;
    squares[id] = square_sum;
    triangles[id] = sum;
}
