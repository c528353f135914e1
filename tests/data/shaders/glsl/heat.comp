// A step of heat flow between the layers of a volume, accumulated in an image that is read and
// written.
#version 450
layout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;
layout(binding = 0, r32f) uniform readonly image3D before;
layout(binding = 1, r32f) uniform image2DArray total;
layout(binding = 2, rgba32i) uniform writeonly iimage3D gradient;

float at(ivec3 place) { return imageLoad(before, clamp(place, ivec3(0), imageSize(before) - 1)).r; }

void main() {
    ivec3 place = ivec3(gl_GlobalInvocationID);
    vec3 slope;
    float flow = -6.0 * at(place);
    for (int axis = 0; axis < 3; axis++) {
        ivec3 offset = ivec3(0);
        offset[axis] = 1;
        slope[axis] = at(place + offset) - at(place - offset);
        flow += at(place + offset) + at(place - offset);
    }
    imageStore(total, place, imageLoad(total, place) + 0.1 * flow);
    imageStore(gradient, place, ivec4(100.0 * slope, imageSize(total).z));
}
