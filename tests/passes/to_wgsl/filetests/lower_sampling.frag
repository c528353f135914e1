// The level follows from the derivatives and the size.
// to: wgsl
#version 450
layout(binding = 0) uniform sampler2D ground;
layout(location = 0) in vec2 uv;
layout(location = 0) out float level;
void main() { level = textureQueryLod(ground, uv).y; }
