// Each member of gl_PerVertex becomes a variable.
// to: wgsl
#version 450
void main() { gl_Position = vec4(1); }
