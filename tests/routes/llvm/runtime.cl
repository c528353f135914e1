// Pipes, events, asynchronous copies, address spaces and printf.

kernel void pipes(read_only pipe int from, write_only pipe int to, global int *i) {
    i[0] = read_pipe(from, i) + write_pipe(to, i);
    reserve_id_t read = reserve_read_pipe(from, 1), written = reserve_write_pipe(to, 1);
    i[1] = is_valid_reserve_id(read) + read_pipe(from, read, 0, i) + write_pipe(to, written, 0, i);
    commit_read_pipe(from, read);
    commit_write_pipe(to, written);
    work_group_commit_read_pipe(from, work_group_reserve_read_pipe(from, 1));
    work_group_commit_write_pipe(to, work_group_reserve_write_pipe(to, 1));
    sub_group_commit_read_pipe(from, sub_group_reserve_read_pipe(from, 1));
    sub_group_commit_write_pipe(to, sub_group_reserve_write_pipe(to, 1));
    i[2] = get_pipe_num_packets(from) + get_pipe_num_packets(to);
    i[3] = get_pipe_max_packets(from) + get_pipe_max_packets(to);
}

kernel void events(global int *i) {
    clk_event_t event = create_user_event(), marker;
    retain_event(event);
    set_user_event_status(event, 1);
    capture_event_profiling_info(event, CLK_PROFILING_COMMAND_EXEC_TIME, i);
    i[2] = is_valid_event(event) + enqueue_marker(get_default_queue(), 1, &event, &marker);
    release_event(event);
}

kernel void copies(global float *f, global uint4 *u, local float *near, local uint4 *close) {
    prefetch(f, 4);
    event_t event = async_work_group_copy(near, f, 4, 0);
    event = async_work_group_strided_copy(u, close, 4, 2, event);
    wait_group_events(1, &event);
}

kernel void spaces(global int *i, local int *near) {
    int *any = i[0] ? (int *)i : (int *)near;
    i[1] = get_fence(any) + !to_global(any) + !to_local(any) + !to_private(any);
    printf("%d %f\n", i[1], (double)i[2]);
}
