// Counts in local memory, then merges; also the extremes and a float sum by compare-and-swap.
#define BINS 16

static void add_float(volatile global uint *total, float amount) {
    uint seen = *total, expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(total, expected, as_uint(as_float(expected) + amount));
    } while (seen != expected);
}

kernel void histogram(global const int *samples, global uint *bins, global int *extremes,
                      global uint *total, uint count) {
    local uint near[BINS];
    size_t lane = get_local_id(0);
    if (lane < BINS)
        near[lane] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
        int sample = samples[i];
        atomic_inc(&near[clamp(sample / 128 + BINS / 2, 0, BINS - 1)]);
        atomic_min(&extremes[0], sample);
        atomic_max(&extremes[1], sample);
        atomic_xor(&extremes[2], sample);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < BINS) {
        atomic_add(&bins[lane], near[lane]);
        add_float(total, near[lane] * lane);  // Small whole numbers add exactly in any order.
    }
}
