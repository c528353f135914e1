// Displaces a grid by a height map, and packs its outputs into components and an array.
#version 450
layout(binding = 0) uniform sampler2D heights;
layout(location = 0, component = 0) in vec2 corner;
layout(location = 0, component = 2) in float skirt;
layout(location = 0, component = 0) out vec2 uv;
layout(location = 0, component = 2) out float height;
layout(location = 0, component = 3) out float slope;
layout(location = 1) out float weights[3];

void main() {
    uv = corner * 0.5 + 0.5;
    height = textureLod(heights, uv, 0.0).r - skirt;
    slope = textureLodOffset(heights, uv, 0.0, ivec2(1, 0)).r - texture(heights, uv).r;
    for (int i = 0; i < 3; i++) weights[i] = exp(-abs(height - 0.3 * float(i)));
    gl_Position = vec4(corner.x, corner.y + 0.1 * height, 0.5, 1.0);
}
