// Tiled lighting: barriers stand under conditions, and in loops, that are read from shared memory.
#version 450
layout(local_size_x = 4, local_size_y = 4) in;
layout(std430, binding = 0) readonly buffer Lights { vec4 lights[]; };
layout(binding = 1, rgba32f) uniform writeonly image2D picture;
shared uint mask;
shared vec4 current;

void main() {
    uint id = gl_LocalInvocationIndex;
    if (id == 0u) mask = 0u;
    barrier();
    vec2 centre = (vec2(gl_WorkGroupID.xy) + 0.5) / vec2(gl_NumWorkGroups.xy);
    if (distance(lights[id].xy, centre) < 0.4 * lights[id].w) atomicOr(mask, 1u << id);
    barrier();
    vec4 sum = vec4(0.0);
    if (mask != 0u) {
        for (uint left = mask; left != 0u; left &= left - 1u) {
            if (id == uint(findLSB(left))) current = lights[id];
            barrier();
            sum += current / (1.0 + distance(current.xy * 8.0, vec2(gl_GlobalInvocationID.xy)));
            barrier();
        }
    }
    imageStore(picture, ivec2(gl_GlobalInvocationID.xy), sum);
}
