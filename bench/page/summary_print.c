#include "page/page.h"

#include "base/table.h"
#include "common/memory.h"
#include "page/rows.h"
#include "page/wording.h"

/* About two screens. */
enum { MOST_RANKINGS = 8, MOST_ROWS = 20 };

static const table_layout OVERALL = {.digits = 2,
                                     .indent = 2,
                                     .columns = {{"label", "solver", NULL},
                                                 {"mean_place", "mean place", NULL},
                                                 {"first", NULL, NULL},
                                                 {"clearly_first", "clearly", NULL},
                                                 {"unplaced", NULL, NULL},
                                                 {"stood", NULL, NULL},
                                                 {"remarks", "", NULL}}};

static json_t *row_to_print(json_t *entry) {
    json_t *row = json_copy(entry);
    json_object_set_new(row, "tie", json_string(wording_tie(entry).text));
    json_object_set_new(row, "interval", json_string(wording_interval(entry, "error").text));
    json_object_set_new(row, "remarks", json_string(wording_remarks(entry).text));
    json_object_set_new(
        row, "stood",
        json_sprintf("%.0f/%.0f", field_number(entry, "stood"), field_number(entry, "samples")));
    return row;
}

static void print_table(FILE *stream, const char *subject, const table_layout *layout,
                        const json_t *table) {
    const json_t *entries = json_object_get(table, "entries");
    const size_t count = clab_min_size(json_array_size(entries), MOST_ROWS);
    const plain_text time = row_has(table, "budget")
                                ? wording_conditions(table, KEYS("budget"), NULL)
                                : plain_line("times not equal");
    fprintf(stream, "%s\n", plain_line(wording_join(subject, time.text).text).text);
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(rows, row_to_print(json_array_get(entries, i)));
    table_print(stream, layout, rows);
    if (count < json_array_size(entries))
        fprintf(stream, "  and %zu more\n", json_array_size(entries) - count);
    fputc('\n', stream);
    json_decref(rows);
}

static void print_ranking(FILE *stream, const json_t *ranking, const json_t *rankings) {
    const plain_text figure = wording_figure(field_text(ranking, "figure"));
    const table_layout layout = {.digits = 3,
                                 .indent = 2,
                                 .columns = {{"place", "", NULL},
                                             {"tie", "", NULL},
                                             {"label", "solver", NULL},
                                             {"error", figure.text, NULL},
                                             {"interval", NULL, NULL},
                                             {"stood", NULL, NULL},
                                             {"step_ms", NULL, NULL},
                                             {"remarks", "", NULL}}};
    const plain_text conditions = wording_conditions(
        ranking, KEYS("narrowphase", "precision", "threads", "dt", "machine"), rankings);
    print_table(stream, wording_join(field_text(ranking, "scene"), conditions.text).text, &layout,
                ranking);
}

void page_print_summary(FILE *stream, const json_t *summary) {
    const json_t *rankings = json_object_get(summary, "rankings");
    const json_t *overall = json_object_get(summary, "overall");
    for (size_t i = 0; i < json_array_size(rankings) && i < MOST_RANKINGS; i++)
        print_ranking(stream, json_array_get(rankings, i), rankings);
    if (json_array_size(rankings) > MOST_RANKINGS)
        fprintf(stream, "%zu more rankings are on the page, or in --json.\n\n",
                json_array_size(rankings) - MOST_RANKINGS);
    for (size_t i = 0; i < json_array_size(overall) && i < MOST_RANKINGS; i++) {
        const json_t *table = json_array_get(overall, i);
        const plain_text subject =
            plain_format("Over %.0f rankings", field_number(table, "rankings"));
        const plain_text machine = wording_conditions(table, KEYS("machine"), rankings);
        print_table(stream, wording_join(subject.text, machine.text).text, &OVERALL, table);
    }
}
