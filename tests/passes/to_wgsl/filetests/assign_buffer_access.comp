// A buffer that is never written is read-only.
// to: wgsl
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint d[]; };
layout(binding = 1) buffer Given { uint given; };
void main() { d[0] = given; }
