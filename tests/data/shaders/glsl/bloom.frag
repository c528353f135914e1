// One direction of a Gaussian blur, whose radius is a specialization constant that sizes an array.
#version 450
layout(constant_id = 0) const int RADIUS = 3;
layout(constant_id = 1) const int VERTICAL = 0;
layout(binding = 0) uniform sampler2D scene;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float weights[RADIUS + 1], total = 0.0;
    for (int i = 0; i <= RADIUS; i++) weights[i] = exp2(-float(i * i) / float(RADIUS));
    vec2 stride = vec2(ivec2(1 - VERTICAL, VERTICAL)) / vec2(textureSize(scene, 1));
    color = vec4(0.0);
    for (int i = -RADIUS; i <= RADIUS; i++) {
        color += weights[abs(i)] * textureLod(scene, uv + float(i) * stride, 0.5);
        total += weights[abs(i)];
    }
    color /= total;
}
