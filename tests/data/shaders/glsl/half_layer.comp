// A small neural layer in 16-bit floats.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 8) in;
layout(std430, binding = 0) readonly buffer Weights { f16mat4 weights; f16vec4 bias;
    float16_t leak; };
layout(std430, binding = 1) buffer Activations { f16vec4 activations[]; };

void main() {
    f16vec4 sum = weights * activations[gl_GlobalInvocationID.x] - bias - 0.5hf;
    sum = max(sum, sum * leak);
    activations[gl_GlobalInvocationID.x] = f16vec4(tanh(vec4(sum)))
        + unpackFloat2x16(packFloat2x16(sum.xy)).xyxy;
}
