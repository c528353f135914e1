// An image with atomics becomes a buffer that starts with its size.
// to: wgsl
#version 450
layout(binding = 0, r32ui) uniform uimage2D counts;
void main() { imageAtomicAdd(counts, ivec2(1, 2), 3); }
