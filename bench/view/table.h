/* A table is filled once, row by row, and can then be written for a terminal or for a page. */
#ifndef CLAB_VIEW_TABLE_H
#define CLAB_VIEW_TABLE_H

#include "base/wording.h"

#include <jansson.h>

/* A column has the traits of all its cells. One that is empty in every row is left out. */
enum {
    COLUMN_NUMERIC = 1 << 0,
    COLUMN_IF_VARIED = 1 << 1, /* left out unless two rows differ in it */
    COLUMN_NAME = 1 << 2,      /* it stays in sight when the table is scrolled */
    COLUMN_PAGE_ONLY = 1 << 3,
    COLUMN_TERSE = 1 << 4, /* a terminal leaves out its details */
    COLUMN_REMARK = 1 << 5,
    COLUMN_LITERAL = 1 << 6,
    COLUMN_COMMAND = 1 << 7 /* a page has a button to copy it */
};

typedef struct table_cell {
    const char *heading; /* of its column. A unit ends it, in brackets */
    const char *meaning; /* of its column; may be NULL */
    const char *text;
    const char *detail; /* under the text on a page, and beside it on a terminal */
    const char *color;  /* of a mark before the text; may be NULL */
    double value;       /* that it sorts by; NaN for a text */
    unsigned traits;
} table_cell;

typedef struct table_line {
    list cells; /* none make a gap */
    bool leads;
} table_line;

typedef struct text_table {
    list rows;  /* of table_line */
    int digits; /* significant ones, of a number */
    int indent; /* on a terminal */
} text_table;

text_table table_start(arena *memory);
table_line *table_row(text_table *self);

/* Each adds a cell to the last row. All rows get the same cells in the same order. The texts are
 * copied, and NaN makes an empty cell. */
table_cell *table_text(text_table *self, const char *heading, const char *text);
table_cell *table_number(text_table *self, const char *heading, double value);
table_cell *table_whole(text_table *self, const char *heading, double value);
table_cell *table_json(text_table *self, const char *heading, const json_t *value);

/* Gives the last cell a detail, and returns the cell. */
table_cell *table_detail(text_table *self, const char *detail);

/* For the writers. */
typedef struct table_column {
    size_t index;
    const table_cell *first;
    unsigned traits;
    bool has_details;
} table_column;

/* A list of those that are shown. */
list table_columns(const text_table *self);

/* A row that is short of it gives an empty cell. An empty number shows as "-". */
table_cell table_cell_at(const table_line *row, const table_column *column);

/* Aligned. A line of headings, or of units, is left out if all are empty. */
void table_print(FILE *stream, const text_table *self);
void table_write_html(FILE *page, const text_table *self);

/* The report_writers of a table without gaps. They leave out the details. */
void table_write_csv(FILE *stream, const void *table);
void table_write_latex(FILE *stream, const void *table);

#endif
