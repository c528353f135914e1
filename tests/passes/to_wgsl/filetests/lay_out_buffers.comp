// A stride of 16 needs padded elements.
// to: wgsl
#version 450
layout(local_size_x = 4) in;
layout(binding = 0, std140) buffer Data { float f[2]; };
void main() { f[1] = 1.0; }
