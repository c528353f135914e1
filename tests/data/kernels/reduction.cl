// Each group sums its share of the input by halving, in a local buffer that the host sizes.
kernel void reduction(global const float *values, global float *sums, local float *partial,
                      uint count) {
    size_t lane = get_local_id(0);
    float sum = 0;
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
        sum += values[i];
    partial[lane] = sum;
    for (size_t width = get_local_size(0) / 2; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < width)
            partial[lane] += partial[lane + width];
    }
    if (lane == 0)
        sums[get_group_id(0)] = partial[0];
}
