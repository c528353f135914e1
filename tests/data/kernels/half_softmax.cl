// Softmax over rows that are stored as halves and computed as floats.
kernel void half_softmax(global const half *scores, global half *weights, int width) {
    size_t base = get_global_id(0) * width;
    float4 peaks = -INFINITY;
    for (int i = 0; i < width / 4; i++)
        peaks = fmax(peaks, vload_half4(i, scores + base));
    float peak = fmax(fmax(peaks.x, peaks.y), fmax(peaks.z, peaks.w)), total = 0;
    for (int i = 0; i < width; i++)
        total += exp(vload_half(base + i, scores) - peak);
    for (int i = 0; i < width; i++)
        vstore_half_rte(exp(vload_half(base + i, scores) - peak) / total, base + i, weights);
}
