/* Users' text, made fit to be shown on one line, to name a file or to fill a CSV cell. */
#ifndef CLAB_BASE_PLAIN_TEXT_H
#define CLAB_BASE_PLAIN_TEXT_H

#include <limits.h>
#include <stdio.h>

/* A string by value, so that nobody has to free it. It has room for more than the longest path:
 * the system refuses one that was cut short, rather than opening another file. */
typedef struct plain_text {
    char text[PATH_MAX + 1];
} plain_text;

plain_text plain_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Valid UTF-8 on one line: a control character becomes a space, and a stray byte '?'. */
plain_text plain_line(const char *text);

/* The columns that a line takes on a terminal. */
int plain_width(const char *line);

/* A line of at most `width` columns; "..." stands for its middle, if that had to go. */
plain_text plain_shorten(const char *text, int width);

/* A short part of a file name, of letters, digits and dashes. It is never empty. */
plain_text plain_file_stem(const char *text);

/* The text as one word of a shell command, quoted if it must be. */
plain_text plain_shell_word(const char *text);

/* Writes a CSV cell that a spreadsheet does not take for a formula. */
void plain_write_cell(FILE *stream, const char *text);

#endif
