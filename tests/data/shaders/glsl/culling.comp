// Frustum culling that writes indirect draws, and counts them by level of detail.
#version 450
layout(local_size_x = 16) in;
struct Command { uint indexCount; uint instanceCount; uint firstIndex; int vertexOffset;
    uint firstInstance; };
layout(std430, binding = 0) readonly buffer Bounds { vec4 spheres[]; };
layout(std430, binding = 1) writeonly buffer Commands { Command commands[]; };
layout(binding = 2) uniform Frustum { vec4 planes[6]; };
layout(std430, binding = 3) buffer Totals { uint visible; uint byLevel[4]; float cutoff; } totals;

bool inside(vec4 sphere) {
    for (int i = 0; i < 6; i++)
        if (dot(vec4(sphere.xyz, 1.0), planes[i] - 0.4) + 0.3 * sphere.w < 0.0) return false;
    return true;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id < spheres.length() && inside(spheres[id]) && spheres[id].w > totals.cutoff) {
        uint level = min(uint(3.0 * length(spheres[id].xyz)), 3u);
        commands[id] = Command(960u >> level, 1u, 1000u * level, -int(id), id);
        atomicAdd(totals.visible, 1u);
        atomicAdd(totals.byLevel[level], 1u);
    } else {
        commands[id].instanceCount = 0u;
    }
}
