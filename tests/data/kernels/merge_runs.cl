// Merges two sorted runs by walking pointers, choosing between two buffers at each step.
kernel void merge_runs(global const int *left, global const int *right, global int *merged,
                       int run) {
    size_t id = get_global_id(0);
    global const int *a = left + id * run, *a_end = a + run;
    global const int *b = right + id * run, *b_end = b + run;
    global int *out = merged + 2 * id * run;
    while (a != a_end && b != b_end) {
        global const int **smaller = *b < *a ? &b : &a;
        *out++ = *(*smaller)++;
    }
    global const int *rest = a < a_end ? a : b, *end = a < a_end ? a_end : b_end;
    while (rest != end)
        *out++ = *rest++;
}
