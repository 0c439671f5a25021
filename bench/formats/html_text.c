#include "formats/html_text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <utf8proc.h>

static const char *const ENTITIES[SCHAR_MAX + 1] = {
    ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};

void html_write_text(FILE *stream, const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t size =
            utf8proc_iterate((const utf8proc_uint8_t *)text, end - text, &code);
        if (size < 0)
            fputc('?', stream);
        else if (size > 1)
            fwrite(text, 1, (size_t)size, stream);
        else if (ENTITIES[code])
            fputs(ENTITIES[code], stream);
        else
            fputc(iscntrl(code) && code != '\n' ? ' ' : code, stream);
        text += size < 0 ? 1 : size;
    }
}

void html_write_element(FILE *stream, const char *tag, const char *text) {
    fprintf(stream, "<%s>", tag);
    html_write_text(stream, text);
    fprintf(stream, "</%.*s>", (int)strcspn(tag, " "), tag);
}
