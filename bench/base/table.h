/* Aligned tables for a terminal, from arrays of JSON objects. */
#ifndef CLAB_BASE_TABLE_H
#define CLAB_BASE_TABLE_H

#include <jansson.h>
#include <stdio.h>

enum { TABLE_MAX_COLUMNS = 24 };

typedef struct table_column {
    const char *key;     /* of the cell's value in each row */
    const char *heading; /* NULL for the key itself */
    const char *unit;    /* may be NULL */
} table_column;

typedef struct table_layout {
    table_column columns[TABLE_MAX_COLUMNS]; /* up to the first without a key */
    int digits;                              /* significant digits of a real number */
    int indent;
} table_layout;

/* Does nothing once the table is full. */
void table_add_column(table_layout *layout, table_column column);

/* A column that holds any number is aligned to the right. Null shows as "-". A line of headings,
 * or of units, is left out if all are empty. */
void table_print(FILE *stream, const table_layout *layout, const json_t *rows);

#endif
