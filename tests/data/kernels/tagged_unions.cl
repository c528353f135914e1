// Decodes packed, unaligned records whose payload is a union.
typedef union { float real; int whole; short halves[2]; uchar bytes[4]; } Payload;
typedef struct __attribute__((packed)) { uchar tag; Payload payload; ushort scale; } Record;

kernel void tagged_unions(global const Record *records, global float *values, global uint *bits) {
    size_t id = get_global_id(0);
    Payload payload = records[id].payload;
    float value;
    switch (records[id].tag % 4) {
    case 0:
        value = payload.whole / 65536;
        break;
    case 1:
        value = payload.halves[0] - payload.halves[1];
        break;
    case 2:
        value = payload.bytes[records[id].scale & 3];
        break;
    default:
        payload.bytes[3] = 0x3F;
        value = payload.real;
    }
    values[id] = value * records[id].scale;
    payload.real = value;
    bits[id] = payload.whole;
}
