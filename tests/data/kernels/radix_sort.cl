// Each work item sorts its own row of 16-bit keys, four bits a pass, in private arrays.
#define ROW 24

kernel void radix_sort(global ushort *rows) {
    global ushort *row = rows + get_global_id(0) * ROW;
    ushort keys[ROW], sorted[ROW];
    for (int i = 0; i < ROW; i++)
        keys[i] = row[i];
#pragma nounroll
    for (int shift = 0; shift < 16; shift += 4) {
        uchar starts[17] = {0};
        for (int i = 0; i < ROW; i++)
            starts[(keys[i] >> shift & 15) + 1]++;
        for (int digit = 1; digit < 17; digit++)
            starts[digit] += starts[digit - 1];
        for (int i = 0; i < ROW; i++)
            sorted[starts[keys[i] >> shift & 15]++] = keys[i];
        for (int i = 0; i < ROW; i++)
            keys[i] = sorted[i];
    }
    for (int i = 0; i < ROW; i++)
        row[i] = keys[i];
}
