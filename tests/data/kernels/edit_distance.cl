// The edit distance from each zero-terminated word to one pattern, ignoring case.
#define WIDTH 16

static char lower(char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; }

kernel void edit_distance(global const char *words, global const char *pattern,
                          global uchar *distances) {
    uchar row[WIDTH + 1];
    int length = 0;
    while (length < WIDTH && pattern[length])
        length++;
    for (int i = 0; i <= length; i++)
        row[i] = i;
    for (global const char *c = words + get_global_id(0) * WIDTH; *c; c++) {
        uchar diagonal = row[0]++;
        for (int i = 1; i <= length; i++) {
            uchar replace = diagonal + (lower(*c) != lower(pattern[i - 1]));
            diagonal = row[i];
            row[i] = min(replace, (uchar)(min(row[i], row[i - 1]) + 1));
        }
    }
    distances[get_global_id(0)] = row[length];
}
