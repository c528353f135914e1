// Escape times, from a loop with two exits. Contraction is off, so every rounding is fixed.
#pragma OPENCL FP_CONTRACT OFF

kernel void mandelbrot(global ushort *times, float2 corner, float pitch, int limit) {
    float2 c = corner + (float2)(get_global_id(0), get_global_id(1)) * pitch, z = 0;
    int time = 0;
    for (; time < limit; time++) {
        float2 square = z * z;
        if (square.x + square.y > 4)
            break;
        z = (float2)(square.x - square.y, 2 * z.x * z.y) + c;
    }
    times[get_global_id(1) * get_global_size(0) + get_global_id(0)] = time;
}
