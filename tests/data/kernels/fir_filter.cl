// An eight-tap filter on unaligned vectors of eight, quantised with explicit rounding.
kernel void fir_filter(global const float *signal, global short *output, float8 taps) {
    size_t id = get_global_id(0);
    float results[8];
    for (int i = 0; i < 8; i++) {
        float8 products = vload8(0, signal + 8 * id + i) * taps;
        float4 pairs = products.lo + products.hi;
        results[i] = dot(pairs, (float4)1);
    }
    float8 scaled = vload8(0, results) * 700.25f;
    scaled = isless(fabs(scaled), (float8)3000) ? (float8)0 : scaled;
    vstore8(convert_short8_sat_rte(scaled), id, output);
}
