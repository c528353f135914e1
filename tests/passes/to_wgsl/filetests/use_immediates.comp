// The push constants leave their uniform buffer.
// to: wgsl
// options: {"features": ["immediates"]}
#version 450
layout(push_constant) uniform Pushed { uint given; };
layout(binding = 0) buffer Kept { uint kept; };
void main() { kept = given; }
