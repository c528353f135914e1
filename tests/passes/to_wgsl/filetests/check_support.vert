// WebGPU has no layers to draw to.
// to: wgsl
#version 450
#extension GL_ARB_shader_viewport_layer_array : enable
void main() { gl_Layer = 1; }
