// Gerstner waves, clipped against two planes for a reflection pass.
#version 450
struct Wave { vec2 direction; float steepness; float wavelength; };
layout(binding = 0) uniform Sea { Wave waves[3]; vec4 planes[2]; float time; };
layout(location = 0) in vec3 position;
layout(location = 0) centroid out vec2 uv;
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; };

void main() {
    vec3 moved = position;
    for (int i = 0; i < 3; i++) {
        float phase = radians(360.0) / waves[i].wavelength * dot(waves[i].direction, position.xy)
            - time;
        moved += 0.05 * waves[i].steepness * vec3(waves[i].direction * cos(phase), sin(phase));
    }
    uv = moved.xy;
    gl_Position = vec4(moved, 1.0);
    for (int i = 0; i < 2; i++) gl_ClipDistance[i] = dot(planes[i], gl_Position);
}
