// Linear blend skinning from a palette of row-major 3x4 matrices, with morph targets.
#version 450
layout(set = 0, binding = 0) uniform Camera { mat4 viewProjection; mat4 model; vec3 eye; } camera;
layout(std430, set = 0, binding = 1, row_major) readonly buffer Palette { mat4x3 joints[]; };
layout(std140, set = 0, binding = 2) uniform Morph { float weight[3]; vec3 offset[3]; } morph;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uvec4 joint;
layout(location = 4) in vec4 weight;
layout(location = 0) out Surface { vec3 world; vec3 normal; vec2 uv; vec3 toEye; } surface;

void main() {
    vec3 morphed = position;
    for (int i = 0; i < morph.weight.length(); i++) morphed += 0.1 * morph.weight[i]
        * morph.offset[i];
    mat4x3 skin = mat4x3(0.0);
    for (int i = 0; i < 4; i++) skin += weight[i] * joints[joint[i]];
    skin /= dot(weight, vec4(1.0));
    surface.world = skin * vec4(morphed, 1.0);
    surface.normal = mat3(skin) * normal;
    surface.uv = uv + joints[joint.x][3].xy;
    surface.toEye = camera.eye - surface.world;
    gl_Position = camera.viewProjection * vec4(surface.world, 1.0);
}
