// Copies nodes between std140 and std430, row-major and column-major, whole and in parts.
#version 450
layout(local_size_x = 2) in;
struct Bounds { vec3 low; float pad[2]; vec2 extent; };
struct Node { mat3 rotation; mat2 shear[2]; Bounds bounds; mat2x3 tangents; float scale; };
layout(std140, binding = 0, row_major) uniform Source { float weight;
    layout(offset = 48) Node nodes[2]; } source;
layout(std430, binding = 1) buffer Packed { vec3 origin; float count; Node nodes[]; } packed_;
layout(std140, binding = 2) buffer Padded { Node nodes[2]; layout(row_major) mat3x2 views[2];
    } padded;

void main() {
    uint id = gl_LocalInvocationID.x;
    Node node = source.nodes[id];
    node.rotation = node.rotation * packed_.nodes[id].rotation;
    node.shear[id][1 - id] += source.nodes[1 - id].shear[1][id] * source.weight;
    node.bounds.pad[id] = source.nodes[id].tangents[id][2 - id];
    padded.nodes[id] = packed_.nodes[id];
    padded.nodes[id].shear[1 - id] = inverse(node.shear[0] + mat2(2.0));
    packed_.nodes[id] = node;
    packed_.nodes[id].tangents = outerProduct(packed_.origin, node.bounds.extent);
    padded.views[id][id + 1] = matrixCompMult(node.shear[0], node.shear[1])[id];
    padded.views[id][0].y = packed_.count + float(packed_.nodes.length());
}
