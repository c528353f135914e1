// A spot light's shadow map, filtered by projective comparisons and by a gather.
#version 450
layout(set = 1, binding = 0) uniform sampler2DShadow shadowMap;
layout(set = 1, binding = 1) uniform Spot { mat4 toLight; vec4 color; } spot;
layout(set = 1, binding = 2) uniform sampler2D cookie;
layout(location = 0) in Surface { vec3 world; vec3 normal; vec2 uv; vec3 toEye; } surface;
layout(location = 0) out vec4 color;

void main() {
    vec4 place = spot.toLight * vec4(surface.world, 1.0);
    vec2 texel = 1.0 / vec2(textureSize(shadowMap, 0));
    float lit = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            lit += textureProj(shadowMap, place + vec4(vec2(x, y) * texel * place.w, 0.0, 0.0));
    vec3 projected = place.xyz / place.w;
    float edge = dot(textureGather(shadowMap, projected.xy, projected.z), vec4(0.1, 0.2, 0.3, 0.4));
    float beside = textureOffset(shadowMap, projected, ivec2(1, -2));
    color = spot.color * textureProj(cookie, place) * vec4(lit / 9.0, edge, beside, 1.0);
}
