#include "report/run_tables.h"

#include "base/fields.h"
#include "base/table.h"
#include "common/memory.h"
#include "metrics/figures.h"
#include "report/run_conditions.h"
#include "run/conformance.h"

#include <string.h>

/* What `run` prints around the figures of accuracy. "a.b" is field b of the record's object a. */
typedef struct line {
    const char *key, *unit;
} line;

static const line OUTCOME[] = {
    {"status", ""}, {"collapse_time", "s"}, {"bodies", ""}, {"contacts", ""}};
static const line COST[] = {
    {"step_ms", "ms"},
    {"step_ms_p50", "ms"},
    {"step_ms_p99", "ms"},
    {"step_ms_max", "ms"},
    {"step_jitter_ms", "ms"},
    {"first_step_ms", "ms"},
    {"phase_ms.broadphase", "ms"},
    {"phase_ms.narrowphase", "ms"},
    {"phase_ms.prepare", "ms"},
    {"phase_ms.solve", "ms"},
    {"phase_ms.integrate", "ms"},
    {"peak_memory_mb", "MB"},
    {"state_hash", ""},
};

static const table_layout FIGURE_TABLE = {
    .digits = 3, .columns = {{"figure", "", NULL}, {"value", "", NULL}, {"unit", "", NULL}}};

static const table_layout ANSWER_TABLE = {.digits = 6,
                                          .columns = {{"scene", NULL, NULL},
                                                      {"label", "solver", NULL},
                                                      {"narrowphase", NULL, NULL},
                                                      {"seed", NULL, NULL},
                                                      {"quantity", "known answer", NULL},
                                                      {"expected", NULL, NULL},
                                                      {"measured", NULL, NULL},
                                                      {"error", NULL, NULL},
                                                      {"unit", NULL, NULL}}};

static const char ONE_SEED_NOTE[] =
    "Stacking is chaotic: small differences need several seeds, as in --seed 2 --seed 3 --seed 4.";

static const char TUNE_NOTE[] =
    "'contactlab tune SCENE --solver NAME' searches any solver for its best setting.";

static bool any_reaches(const json_t *records, const char *key, double least) {
    for (size_t i = 0; i < json_array_size(records); i++)
        if (field_number(json_array_get(records, i), key) >= least)
            return true;
    return false;
}

static bool is_worth_a_column(const json_t *records, const char *key) {
    if (strcmp(key, "seed") == 0)
        return field_varies(records, key);
    if (strcmp(key, "diverged_step") == 0 || strcmp(key, "diverged_body") == 0)
        return any_reaches(records, key, 0);
    return strcmp(key, "escaped") != 0 || any_reaches(records, key, 1);
}

static void print_runs(FILE *stream, const table_layout *layout, const json_t *records) {
    table_layout shown = {.digits = layout->digits};
    for (const table_column *column = layout->columns; column->key; column++)
        if (is_worth_a_column(records, column->key))
            table_add_column(&shown, *column);
    table_print(stream, &shown, records);
}

static table_layout comparison_table(void) {
    table_layout layout = {.digits = 3,
                           .columns = {{"scene", NULL, NULL},
                                       {"label", "solver", NULL},
                                       {"narrowphase", NULL, NULL},
                                       {"seed", NULL, NULL},
                                       {"status", NULL, NULL},
                                       {"escaped", NULL, "bodies"}}};
    for (size_t i = 0; figure_at(i); i++)
        if (figure_at(i)->traits & FIGURE_IN_BRIEF)
            table_add_column(&layout, (table_column){figure_at(i)->key, NULL, figure_at(i)->unit});
    table_add_column(&layout, (table_column){"diverged_step", "diverged", "in step"});
    table_add_column(&layout, (table_column){"diverged_body", "at", "body"});
    table_add_column(&layout, (table_column){"step_ms", NULL, "ms"});
    table_add_column(&layout, (table_column){"step_ms_p50", "p50", "ms"});
    table_add_column(&layout, (table_column){"step_ms_p99", "p99", "ms"});
    return layout;
}

static json_t *value_at(const json_t *record, const char *key) {
    const char *dot = strchr(key, '.');
    if (!dot)
        return json_object_get(record, key);
    return json_object_get(json_object_getn(record, key, (size_t)(dot - key)), dot + 1);
}

static void add_line(json_t *rows, const json_t *record, line shown) {
    json_array_append_new(rows, json_pack("{ss sO? ss}", "figure", shown.key, "value",
                                          value_at(record, shown.key), "unit", shown.unit));
}

static void print_figures(FILE *stream, const json_t *record) {
    json_t *rows = json_array();
    for (size_t i = 0; i < CLAB_COUNT_OF(OUTCOME); i++)
        add_line(rows, record, OUTCOME[i]);
    json_array_append_new(rows, json_object());
    for (size_t i = 0; figure_at(i); i++)
        add_line(rows, record, (line){figure_at(i)->key, figure_at(i)->unit});
    json_array_append_new(rows, json_object());
    for (size_t i = 0; i < CLAB_COUNT_OF(COST); i++)
        add_line(rows, record, COST[i]);
    table_print(stream, &FIGURE_TABLE, rows);
    json_decref(rows);
}

