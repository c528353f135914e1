// Each access to coherent memory is marked.
// to: wgsl
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) coherent buffer Data { uint a, b; };
void main() { a = b; }
