#include "diff/diff.h"

#include "base/fields.h"
#include "base/plain_text.h"
#include "base/table.h"

enum { DIGITS = 3, INDENT = 2 };

/* Beyond this, a factor is easier to read. */
#define LARGEST_PERCENT 200.0

static json_t *solver_text(const json_t *row) {
    const char *budget = field_text(row, "budget");
    return json_sprintf("%s%s%s", field_text(row, "label"), budget[0] ? " in " : "", budget);
}

static json_t *size_text(const json_t *row) {
    const double percent = field_number(row, "percent");
    if (isnan(percent))
        return json_string("");
    return percent > LARGEST_PERCENT ? json_sprintf("x%.1f", 1 + percent / 100)
                                     : json_sprintf("%+.0f%%", percent);
}

static json_t *seeds_text(const json_t *row) {
    const json_t *seeds = json_object_get(row, "seeds");
    plain_text list = {""};
    for (size_t i = 0; i < json_array_size(seeds); i++)
        list = plain_format("%s%s%" JSON_INTEGER_FORMAT, list.text, i ? "," : "",
                            json_integer_value(json_array_get(seeds, i)));
    return json_string(list.text);
}

static json_t *shown_row(json_t *row) {
    json_t *shown = json_copy(row);
    const bool pooled = json_is_true(json_object_get(row, "pooled"));
    if (field_text(row, "problem")[0])
        json_object_set(shown, "scene", json_object_get(row, "problem"));
    json_object_set_new(shown, "solver", solver_text(row));
    json_object_set_new(shown, "change", size_text(row));
    json_object_set_new(shown, "seeds", seeds_text(row));
    json_object_set_new(
        shown, "verdict",
        json_sprintf("%s%s", field_text(row, "verdict"), pooled ? " (pooled)" : ""));
    return shown;
}

/* The case's own columns come first, and then `columns`, which end with NULL. */
static void write_list(FILE *stream, const json_t *document, const char *key, const char *title,
                       const char *const *columns) {
    const json_t *rows = json_object_get(document, key);
    if (json_array_size(rows) == 0)
        return;
    table_layout layout = {{{.key = "solver"}, {.key = "scene"}}, DIGITS, INDENT};
    table_column *next = layout.columns + 2;
    const json_t *varied = json_object_get(document, "varied");
    for (size_t i = 0; i < json_array_size(varied); i++)
        next++->key = json_string_value(json_array_get(varied, i));
    while (*columns)
        next++->key = *columns++;

    json_t *shown = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append_new(shown, shown_row(json_array_get(rows, i)));
    fprintf(stream, "%s\n", title);
    table_print(stream, &layout, shown);
    fputc('\n', stream);
    json_decref(shown);
}

static void write_verdict(FILE *stream, const json_t *document) {
    const double resolution = field_number(document, "resolution_percent");
    if (isfinite(resolution))
        fprintf(stream, "With this noise, a change in speed below about %.0f%% may go unseen.\n",
                resolution);
    fprintf(stream, "%s Cases compared: %.0f; changes: %zu; vanished: %zu; added: %zu.\n",
            json_is_true(json_object_get(document, "passed")) ? "No change beyond the noise."
                                                              : "CHANGED.",
            field_number(document, "cases"), json_array_size(json_object_get(document, "changes")),
            json_array_size(json_object_get(document, "vanished")),
            json_array_size(json_object_get(document, "added")));
}

void diff_write_text(FILE *stream, const json_t *document) {
    static const char *const of_changes[] = {"figure", "old", "new", "change", "verdict", NULL};
    static const char *const of_runs[] = {"seeds", NULL};
    write_list(stream, document, "changes", "Changes beyond the noise", of_changes);
    write_list(stream, document, "vanished", "Vanished: only in the old set", of_runs);
    write_list(stream, document, "added", "Added: only in the new set", of_runs);
    const json_t *notes = json_object_get(document, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        fprintf(stream, "%s\n", json_string_value(json_array_get(notes, i)));
    write_verdict(stream, document);
}
