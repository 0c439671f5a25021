/* The solvers on frozen problems. */
#include "base/fields.h"
#include "common/memory.h"
#include "report/cells.h"
#include "report/chart.h"
#include "report/solves.h"
#include "report/verdicts.h"
#include "report/views.h"
#include "run/conditions.h"

/* Of the problems of a summary, or of a large set. */
enum { MOST_TABLES = 40, MOST_ON_TERMINAL = 4, MOST_PLOTTED = CHART_MOST_OF_A_KIND / 2 };

/* m/s. Some hundred roundings of a speed near 1 m/s in f32; a tolerance under it is in doubt. */
static const double F32_SAFE_TOLERANCE = 1e-5;

const plot_axis SOLVE_TIME_AXIS = {"solver time, set-up included (ms)", PLOT_LOG, 1e-5, NULL};
static const plot_axis ITERATIONS_AXIS = {"iterations", PLOT_LOG, 0.5, "0"};

static const struct history_kind {
    const char *name, *title;
    size_t x;
    const plot_axis *axis;
} KINDS[] = {{"residual-iterations", "against iterations", offsetof(record_iterate, iteration),
              &ITERATIONS_AXIS},
             {"residual-time", "against time", offsetof(record_iterate, ms), &SOLVE_TIME_AXIS}};

solve_measure solve_measure_of(const run_record *record) {
    const double floor = figure_floor("residual");
    if (same_text(record->measure, "fclib_error"))
        return (solve_measure){"fclib_error",
                               "fclib_error",
                               "",
                               offsetof(solve_entry, fclib_error),
                               offsetof(record_iterate, fclib_error),
                               floor};
    return (solve_measure){"residual",
                           "residual (m/s)",
                           " m/s",
                           offsetof(solve_entry, residual),
                           offsetof(record_iterate, residual),
                           floor};
}

static solve_entry sum_up(list records) {
    const run_record *first = records.items[0];
    const size_t converged = list_where(records, record_converged).count;
    const size_t residual = RECORD_AT(figures) + figure_index("residual") * sizeof(double);
    return (solve_entry){first->keys,
                         first,
                         records.count,
                         converged,
                         2 * converged > records.count,
                         statistics_median_at(records, RECORD_AT(ms)),
                         statistics_median_at(records, RECORD_AT(iterations)).value,
                         statistics_median_at(records, residual).value,
                         statistics_median_at(records, RECORD_AT(fclib_error)).value};
}

static const char *outcome_of(const run_record *record) {
    return record->converged                 ? ""
           : same_text(record->status, "ok") ? "not converged"
                                             : record->status;
}

static clab_status add_history(plot *picture, list rows, const char *legend, plot_style style,
                               const void *context, clab_error *error) {
    const struct history_kind *kind = context;
    const run_record *record = ((const solve_entry *)rows.items[0])->record;
    plot_point *points = arena_take(rows.memory, record->history.count * sizeof *points);
    const size_t y = solve_measure_of(record).in_iterate;
    size_t count = 0;
    FOR_EACH(const record_iterate, iterate, record->history)
        points[count++] = (plot_point){list_number(iterate, kind->x), list_number(iterate, y)};
    const char *outcome = outcome_of(record);
    const plain_text label =
        outcome[0] ? plain_format("%s (%s)", legend, outcome) : plain_line(legend);
    plot_add(picture, label.text, style, points, count);
    (void)error;
    return CLAB_OK;
}

static bool is_solved(const void *entry) {
    return ((const solve_entry *)entry)->solved;
}

static plain_text verdict_of(list entries) {
    const list solved = list_where(entries, is_solved);
    if (solved.count > 0)
        return plain_format("%zu of %s reached the tolerance. %s", solved.count,
                            wording_count(entries.count, "solver").text,
                            verdict_of_times(solved, offsetof(solve_entry, ms)).text);
    const list nearest = list_head(entries, SIZE_MAX);
    const solve_measure measure = solve_measure_of(((const solve_entry *)entries.items[0])->record);
    list_sort(nearest, measure.in_entry);
    const solve_entry *best = nearest.items[0];
    if (isnan(best->residual))
        return plain_line("No solver finished.");
    return plain_format("No solver reached the tolerance. %s came nearest, with %s %s of %s%s.",
                        best->keys.label, measure.unit[0] ? "a" : "an", measure.key,
                        wording_number(list_number(best, measure.in_entry)).text, measure.unit);
}

static plain_text describe_goal(const run_record *record) {
    const solve_measure measure = solve_measure_of(record);
    const plain_text limits =
        wording_join(record->keys.max_iterations > MOST_ITERATIONS
                         ? ""
                         : keys_words(&record->keys, KEY_MAX_ITERATIONS).text,
                     record->seconds > 0 ? plain_format("%g s", record->seconds).text : "");
    return plain_format("tolerance %g%s in at most %s", record->keys.tolerance,
                        measure.unit[0] ? measure.unit : " of fclib_error", limits.text);
}

static plain_text describe_problem(list entries) {
    const run_record *first = ((const solve_entry *)entries.items[0])->record;
    double points = NAN, joint_rows = 0, dimension = 2;
    FOR_EACH(const solve_entry, entry, entries) {
        points = fmax(points, entry->record->contacts);
        joint_rows = fmax(joint_rows, entry->record->joint_rows);
        dimension = fmax(dimension, entry->record->dimension);
    }
    const char *history = field_text(first->stored, "history_label");
    history = history[0] ? history : first->history_solver;
    return plain_format(
        "%s contact points%s%s%s%.*s%s, %s; %s", wording_exact(points).text,
        dimension == 3 ? " in 3D" : "",
        joint_rows > 0 ? plain_format(", %s rows of joints", wording_exact(joint_rows).text).text
                       : "",
        history[0] ? ", history by " : "",
        (int)(history == first->history_solver ? strcspn(history, ":") : strlen(history)), history,
        json_is_true(json_object_get(first->stored, "push_out")) ? ", with push-out" : "",
        keys_words(&first->keys, KEYS_OF_EXECUTION).text, describe_goal(first).text);
}

