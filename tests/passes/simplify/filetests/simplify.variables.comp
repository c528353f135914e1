// to: wgsl
// A variable that is only written goes, with what is computed for it.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float data[]; };
struct Pair { float first; float second; };

void main() {
    Pair unread, read;
    unread.first = data[0] * 2.0;
    read.second = data[1];
    data[2] = read.second;
}
