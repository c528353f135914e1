// Decodes compressed vertices, seeing one buffer both as words and as vectors.
#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer Words { uint words[]; };
layout(std430, binding = 0) readonly buffer Quads { ivec4 quads[]; };
struct Vertex { vec4 normal; vec2 uv; vec2 detail; uvec4 repacked; };
layout(std430, binding = 1) writeonly buffer Vertices { Vertex vertices[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    ivec4 quad = quads[id];
    ivec3 tenBits = ivec3(bitfieldExtract(quad.x, 0, 10), bitfieldExtract(quad.x, 10, 10),
        bitfieldExtract(quad.x, 20, 10));
    vec4 normal = vec4(tenBits, bitfieldExtract(words[4u * id], 30, 2)) / 511.0
        + unpackSnorm4x8(uint(quad.y));
    vec2 uv = unpackHalf2x16(words[4u * id + 2u] & 0xBBFFBBFFu), detail = unpackSnorm2x16(quad.w)
        + unpackUnorm2x16(quad.z);
    uvec4 repacked = uvec4(packSnorm4x8(normal), packUnorm4x8(normal), packHalf2x16(uv),
        packUnorm2x16(uv) ^ packSnorm2x16(uv));
    vertices[id] = Vertex(normal, uv, detail, repacked & 0xFFFFu);
}
