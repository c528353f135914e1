// Blends sixteen bytes at a time with widening, saturation, selection and shuffles.
kernel void pixel_blend(global const uchar16 *front, global uchar16 *back, global int *changed,
                        uchar gain) {
    size_t id = get_global_id(0);
    uchar16 over = front[id], under = back[id];
    ushort16 alpha = convert_ushort16(over.s33337777bbbbffff);
    ushort16 mixed = convert_ushort16(over) * alpha + convert_ushort16(under) * ((ushort)255 - alpha);
    uchar16 result = add_sat(convert_uchar16_sat(mixed >> (ushort)8), (uchar16)gain);
    result = select(result, under, over < (uchar16)32);
    back[id] = shuffle(result, (uchar16)(2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15));
    changed[id] = any(abs_diff(result.lo, under.hi) > (uchar8)200) + 2 * all(result.even != under.odd);
}
