// An unsized array takes the length that is given.
// to: wgsl
// options: {"array_lengths": {"maps": 2}}
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0, r32f) writeonly uniform image2D maps[];
void main() { imageStore(maps[gl_LocalInvocationIndex], ivec2(0), vec4(1)); }
