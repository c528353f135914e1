// Packs each group's positive values to the front, with work-group collectives.
kernel void compaction(global const int *values, global int *packed, global int2 *summaries) {
    int value = values[get_global_linear_id()], keep = value > 0;
    int place = work_group_scan_exclusive_add(keep);
    int kept = work_group_reduce_add(keep), least = work_group_reduce_min(value);
    if (keep)
        packed[get_group_id(0) * get_local_size(0) + place] = value;
    if (get_local_linear_id() == 0)
        summaries[get_group_id(0)] = (int2)(kept, least);
}
