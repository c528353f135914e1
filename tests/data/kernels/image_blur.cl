// A 3x3 blur through a constant sampler that clamps at the edges.
constant sampler_t EDGE = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void image_blur(read_only image2d_t source, write_only image2d_t target) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= get_image_width(target) || at.y >= get_image_height(target))
        return;
    float4 sum = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += read_imagef(source, EDGE, at + (int2)(x, y)) * (float)(4 >> (abs(x) + abs(y)));
    write_imagef(target, at, sum / 16);
}
