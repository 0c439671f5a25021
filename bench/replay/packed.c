#include "replay/format.h"

#include "base/memory_stream.h"

#include <string.h>

/* The first half ends a number, and the second half says that higher digits follow. */
static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

enum {
    BASE = 32,
    MOST_DIGITS = 11, /* of twice the change between two of the largest integers */
    SKIP = '.',
    SHORTEST_SKIP = 3 /* fewer zeros are no longer when written out */
};

static void write_number(FILE *stream, uint64_t number) {
    for (; number >= BASE; number /= BASE)
        fputc(DIGITS[BASE + number % BASE], stream);
    fputc(DIGITS[number], stream);
}

static void write_zeros(FILE *stream, size_t count) {
    if (count >= SHORTEST_SKIP) {
        fputc(SKIP, stream);
        write_number(stream, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        write_number(stream, 0);
}

json_t *packed_changes(const int64_t *before, const int64_t *now, size_t count) {
    memory_stream text;
    memory_stream_open(&text);
    for (size_t i = 0, written = 0; i < count; i++) {
        const int64_t change = now[i] - before[i];
        if (change == 0)
            continue;
        write_zeros(text.stream, i - written);
        write_number(text.stream, (uint64_t)(change > 0 ? 2 * change : -2 * change - 1));
        written = i + 1;
    }
    json_t *packed = json_string(memory_stream_text(&text));
    memory_stream_close(&text);
    return packed;
}

/* Negative if there is no whole number here. */
static int64_t read_number(const char **text) {
    int64_t number = 0;
    int64_t weight = 1;
    for (int place = 0; place < MOST_DIGITS && **text; place++, weight *= BASE) {
        const char *digit = strchr(DIGITS, *(*text)++);
        if (!digit)
            break;
        number += (digit - DIGITS) % BASE * weight;
        if (digit - DIGITS < BASE)
            return number;
    }
    return -1;
}

bool packed_apply(const char *text, int64_t *values, size_t count) {
    for (size_t next = 0; *text;) {
        const bool skips = *text == SKIP;
        text += skips;
        const int64_t number = read_number(&text);
        if (number < 0 || next >= count)
            return false;
        if (skips) {
            next += (size_t)number;
            continue;
        }
        values[next] += number % 2 ? -(number + 1) / 2 : number / 2;
        if (llabs(values[next++]) > PACKED_LARGEST)
            return false;
    }
    return true;
}
