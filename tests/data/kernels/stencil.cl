// One step of heat flow on a three-dimensional grid whose faces are insulated.
static float cell(global const float *grid, int3 at, int3 size) {
    at = clamp(at, (int3)0, size - 1);
    return grid[mad24(mad24(at.z, size.y, at.y), size.x, at.x)];
}

kernel void stencil(global const float *restrict before, global float *restrict after, float rate) {
    int3 at = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    int3 size = (int3)(get_global_size(0), get_global_size(1), get_global_size(2));
    float centre = cell(before, at, size), flow = 0;
    int3 step = (int3)(1, 0, 0);
    for (int axis = 0; axis < 3; axis++, step = step.zxy)
        flow += cell(before, at + step, size) + cell(before, at - step, size) - 2 * centre;
    after[(at.z * size.y + at.y) * size.x + at.x] = centre + rate * flow;
}
