// The input becomes a parameter, and the output a widened result.
// to: wgsl
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec2 colour;
void main() { colour = uv; }