static void show_table(view *out, list entries, const results *set) {
    text_table table = table_start(&out->memory);
    FOR_EACH(const solve_entry, entry, entries) {
        const run_record *record = entry->record;
        table_row(&table);
        cell_solver(&table, &entry->keys);
        cells_of_keys(&table, &entry->keys, KEY_PRECISION | KEY_THREADS);
        if (entry->runs > 1)
            cell_share(&table, "converged", entry->converged, entry->runs);
        else
            table_text(&table, "converged", entry->solved ? "yes" : "no");
        table_whole(&table, "iterations", entry->iterations);
        cell_figure(&table, "residual", entry->residual);
        table_number(&table, "fclib_error", entry->fclib_error);
        cell_estimate(&table, "time (ms)", entry->ms)->traits |= COLUMN_TERSE;
        table_text(&table, "remarks", same_text(record->status, "ok") ? "" : record->status)
            ->traits = COLUMN_REMARK;
        table_text(&table, "command", repeat_command(set, record).text)->traits =
            COLUMN_COMMAND | COLUMN_PAGE_ONLY;
    }
    view_table(out, &table, SIZE_MAX);
}

static void show_mishaps(view *out, list entries) {
    bool stalled = false;
    FOR_EACH(const solve_entry, entry, entries) {
        const run_record *record = entry->record;
        if (same_text(record->status, "refused"))
            view_say(out, VIEW_LINE, "%s refused it: %s", record->keys.label, record->failure);
        if (same_text(record->status, "diverged"))
            view_say(out, VIEW_LINE, "%s diverged: its residual is not a finite number.",
                     record->keys.label);
        stalled |= same_text(record->status, "ok") && !record->converged &&
                   same_text(record->keys.precision, "f32") &&
                   record->keys.tolerance < F32_SAFE_TOLERANCE;
    }
    if (stalled)
        view_say(out, VIEW_TEXT,
                 "f32 keeps 7 digits, so as a rule it cannot reach 1e-8 m/s: use "
                 "--precision f64 or a larger --tolerance.");
}

static void show_plots(view *out, list entries, list all) {
    const solve_entry *first = entries.items[0];
    const solve_measure measure = solve_measure_of(first->record);
    for (size_t i = 0; i < CLAB_COUNT_OF(KINDS); i++) {
        const plain_text title =
            plain_format("%s %s", measure.unit[0] ? "Residual" : "Error", KINDS[i].title);
        const chart shown = {
            {.x = *KINDS[i].axis,
             .y = {.label = measure.label, .scale = PLOT_LOG, .floor = measure.floor},
             .for_print = true},
            KINDS[i].name,
            title.text,
            first->keys.problem,
            first->runs > 1 ? "Each solver's first run" : "One problem for all",
            KEY_MACHINE | KEY_TOLERANCE,
            KEY_LABEL | KEY_PRECISION | KEY_THREADS,
            add_history,
            &KINDS[i]};
        chart_show(out, shown, entries, all);
    }
}

static void show_problem(view *out, list entries, list all, const results *set) {
    const plain_text heading =
        keys_words(entries.items[0], KEY_PROBLEM | keys_varied(all, KEY_MACHINE));
    const plain_text verdict = verdict_of(entries);
    view_say(out, VIEW_HEADING, "%s", heading.text);
    view_say(out, VIEW_LINE, "%s", describe_problem(entries).text);
    view_say(out, VIEW_VERDICT, "%s", verdict.text);
    if (!keys_varied(all, KEY_PROBLEM))
        view_say(out, VIEW_FINDING, "The frozen problem %s \u2014 %s", heading.text, verdict.text);
    show_table(out, entries, set);
    show_mishaps(out, entries);
}

static bool was_busy(const void *record) {
    return ((const run_record *)record)->busy;
}

void show_convergence(view *out, const report_source *source) {
    list all = {.memory = &out->memory};
    FOR_EACH(list, records, keys_group(source->set->solves, KEYS_OF_ENTRY))
        *LIST_NEW(&all, solve_entry) = sum_up(*records);
    const list problems = keys_group(all, KEY_PROBLEM | KEY_MACHINE);
    const bool brief = out->is_summary || problems.count > MOST_TABLES;
    const list shown = list_head(problems, brief ? MOST_TABLES : SIZE_MAX);
    for (size_t i = 0; i < shown.count; i++) {
        out->page_only = brief && i >= MOST_ON_TERMINAL;
        show_problem(out, *(list *)shown.items[i], all, source->set);
        if (!brief || i < MOST_PLOTTED)
            show_plots(out, *(list *)shown.items[i], all);
    }
    out->page_only = false;
    if (brief && problems.count > MOST_PLOTTED)
        view_left_out(out, problems.count - MOST_PLOTTED, "more such pairs of plots");
    view_left_out(out, problems.count - shown.count, "more tables");
    FOR_EACH(list, entries, keys_group(all, KEY_MACHINE)) {
        if (!keys_varied(*entries, KEY_PROBLEM))
            continue;
        show_performance_profiles(out, *entries, all);
        show_problem_set(out, *entries, all);
    }
    const size_t busy = list_where(source->set->solves, was_busy).count;
    if (busy > 0)
        view_say(out, VIEW_WARNING,
                 "The machine was busy during %zu of %s, so their times may be too long.", busy,
                 wording_count(source->set->solves.count, "solve").text);
}
