/* The page's tables, which its script makes sortable. */
#ifndef CLAB_PAGE_HTML_TABLE_H
#define CLAB_PAGE_HTML_TABLE_H

#include "page/sheet.h"

typedef enum cell_kind {
    CELL_VALUE,
    CELL_IF_VARIED, /* the column is left out unless the rows differ in it */
    CELL_SOLVER,    /* with its family's colour */
    CELL_ESTIMATE,  /* with its interval */
    CELL_STOOD,
    CELL_PLACE,
    CELL_FIT,
    CELL_REMARKS
} cell_kind;

typedef struct html_column {
    const char *key; /* a number there is what the column sorts by */
    const char *heading;
    cell_kind kind;
} html_column;

/* The columns end with one without a key. Those that are empty in every row are left out. */
void html_table_write(const sheet *page, const html_column *columns, const json_t *rows,
                      size_t most_rows);

#endif
