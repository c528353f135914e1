// Interprets a material's byte code, with cases that fall through and leave the loop.
#version 450
layout(local_size_x = 16) in;
layout(std430, binding = 0) buffer Programs { uvec2 programs[]; };
int registers[2] = {1, 2};

int run(uint code) {
    for (int steps = 0; steps < 10; steps++, code >>= 3) {
        switch (code & 7u) {
        case 0u:
            registers[1] = -registers[1];
        case 1u:
            registers[0] += registers[1];
            break;
        case 2u:
            if (registers[0] < 0) continue;
            registers[0] *= 3;
        default:
            registers[1] ^= registers[0];
            if ((registers[1] & 1) == 0) break;
        case 5u:
            registers = int[](registers[1], registers[0]);
            break;
        case 7u:
            if (steps > 4) return steps;
        }
        registers[1]++;
    }
    return -1;
}

void main() {
    uint id = gl_GlobalInvocationID.x;
    int stop = run(programs[id].x);
    programs[id] = uvec2(registers[0] * 16 + stop, registers[1]);
}
