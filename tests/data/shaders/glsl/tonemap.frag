// Tone mapping whose operator and constants are specialized, with a colour cube.
#version 450
layout(constant_id = 0) const int OPERATOR = 0;
layout(constant_id = 1) const float GAMMA = 2.2;
layout(constant_id = 2) const uint LEVELS = 4u;
layout(constant_id = 3) const bool GRADE = true;
const uint STEPS = (1u << LEVELS) - 1u;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) uniform sampler3D grading;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
const mat3 TO_ACES = mat3(0.597, 0.076, 0.028, 0.355, 0.908, 0.134, 0.048, 0.016, 0.838);

void main() {
    vec3 light = 4.0 * texture(scene, uv).rgb;
    if (OPERATOR > 0 && !(OPERATOR % 2 == 0)) {
        light = TO_ACES * light;
        light = light * (light + 0.0246) / (light * (0.984 * light + 0.433) + 0.238);
    } else {
        light /= 1.0 + light;
    }
    if (GRADE) light = texture(grading, light).rgb;
    color = vec4(pow(light, vec3(1.0 / GAMMA)), floor(uv.x * float(STEPS)));
}
