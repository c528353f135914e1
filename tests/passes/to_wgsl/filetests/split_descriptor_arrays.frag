// The element that is used becomes a variable.
// to: wgsl
#version 450
layout(binding = 0) uniform sampler2D maps[3];
layout(location = 0) out vec4 colour;
void main() { colour = texture(maps[1], vec2(0)); }
