// Each operand and the result are hidden.
// to: wgsl
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { float a, b; };
void main() { precise float sum = a + b; a = sum; }
