#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer Before { float before[]; };
layout(binding = 1) writeonly buffer After { float after[]; };
layout(binding = 2) uniform Size { uint n; };

void main() {
    uint x = gl_GlobalInvocationID.x, y = gl_GlobalInvocationID.y, at = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        return;
    float around = before[at - 1] + before[at + 1] + before[at - n] + before[at + n];
    after[at] = 0.6 * before[at] + 0.1 * around;
}
