#include "report/run_tables.h"

#include "base/fields.h"
#include "base/table.h"
#include "report/run_conditions.h"
#include "support/memory.h"

#include <string.h>

/* An entry without a key is an empty line. "a.b" is field b of the record's object a. */
static const struct figure {
    const char *key, *unit;
} FIGURES[] = {
    {"status", ""},
    {"collapse_time", "s"},
    {"drift_max", "m"},
    {"drift_sag", "m"},
    {"drift_lateral", "m"},
    {"drift_tilt", "rad"},
    {"creep", "m/s"},
    {"jitter_linear", "m/s"},
    {"jitter_angular", "rad/s"},
    {NULL, ""},
    {"bodies", ""},
    {"contacts", ""},
    {"penetration_max", "m"},
    {"penetration_mean", "m"},
    {"escaped", "bodies"},
    {"energy_gain", "J/kg"},
    {"residual", "m/s"},
    {"warm_hit_rate", ""},
    {NULL, ""},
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

static const table_layout COMPARISON_TABLE = {.digits = 3,
                                              .columns = {{"scene", NULL, NULL},
                                                          {"label", "solver", NULL},
                                                          {"narrowphase", NULL, NULL},
                                                          {"seed", NULL, NULL},
                                                          {"status", NULL, NULL},
                                                          {"escaped", NULL, "bodies"},
                                                          {"drift_max", NULL, "m"},
                                                          {"jitter_linear", NULL, "m/s"},
                                                          {"penetration_max", NULL, "m"},
                                                          {"residual", NULL, "m/s"},
                                                          {"step_ms", NULL, "ms"},
                                                          {"step_ms_p50", "p50", "ms"},
                                                          {"step_ms_p99", "p99", "ms"}}};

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
    "Stacking is chaotic: small differences need several seeds, as in --seed 1 --seed 2 --seed 3.";

static bool any_escaped(const json_t *records) {
    for (size_t i = 0; i < json_array_size(records); i++)
        if (field_number(json_array_get(records, i), "escaped") > 0)
            return true;
    return false;
}

static bool is_worth_a_column(const json_t *records, const char *key) {
    if (strcmp(key, "seed") == 0)
        return field_varies(records, key);
    return strcmp(key, "escaped") != 0 || any_escaped(records);
}

static void print_runs(FILE *stream, const table_layout *layout, const json_t *records) {
    table_layout shown = {.digits = layout->digits};
    size_t count = 0;
    for (const table_column *column = layout->columns; column->key; column++)
        if (is_worth_a_column(records, column->key))
            shown.columns[count++] = *column;
    table_print(stream, &shown, records);
}

static json_t *value_at(const json_t *record, const char *key) {
    const char *dot = strchr(key, '.');
    if (!dot)
        return json_object_get(record, key);
    return json_object_get(json_object_getn(record, key, (size_t)(dot - key)), dot + 1);
}

static void print_figures(FILE *stream, const json_t *record) {
    json_t *rows = json_array();
    for (size_t i = 0; i < CLAB_COUNT_OF(FIGURES); i++) {
        const char *key = FIGURES[i].key;
        json_array_append_new(rows, key ? json_pack("{ss sO? ss}", "figure", key, "value",
                                                    value_at(record, key), "unit", FIGURES[i].unit)
                                        : json_object());
    }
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

static void print_conditions(FILE *stream, const json_t *record, bool with_seed) {
    fprintf(stream, "steps %.0f, dt %.4g s, ", field_number(record, "steps"),
            field_number(record, "dt"));
    if (with_seed)
        fprintf(stream, "seed %.0f, ", field_number(record, "seed"));
    fprintf(stream, "threads %.0f, %s; %s\n\n", field_number(record, "threads"),
            conditions_append(field_text(record, "precision"), record, "isa").text,
            field_text(json_object_get(record, "machine"), "cpu"));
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
}

/* Copies of the records, whose labels say where a run differs from the heading. */
static json_t *labelled(const json_t *records) {
    json_t *rows = json_deep_copy(records);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_object_set_new(row, "label",
                            json_string(conditions_label(row, conditions_typical(records)).text));
    }
    return rows;
}

void comparison_print(FILE *stream, const json_t *document) {
    json_t *records = labelled(json_object_get(document, "runs"));
    const bool one_seed = !field_varies(records, "seed");
    print_conditions(stream, conditions_typical(records), one_seed);
    print_runs(stream, &COMPARISON_TABLE, records);
    if (one_seed)
        fprintf(stream, "\n%s\n", ONE_SEED_NOTE);
    print_answers(stream, records);
    json_decref(records);
}
