// layout.v1.json is the reflection of this module. It is a promise: never change what it says.
typedef struct { float gain; uchar steps[6]; } settings;

constant float WEIGHTS[] = {1, 2, 3, 4};
constant sampler_t TILED = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
constant sampler_t EDGE = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void everything(uchar level, global float4 *sums, global int *unused, local float *scratch,
                       read_only image2d_t picture, float3 shift, constant float *table,
                       sampler_t given, settings how, write_only image2d_t painted, ulong count,
                       read_only image3d_t unread) {
    int id = get_global_id(0);
    scratch[id] = table[id] * WEIGHTS[id & 3] * how.gain + how.steps[level] + count;
    sums[id] = read_imagef(picture, TILED, shift.xy) + read_imagef(picture, given, shift.yz);
    write_imagef(painted, (int2)(id, 0), read_imagef(picture, EDGE, (int2)(id, 1)) * scratch[0]);
}

// Its name is a keyword of WGSL's.
__attribute__((reqd_work_group_size(8, 4, 1)))
kernel void loop(global const uint *source, global uint *copy) {
    copy[get_global_id(0)] = source[get_global_id(0)];
}
