// A lens blur that reads one depth texture by gathers, loads and its size, into two targets.
struct Lens { float focus; float aperture; };
[[vk::push_constant]] ConstantBuffer<Lens> lens;
[[vk::constant_id(3)]] const int RINGS = 1;
Texture2D scene : register(t0);
Texture2D<float> depths : register(t1);
SamplerState bilinear : register(s2);

void vertexMain(uint id : SV_VertexID, out float4 position : SV_Position,
    out float2 uv : TEXCOORD0) {
    uv = float2((id << 1) & 2, id & 2);
    position = float4(uv * float2(2, -2) + float2(-1, 1), 0, 1);
}

struct Targets { float4 color : SV_Target0; float4 confusion : SV_Target1; };

Targets fragmentMain(float4 position : SV_Position, float2 uv : TEXCOORD0) {
    uint width, height, levels;
    scene.GetDimensions(0, width, height, levels);
    float radius = abs(depths.Load(int3(position.xy / 2, 0)) - lens.focus) * lens.aperture / width;
    Targets targets = (Targets)0;
    [loop] for (int ring = 1; ring <= RINGS; ring++) {
        [unroll] for (int spoke = 0; spoke < 4; spoke++) {
            float2 along;
            sincos(1.57 * spoke + ring, along.y, along.x);
            targets.color += scene.SampleLevel(bilinear, uv + along * radius * ring, levels
                * radius);
        }
    }
    targets.confusion = scene.GatherGreen(bilinear, uv + 0.01) * rcp(height)
        + scene.SampleBias(bilinear, uv, 2.0);
    return targets;
}
