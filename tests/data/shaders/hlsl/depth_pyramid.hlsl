// One level of a hierarchical depth buffer.
Texture2D<float> source : register(t0);
RWTexture2D<float> farthest : register(u1);
RWTexture2D<uint4> summary : register(u2);

[numthreads(2, 2, 1)]
void computeMain(uint3 id : SV_DispatchThreadID) {
    uint2 size;
    farthest.GetDimensions(size.x, size.y);
    if (any(id.xy >= size)) return;
    float4 depths = float4(source[2 * id.xy], source[2 * id.xy + uint2(1, 0)],
                           source.Load(int3(2 * id.xy, 0), int2(0, 1)), source[2 * id.xy + 1]);
    farthest[id.xy] = max(farthest[id.xy], max(max(depths.x, depths.y), max(depths.z, depths.w)));
    summary[id.xy] = uint4(f32tof16(0.25 * floor(9 * depths.x)), firstbithigh(id.x),
        countbits(asuint(depths.z)), all(depths > 0.3));
}
