#include "formats/html_text.h"

#include "common/memory.h"

#include <ctype.h>

enum { FIRST_TRAIL = 0x80, LAST_TRAIL = 0xbf };

/* The well-formed sequences of UTF-8 beyond ASCII, by the ranges of their first two bytes. */
static const struct sequence {
    unsigned char first_lead, last_lead, first_trail, last_trail, size;
} SEQUENCES[] = {{0xc2, 0xdf, 0x80, 0xbf, 2}, {0xe0, 0xe0, 0xa0, 0xbf, 3},
                 {0xe1, 0xec, 0x80, 0xbf, 3}, {0xed, 0xed, 0x80, 0x9f, 3},
                 {0xee, 0xef, 0x80, 0xbf, 3}, {0xf0, 0xf0, 0x90, 0xbf, 4},
                 {0xf1, 0xf3, 0x80, 0xbf, 4}, {0xf4, 0xf4, 0x80, 0x8f, 4}};

static const char *const ENTITIES[FIRST_TRAIL] = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};

/* 0 if no well-formed sequence starts here. */
static size_t sequence_size(const unsigned char *bytes) {
    for (size_t i = 0; i < CLAB_COUNT_OF(SEQUENCES); i++) {
        const struct sequence *form = &SEQUENCES[i];
        if (bytes[0] < form->first_lead || bytes[0] > form->last_lead ||
            bytes[1] < form->first_trail || bytes[1] > form->last_trail)
            continue;
        size_t size = 2;
        while (size < form->size && bytes[size] >= FIRST_TRAIL && bytes[size] <= LAST_TRAIL)
            size++;
        return size == form->size ? size : 0;
    }
    return 0;
}

static void write_byte(FILE *stream, unsigned char byte) {
    if (byte >= FIRST_TRAIL)
        fputc('?', stream);
    else if (ENTITIES[byte])
        fputs(ENTITIES[byte], stream);
    else
        fputc(iscntrl(byte) && byte != '\n' ? ' ' : byte, stream);
}

void html_write_text(FILE *stream, const char *text) {
    for (const unsigned char *bytes = (const unsigned char *)text; *bytes;) {
        const size_t size = sequence_size(bytes);
        if (size > 0)
            fwrite(bytes, 1, size, stream);
        else
            write_byte(stream, *bytes);
        bytes += clab_max_size(size, 1);
    }
}

/* JSON has a '<' only inside strings, where the escape means the same. */
static int write_without_tags(const char *text, size_t size, void *stream) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003c", stream);
        else
            fputc(text[i], stream);
    }
    return 0;
}

void html_write_json(FILE *stream, const json_t *value) {
    (void)json_dump_callback(value, write_without_tags, stream, JSON_COMPACT | JSON_ENCODE_ANY);
}
