// Gradients of a loss by automatic differentiation, which writes loops that no person would.
[[vk::binding(0)]] RWStructuredBuffer<float4> parameters;

[Differentiable]
float loss(float4 p) {
    float total = 0;
    [MaxIters(4)] for (int i = 0; i < 4; i++) {
        let error = p.x * sin(p.y * i + p.z) + p.w - 0.2 * i;
        if (error > 0.9) continue;
        total += error * error * (1 + total);
    }
    return total;
}

[shader("compute")]
[numthreads(8, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID) {
    var pair = diffPair(parameters[id.x]);
    bwd_diff(loss)(pair, 1.0);
    parameters[id.x] -= 0.1 * pair.d;
}
