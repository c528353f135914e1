// A tinted sprite. Registers t1 and s1 land on one binding, as they do without shifts.
cbuffer Screen : register(b0) { float2 scale; float2 offset; };
Texture2D atlas : register(t1);
SamplerState atlasSampler : register(s1);

struct Corner { float3 position : POSITION; float3 color : COLOR; float2 uv : TEXCOORD0; };
struct Varyings { float4 position : SV_Position; float3 color : COLOR; float2 uv : TEXCOORD0; };

Varyings vertexMain(Corner corner) {
    Varyings output;
    output.position = float4(corner.position.xy * (scale + 0.5) + 0.1 * offset, 0, 1);
    output.color = corner.color;
    output.uv = corner.uv;
    return output;
}

float4 fragmentMain(Varyings input) : SV_Target {
    float4 texel = atlas.Sample(atlasSampler, input.uv);
    clip(texel.a - 0.3);
    return float4(saturate(input.color) * texel.rgb, fmod(input.position.x - 8.0, 3.0));
}
