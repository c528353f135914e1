// A constant that --spec names is fixed, and the other stays open.
// to: wgsl
// options: {'spec': {0: 5}}
#version 450
layout(local_size_x = 4) in;
layout(constant_id = 0) const uint A = 1u;
layout(constant_id = 1) const uint B = 2u;
layout(binding = 0) buffer Data { uint d[]; };
void main() { d[0] = A + B; }
