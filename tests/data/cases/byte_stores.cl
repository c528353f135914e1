// Work-items store neighbouring bytes and shorts of the same words; a target with only 32-bit stores must lose none of them.
// input: 2164211713 0 0 0 2864434397
// expect: 2164211713 3372795720 12582915 4269867005 62587357
__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void main_kernel(global uint *data)
{
    uint id = get_global_id(0);
    global uchar *bytes = (global uchar *)data;
    global short *shorts = (global short *)(data + 2);
    bytes[4 + id] = bytes[3 - id] + 200;
    shorts[id] = (char)bytes[id] * 3;
    if (id & 1) bytes[16 + id] = id;
}
