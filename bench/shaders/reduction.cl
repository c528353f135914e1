// Each group sums its share of n values.
kernel void reduction(global const float *values, global float *sums, uint n) {
    local float partial[128];
    size_t id = get_local_id(0);
    float sum = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        sum += values[i];
    partial[id] = sum;
    for (size_t width = get_local_size(0) / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < width)
            partial[id] += partial[id + width];
    }
    if (id == 0)
        sums[get_group_id(0)] = partial[0];
}
