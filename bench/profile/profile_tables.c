#include "profile/profile_tables.h"

#include "base/fields.h"
#include "base/plain_text.h"
#include "base/table.h"
#include "common/memory.h"

#include <string.h>

enum { DIGITS = 3, INDENT = 2, PERCENT = 100 };

#define COLUMNS(...)                                                                               \
    {                                                                                              \
        .digits = DIGITS, .indent = INDENT, .columns = { __VA_ARGS__ }                             \
    }

static const table_layout TIMES = COLUMNS({"name", "phase", NULL}, {"ms", "time", "ms"},
                                          {"share", NULL, "%"}, {"busy_ms", "busy", "thread ms"});

/* Each shows the part of the record under its key. A column in % holds a share there. */
static const struct part {
    const char *key, *title;
    table_layout table;
} PARTS[] = {
    {"sweeps", "Sweeps",
     COLUMNS(
         {"per_step", "sweeps", "/step"}, {"ns_per_contact", "time", "ns/contact"},
         {"busy_ns_per_contact", "busy", "ns/contact"}, {"busy_ns_per_block", "busy", "ns/block"},
         {"bytes_per_contact", "touched", "B/contact"}, {"bytes_per_step", "touched", "B/step"})},
    {"bandwidth",
     "Bandwidth of one thread: the sweeps, against reading an array of their size and one in "
     "memory",
     COLUMNS({"sweeps_gb_s", "sweeps", "GB/s"}, {"working_set_bytes", "working set", "B"},
             {"working_set_gb_s", "read", "GB/s"}, {"share_of_working_set", "reached", "%"},
             {"memory_gb_s", "memory", "GB/s"}, {"share_of_memory", "reached", "%"})},
    {"layout", "Layout",
     COLUMNS({"groups", NULL, NULL}, {"shared_groups", "shared", NULL}, {"colors", "colours", NULL},
             {"contacts", NULL, NULL}, {"overflow", NULL, NULL}, {"blocks", NULL, NULL},
             {"lanes", NULL, NULL}, {"lane_occupancy", "occupied", "%"},
             {"rebuilt_share", "rebuilt", "%"})},
    {"colors", "Colours in the last step",
     COLUMNS({"color", "colour", NULL}, {"contacts", NULL, NULL}, {"blocks", NULL, NULL},
             {"lane_occupancy", "occupied", "%"})},
    {"workers", "Threads",
     COLUMNS({"thread", NULL, NULL}, {"busy_share", "busy", "%"}, {"busy_ms", "busy", "ms"},
             {"barrier_wait_ms", "at barriers", "ms"}, {"start_wait_ms", "at loop starts", "ms"},
             {"end_wait_ms", "at loop ends", "ms"}, {"idle_ms", "idle", "ms"},
             {"barriers", NULL, NULL}, {"loops", NULL, NULL})},
    {"counters", "Events in a step",
     COLUMNS({"cycles", NULL, NULL}, {"instructions", NULL, NULL},
             {"instructions_per_cycle", "per cycle", NULL}, {"cache_misses", "cache misses", NULL},
             {"branch_misses", "branch misses", NULL}, {"page_faults", "page faults", NULL})},
};

static void convert_shares(const table_layout *table, json_t *row) {
    for (const table_column *column = table->columns; column->key; column++)
        if (column->unit && strcmp(column->unit, "%") == 0)
            json_object_set_new(row, column->key,
                                field_from_number(PERCENT * field_number(row, column->key)));
}

/* Takes over the rows. */
static void print_rows(FILE *stream, const char *title, const table_layout *table, json_t *rows) {
    for (size_t i = 0; i < json_array_size(rows); i++)
        convert_shares(table, json_array_get(rows, i));
    if (json_array_size(rows) > 0) {
        fprintf(stream, "\n%s\n", title);
        table_print(stream, table, rows);
    }
    json_decref(rows);
}

static void add_sections(json_t *rows, const json_t *sections, const char *phase) {
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const json_t *section = json_array_get(sections, i);
        if (strcmp(field_text(section, "phase"), phase) != 0)
            continue;
        json_t *row = json_deep_copy(section);
        json_object_set_new(row, "name", json_sprintf("  %s", field_text(section, "name")));
        json_array_append_new(rows, row);
    }
}

static json_t *time_rows(const json_t *record) {
    const json_t *phases = json_object_get(record, "phases");
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(phases); i++) {
        const json_t *phase = json_array_get(phases, i);
        json_array_append_new(rows, json_deep_copy(phase));
        add_sections(rows, json_object_get(record, "sections"), field_text(phase, "name"));
    }
    json_array_append_new(rows, json_pack("{ss sO sf}", "name", "step", "ms",
                                          json_object_get(record, "step_ms"), "share", 1.0));
    return rows;
}

static json_t *rows_of(const json_t *part) {
    return json_is_object(part) ? json_pack("[o]", json_deep_copy(part)) : json_deep_copy(part);
}

static void print_heading(FILE *stream, const json_t *record) {
    static const char *const SETTINGS[] = {"narrowphase", "precision", "isa"};
    const double skip = field_number(record, "skip");
    const double threads = field_number(record, "threads");
    fprintf(stream, "%s\n", plain_line(field_text(record, "scene")).text);
    fprintf(stream, "%s\n", plain_line(field_text(record, "solver")).text);
    fprintf(stream, "Means of steps %.0f to %.0f; %.0f bodies, %.0f thread%s", skip + 1,
            skip + field_number(record, "steps"), field_number(record, "bodies"), threads,
            threads == 1 ? "" : "s");
    for (size_t i = 0; i < CLAB_COUNT_OF(SETTINGS); i++)
        if (*field_text(record, SETTINGS[i]))
            fprintf(stream, ", %s", plain_line(field_text(record, SETTINGS[i])).text);
    fputc('\n', stream);
}

static void print_timeline(FILE *stream, const json_t *timeline, double all_steps) {
    const double steps = field_number(timeline, "steps");
    fprintf(stream, "Wrote the timeline to '%s'; ui.perfetto.dev opens it.\n",
            field_text(timeline, "file"));
    if (steps == 0)
        fputs("It has room for only a part of the first step.\n", stream);
    else if (steps < all_steps)
        fprintf(stream, "It has room for the first %.0f of the %.0f steps.\n", steps, all_steps);
}

void profile_print(FILE *stream, const json_t *record) {
    const json_t *notes = json_object_get(record, "notes");
    const json_t *timeline = json_object_get(record, "timeline");
    print_heading(stream, record);
    print_rows(stream, "Time", &TIMES, time_rows(record));
    for (const struct part *part = PARTS; part < PARTS + CLAB_COUNT_OF(PARTS); part++)
        print_rows(stream, part->title, &part->table, rows_of(json_object_get(record, part->key)));
    fputc('\n', stream);
    for (size_t i = 0; i < json_array_size(notes); i++)
        fprintf(stream, "%s\n", json_string_value(json_array_get(notes, i)));
    if (json_is_object(timeline))
        print_timeline(stream, timeline, field_number(record, "steps"));
}
