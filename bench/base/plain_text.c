#include "base/plain_text.h"

#include "common/memory.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    LONGEST_CHARACTER = 4, /* bytes of UTF-8 */
    LONGEST_STEM = 60      /* bytes; three stems fit in the 255 of a file name */
};

typedef struct character {
    uint32_t code;
    size_t size;
    bool valid;
} character;

typedef struct code_range {
    uint32_t first, last;
} code_range;

static const code_range CONTROLS[] = {{0, 0x1f}, {0x7f, 0x9f}, {0x2028, 0x202e}};
static const code_range NOT_CHARACTERS[] = {
    {0xd800, 0xdfff}, {0xfffe, 0xffff}, {0x110000, UINT32_MAX}};
static const code_range COMBINING[] = {
    {0x300, 0x36f}, {0x200b, 0x200f}, {0x3099, 0x309a}, {0xfe00, 0xfe0f}};
/* The East Asian scripts and emoji, which take two columns. */
static const code_range WIDE[] = {{0x1100, 0x115f}, {0x2e80, 0xa4cf},   {0xac00, 0xd7a3},
                                  {0xf900, 0xfaff}, {0xfe30, 0xfe6f},   {0xff00, 0xff60},
                                  {0xffe0, 0xffe6}, {0x1f300, 0x1faff}, {0x20000, 0x3fffd}};

static bool in_ranges(uint32_t code, const code_range *ranges, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

#define IS_AMONG(code, ranges) in_ranges(code, ranges, CLAB_COUNT_OF(ranges))

static character decode(const char *text) {
    static const uint32_t LEAST_CODE_OF_SIZE[] = {0, 0, 0x80, 0x800, 0x10000};
    const character stray = {'?', 1, false};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return (character){bytes[0], 1, true};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return stray;
    const size_t size = (size_t)2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return stray;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < LEAST_CODE_OF_SIZE[size] || IS_AMONG(code, NOT_CHARACTERS))
        return stray;
    return (character){code, size, true};
}

static int width_of(character next) {
    if (IS_AMONG(next.code, COMBINING))
        return 0;
    return IS_AMONG(next.code, WIDE) ? 2 : 1;
}

plain_text plain_format(const char *format, ...) {
    plain_text result;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

plain_text plain_line(const char *text) {
    plain_text line;
    size_t length = 0;
    while (*text && length + LONGEST_CHARACTER < sizeof line.text) {
        const character next = decode(text);
        if (next.valid && !IS_AMONG(next.code, CONTROLS)) {
            memcpy(line.text + length, text, next.size);
            length += next.size;
        } else {
            line.text[length++] = next.valid ? ' ' : '?';
        }
        text += next.size;
    }
    line.text[length] = '\0';
    return line;
}

int plain_width(const char *line) {
    int width = 0;
    for (; *line; line += decode(line).size)
        width += width_of(decode(line));
    return width;
}

/* The bytes of the longest start of a line that takes at most `width` columns. */
static int bytes_within(const char *line, int width) {
    const char *end = line;
    for (; *end && width_of(decode(end)) <= width; end += decode(end).size)
        width -= width_of(decode(end));
    return (int)(end - line);
}

plain_text plain_shorten(const char *text, int width) {
    static const char GAP[] = "...";
    const plain_text line = plain_line(text);
    const int whole = plain_width(line.text);
    if (whole <= width)
        return line;
    /* One column is spare, for a wide character that straddles the start of the tail. */
    const int half = (width - (int)strlen(GAP) - 1) / 2;
    return plain_format("%.*s%s%s", bytes_within(line.text, half), line.text, GAP,
                        line.text + bytes_within(line.text, whole - half));
}

static bool belongs_in_stem(character next) {
    if (next.code < 0x80)
        return isalnum((int)next.code);
    return !IS_AMONG(next.code, CONTROLS);
}

plain_text plain_file_stem(const char *text) {
    plain_text stem = {""};
    size_t length = 0;
    bool after_gap = false;
    for (; *text && length < LONGEST_STEM; text += decode(text).size) {
        const character next = decode(text);
        if (belongs_in_stem(next)) {
            if (after_gap && length > 0)
                stem.text[length++] = '-';
            memcpy(stem.text + length, text, next.size);
            length += next.size;
        }
        after_gap = !belongs_in_stem(next);
    }
    return length > 0 ? stem : plain_format("unnamed");
}

plain_text plain_shell_word(const char *text) {
    bool plain = text[0] != '\0';
    for (const char *byte = text; *byte; byte++)
        plain = plain && (isalnum((unsigned char)*byte) || strchr("_-+./:,", *byte));
    if (plain)
        return plain_format("%s", text);
    plain_text word = {"'"};
    for (const char *quote; (quote = strchr(text, '\'')); text = quote + 1)
        word = plain_format("%s%.*s'\\''", word.text, (int)(quote - text), text);
    return plain_format("%s%s'", word.text, text);
}

void plain_write_cell(FILE *stream, const char *text) {
    const plain_text line = plain_line(text);
    const bool formula = line.text[0] && strchr("=+-@", line.text[0]);
    const bool quoted = strpbrk(line.text, ",\"") != NULL;
    fprintf(stream, "%s%s", quoted ? "\"" : "", formula ? "'" : "");
    for (const char *byte = line.text; *byte; byte++) {
        if (*byte == '"')
            fputc('"', stream);
        fputc(*byte, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}
