// The function uses the texture itself.
// to: wgsl
#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 colour;
vec4 corner(sampler2D any) { return texelFetch(any, ivec2(0), 0); }
void main() { colour = corner(picture); }
