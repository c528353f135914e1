#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };
layout(binding = 2) uniform Size { uint n; };
shared float partial[128];

void main() {
    uint id = gl_LocalInvocationID.x;
    float sum = 0;
    for (uint i = gl_GlobalInvocationID.x; i < n; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x)
        sum += values[i];
    partial[id] = sum;
    for (uint width = gl_WorkGroupSize.x / 2; width > 0; width /= 2) {
        barrier();
        if (id < width)
            partial[id] += partial[id + width];
    }
    if (id == 0)
        sums[gl_WorkGroupID.x] = partial[0];
}
