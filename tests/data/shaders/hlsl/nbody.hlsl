// Gravity between all pairs, a tile of bodies at a time.
struct Body { float3 position; float mass; float3 velocity; float age; };
StructuredBuffer<Body> before : register(t0);
RWStructuredBuffer<Body> after : register(u1);
cbuffer Step : register(b2) { float delta; float softening; uint tiles; };
groupshared float4 tile[8];

[numthreads(8, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID, uint local : SV_GroupIndex) {
    Body body = before[id.x];
    float3 pull = 0;
    for (uint t = 0; t < tiles; t++) {
        tile[local] = float4(before[8 * t + local].position, before[8 * t + local].mass);
        GroupMemoryBarrierWithGroupSync();
        [unroll] for (uint i = 0; i < 8; i++) {
            float3 apart = tile[i].xyz - body.position;
            pull += apart * tile[i].w * pow(rsqrt(dot(apart, apart) + softening), 3);
        }
        GroupMemoryBarrierWithGroupSync();
    }
    body.velocity = mad(pull, delta, body.velocity);
    body.position += delta * body.velocity;
    after[id.x] = body;
}
