// Structs with padding: copied whole, passed and returned by value, and one as an argument.
typedef struct { float3 position, velocity; float mass; uchar bounces; short age; } Particle;
typedef struct { float step, drag; int steps; float floor; } Settings;

__attribute__((noinline)) Particle advance(Particle p, Settings settings) {
    p.velocity += ((float3)(0, -9.81f, 0) - p.velocity * settings.drag / p.mass) * settings.step;
    p.position += p.velocity * settings.step;
    if (p.position.y < settings.floor) {
        p.position.y = 2 * settings.floor - p.position.y;
        p.velocity.y *= -0.5f;
        p.bounces++;
    }
    p.age--;
    return p;
}

kernel void particles(global Particle *all, Settings settings) {
    Particle p = all[get_global_id(0)];
    for (int i = 0; i < settings.steps; i++)
        p = advance(p, settings);
    all[get_global_id(0)] = p;
}
