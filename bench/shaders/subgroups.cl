// Each sub-group works on one of `n` rows of ROW numbers.
#define ROW 256
#define PARAMETERS global const float *values, global float *results, uint n
#define THIS_ROW (get_group_id(0) * get_num_sub_groups() + get_sub_group_id())

float share_of(global const float *row) {
    float sum = 0;
    for (uint i = get_sub_group_local_id(); i < ROW; i += get_max_sub_group_size())
        sum += row[i] * row[i];
    return sum;
}

kernel void row_sums(PARAMETERS) {
    float sum = sub_group_reduce_add(share_of(values + THIS_ROW * ROW));
    if (get_sub_group_local_id() == 0) results[THIS_ROW] = sum;
}

kernel void guarded_row_sums(PARAMETERS) {
    if (THIS_ROW >= n) return;
    float sum = sub_group_reduce_add(share_of(values + THIS_ROW * ROW));
    if (get_sub_group_local_id() == 0) results[THIS_ROW] = sum;
}

kernel void shuffles(PARAMETERS) {
    uint lane = get_sub_group_local_id();
    float x = values[THIS_ROW * ROW + lane];
    for (uint i = 1; i < 64; i++) x = 0.5f * (x + sub_group_shuffle_xor(x, i % 16));
    if (lane == 0) results[THIS_ROW] = x;
}

kernel void divergent_sums(PARAMETERS) {
    float total = 0;
    for (uint i = get_sub_group_local_id(); i < ROW; i += get_max_sub_group_size()) {
        float x = values[THIS_ROW * ROW + i];
        if (x > 0.5f) total += sub_group_non_uniform_reduce_add(x);
    }
    if (get_sub_group_local_id() == 0) results[THIS_ROW] = total;
}
