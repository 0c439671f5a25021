#include "view/table.h"

#include "common/memory.h"

enum { COLUMN_GAP = 2, HEADING = 0, UNIT = 1, HEAD_LINES = 2 };

/* A column's texts or its details, with the lines of the head before them. */
typedef struct strip {
    const char **texts;
    int width;
    bool to_the_right;
} strip;

static void add_strip(list *strips, const text_table *self, const table_column *column,
                      bool details) {
    const size_t count = HEAD_LINES + self->rows.count;
    const char **texts = (const char **)arena_take(strips->memory, count * sizeof(char *));
    const char *heading = details ? "" : column->first->heading;
    const char *unit = strrchr(heading, '(');
    unit = unit && unit > heading && unit[strlen(unit) - 1] == ')' ? unit : NULL;
    texts[HEADING] =
        unit ? arena_format(strips->memory, "%.*s", (int)(unit - heading - 1), heading) : heading;
    texts[UNIT] = unit ? arena_format(strips->memory, "%.*s", (int)strlen(unit) - 2, unit + 1) : "";
    for (size_t i = 0; i < self->rows.count; i++) {
        const table_cell cell = table_cell_at(self->rows.items[i], column);
        texts[HEAD_LINES + i] = details ? cell.detail : cell.text;
    }
    size_t width = 0;
    for (size_t i = 0; i < count; i++)
        width = clab_max_size(width, (size_t)plain_width(texts[i]));
    *LIST_NEW(strips, strip) =
        (strip){texts, (int)width, !details && (column->traits & COLUMN_NUMERIC)};
}

/* Spaces are owed until some text follows, so that no line ends in them. */
static void print_line(FILE *stream, list strips, size_t line, int indent) {
    int owed = indent;
    bool empty = true;
    FOR_EACH(const strip, each, strips) {
        const char *text = each->texts[line];
        const int slack = each->width - plain_width(text);
        const int before = each->to_the_right ? slack : 0;
        owed += before;
        if (text[0]) {
            fprintf(stream, "%*s%s", owed, "", text);
            owed = 0;
            empty = false;
        }
        owed += slack - before + COLUMN_GAP;
    }
    if (!empty || line >= HEAD_LINES)
        fputc('\n', stream);
}

void table_print(FILE *stream, const text_table *self) {
    list strips = {.memory = self->rows.memory};
    FOR_EACH(const table_column, column, table_columns(self)) {
        if (column->traits & COLUMN_PAGE_ONLY)
            continue;
        add_strip(&strips, self, column, false);
        if (column->has_details && !(column->traits & COLUMN_TERSE))
            add_strip(&strips, self, column, true);
    }
    for (size_t line = 0; line < HEAD_LINES + self->rows.count; line++)
        print_line(stream, strips, line, self->indent);
}
