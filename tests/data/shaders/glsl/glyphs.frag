// Text from a multi-channel distance field, with a colour ramp in a 1D texture.
#version 450
layout(binding = 1) uniform sampler2D atlas;
layout(binding = 2) uniform sampler1D ramp;
layout(location = 0) centroid in vec2 uv;
layout(location = 0) out vec4 color;

float median(vec3 v) { return max(min(v.r, v.g), min(max(v.r, v.g), v.b)); }

void main() {
    float distance = median(texture(atlas, uv).rgb) - 0.5;
    float cover = clamp(distance / (fwidth(distance) + 0.05) + 0.5, 0.0, 1.0);
    color = texture(ramp, cover) + texelFetch(ramp, textureSize(ramp, 0) - 1, 0);
}
