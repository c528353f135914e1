// C = A x B in tiles held in local memory; no side need be a multiple of the tile.
#define TILE 8

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matrix_product(global const float *a, global const float *b, global float *c,
                    int rows, int inner, int columns) {
    local float left[TILE][TILE], right[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int base = 0; base < inner; base += TILE) {
        left[y][x] = row < rows && base + x < inner ? a[row * inner + base + x] : 0;
        right[y][x] = base + y < inner && column < columns ? b[(base + y) * columns + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < TILE; k++)
            sum = mad(left[y][k], right[k][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < rows && column < columns)
        c[row * columns + column] = sum;
}
