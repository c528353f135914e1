// Sorts each group's keys with a bitonic network: barriers in two nested loops.
static void order(local int *low, local int *high, bool rising) {
    int a = *low, b = *high;
    *low = rising ? min(a, b) : max(a, b);
    *high = rising ? max(a, b) : min(a, b);
}

kernel void bitonic_sort(global int *keys, local int *tile) {
    uint lane = get_local_id(0), size = get_local_size(0);
    tile[lane] = keys[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint run = 2; run <= size; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            uint partner = lane ^ gap;
            if (partner > lane)
                order(&tile[lane], &tile[partner], (lane & run) == 0);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    keys[get_global_id(0)] = tile[lane];
}
