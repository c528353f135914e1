// Metallic-roughness shading with point lights, a normal map and an environment cube.
#version 450
struct Light { vec3 position; float range; vec3 color; };
layout(set = 0, binding = 3) uniform Lights { Light lights[4]; int count; };
layout(set = 1, binding = 0) uniform sampler2D albedoMap;
layout(set = 1, binding = 1) uniform sampler2D normalMap;
layout(set = 1, binding = 2) uniform samplerCube environment;
layout(push_constant) uniform Material { vec4 tint; float metallic; float roughness; } material;
layout(location = 0) in Surface { vec3 world; vec3 normal; vec2 uv; vec3 toEye; } surface;
layout(location = 0) out vec4 color;
const float PI = 3.14159265359;

float distribution(float nh, float roughness) {
    float a2 = pow(roughness, 4.0), d = nh * nh * (a2 - 1.0) + 1.0;
    return a2 / (PI * d * d);
}

float visibility(float nv, float nl, float roughness) {
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    return 0.25 / ((nv * (1.0 - k) + k) * (nl * (1.0 - k) + k));
}

vec3 fresnel(float cosine, vec3 f0) {
    return f0 + (1.0 - f0) * pow(clamp(1.0 - cosine, 0.0, 1.0), 5.0);
}

vec3 bumped(sampler2D map) {
    vec3 n = normalize(surface.normal);
    vec3 t = dFdx(surface.world) * dFdy(surface.uv).t - dFdy(surface.world) * dFdx(surface.uv).t;
    t = normalize(t - n * dot(n, t));
    return normalize(mat3(t, cross(n, t), n) * (texture(map, surface.uv).xyz - vec3(0.5, 0.5,
        -1.0)));
}

void main() {
    vec4 albedo = texture(albedoMap, surface.uv) * material.tint;
    vec3 n = bumped(normalMap), v = normalize(surface.toEye);
    vec3 f0 = mix(vec3(0.04), albedo.rgb, material.metallic), sum = vec3(0.0);
    float nv = max(dot(n, v), 0.01);
    for (int i = 0; i < count; i++) {
        Light light = lights[i];
        vec3 l = light.position - surface.world;
        float falloff = smoothstep(4.0 * light.range, 0.0, length(l));
        if (falloff <= 0.0) continue;
        l = normalize(l);
        vec3 h = normalize(l + v), f = fresnel(dot(h, v), f0);
        float nl = abs(dot(n, l));
        vec3 specular = f * distribution(max(dot(n, h), 0.0), material.roughness)
            * visibility(nv, nl, material.roughness);
        sum += ((1.0 - f) * albedo.rgb / PI + specular) * light.color * falloff * nl;
    }
    float level = material.roughness * float(textureQueryLevels(environment) - 1);
    color = vec4(sum + fresnel(nv, f0) * textureLod(environment, reflect(-v, n), level).rgb,
        albedo.a);
}
