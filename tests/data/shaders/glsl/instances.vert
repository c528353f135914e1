// Multi-draw instancing: a matrix attribute, the draw parameters, and flat outputs.
#version 460
layout(std430, binding = 0) readonly buffer Draws { vec4 tints[]; };
layout(push_constant) uniform View { mat2 rotation; vec2 pan; } view;
layout(location = 0) in vec3 position;
layout(location = 1) in mat3x2 placement;
layout(location = 0) flat out ivec3 identity;
layout(location = 1) noperspective out vec4 tint;
layout(location = 2) out mat2 frame;
invariant gl_Position;

void main() {
    int instance = gl_InstanceIndex - gl_BaseInstance;
    identity = ivec3(instance, gl_VertexIndex - gl_BaseVertex, gl_InstanceIndex);
    tint = tints[gl_DrawID + gl_BaseInstance + instance] * position.x;
    frame = view.rotation * mat2(placement);
    vec2 place = view.rotation * position.xy + 0.2 * (placement * vec3(view.pan, instance));
    gl_Position = vec4(place, 0.5, 1.0 + position.z);
}
