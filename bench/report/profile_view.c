/* Where the time of a step goes. */
#include "base/fields.h"
#include "common/memory.h"
#include "report/cells.h"
#include "report/report.h"

enum { INDENT = 2, MOST_COLUMNS = 10 };

typedef struct part {
    const char *key, *title;
    struct {
        const char *key, *heading;
    } columns[MOST_COLUMNS];
} part;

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

static void add_row(text_table *table, const part *shown, const json_t *document,
                    const json_t *row) {
    table_row(table);
    table_text(table, "solver", field_text(document, "label"))->traits =
        COLUMN_NAME | COLUMN_IF_VARIED;
    for (size_t i = 0; shown->columns[i].key; i++) {
        const char *key = shown->columns[i].key, *heading = shown->columns[i].heading;
        if (strstr(heading, "(%)"))
            table_number(table, heading, 100 * field_number(row, key));
        else
            table_json(table, heading, json_object_get(row, key));
    }
}

static void show_table(view *out, const char *title, text_table *table) {
    table->indent = INDENT;
    if (table->rows.count > 0)
        view_say(out, VIEW_HEADING, "%s", title);
    view_table(out, table, SIZE_MAX);
}

/* Of entry `index` of a document's phases or sections; without them, of its whole step. */
static double figure_of(const json_t *document, const char *entries, size_t index,
                        const char *key) {
    if (entries)
        return field_number(json_array_get(json_object_get(document, entries), index), key);
    return same_text(key, "ms")      ? field_number(document, "step_ms")
           : same_text(key, "share") ? 1
                                     : NAN;
}

static void add_times(text_table *table, list documents, const char *name, const char *entries,
                      size_t index) {
    table_row(table);
    table_text(table, "phase", name);
    const double first = figure_of(documents.items[0], entries, index, "ms");
    FOR_EACH(const json_t, each, documents) {
        const double ms = figure_of(each, entries, index, "ms");
        const char *who = documents.count > 1 ? field_text(each, "label") : "time";
        table_number(table, plain_format("%s (ms)", who).text, ms);
        table_number(table, "share (%)", 100 * figure_of(each, entries, index, "share"));
        if (documents.count == 1)
            table_number(table, "busy (thread ms)", figure_of(each, entries, index, "busy_ms"));
        else if (each != documents.items[0])
            table_number(table, "ratio", first > 0 ? ms / first : NAN);
    }
}

static bool has_sections(const void *document) {
    return json_is_array(json_object_get(document, "sections"));
}

static void show_times(view *out, list documents) {
    const json_t *phases = json_object_get(documents.items[0], "phases");
    const json_t *sections = json_object_get(list_find(documents, has_sections), "sections");
    text_table table = table_start(&out->memory);
    for (size_t i = 0; i < json_array_size(phases); i++) {
        const char *phase = field_text(json_array_get(phases, i), "name");
        add_times(&table, documents, phase, "phases", i);
        for (size_t k = 0; k < json_array_size(sections); k++)
            if (same_text(field_text(json_array_get(sections, k), "phase"), phase))
                add_times(
                    &table, documents,
                    plain_format("  %s", field_text(json_array_get(sections, k), "name")).text,
                    "sections", k);
    }
    add_times(&table, documents, "step", NULL, 0);
    show_table(out, "Time", &table);
}

static void show_part(view *out, const part *shown, list documents) {
    text_table table = table_start(&out->memory);
    list owners = {.memory = &out->memory};
    FOR_EACH(const json_t, each, documents) {
        const json_t *rows = json_object_get(each, shown->key);
        if (json_is_object(rows))
            add_row(&table, shown, each, rows);
        for (size_t i = 0; i < json_array_size(rows); i++)
            add_row(&table, shown, each, json_array_get(rows, i));
        if (!json_is_null(rows))
            list_add(&owners, field_text(each, "label"));
    }
    const bool lone = owners.count == 1 && documents.count > 1;
    show_table(out, wording_join(shown->title, lone ? owners.items[0] : "").text, &table);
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

static void show_solvers(view *out, list documents) {
    text_table table = table_start(&out->memory);
    FOR_EACH(const json_t, each, documents) {
        table_row(&table);
        table_text(&table, "solver", field_text(each, "label"));
        cell_path(&table, field_text(each, "path"));
        table_text(&table, "setting", field_text(each, "solver"))->traits = COLUMN_LITERAL;
    }
    show_table(out, "Solvers, timed in turns", &table);
    warn_of_paths(out, &table);
}

static void show_notes(view *out, list documents) {
    FOR_EACH(const json_t, each, documents) {
        const json_t *notes = json_object_get(each, "notes");
        const plain_text who =
            documents.count > 1 ? plain_format("%s: ", field_text(each, "label")) : plain_line("");
        if (json_is_true(json_object_get(each, "busy")))
            view_say(out, VIEW_WARNING,
                     "%sThe machine was busy: the mean step took %s ms. Medians leave out most of "
                     "the lost time, but profile again when it is quiet.",
                     who.text, wording_number(field_number(each, "mean_step_ms")).text);
        for (size_t i = 0; i < json_array_size(notes); i++)
            view_say(out, VIEW_TEXT, "%s%s", who.text, json_string_value(json_array_get(notes, i)));
    }
}

void report_show_profiles(view *out, list documents) {
    const json_t *first = documents.items[0];
    const double skip = field_number(first, "skip"), steps = field_number(first, "steps");
    plain_text conditions = wording_count((size_t)field_number(first, "threads"), "thread");
    for (const char *const *key = (const char *const[]){"narrowphase", "precision", "isa", NULL};
         *key; key++)
        conditions = wording_join(conditions.text, field_text(first, *key));
    view_say(out, VIEW_HEADING, "%s", field_text(first, "scene"));
    if (documents.count == 1)
        view_say(out, VIEW_LINE, "%s", field_text(first, "solver"));
    view_say(out, VIEW_LINE, "Medians of steps %.0f to %.0f; %.0f bodies, %s", skip + 1,
             skip + steps, field_number(first, "bodies"), conditions.text);
    if (documents.count > 1)
        show_solvers(out, documents);
    show_times(out, documents);
    for (const part *each = PARTS; each < PARTS + CLAB_COUNT_OF(PARTS); each++)
        show_part(out, each, documents);
    show_notes(out, documents);
    if (json_is_object(json_object_get(first, "timeline")))
        show_timeline(out, json_object_get(first, "timeline"), steps);
}
