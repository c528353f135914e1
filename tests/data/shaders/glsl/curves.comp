// Samples the easing curves and colour transforms of an animation system.
#version 450
layout(local_size_x = 16) in;
layout(std430, binding = 0) buffer Samples { vec4 samples[][7]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    vec4 t = samples[id][0], s = 8.0 * t - 4.0, whole;
    ivec4 exponent;
    samples[id][0] = vec4(sinh(s.x), cosh(s.y), tanh(s.z), tan(t.w));
    samples[id][1] = vec4(asinh(s.x), acosh(1.0 + t.y), atanh(t.z), asin(t.w) + atan(s.w));
    samples[id][2] = modf(s, whole) + 10.0 * whole;
    samples[id][3] = frexp(s, exponent) + ldexp(t, exponent + 1);
    samples[id][4] = vec4(roundEven(float(id) * 0.5), trunc(s.y), ceil(s.z), fract(s.w));
    samples[id][5] = vec4(mod(s.x, -1.5), fma(s.x, s.y, s.z), degrees(log(t.z)),
        smoothstep(0.8, 0.2, t.w));
    mat4 basis = mat4(t, s.yzwx, t.wzyx * t, vec4(1.0)) + mat4(9.0);
    samples[id][6] = vec4(determinant(basis) / 100.0, normalize(s.x), reflect(s.y, 1.0),
        refract(t.x, -1.0, 0.5))
        + t * inverse(basis);
}
