// Shows what instances.vert passes on, and shares its push constants.
#version 460
layout(push_constant) uniform View { layout(offset = 24) float exposure; } view;
layout(location = 0) flat in ivec3 identity;
layout(location = 1) noperspective in vec4 tint;
layout(location = 2) in mat2 frame;
layout(location = 0) out vec4 color;

void main() {
    color = view.exposure * tint + vec4(identity, determinant(frame) + frame[1].x);
}
