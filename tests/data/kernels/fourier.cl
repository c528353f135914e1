// A radix-2 Fourier transform of 32 points in local memory.
static uint reversed(uint index) {
    uint result = 0;
    for (int bit = 0; bit < 5; bit++)
        result |= (index >> bit & 1) << (4 - bit);
    return result;
}

kernel __attribute__((reqd_work_group_size(16, 1, 1))) void fourier(global float2 *signals) {
    local float2 points[32];
    global float2 *signal = signals + 32 * get_group_id(0);
    uint lane = get_local_id(0);
    points[reversed(lane)] = signal[lane];
    points[reversed(lane + 16)] = signal[lane + 16];
    for (uint span = 1; span < 32; span *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        uint offset = lane % span, low = 2 * (lane - offset) + offset;
        float cosine, sine = sincos(-M_PI_F * offset / span, &cosine);
        float2 a = points[low], b = points[low + span];
        b = b * cosine + (float2)(-b.y, b.x) * sine;
        points[low] = a + b;
        points[low + span] = a - b;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    signal[lane] = points[lane];
    signal[lane + 16] = points[lane + 16];
}
