// A work-efficient scan in shared memory, whose size follows a specialized workgroup size.
#version 450
layout(local_size_x = 16, local_size_x_id = 0) in;
layout(std430, binding = 0) buffer Values { int values[]; };
shared int tree[2 * gl_WorkGroupSize.x];

void combine(uint active_, uint stride, bool down) {
    barrier();
    uint id = gl_LocalInvocationIndex, left = stride * (2u * id + 1u) - 1u, right = left + stride;
    if (id >= active_) return;
    int old = tree[left];
    if (down) tree[left] = tree[right];
    tree[right] += old;
}

void main() {
    uint id = gl_LocalInvocationIndex, size = gl_WorkGroupSize.x, base = 2u * size
        * gl_WorkGroupID.x;
    tree[id] = values[base + id];
    tree[id + size] = values[base + id + size];
    for (uint count = size; count > 0u; count >>= 1) combine(count, size / count, false);
    if (id == 0u) tree[2u * size - 1u] = int(gl_NumWorkGroups.x);
    for (uint count = 1u; count <= size; count <<= 1) combine(count, size / count, true);
    memoryBarrierShared();
    barrier();
    values[base + id] = tree[id];
    values[base + id + size] = tree[id + size];
}
