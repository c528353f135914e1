// Inclusive prefix sums in each group, swapping two local buffers through pointers.
#define GROUP 32

kernel void scan(global int *values, global int *totals) {
    local int first[GROUP], second[GROUP];
    local int *from = first, *to = second;
    uint lane = get_local_id(0);
    from[lane] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint reach = 1; reach < get_local_size(0); reach <<= 1) {
        to[lane] = from[lane] + (lane >= reach ? from[lane - reach] : 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        local int *spare = from;
        from = to;
        to = spare;
    }
    values[get_global_id(0)] = from[lane];
    if (lane == GROUP - 1)
        totals[get_group_id(0)] = from[lane];
}
