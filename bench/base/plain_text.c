#include "base/plain_text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <utf8proc.h>

enum {
    LONGEST_CHARACTER = 4, /* bytes of UTF-8 */
    LONGEST_STEM = 60      /* bytes; three stems fit in the 255 of a file name */
};

typedef struct character {
    utf8proc_int32_t code;
    size_t size;
    bool valid;
} character;

/* XML, and so SVG, forbids U+FFFE and U+FFFF. */
static character decode(const char *text) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(
        (const utf8proc_uint8_t *)text, (utf8proc_ssize_t)strnlen(text, LONGEST_CHARACTER), &code);
    if (size <= 0 || code == 0xfffe || code == 0xffff)
        return (character){'?', 1, false};
    return (character){code, (size_t)size, true};
}

/* The range holds those that end a line, or turn the rest of it around. */
static bool is_control(character next) {
    return utf8proc_category(next.code) == UTF8PROC_CATEGORY_CC ||
           (next.code >= 0x2028 && next.code <= 0x202e);
}

static int width_at(const char *text) {
    return utf8proc_charwidth(decode(text).code);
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
        if (next.valid && !is_control(next)) {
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
        width += width_at(line);
    return width;
}

/* The bytes of the longest start of a line that takes at most `width` columns. */
static int bytes_within(const char *line, int width) {
    const char *end = line;
    for (; *end && width_at(end) <= width; end += decode(end).size)
        width -= width_at(end);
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
    return next.size == 1 ? isalnum(next.code) : !is_control(next);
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
