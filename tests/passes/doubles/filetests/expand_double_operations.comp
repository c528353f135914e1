// A dot product becomes products and a sum.
// to: wgsl
#version 450
layout(binding = 0) buffer Data { dvec2 u; double square; };
void main() { square = dot(u, u); }
