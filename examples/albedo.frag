#version 450
layout(constant_id = 3) const float GAIN = 1.5;
layout(binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(albedo, uv) * GAIN; }
