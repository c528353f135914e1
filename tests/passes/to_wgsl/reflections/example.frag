#version 460
layout(early_fragment_tests) in;
layout(location = 1) sample in vec2 uv;
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 weight;
layout(binding = 0) uniform sampler2DArrayShadow shadows;
layout(binding = 1) uniform textureCube skies[2];
layout(binding = 2) uniform sampler linear;
layout(binding = 3) uniform isampler2DMS ids;
layout(binding = 4, input_attachment_index = 1) uniform subpassInput before;

void main() {
    colour = subpassLoad(before) * texture(shadows, uv.xyxy);
    weight = vec4(texelFetch(ids, ivec2(uv), gl_SampleID));
    if (uv.x > 0.5) colour += texture(samplerCube(skies[1], linear), uv.xyx);
}
