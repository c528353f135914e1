#version 450
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Before { uint before[]; };
layout(binding = 1) writeonly buffer After { uint after[]; };
layout(binding = 2) uniform Size { uint n; };

void main() {
    uint pixel = gl_GlobalInvocationID.x;
    if (pixel >= n)
        return;
    uint word = before[pixel], alpha = word >> 24;
    uvec3 colour = (uvec3(word) >> uvec3(0, 8, 16)) & 255u;
    colour = (colour * alpha + uvec3(200, 120, 40) * (255 - alpha)) >> 8;
    after[pixel] = colour.r | colour.g << 8 | colour.b << 16 | alpha << 24;
}
