#include "formats/html_files.h"

#include "base/arena.h"
#include "formats/html_text.h"

#include <netinet/in.h>
#include <resolv.h>
#include <zlib.h>

extern const char html_files_script[];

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
