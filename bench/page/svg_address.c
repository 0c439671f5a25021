#include "page/svg_address.h"

#include "common/memory.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static const char LAYOUT[] = "\n\t";

/* Within a tag. These attributes repeat SVG's defaults, and the points after a path's first are
 * joined by lines anyway. */
static const struct shorthand {
    const char *text, *shorter;
} SHORTHANDS[] = {{" stroke-linecap=\"butt\"", ""},
                  {" stroke-linejoin=\"miter\"", ""},
                  {" stroke-width=\"1.00\"", ""},
                  {" class=\"gridline\"", ""},
                  {"\n\t\tL", " "},
                  {" L", " "},
                  {"\"", "'"},
                  {"\n", " "},
                  {"\t", " "}};

static bool starts(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void write_byte(FILE *stream, char byte) {
    if (byte < ' ' || byte > '~' || strchr("\"#%&", byte))
        fprintf(stream, "%%%02X", (unsigned)(unsigned char)byte);
    else
        fputc(byte, stream);
}

static const struct shorthand *shorthand_at(const char *text) {
    for (size_t i = 0; i < CLAB_COUNT_OF(SHORTHANDS); i++)
        if (*text == SHORTHANDS[i].text[0] && starts(text, SHORTHANDS[i].text))
            return &SHORTHANDS[i];
    return NULL;
}

/* A line needs no more than tenths of a pixel. */
static bool is_hundredths(const char *digit) {
    return isdigit((unsigned char)*digit) && digit[-2] == '.' &&
           (digit[1] == ',' || digit[1] == ' ');
}

static void write_tag(FILE *stream, const char *tag, const char *end) {
    const bool line = starts(tag, "<path stroke=");
    for (const char *at = tag; at < end;) {
        const struct shorthand *found = shorthand_at(at);
        if (found)
            fputs(found->shorter, stream);
        else if (!line || !is_hundredths(at))
            write_byte(stream, *at);
        at += found ? strlen(found->text) : 1;
    }
}

/* Users' text lies between the tags, where gnuplot has escaped every '<'. */
void svg_write_address(FILE *stream, const char *svg) {
    fputs("data:image/svg+xml,", stream);
    while (*(svg += strspn(svg, LAYOUT))) {
        if (*svg != '<') {
            write_byte(stream, *svg++);
            continue;
        }
        const char *end = svg + strcspn(svg, ">");
        end += *end == '>';
        const char *next = end + strspn(end, LAYOUT);
        const bool empty_group = starts(svg, "<g ") && starts(next, "</g>");
        if (!empty_group)
            write_tag(stream, svg, end);
        svg = empty_group ? next + strlen("</g>") : end;
    }
}
