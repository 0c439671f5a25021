#include "base/quantile.h"
#include "common/memory.h"
#include "report/chart.h"
#include "report/solves.h"

#include <string.h>

enum { MOST_ON_TERMINAL = 40, TIMES = 80 };

/* Of the folder that all the problems are in. */
static size_t common_length(list entries) {
    const char *first = ((const run_keys *)entries.items[0])->problem;
    size_t length = strlen(first);
    FOR_EACH(const run_keys, entry, entries)
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(entry->problem, first, length) != 0))
            length--;
    return length;
}

static plain_text short_name(const solve_entry *entry, size_t common) {
    plain_text name = plain_line(entry->keys.problem + common);
    char *extension = entry->record->history_solver[0] ? NULL : strrchr(name.text, '.');
    if (extension && (same_text(extension, ".hdf5") || same_text(extension, ".h5")))
        *extension = '\0';
    return name;
}

static void add_problem(text_table *table, list entries, list solvers, size_t common) {
    double contacts = NAN, condition = NAN;
    FOR_EACH(const solve_entry, entry, entries) {
        contacts = fmax(contacts, entry->record->contacts);
        condition = fmax(condition, entry->record->condition);
    }
    table_row(table);
    table_text(table, "problem", short_name(entries.items[0], common).text)->traits = COLUMN_NAME;
    table_whole(table, "contacts", contacts);
    table_cell *own = table_number(table, "condition", condition);
    if (condition >= 1000)
        own->text = arena_format(table->rows.memory, "%s", wording_scientific(condition, 1).text);
    FOR_EACH(const run_keys, solver, solvers) {
        double ms = NAN;
        FOR_EACH(const solve_entry, entry, entries)
            ms =
                entry->solved && same_text(entry->keys.label, solver->label) ? entry->ms.value : ms;
        table_cell *cell = table_number(table, plain_format("%s (ms)", solver->label).text, ms);
        cell->text = isnan(ms) ? "-" : cell->text;
    }
}

static void show_times(view *out, list entries) {
    text_table table = table_start(&out->memory);
    const list solvers = list_firsts(keys_group(entries, KEY_LABEL));
    const size_t common = common_length(entries);
    FOR_EACH(list, problem, keys_group(entries, KEY_PROBLEM))
        add_problem(&table, *problem, solvers, common);
    view_say(out, VIEW_TEXT,
             "The time to the tolerance. A dash means that it was not reached, or that the solver "
             "refused.");
    view_table(out, &table, MOST_ON_TERMINAL);
    view_store_table(out, "problems", &table);
}

/* A solve stands at its start until its first iterate, and at its last one ever after. */
static double error_at(const run_record *record, double ms) {
    const size_t at = solve_measure_of(record).in_iterate;
    double error = list_number(record->history.items[0], at);
    FOR_EACH(const record_iterate, iterate, record->history)
        error = iterate->ms <= ms ? list_number(iterate, at) : error;
    return isnan(error) ? PLOT_LARGEST : error;
}

static bool has_history(const void *entry) {
    return ((const solve_entry *)entry)->record->history.count > 0;
}

static clab_status add_band(plot *picture, list rows, const char *legend, plot_style style,
                            const void *context, clab_error *error) {
    const plot_interval *times = context;
    const list taken = list_where(rows, has_history);
    double *errors = arena_take(rows.memory, taken.count * sizeof *errors);
    plot_estimate points[TIMES];
    for (size_t i = 0; taken.count > 0 && i < TIMES; i++) {
        /* This form is exact at both ends, so the last point has the slowest solve's last iterate.
         */
        const double along = (double)i / (TIMES - 1);
        const double ms = pow(times->low, 1 - along) * pow(times->high, along);
        for (size_t k = 0; k < taken.count; k++)
            errors[k] = error_at(((const solve_entry *)taken.items[k])->record, ms);
        points[i] = (plot_estimate){
            {ms, quantile_of(errors, taken.count, 0.5)},
            {quantile_of(errors, taken.count, 0.25), quantile_of(errors, taken.count, 0.75)},
            NULL};
    }
    const plain_text label = taken.count < rows.count ? plain_format("%s (refused %zu)", legend,
                                                                     rows.count - taken.count)
                                                      : plain_line(legend);
    style.dash += style.color; /* for print without colours */
    plot_add_estimates(picture, label.text, style, points, taken.count > 0 ? TIMES : 0);
    (void)error;
    return CLAB_OK;
}

static void show_bands(view *out, list entries, list all) {
    plot_interval times = {INFINITY, 0};
    FOR_EACH(const solve_entry, entry, list_where(entries, has_history)) {
        const list history = entry->record->history;
        times.low = fmin(times.low, ((const record_iterate *)history.items[history.count > 1])->ms);
        times.high = fmax(times.high, entry->record->ms);
    }
    times.low = fmax(fmin(times.low, times.high), SOLVE_TIME_AXIS.floor);
    const solve_measure measure = solve_measure_of(((const solve_entry *)entries.items[0])->record);
    const chart shown = {{.kind = PLOT_BANDS,
                          .name = "convergence",
                          .for_print = true,
                          .x = SOLVE_TIME_AXIS,
                          .y = {.label = measure.label, .scale = PLOT_LOG, .floor = measure.floor}},
                         "",
                         "Convergence",
                         "all problems",
                         "The median, in the band of the middle half",
                         KEY_TOLERANCE | KEY_MACHINE,
                         KEY_LABEL,
                         add_band,
                         &times};
    chart_show(out, shown, entries, all);
}

static const struct property {
    const char *name, *label;
    size_t offset;
} PROPERTIES[] = {{"size", "contact points", RECORD_AT(contacts)},
                  {"condition", "condition number of W", RECORD_AT(condition)}};

static clab_status add_efforts(plot *picture, list rows, const char *legend, plot_style style,
                               const void *context, clab_error *error) {
    plot_estimate *points = arena_take(rows.memory, rows.count * sizeof *points);
    size_t count = 0;
    FOR_EACH(const solve_entry, entry, rows) {
        const double x = list_number(entry->record, ((const struct property *)context)->offset);
        if (entry->solved && !isnan(x))
            points[count++] = (plot_estimate){
                {x, entry->ms.value}, {entry->ms.value, entry->ms.value}, entry->keys.problem};
    }
    plot_add_estimates(picture, legend, style, points, count);
    (void)error;
    return CLAB_OK;
}

static void show_effort(view *out, list entries, const struct property *property, list all) {
    const plain_text name = plain_format("effort-%s", property->name);
    const chart shown = {
        {.kind = PLOT_SCATTER,
         .name = name.text,
         .for_print = true,
         .x = {.label = property->label, .scale = PLOT_LOG, .floor = 0.5, .floor_label = "0"},
         .y = {.label = "time to the tolerance (ms)",
               .scale = PLOT_LOG,
               .floor = SOLVE_TIME_AXIS.floor}},
        "",
        "Effort",
        property->name,
        "A point for each problem solved",
        KEY_TOLERANCE | KEY_MACHINE,
        KEY_LABEL,
        add_efforts,
        property};
    chart_show(out, shown, entries, all);
}

void show_problem_set(view *out, list entries, list all) {
    show_times(out, entries);
    show_bands(out, entries, all);
    for (size_t i = 0; i < CLAB_COUNT_OF(PROPERTIES); i++)
        show_effort(out, entries, &PROPERTIES[i], all);
}
