// Instanced triangles. Slang counts vertices and instances from the draw's first, as Direct3D does.
struct Billboard { float2 centre; float size; float spin; float4 color; }
struct Varyings { float4 position : SV_Position; float2 corner : CORNER;
    nointerpolation uint index : INDEX; }
[[vk::binding(0)]] StructuredBuffer<Billboard> billboards;
[[vk::binding(1)]] Sampler2DArray flipbook;
[[vk::push_constant]] ConstantBuffer<float4> fog;
static const float2 corners[3] = { float2(-1, -1), float2(1, -1), float2(0, 1) };

[shader("vertex")]
Varyings vertexMain(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    let billboard = billboards[instance];
    let turn = float2x2(cos(billboard.spin), -sin(billboard.spin), sin(billboard.spin),
        cos(billboard.spin));
    let place = billboard.centre - 0.5 + mul(turn, corners[vertex]) * (0.5 + billboard.size);
    return { float4(place, 0.2 + 0.5 * billboard.spin, 1), corners[vertex], instance };
}

[shader("fragment")]
float4 fragmentMain(Varyings input) : SV_Target {
    if (length(input.corner) > 0.9) discard;
    let texel = flipbook.Sample(float3(input.corner, input.index));
    return lerp(texel * billboards[input.index].color, fog, input.position.z);
}
