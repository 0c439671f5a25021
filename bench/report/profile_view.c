/* Where the time of a step goes. */
#include "base/fields.h"
#include "common/memory.h"
#include "report/report.h"

enum { INDENT = 2, MOST_COLUMNS = 10 };

typedef struct part {
    const char *key, *title;
    struct {
        const char *key, *heading;
    } columns[MOST_COLUMNS];
} part;

static const part TIMES = {"",
                           "Time",
                           {{"name", "phase"},
                            {"ms", "time (ms)"},
                            {"share", "share (%)"},
                            {"busy_ms", "busy (thread ms)"}}};

/* Each shows the part of the document under its key. A column in % holds a share there. */
/* clang-format off */
static const part PARTS[] = {
    {"sweeps", "Sweeps",
     {{"per_step", "sweeps (/step)"}, {"ns_per_contact", "time (ns/contact)"},
      {"busy_ns_per_contact", "busy (ns/contact)"}, {"busy_ns_per_block", "busy (ns/block)"},
      {"bytes_per_contact", "touched (B/contact)"}, {"bytes_per_step", "touched (B/step)"}}},
    {"bandwidth",
     "Bandwidth of one thread: the sweeps, against reading an array of their size and one in memory",
     {{"sweeps_gb_s", "sweeps (GB/s)"}, {"working_set_bytes", "working set (B)"},
      {"working_set_gb_s", "read (GB/s)"}, {"share_of_working_set", "reached (%)"},
      {"memory_gb_s", "memory (GB/s)"}, {"share_of_memory", "reached (%)"}}},
    {"layout", "Layout",
     {{"groups", "groups"}, {"shared_groups", "shared"}, {"colors", "colours"},
      {"contacts", "contacts"}, {"overflow", "overflow"}, {"blocks", "blocks"}, {"lanes", "lanes"},
      {"lane_occupancy", "occupied (%)"}, {"rebuilt_share", "rebuilt (%)"}}},
    {"colors", "Colours in the last step",
     {{"color", "colour"}, {"contacts", "contacts"}, {"blocks", "blocks"},
      {"lane_occupancy", "occupied (%)"}}},
    {"workers", "Threads",
     {{"thread", "thread"}, {"busy_share", "busy (%)"}, {"busy_ms", "busy (ms)"},
      {"barrier_wait_ms", "at barriers (ms)"}, {"start_wait_ms", "at loop starts (ms)"},
      {"end_wait_ms", "at loop ends (ms)"}, {"idle_ms", "idle (ms)"}, {"barriers", "barriers"},
      {"loops", "loops"}}},
    {"counters", "Events in a step",
     {{"cycles", "cycles"}, {"instructions", "instructions"},
      {"instructions_per_cycle", "per cycle"}, {"cache_misses", "cache misses"},
      {"branch_misses", "branch misses"}, {"page_faults", "page faults"}}}};
/* clang-format on */

static table_line *add_row(text_table *table, const part *shown, const json_t *row) {
    table_line *line = table_row(table);
    for (size_t i = 0; shown->columns[i].key; i++) {
        const char *key = shown->columns[i].key, *heading = shown->columns[i].heading;
        if (strstr(heading, "(%)"))
            table_number(table, heading, 100 * field_number(row, key));
        else
            table_json(table, heading, json_object_get(row, key));
    }
    return line;
}

static void show_table(view *out, const part *shown, text_table *table) {
    table->indent = INDENT;
    if (table->rows.count > 0)
        view_say(out, VIEW_HEADING, "%s", shown->title);
    view_table(out, table, SIZE_MAX);
}

static void add_sections(text_table *table, const json_t *sections, const char *phase) {
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const json_t *section = json_array_get(sections, i);
        if (!same_text(field_text(section, "phase"), phase))
            continue;
        table_cell *name = add_row(table, &TIMES, section)->cells.items[0];
        name->text = arena_format(table->rows.memory, "  %s", name->text);
    }
}

static void show_times(view *out, const json_t *document) {
    const json_t *phases = json_object_get(document, "phases");
    text_table table = table_start(&out->memory);
    for (size_t i = 0; i < json_array_size(phases); i++) {
        add_row(&table, &TIMES, json_array_get(phases, i));
        add_sections(&table, json_object_get(document, "sections"),
                     field_text(json_array_get(phases, i), "name"));
    }
    table_row(&table);
    table_text(&table, "", "step");
    table_number(&table, "", field_number(document, "step_ms"));
    table_number(&table, "", 100);
    show_table(out, &TIMES, &table);
}

static void show_part(view *out, const part *shown, const json_t *rows) {
    text_table table = table_start(&out->memory);
    if (json_is_object(rows))
        add_row(&table, shown, rows);
    for (size_t i = 0; i < json_array_size(rows); i++)
        add_row(&table, shown, json_array_get(rows, i));
    show_table(out, shown, &table);
}

static void show_timeline(view *out, const json_t *timeline, double all_steps) {
    const double steps = field_number(timeline, "steps");
    view_say(out, VIEW_TEXT, "Wrote the timeline to '%s'; ui.perfetto.dev opens it.",
             field_text(timeline, "file"));
    if (steps == 0)
        view_say(out, VIEW_LINE, "It has room for only a part of the first step.");
    else if (steps < all_steps)
        view_say(out, VIEW_LINE, "It has room for the first %.0f of the %.0f steps.", steps,
                 all_steps);
}

void report_show_profile(view *out, const json_t *document) {
    const json_t *notes = json_object_get(document, "notes");
    const double skip = field_number(document, "skip"), steps = field_number(document, "steps");
    plain_text conditions = wording_count((size_t)field_number(document, "threads"), "thread");
    for (const char *const *key = (const char *const[]){"narrowphase", "precision", "isa", NULL};
         *key; key++)
        conditions = wording_join(conditions.text, field_text(document, *key));
    view_say(out, VIEW_HEADING, "%s", field_text(document, "scene"));
    view_say(out, VIEW_LINE, "%s", field_text(document, "solver"));
    view_say(out, VIEW_LINE, "Medians of steps %.0f to %.0f; %.0f bodies, %s", skip + 1,
             skip + steps, field_number(document, "bodies"), conditions.text);
    show_times(out, document);
    for (const part *each = PARTS; each < PARTS + CLAB_COUNT_OF(PARTS); each++)
        show_part(out, each, json_object_get(document, each->key));
    if (json_is_true(json_object_get(document, "busy")))
        view_say(
            out, VIEW_WARNING,
            "The machine was busy: the mean step took %s ms. Medians leave out most of the lost "
            "time, but profile again when it is quiet.",
            wording_number(field_number(document, "mean_step_ms")).text);
    for (size_t i = 0; i < json_array_size(notes); i++)
        view_say(out, VIEW_TEXT, "%s", json_string_value(json_array_get(notes, i)));
    if (json_is_object(json_object_get(document, "timeline")))
        show_timeline(out, json_object_get(document, "timeline"), steps);
}
