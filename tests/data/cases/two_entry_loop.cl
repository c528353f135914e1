// A cycle that can be entered at either of two blocks (irreducible), with values live around it and an exit from each.
// input: 7 64 1001 100000
// expect: 4 94 15262 5613
__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void main_kernel(global uint *data)
{
    uint id = get_global_id(0), x = data[id], trail = 0;
    if (x & 1) goto up;
down:
    trail = trail * 2 + x % 5;
    x >>= 1;
    if (x < 4) {
        data[id] = trail;
        return;
    }
    if (!(x & 2)) goto down;
up:
    trail = trail * 3 + 1;
    x += 3;
    if (trail <= 5000) goto down;
    data[id] = trail + x;
}
