// Looks up a cube array along the ray of each pixel, and refracts it.
#version 450
layout(binding = 0) uniform Camera { mat4 viewProjection; float hour; };
layout(binding = 1) uniform samplerCubeArray skies;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec4 far = inverse(viewProjection) * vec4(uv * 4.0 - 2.0, 1.0, 1.0);
    vec3 ray = normalize(far.xyz / far.w), up = faceforward(vec3(0, 0, 1), ray, vec3(0, 0, 1));
    color = mix(texture(skies, vec4(ray, 0.0)), texture(skies, vec4(refract(ray, up, 0.75), 1.0)),
        hour);
    color.a = atan(ray.y, ray.x) + acos(ray.z) + float(textureSize(skies, 0).z);
}
