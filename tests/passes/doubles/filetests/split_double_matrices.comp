// A matrix of doubles is an array of its columns.
// to: wgsl
#version 450
layout(binding = 0) buffer Data { dvec2 u; uint at; };
dmat2 m;
void main() { u = m[at]; }
