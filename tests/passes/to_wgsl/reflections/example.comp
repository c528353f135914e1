#version 460
layout(local_size_x = 8, local_size_x_id = 0, local_size_y = 4) in;
layout(constant_id = 1) const bool ADDS = true;
layout(constant_id = 2) const int BIAS = -3;
layout(constant_id = 3) const float GAIN = 0.1;
layout(constant_id = 4) const int TAPS = 2;
layout(binding = 0) buffer Samples { uint count; vec3 values[]; } samples;
layout(binding = 1) buffer Totals { float taps[TAPS]; } loop;
layout(binding = 2, rgba16f) uniform image3D volume;
shared bool isWanted;

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID) + BIAS;
    if (gl_LocalInvocationIndex == 0) isWanted = samples.count > 0;
    barrier();
    if (isWanted) {
        imageStore(volume, at, samples.values[at.x].xyzz * GAIN);
        barrier();
    }
    if (ADDS) loop.taps[1] += 1.0;
}
