// Paints the Mandelbrot set, one work-item for each pixel.
//
// mandelbrot.ll is this file as clang 19 compiles it:
//   clang --target=spir64 -cl-std=CL1.2 -O2 -fno-discard-value-names -S -emit-llvm mandelbrot.cl

kernel void mandelbrot(global uchar4 *pixels, float2 corner, float pitch, int limit) {
    size_t x = get_global_id(0), y = get_global_id(1);
    float2 c = corner + pitch * (float2)(x, y), z = 0;
    int steps = 0;
    while (steps < limit && dot(z, z) <= 4) {
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        steps++;
    }
    uchar shade = 255 * steps / limit;
    pixels[y * get_global_size(0) + x] = (uchar4)(shade, shade, 128 + shade / 2, 255);
}
