// A table-driven cyclic checksum, with its tables in constant memory, and the result in hex.
constant ushort NIBBLES[16] = {
    0x0000, 0x1021, 0x2042, 0x3063, 0x4084, 0x50A5, 0x60C6, 0x70E7,
    0x8108, 0x9129, 0xA14A, 0xB16B, 0xC18C, 0xD1AD, 0xE1CE, 0xF1EF,
};
constant char DIGITS[] = "0123456789abcdef";

kernel void checksum_table(constant uchar *packets, global char *hex, int length) {
    size_t id = get_global_id(0);
    ushort sum = 0xFFFF;
#pragma unroll 2
    for (int i = 0; i < length; i++) {
        uchar byte = packets[id * length + i];
        sum = sum << 4 ^ NIBBLES[sum >> 12 ^ byte >> 4];
        sum = sum << 4 ^ NIBBLES[sum >> 12 ^ (byte & 15)];
    }
    for (int digit = 0; digit < 4; digit++)
        hex[5 * id + digit] = DIGITS[sum >> (12 - 4 * digit) & 15];
    hex[5 * id + 4] = '\n';
}
