/* A table as a file for other programs. */
#include "view/table.h"

#include "common/text.h"

#include <math.h>
#include <string.h>

static void write_csv_cell(FILE *stream, table_cell cell) {
    char number[CLAB_NUMBER_SIZE];
    if (!(cell.traits & COLUMN_NUMERIC))
        plain_write_cell(stream, cell.text);
    else if (isfinite(cell.value))
        fputs(clab_format_number(cell.value, number), stream);
}

void table_write_csv(FILE *stream, const void *table) {
    const list columns = table_columns(table);
    FOR_EACH(const table_column, column, columns) {
        plain_write_cell(stream, column->first->heading);
        fputc(column == columns.items[columns.count - 1] ? '\n' : ',', stream);
    }
    FOR_EACH(const table_line, row, ((const text_table *)table)->rows) {
        FOR_EACH(const table_column, column, columns) {
            write_csv_cell(stream, table_cell_at(row, column));
            fputc(column == columns.items[columns.count - 1] ? '\n' : ',', stream);
        }
    }
}

/* Braces keep a bracket or a star from joining the line break before it, and two dashes or quotes
 * from becoming one. The double quote is in no text font of plain LaTeX. */
static void write_latex_text(FILE *stream, const char *text) {
    static const char NAMED[] = "\\~^<>|\"";
    static const char *const NAMES[] = {
        "\\textbackslash{}", "\\textasciitilde{}", "\\textasciicircum{}", "\\textless{}",
        "\\textgreater{}",   "\\textbar{}",        "\\texttt{\\char34}"};
    const plain_text line = plain_line(text);
    for (const char *at = line.text; *at; at++) {
        if (strchr(NAMED, *at))
            fputs(NAMES[strchr(NAMED, *at) - NAMED], stream);
        else if (strchr("_%&#${}", *at))
            fprintf(stream, "\\%c", *at);
        else if (strchr("[*", *at))
            fprintf(stream, "{%c}", *at);
        else
            fprintf(stream, "%c%s", *at,
                    strchr("-`',!?", *at) && at[1] && strchr("-`',", at[1]) ? "{}" : "");
    }
}

void table_write_latex(FILE *stream, const void *table) {
    const list columns = table_columns(table);
    fputs("\\begin{tabular}{", stream);
    FOR_EACH(const table_column, column, columns)
        fputc(column->traits & COLUMN_NUMERIC ? 'r' : 'l', stream);
    fputs("}\n\\hline\n", stream);
    FOR_EACH(const table_column, column, columns) {
        write_latex_text(stream, column->first->heading);
        fputs(column == columns.items[columns.count - 1] ? " \\\\\n\\hline\n" : " & ", stream);
    }
    FOR_EACH(const table_line, row, ((const text_table *)table)->rows) {
        FOR_EACH(const table_column, column, columns) {
            write_latex_text(stream, table_cell_at(row, column).text);
            fputs(column == columns.items[columns.count - 1] ? " \\\\\n" : " & ", stream);
        }
    }
    fputs("\\hline\n\\end{tabular}\n", stream);
}
