// Push constants become a uniform buffer at 999.
// to: wgsl
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint d[]; };
layout(push_constant) uniform Pushed { uint n; };
void main() { d[0] = n; }
