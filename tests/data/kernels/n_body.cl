// Gravity between all pairs, with each tile of bodies fetched by an asynchronous copy.
kernel void n_body(global const float4 *bodies, global float4 *pulls, local float4 *tile,
                   float softening) {
    size_t size = get_local_size(0);
    float3 here = bodies[get_global_id(0)].xyz, pull = 0;
    for (size_t group = 0; group < get_num_groups(0); group++) {
        event_t copied = async_work_group_copy(tile, bodies + group * size, size, 0);
        wait_group_events(1, &copied);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
        for (size_t i = 0; i < size; i++) {
            float3 towards = tile[i].xyz - here;
            float inverse = rsqrt(dot(towards, towards) + softening);
            pull += towards * (tile[i].w * inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    pulls[get_global_id(0)] = (float4)(cross(pull, normalize(here)), length(pull));
}
