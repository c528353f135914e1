// Device-side enqueue, with and without events and local memory.

kernel void enqueues(global int *i, queue_t queue, global size_t *sizes) {
    clk_event_t before = create_user_event(), after;
    size_t counts[3] = {sizes[0], sizes[1], sizes[2]};
    enqueue_kernel(queue, 1, ndrange_1D(4), ^{ i[0] = 1; });
    enqueue_kernel(queue, 1, ndrange_1D(1, 4, 2), ^(local void *near) { i[0] = 2; }, 16u);
    enqueue_kernel(queue, 1, ndrange_2D(counts, counts), 1, &before, &after, ^{ i[0] = 3; });
    enqueue_kernel(queue, 1, ndrange_3D(counts), 1, &before, &after,
                   ^(local void *near, local void *close) { i[0] = 4; }, 4u, 8u);
    i[1] = get_kernel_work_group_size(^{ i[0] = 5; });
    i[2] = get_kernel_preferred_work_group_size_multiple(^{ i[0] = 6; });
    i[3] = get_kernel_sub_group_count_for_ndrange(ndrange_1D(4), ^{ i[0] = 7; });
    i[4] = get_kernel_max_sub_group_size_for_ndrange(ndrange_1D(4), ^{ i[0] = 8; });
}
