// A small stack machine: a switch in a loop, and a second switch that becomes a lookup table.
static int cost(uchar code) {
    switch (code) {
    case 0: return 2;
    case 1: return 7;
    case 2: return 3;
    case 3: return 19;
    case 4: return 5;
    case 5: return 41;
    case 6: return 11;
    default: return 1;
    }
}

kernel void bytecode(global const uchar *programs, global uint2 *results, int length) {
    global const uchar *code = programs + get_global_id(0) * length;
    uint stack[4] = {1, 2, 3, 4}, top = 0, spent = 0;
    for (int at = 0; at < length; at++) {
        uchar operation = code[at] % 11;
        uint *x = &stack[top & 3], y = stack[(top - 1) & 3];
        switch (operation) {
        case 0: stack[++top & 3] = code[at]; break;
        case 1: *x += y; break;
        case 2: *x = *x * y + 1; break;
        case 3: if (y == 0) goto halt; *x /= y; break;
        case 4: case 7: top--; continue;
        case 5: *x = (int)*x >> (y & 31); break;
        case 6: if (*x & 1) at += 2; break;
        case 8: *x = y > *x ? y - *x : 0; break;
        case 9: if (spent > 150) goto halt;
        default: *x = ~*x;
        }
        spent += cost(operation);
    }
halt:
    results[get_global_id(0)] = (uint2)(stack[top & 3], spent);
}
