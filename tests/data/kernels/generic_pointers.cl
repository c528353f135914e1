// One function reads global, local and private memory through a generic pointer.
__attribute__((noinline)) int weigh(const int *values, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 3 + values[i];
    return sum;
}

kernel void generic_pointers(global const int *input, global int *output) {
    local int tile[16];
    size_t id = get_global_id(0), lane = get_local_id(0);
    int own[4] = {1, -2, 3, (int)id};
    tile[lane] = input[id] ^ 5;
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    const int *chosen = own;
    if (input[id] % 3 == 0)
        chosen = tile + lane / 2;
    else if (input[id] % 3 == 1)
        chosen = input + id / 2;
    output[id] = weigh(chosen, 4) - weigh(tile, lane % 5);
}
