// The second subpass of a deferred renderer, reading the first one's targets.
#version 450
layout(input_attachment_index = 0, binding = 0) uniform subpassInput positions;
layout(input_attachment_index = 1, binding = 1) uniform subpassInput normals;
layout(input_attachment_index = 2, binding = 2) uniform usubpassInput materials;
struct Light { vec4 position; vec3 color; float radius; };
layout(std430, binding = 3) readonly buffer Lights { vec4 ambient; Light lights[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec3 direction(subpassInput source) { return normalize(subpassLoad(source).xyz); }

void main() {
    vec3 position = subpassLoad(positions).xyz, normal = direction(normals);
    vec4 albedo = unpackUnorm4x8(subpassLoad(materials).r);
    color = ambient * albedo;
    for (int i = 0; i < lights.length(); i++) {
        vec3 toLight = lights[i].position.xyz - position;
        float attenuation = lights[i].radius / (dot(toLight, toLight) + 1.0);
        color.rgb += lights[i].color * albedo.rgb * max(0.0, dot(normal, normalize(toLight)))
            * attenuation;
    }
}
