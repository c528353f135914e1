// All load one word, which WGSL must be shown.
// to: wgsl
#version 450
layout(local_size_x = 4) in;
shared uint count;
void main() { if (count > 0u) barrier(); }
