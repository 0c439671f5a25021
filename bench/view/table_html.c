/* page.js makes these tables sortable, unpacks their later rows, and gives long ones a filter. */
#include "view/table.h"

#include "base/memory_stream.h"
#include "common/memory.h"
#include "formats/html.h"

#include <math.h>

/* Later rows are packed, which makes them some twenty times smaller. */
enum { PLAIN_ROWS = 24 };

static const struct {
    unsigned trait;
    const char *name;
} CLASSES[] = {{COLUMN_NUMERIC, "n"},
               {COLUMN_NAME, "name"},
               {COLUMN_REMARK, "remark"},
               {COLUMN_LITERAL, "literal"},
               {COLUMN_COMMAND, "command"}};

static void open_cell(FILE *page, const char *tag, const table_column *column) {
    const char *joint = " class=\"";
    fprintf(page, "<%s", tag);
    for (size_t i = 0; i < CLAB_COUNT_OF(CLASSES); i++)
        if (column->traits & CLASSES[i].trait) {
            fprintf(page, "%s%s", joint, CLASSES[i].name);
            joint = " ";
        }
    fputs(joint[1] ? "" : "\"", page);
}

static void write_heading(FILE *page, const table_column *column) {
    open_cell(page, "th scope=col", column);
    if (column->first->meaning) {
        fputs(" title=\"", page);
        html_write_text(page, column->first->meaning);
        fputc('"', page);
    }
    fputc('>', page);
    html_write_text(page, column->first->heading);
    fputs("</th>", page);
}

static void write_cell(FILE *page, table_cell cell, const table_column *column) {
    open_cell(page, "td", column);
    if (!isnan(cell.value) && !same_text(plain_format("%.0f", cell.value).text, cell.text))
        fprintf(page, " data-value=%.5g", cell.value);
    fputc('>', page);
    if (cell.color)
        fprintf(page, "<i style=\"background:%s\"></i>", cell.color);
    if (column->traits & COLUMN_COMMAND)
        html_write_element(page, "code", cell.text);
    else
        html_write_text(page, cell.text);
    if (cell.detail[0])
        html_write_element(page, "small", cell.detail);
    fputs("</td>", page);
}

static void write_rows(FILE *page, const text_table *self, list columns, size_t first, size_t end) {
    for (size_t i = first; i < end && i < self->rows.count; i++) {
        const table_line *row = self->rows.items[i];
        if (row->cells.count == 0)
            continue;
        fputs(row->leads ? "<tr class=first>" : "<tr>", page);
        FOR_EACH(const table_column, column, columns)
            write_cell(page, table_cell_at(row, column), column);
        fputs("</tr>\n", page);
    }
}

static void write_later_rows(FILE *page, const text_table *self, list columns) {
    memory_stream later;
    memory_stream_open(&later);
    write_rows(later.stream, self, columns, PLAIN_ROWS, SIZE_MAX);
    const char *text = memory_stream_text(&later);
    fputs(" data-more=\"", page);
    html_write_packed(page, text, later.size);
    fputc('"', page);
    memory_stream_close(&later);
}

void table_write_html(FILE *page, const text_table *self) {
    const list columns = table_columns(self);
    fputs("<div class=\"table\" tabindex=\"0\"><table class=\"sortable\">\n<thead><tr>", page);
    FOR_EACH(const table_column, column, columns)
        write_heading(page, column);
    fputs("</tr></thead><tbody", page);
    if (self->rows.count > PLAIN_ROWS)
        write_later_rows(page, self, columns);
    fputs(">\n", page);
    write_rows(page, self, columns, 0, PLAIN_ROWS);
    fputs("</tbody></table></div>\n", page);
}
