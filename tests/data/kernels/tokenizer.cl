// A scanner whose gotos enter a cycle at two places, so its flow is irreducible.
kernel void tokenizer(global const char *text, global int4 *counts, int width) {
    global const char *at = text + get_global_id(0) * width, *end = at + width;
    int words = 0, numbers = 0, value = 0, total = 0;
    if (*at >= '0' && *at <= '9')
        goto number;
word:
    words++;
    do {
        if (++at == end)
            goto done;
    } while (*at < '0' || *at > '9');
number:
    numbers++;
    for (value = 0; *at >= '0' && *at <= '9';) {
        value = value % 1000 * 10 + *at - '0';
        if (++at == end)
            goto done;
    }
    total += value;
    if (*at != ';')
        goto word;
done:
    counts[get_global_id(0)] = (int4)(words, numbers, total, (int)(end - at));
}
