#version 460
layout(location = 0) in vec3 position;
layout(location = 1) in mat2 turn;
layout(location = 0) flat out uint material;
layout(location = 1) noperspective centroid out vec2 uv;
layout(set = 1, binding = 0) uniform Camera { mat4 view; float zoom; } camera;
layout(push_constant) uniform Push { layout(offset = 16) vec2 shift; };
invariant gl_Position;

void main() {
    gl_Position = camera.view * vec4(position, camera.zoom);
    gl_PointSize = 2.0;
    gl_ClipDistance[0] = position.z;
    material = gl_InstanceIndex - gl_BaseInstance;
    uv = turn * position.xy + shift;
}
