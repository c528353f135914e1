// Fills three targets of a deferred renderer, cuts out by alpha, and lights both sides.
#version 450
layout(set = 1, binding = 0) uniform texture2D albedoMap;
layout(set = 1, binding = 1) uniform sampler trilinear;
layout(location = 0) in Surface { vec3 world; vec3 normal; vec2 uv; vec3 toEye; } surface;
layout(location = 0) out vec4 targets[2];
layout(location = 2) out vec4 position;

vec2 octahedral(vec3 n) {
    n /= abs(n.x) + abs(n.y) + abs(n.z);
    return n.z >= 0.0 ? n.xy : (1.0 - abs(n.yx))
        * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(n.xy, vec2(0.0)));
}

void cutOut(float alpha) {
    if (alpha < 0.35) discard;
}

void main() {
    vec4 albedo = texture(sampler2D(albedoMap, trilinear), surface.uv, 0.5);
    cutOut(albedo.a);
    targets[0] = albedo;
    targets[1].xy = octahedral(normalize(gl_FrontFacing ? surface.normal : -surface.normal));
    targets[1].zw = gl_FragCoord.zw;
    position = vec4(surface.world, length(surface.toEye));
}
