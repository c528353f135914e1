// A combined image-sampler becomes two variables.
// to: wgsl
#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 colour;
void main() { colour = texture(picture, vec2(0)); }
