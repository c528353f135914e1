// The functions of extensions: dot products, bit fields, bfloat16, and Intel's sub-groups and barriers.

kernel void products(global int *i, global uint *u) {
    i[0] = dot(as_char4(i[0]), as_char4(i[1]));
    i[1] = dot(as_char4(i[0]), as_uchar4(i[1]));
    u[0] = dot_acc_sat(as_uchar4(u[0]), as_uchar4(u[1]), u[2]);
    u[1] = dot_4x8packed_uu_uint(u[0], u[1]);
    i[2] = dot_acc_sat_4x8packed_su_int(u[0], u[1], i[2]);
}

kernel void fields(global int *i) {
    i[0] = bitfield_insert(i[0], i[1], 1, 2);
    i[1] = bitfield_extract_signed(i[1], 1, 2);
    i[2] = bitfield_extract_unsigned(i[2], 1, 2);
    i[3] = bit_reverse(i[3]);
}

kernel void bfloats(global float2 *f, global ushort2 *s) {
    f[0].x = intel_convert_as_bfloat16_float(intel_convert_bfloat16_as_ushort(f[0].x));
    s[0] = intel_convert_bfloat162_as_ushort2(f[1]);
}

kernel void intel(global int *i, global uint *u, global ushort *s, read_write image2d_t image) {
    intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
    i[0] = intel_sub_group_shuffle(i[0], 1);
    i[1] = intel_sub_group_shuffle_down(i[1], i[2], 1);
    i[2] = intel_sub_group_shuffle_up(i[1], i[2], 1);
    i[3] = intel_sub_group_shuffle_xor(i[3], 1);
    intel_sub_group_block_write2(u, intel_sub_group_block_read2(u));
    intel_sub_group_block_write_us(s, intel_sub_group_block_read_us(s));
    intel_sub_group_block_write(image, (int2)1, intel_sub_group_block_read(image, (int2)2));
    intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE);
}
