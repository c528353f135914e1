// Blinn-Phong with a shadow map, from constant buffers with both matrix orders and packed offsets.
cbuffer Object : register(b0) { float4x4 world; row_major float4x4 viewProjection; float3 eye; };
cbuffer Sun : register(b1) {
    float3 direction : packoffset(c0);
    float shininess : packoffset(c0.w);
    float2 bias : packoffset(c2.z);
    float3x2 toShadow : packoffset(c3);
};
Texture2D<float> shadowMap : register(t2);
SamplerComparisonState shadowSampler : register(s3);
Texture2D albedoMap : register(t4);
SamplerState albedoSampler : register(s5);

struct Varyings {
    float4 position : SV_Position;
    float3 place : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    nointerpolation uint corner : CORNER;
};

Varyings vertexMain(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0,
    uint id : SV_VertexID) {
    float4 place = mul(world, float4(position, 1));
    Varyings output = { mul(place, viewProjection), place.xyz, mul((float3x3)world, normal), uv,
        id };
    return output;
}

float4 fragmentMain(Varyings input, bool front : SV_IsFrontFace) : SV_Target {
    float3 normal = normalize(front ? input.normal : -input.normal);
    float3 halfway = normalize(normalize(eye - input.place) + direction);
    float2 inShadow = mul(input.place, toShadow);
    float lit = shadowMap.SampleCmpLevelZero(shadowSampler, inShadow, input.place.z - 0.1 * bias.x)
        + shadowMap.SampleCmp(shadowSampler, inShadow, bias.y, int2(1, 1));
    float3 albedo = albedoMap.Sample(albedoSampler, input.uv).rgb;
    float highlight = pow(abs(dot(normal, halfway)), 16 * shininess);
    return float4(lerp(0.1 * albedo, albedo * dot(normal, direction) + highlight, lit),
        input.corner + 1);
}
