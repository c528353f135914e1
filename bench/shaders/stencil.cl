// One step of heat flow on an n by n grid, whose rim is left alone.
kernel void stencil(global const float *before, global float *after, uint n) {
    size_t x = get_global_id(0), y = get_global_id(1), at = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        return;
    float around = before[at - 1] + before[at + 1] + before[at - n] + before[at + n];
    after[at] = 0.6f * before[at] + 0.1f * around;
}
