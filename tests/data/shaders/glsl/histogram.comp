// A luminance histogram: shared bins that are cleared and read plainly, and raised atomically.
#version 450
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0, rgba8) uniform readonly image2D scene;
layout(std430, binding = 1) buffer Histogram { uint bins[16]; int darkest; uint seen; } histogram;
shared uint bins[16];

void main() {
    bins[gl_LocalInvocationIndex] = 0u;
    barrier();
    if (all(lessThan(ivec2(gl_GlobalInvocationID.xy), imageSize(scene)))) {
        float luminance = dot(imageLoad(scene, ivec2(gl_GlobalInvocationID.xy)).rgb,
            vec3(0.21, 0.72, 0.07));
        uint bin = uint(clamp(log2(luminance + 0.01) * 4.0 + 16.0, 0.0, 15.0));
        atomicAdd(bins[bin], 1u);
        atomicMin(histogram.darkest, int(bin) - 16);
        atomicOr(histogram.seen, 1u << bin);
    }
    barrier();
    atomicAdd(histogram.bins[gl_LocalInvocationIndex], bins[gl_LocalInvocationIndex]);
}
