// Parallax occlusion mapping: samples inside a loop whose length differs between fragments.
#version 450
layout(set = 1, binding = 0) uniform sampler2D heights;
layout(set = 1, binding = 1) uniform sampler2D albedoMap;
layout(location = 0) in Surface { vec3 world; vec3 normal; vec2 uv; vec3 toEye; } surface;
layout(location = 0) out vec4 color;

void main() {
    vec2 uv = surface.uv, stride = normalize(surface.toEye).xy / 64.0;
    vec2 across = dFdxFine(uv), down = dFdyCoarse(uv);
    float depth = 0.0;
    do {
        uv -= stride;
        depth += 1.0 / 16.0;
    } while (depth < 1.0 && depth < texture(heights, uv).r);
    color = textureGrad(albedoMap, uv, 3.0 * across, 3.0 * down) * (1.0 - 0.5 * depth);
}
