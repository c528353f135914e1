// Each way to read, write and measure an image.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable

kernel void reads(image2d_t plane, image3d_t volume, image2d_array_t layers, image2d_depth_t depth,
                  image2d_msaa_t samples, sampler_t given, global float4 *f, global int4 *i) {
    const sampler_t fixed = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
    f[0] = read_imagef(plane, given, f[0].xy);
    f[1] = read_imagef(plane, fixed, f[1].xy, 2.0f);
    f[2] = read_imagef(plane, i[0].xy);
    f[3] = read_imagef(volume, given, f[0], f[1], f[2]);
    f[4] = read_imagef(depth, given, f[0].xy);
    f[5] = read_imagef(depth, i[0].xy);
    f[6] = read_imagef(samples, i[0].xy, 2);
    i[1] = read_imagei(volume, given, i[1]);
    i[2] = read_imagei(layers, i[2]);
}

kernel void writes(write_only image2d_t plane, read_write image1d_t row, global float4 *f, int4 i) {
    write_imagef(plane, i.xy, f[0]);
    write_imagei(plane, i.xy, i);
    write_imageh(row, i.x, read_imageh(row, i.y));
}

kernel void sizes(image2d_t plane, image3d_t volume, image2d_array_t layers, image1d_buffer_t row,
                  image2d_msaa_t samples, global int4 *i) {
    i[0] = get_image_dim(volume);
    i[1] = (int4)(get_image_dim(plane), get_image_height(plane), get_image_depth(volume));
    i[2] = (int4)(get_image_dim(layers), get_image_array_size(layers), get_image_width(row));
    i[3] = (int4)(get_image_channel_order(plane), get_image_channel_data_type(plane),
                  get_image_num_mip_levels(plane), get_image_num_samples(samples));
}
