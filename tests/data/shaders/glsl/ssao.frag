// Ambient occlusion from a kernel in a std140 array and integer noise.
#version 450
layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform isampler2D noise;
layout(std140, binding = 2) uniform Kernel { vec2 taps[8]; mat2 skew; float radius; bool fade;
    } kernel;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void accumulate(float difference, inout float occlusion, out bool near) {
    near = abs(difference) < kernel.radius;
    if (near) occlusion += kernel.fade ? smoothstep(0.0, kernel.radius, difference)
        : step(0.0, difference);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float centre = texelFetch(depths, pixel / 2, 0).r, occlusion = 0.0;
    float angle = float(texelFetchOffset(noise, pixel & 1, 0, ivec2(1, 2)).r % 7);
    mat2 turn = kernel.skew * mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    vec2 taps[8] = kernel.taps;
    int used = 0;
    for (int i = 0; i < 8; i++) {
        bool near;
        accumulate(centre - textureLod(depths, uv + turn * taps[i], 0.0).r, occlusion, near);
        used += int(near);
    }
    color = vec4(1.0 - occlusion / 8.0, used, angle, 1.0);
}
