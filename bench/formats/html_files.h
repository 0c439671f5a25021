/* Files that a page carries within itself, compressed, so that it works when it is mailed alone. */
#ifndef CLAB_FORMATS_HTML_FILES_H
#define CLAB_FORMATS_HTML_FILES_H

#include <stdio.h>

/* Writes the script that opens them, once for a page, before the scripts that call its `unpack`. */
void html_files_write_assets(FILE *page);

/* Writes the bytes as an address for a quoted attribute. `await unpack(address)` gives a Response.
 */
void html_write_packed(FILE *page, const void *bytes, size_t size);

/* Writes a link, `a.file`, that downloads the bytes under `name`. */
void html_write_download(FILE *page, const char *name, const char *label, const void *bytes,
                         size_t size);

#endif
