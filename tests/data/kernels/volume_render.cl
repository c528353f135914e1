// Marches rays through a 3D image with the host's sampler, and colours by an integer image.
static float density(read_only image3d_t volume, sampler_t sampler, float3 at) {
    return read_imagef(volume, sampler, (float4)(at, 0)).x;
}

kernel void volume_render(read_only image3d_t volume, sampler_t sampler,
                          read_only image2d_t palette, global float4 *pixels) {
    int x = get_global_id(0), y = get_global_id(1);
    float4 colour = 0;
    for (int z = 0; z < get_image_depth(volume) && colour.w < 0.95f; z++) {
        float opacity = density(volume, sampler, (float3)(x + z, y, z) + 0.5f) * (1 - colour.w);
        uint4 entry = read_imageui(palette, (int2)(z % get_image_dim(palette).x, y & 1));
        colour += (float4)(convert_float3(entry.xyz) / 255, 1) * opacity;
    }
    pixels[y * get_global_size(0) + x] = colour;
}
