// Averages a picture's brightness with wave operations and atomics, and writes it exposed.
[[vk::binding(0)]] Texture2D<float4> scene;
[[vk::binding(1)]] [format("rgba16f")] WTexture2D<float4> exposed;
[[vk::binding(2)]] RWStructuredBuffer<Atomic<uint>> totals;
groupshared uint sum;

[shader("compute")]
[numthreads(16, 1, 1)]
void computeMain(uint3 group : SV_GroupID, uint local : SV_GroupIndex) {
    let pixel = 4 * group.xy + uint2(local % 4, local / 4);
    if (local == 0) sum = 0;
    GroupMemoryBarrierWithGroupSync();
    let color = scene[pixel];
    let brightness = WaveActiveSum(uint(255 * dot(color.rgb, float3(0.2, 0.7, 0.1))));
    if (WaveIsFirstLane()) InterlockedAdd(sum, brightness);
    GroupMemoryBarrierWithGroupSync();
    if (local == 0) totals[0].add(sum);
    totals[1].max(brightness);
    exposed.Store(pixel, color * 2048 / sum);
}
