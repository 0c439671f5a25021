/* Writing users' text into a page so that it stays text. */
#ifndef CLAB_FORMATS_HTML_TEXT_H
#define CLAB_FORMATS_HTML_TEXT_H

#include <stdio.h>

/* Writes valid UTF-8, escaped for an element's text and for a quoted attribute. A stray byte
 * becomes '?', and a control character other than a line feed becomes a space. */
void html_write_text(FILE *stream, const char *text);

/* Writes <TAG>text</TAG>. The tag may have attributes, and is not escaped; the text is. */
void html_write_element(FILE *stream, const char *tag, const char *text);

#endif
