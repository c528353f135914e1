// Marches a ray through a 3D texture, writes the depth at which it stops, and counts the steps.
#version 450
layout(binding = 0) uniform sampler3D density;
layout(std430, binding = 1) buffer Statistics { uint steps; int deepest; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(depth_greater) out float gl_FragDepth;

void main() {
    vec3 place = vec3(uv, 0.0), stride = normalize(vec3(uv - 0.5, 1.0)) / 12.0;
    color = vec4(0.0);
    int taken = 0;
    for (; taken < 12; taken++, place += stride) {
        vec4 cloud = textureLod(density, place, 0.0);
        if (cloud.a < 0.4) continue;
        color += (1.0 - color.a) * cloud.a * vec4(cloud.rgb, 1.0);
        if (color.a > 0.95) break;
    }
    atomicAdd(steps, uint(taken));
    atomicMax(deepest, taken - 20);
    gl_FragDepth = 0.9 * place.z;
}
