// Layered materials through an interface and generics, with both stages in one module.
struct Camera { float4x4 viewProjection; float4x4 model; float3 eye; }
struct Surface { float3 normal; float3 toEye; float2 uv; }
struct Varyings { float4 position : SV_Position; Surface surface; }
struct Maps { Texture2D albedo; SamplerState sampler; Sampler2D coat; }

[[vk::binding(0, 0)]] ConstantBuffer<Camera> camera;
[[vk::binding(0, 1)]] ParameterBlock<Maps> maps;

interface IMaterial { float3 shade(Surface surface, float3 toLight); }

struct Matte : IMaterial {
    float3 albedo;
    float3 shade(Surface surface, float3 toLight) { return albedo
        * abs(dot(surface.normal, toLight)); }
}

struct Coated<Base : IMaterial> : IMaterial {
    Base base;
    float gloss;
    float3 shade(Surface surface, float3 toLight) {
        let highlight = saturate(dot(reflect(-toLight, surface.normal), surface.toEye));
        return lerp(base.shade(surface, toLight), float3(highlight * highlight), gloss);
    }
}

[shader("vertex")]
Varyings vertexMain(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
    let world = mul(camera.model, float4(position, 1));
    return { mul(camera.viewProjection, world),
        { mul((float3x3)camera.model, normal), camera.eye - world.xyz, uv } };
}

[shader("fragment")]
float4 fragmentMain(Varyings input) : SV_Target {
    Surface surface = { normalize(input.surface.normal), normalize(input.surface.toEye),
        input.surface.uv };
    Coated<Matte> material = { { maps.albedo.Sample(maps.sampler, surface.uv).rgb },
        maps.coat.Sample(surface.uv).r };
    return float4(material.shade(surface, normalize(float3(1, 2, 3))), 1);
}