/* Prints nothing unless some scene has a formula for its answer. */
static void print_answers(FILE *stream, const json_t *records) {
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        json_t *answer = json_object_get(record, "answer");
        if (!json_is_object(answer))
            continue;
        json_t *row = json_copy(record);
        json_object_update(row, answer);
        json_array_append_new(rows, row);
    }
    if (json_array_size(rows) > 0) {
        fputc('\n', stream);
        print_runs(stream, &ANSWER_TABLE, rows);
    }
    json_decref(rows);
}

/* `who` names the run. */
static void print_warnings(FILE *stream, const char *who, const json_t *record) {
    const json_t *warnings = json_object_get(record, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_is_string(json_array_get(warnings, i)))
            fprintf(stream, "\n%s has a warning: %s.\n", who,
                    json_string_value(json_array_get(warnings, i)));
}

static void print_warnings_of_each(FILE *stream, const json_t *records) {
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        const plain_text who =
            plain_format("%s on %s, seed %.0f,", field_text(record, "label"),
                         field_text(record, "scene"), field_number(record, "seed"));
        print_warnings(stream, plain_line(who.text).text, record);
    }
}

static void print_conditions(FILE *stream, const json_t *record, bool with_seed) {
    fprintf(stream, "steps %.0f, dt %.4g s, ", field_number(record, "steps"),
            field_number(record, "dt"));
    if (with_seed)
        fprintf(stream, "seed %.0f, ", field_number(record, "seed"));
    fprintf(stream, "threads %.0f, %s; %s\n\n", field_number(record, "threads"),
            conditions_append(field_text(record, "precision"), record, "isa").text,
            field_text(json_object_get(record, "machine"), "cpu"));
}

static void print_hint(FILE *stream, const json_t *record) {
    const json_t *hint = json_object_get(record, "hint");
    if (!hint)
        return;
    if (json_is_null(hint))
        fputs("\nIt collapsed, and so it does with much sturdier settings: the scene may not stand "
              "as it is built.\n",
              stream);
    else
        fprintf(stream,
                "\nIt collapsed. This setting is likely to hold; it stood for %.0f of the %.0f "
                "steps when tried:\n  --solver %s\n%s\n",
                field_number(hint, "steps"), field_number(record, "steps"),
                field_text(hint, "solver"), TUNE_NOTE);
}

void run_print(FILE *stream, const json_t *record) {
    fprintf(
        stream, "%s\n%s\n",
        conditions_append(plain_line(field_text(record, "scene")).text, record, "narrowphase").text,
        field_text(record, "solver"));
    print_conditions(stream, record, true);
    print_figures(stream, record);
    json_t *alone = json_pack("[O]", record);
    print_answers(stream, alone);
    json_decref(alone);
    print_warnings(stream, "The run", record);
    print_hint(stream, record);
}

/* Copies of the records, whose labels say where a run differs from the heading, and with
 * the place of a divergence as columns. */
static json_t *labelled(const json_t *records) {
    json_t *rows = json_deep_copy(records);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_object_set_new(row, "label",
                            json_string(conditions_label(row, conditions_typical(records)).text));
        json_object_set(row, "diverged_step", value_at(row, "divergence.step"));
        json_object_set(row, "diverged_body", value_at(row, "divergence.body"));
    }
    return rows;
}

/* Once for each solver that was checked and failed, and once for all collapses. */
static void print_remarks(FILE *stream, const json_t *records) {
    json_t *told = json_object();
    bool collapsed = false;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        const plain_text failure = conformance_words(json_object_get(record, "failed_cases"));
        collapsed |= strcmp(field_text(record, "status"), "collapsed") == 0;
        if (failure.text[0] && !json_object_get(told, field_text(record, "label")))
            fprintf(stream, "\n%s %s.\n", field_text(record, "label"), failure.text);
        if (failure.text[0])
            json_object_set(told, field_text(record, "label"), json_true());
    }
    if (collapsed)
        fprintf(stream, "\nSome runs collapsed. %s\n", TUNE_NOTE);
    json_decref(told);
}

void comparison_print(FILE *stream, const json_t *document) {
    json_t *records = labelled(json_object_get(document, "runs"));
    const bool one_seed = !field_varies(records, "seed");
    print_conditions(stream, conditions_typical(records), one_seed);
    const table_layout layout = comparison_table();
    print_runs(stream, &layout, records);
    print_remarks(stream, records);
    if (one_seed)
        fprintf(stream, "\n%s\n", ONE_SEED_NOTE);
    print_answers(stream, records);
    print_warnings_of_each(stream, records);
    json_decref(records);
}
