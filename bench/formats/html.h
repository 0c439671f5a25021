/* What a page holds: users' text, which stays text, and files. It carries those within itself,
 * compressed, so that it works when it is mailed alone. */
#ifndef CLAB_FORMATS_HTML_H
#define CLAB_FORMATS_HTML_H

#include <stdio.h>

/* Writes valid UTF-8, escaped for an element's text and for a quoted attribute. A stray byte
 * becomes '?', and a control character other than a line feed becomes a space. */
void html_write_text(FILE *stream, const char *text);

/* Writes <TAG>text</TAG>. The tag may have attributes, and is not escaped; the text is. */
void html_write_element(FILE *stream, const char *tag, const char *text);

/* Writes the script that opens files, once for a page, before the scripts that call its `unpack`.
 */
void html_files_write_assets(FILE *page);

/* Writes the bytes as an address for a quoted attribute. `await unpack(address)` gives a Response.
 */
void html_write_packed(FILE *page, const void *bytes, size_t size);

/* Writes a link, `a.file`, that downloads the bytes under `name`. */
void html_write_download(FILE *page, const char *name, const char *label, const void *bytes,
                         size_t size);

#endif
