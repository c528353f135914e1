// Edge smoothing that returns early on flat pixels, and samples after that.
#version 450
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

float luma(vec4 texel) { return sqrt(dot(texel.rgb, vec3(0.299, 0.587, 0.114))); }

void main() {
    color = texture(scene, uv);
    vec4 around = vec4(
        luma(textureOffset(scene, uv, ivec2(-1, -1))), luma(textureOffset(scene, uv, ivec2(1, -1))),
        luma(textureOffset(scene, uv, ivec2(-1, 1))), luma(textureOffset(scene, uv, ivec2(1, 1))));
    if (all(lessThan(abs(around - luma(color)), vec4(0.1)))) return;
    vec2 along = vec2(around.z + around.w - around.x - around.y, around.x
        + around.z - around.y - around.w);
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.1), -2.0, 2.0)
        / vec2(textureSize(scene, 0));
    color = 0.5 * (texture(scene, uv - along / 6.0) + texture(scene, uv + along / 6.0));
    color.a = dot(textureGather(scene, uv + 0.01, 1),
        textureGatherOffset(scene, uv + 0.01, ivec2(2, 1), 3));
}
