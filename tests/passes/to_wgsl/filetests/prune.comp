// What the entry point does not call goes, and so does printing.
// to: wgsl
#version 450
#extension GL_EXT_debug_printf : enable
layout(local_size_x = 4) in;
void main() { debugPrintfEXT("here"); }
