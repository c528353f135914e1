#version 450
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) writeonly buffer Results { float results[]; };
layout(binding = 2) uniform Size { uint n; };

void main() {
    uint id = gl_GlobalInvocationID.x, row = id / 16;
    float sum = 0;
    for (uint i = id % 16; i < 256; i += 16) sum += values[row * 256 + i];
    for (uint step = 8; step > 0; step /= 2) sum += subgroupShuffleXor(sum, step);
    if (id % 16 == 0 && row < n) results[row] = sum;
}
