#include "formats/html.h"

#include "base/arena.h"

#include <ctype.h>
#include <limits.h>
#include <netinet/in.h>
#include <resolv.h>
#include <string.h>
#include <utf8proc.h>
#include <zlib.h>

extern const char html_files_script[];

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

void html_files_write_assets(FILE *page) {
    fprintf(page, "<script>\n%s</script>\n", html_files_script);
}

void html_write_packed(FILE *page, const void *bytes, size_t size) {
    arena memory = {0};
    uLongf packed_size = compressBound(size);
    unsigned char *packed = arena_take(&memory, packed_size);
    if (compress2(packed, &packed_size, bytes, size, Z_BEST_COMPRESSION) != Z_OK)
        out_of_memory();
    const size_t room = 4 * (packed_size / 3 + 2);
    char *text = arena_take(&memory, room);
    (void)b64_ntop(packed, packed_size, text, room);
    fprintf(page, "data:application/zlib;base64,%s", text);
    arena_release(&memory);
}

void html_write_download(FILE *page, const char *name, const char *label, const void *bytes,
                         size_t size) {
    fputs("<a class=\"file\" download=\"", page);
    html_write_text(page, name);
    fputs("\" data-packed=\"", page);
    html_write_packed(page, bytes, size);
    fputs("\">", page);
    html_write_text(page, label);
    fputs("</a>\n", page);
}
