// Only the member that an atomic reaches changes.
// to: wgsl
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint count, plain; };
void main() { plain = atomicAdd(count, 1u); }
