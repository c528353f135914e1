// A static mesh: an output block, and a normal matrix made by inversion.
#version 450
layout(set = 0, binding = 0) uniform Camera { mat4 viewProjection; mat4 model; vec3 eye; } camera;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out Surface { vec3 world; vec3 normal; vec2 uv; vec3 toEye; } surface;

void main() {
    vec4 world = camera.model * vec4(position, 1.0);
    surface.world = world.xyz;
    surface.normal = transpose(inverse(mat3(camera.model))) * normal;
    surface.uv = uv;
    surface.toEye = camera.eye - world.xyz;
    gl_Position = camera.viewProjection * world;
}
