// Resolves a multisampled picture by hand, weighting each sample by its brightness.
#version 450
layout(binding = 0) uniform sampler2DMS scene;
layout(location = 0) sample in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    ivec2 pixel = ivec2(uv * vec2(textureSize(scene)));
    color = texelFetch(scene, pixel, gl_SampleID);
    for (int i = 0; i < textureSamples(scene); i++) {
        vec3 light = texelFetch(scene, pixel, i).rgb;
        color += vec4(light, 1.0) / (1.0 + max(light.r, max(light.g, light.b)));
    }
    color /= color.a;
    gl_SampleMask[0] = gl_SampleMaskIn[0] & 0xF;
}
