// Traverses a hierarchy of boxes with a stack. A miss is at infinity, and a bad ray gives NaN.
#version 450
layout(local_size_x = 16) in;
struct Box { vec3 low; int left; vec3 high; int right; };
layout(std430, binding = 0) readonly buffer Boxes { Box boxes[]; };
layout(std430, binding = 1) buffer Rays { vec4 rays[]; };
const float INFINITY = 1.0 / 0.0;

float entry(Box box, vec3 reciprocal) {
    vec3 a = box.low * reciprocal, b = box.high * reciprocal, near = min(a, b), far = max(a, b);
    float first = max(near.x, max(near.y, near.z)), last = min(far.x, min(far.y, far.z));
    return first <= last ? first : INFINITY;
}

void main() {
    vec4 ray = rays[gl_GlobalInvocationID.x];
    int stack[8], top = 0, hit = -1;
    float nearest = INFINITY;
    stack[top++] = 0;
    while (top > 0) {
        int index = stack[--top];
        float distance = entry(boxes[index], 1.0 / ray.xyz);
        if (!(distance < nearest)) continue;
        if (boxes[index].left < 0) {
            nearest = distance;
            hit = index;
        } else {
            stack[top++] = boxes[index].left;
            stack[top++] = boxes[index].right;
        }
    }
    float weight = ray.w < 0.3 ? uintBitsToFloat(0x7FC00000u) : ray.w;
    rays[gl_GlobalInvocationID.x] = vec4(nearest, hit, isinf(nearest), isnan(weight));
}
