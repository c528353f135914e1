// A step of a cloth's springs, with a labelled break out of two loops.
struct Knot { float3 position; float pinned; float3 velocity; float strain; }
struct Settings { float stiffness; float rest; float2 wind[2]; float3x3 frame; }
[[vk::binding(0)]] StructuredBuffer<Knot> before;
[[vk::binding(1)]] RWStructuredBuffer<Knot> after;
[[vk::binding(2)]] ConstantBuffer<Settings> settings;
[[vk::constant_id(0)]] const int WIDTH = 2;

[shader("compute")]
[numthreads(4, 4, 1)]
void computeMain(int3 id : SV_DispatchThreadID) {
    var knot = before[id.y * WIDTH + id.x];
    var force = mul(settings.frame, float3(settings.wind[id.x & 1], -1));
    springs: for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            let other = id.xy + int2(x, y);
            if (all(other == id.xy) || any(other < 0) || any(other >= WIDTH)) continue;
            let apart = before[other.y * WIDTH + other.x].position - knot.position;
            knot.strain = length(apart) - settings.rest;
            if (knot.strain > 0.3) break springs;
            force += normalize(apart) * knot.strain * settings.stiffness;
        }
    }
    if (knot.pinned < 0.8) knot.velocity += 0.1 * force;
    knot.position += 0.1 * knot.velocity;
    after[id.y * WIDTH + id.x] = knot;
}
