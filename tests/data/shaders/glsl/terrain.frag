// Blends a small array of textures, by constant indices and by a loop's.
#version 450
layout(binding = 1) uniform sampler2D layers[3];
layout(binding = 2) uniform texture2D details[2];
layout(binding = 3) uniform sampler detailSampler;
layout(push_constant) uniform Choice { int detail; };
layout(location = 0, component = 0) in vec2 uv;
layout(location = 0, component = 2) in float height;
layout(location = 0, component = 3) in float slope;
layout(location = 1) in float weights[3];
layout(location = 0) out vec4 color;

void main() {
    color = slope * texture(layers[2], uv.yx);
    for (int i = 0; i < 3; i++) color += weights[i] * texture(layers[i], uv * float(i + 1));
    color += height * texture(sampler2D(details[detail], detailSampler), uv);
}
