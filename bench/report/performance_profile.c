#include "base/quantile.h"
#include "common/memory.h"
#include "report/cells.h"
#include "report/chart.h"
#include "report/solves.h"

/* A solver may start at the solution, so a cost counts as at least `least`, or no ratio would be
 * finite. For time that is a microsecond, about what reading the clock costs. */
static const struct cost {
    const char *name, *heading;
    size_t offset;
    double least;
} COSTS[] = {{"time", "least time", offsetof(solve_entry, ms.value), 1e-3},
             {"iterations", "fewest iterations", offsetof(solve_entry, iterations), 1}};

enum { COST_COUNT = CLAB_COUNT_OF(COSTS) };

/* The curves go on this far past the largest ratio, so that their last level shows. */
static const double TAIL_FACTOR = 2;

/* A solver's costs over the least of any solver; infinite if it did not solve the problem. */
typedef struct ratios {
    run_keys keys;
    double of[COST_COUNT];
} ratios;

typedef struct stairs {
    size_t cost, problems;
    double end;
} stairs;

static double cost_of(const solve_entry *entry, size_t cost) {
    return entry->solved ? fmax(list_number(entry, COSTS[cost].offset), COSTS[cost].least)
                         : INFINITY;
}

static void add_problem(list *all, list entries) {
    FOR_EACH(const solve_entry, entry, entries) {
        ratios *added = LIST_NEW(all, ratios);
        added->keys = entry->keys;
        for (size_t cost = 0; cost < COST_COUNT; cost++) {
            double best = INFINITY;
            FOR_EACH(const solve_entry, other, entries)
                best = fmin(best, cost_of(other, cost));
            added->of[cost] = entry->solved ? cost_of(entry, cost) / best : INFINITY;
        }
    }
}

static size_t count_within(list rows, size_t cost, double factor) {
    size_t count = 0;
    FOR_EACH(const ratios, row, rows)
        count += isfinite(row->of[cost]) && row->of[cost] <= factor;
    return count;
}

/* The corners of a curve that starts at a ratio of 1 and rises at each ratio. Curves often lie on
 * each other, so they differ in their dashes too. */
static clab_status add_stairs(plot *picture, list rows, const char *legend, plot_style style,
                              const void *context, clab_error *error) {
    const stairs *self = context;
    const size_t solved = count_within(rows, self->cost, INFINITY);
    plot_point *points = arena_take(rows.memory, (2 * solved + 2) * sizeof *points);
    size_t last = 0;
    points[0] = (plot_point){1, 0};
    list_sort(rows, offsetof(ratios, of) + self->cost * sizeof(double));
    for (size_t i = 0; i < solved; i++) {
        const double ratio = ((const ratios *)rows.items[i])->of[self->cost];
        if (ratio > points[last].x) {
            points[last + 1] = points[last + 2] = (plot_point){ratio, points[last].y};
            last += 2;
        }
        points[last].y = 100 * (double)(i + 1) / (double)self->problems;
    }
    points[last + 1] = (plot_point){self->end, points[last].y};
    style.dash += style.color;
    plot_add(picture, plain_format("%s (solved %zu)", legend, solved).text, style, points,
             last + 2);
    (void)error;
    return CLAB_OK;
}

static void show_profile(view *out, list rows, size_t cost, size_t problems, list all) {
    stairs context = {cost, problems, TAIL_FACTOR};
    FOR_EACH(const ratios, row, rows)
        if (isfinite(row->of[cost]))
            context.end = fmax(context.end, TAIL_FACTOR * row->of[cost]);
    const plain_text name = plain_format("profile-%s", COSTS[cost].name);
    const plain_text factor = plain_format("factor over the best solver's %s", COSTS[cost].name);
    const plain_text note =
        plain_format("%s, by %s", wording_count(problems, "problem").text,
                     solve_measure_of(((const solve_entry *)all.items[0])->record).key);
    const chart shown = {
        {.kind = PLOT_STAIRS,
         .name = name.text,
         .for_print = true,
         .x = {.label = factor.text, .scale = PLOT_LOG, .floor = 0.5, .floor_label = ""},
         .y = {.label = "problems solved within the factor (%)", .scale = PLOT_PERCENT}},
        "",
        "Performance profile",
        COSTS[cost].name,
        note.text,
        KEY_TOLERANCE | KEY_PRECISION | KEY_MACHINE,
        KEY_LABEL,
        add_stairs,
        &context};
    chart_show(out, shown, rows, all);
}

static plain_text verdict_of(list solvers) {
    const list *best = solvers.items[0], *quickest = best;
    FOR_EACH(const list, each, solvers) {
        best = count_within(*each, 0, INFINITY) > count_within(*best, 0, INFINITY) ? each : best;
        quickest = count_within(*each, 0, 1) > count_within(*quickest, 0, 1) ? each : quickest;
    }
    list equals = {.memory = solvers.memory};
    const size_t most = count_within(*best, 0, INFINITY);
    FOR_EACH(const list, each, solvers)
        if (count_within(*each, 0, INFINITY) == most)
            list_add(&equals, ((const run_keys *)each->items[0])->label);
    if (most == 0)
        return plain_line("No solver reached the tolerance on any.");
    return plain_format(
        "%s solved the most, %zu. %s was the quickest on %zu.", wording_list(equals, 4).text, most,
        ((const run_keys *)quickest->items[0])->label, count_within(*quickest, 0, 1));
}

void show_performance_profiles(view *out, list entries, list all) {
    const list problems = keys_group(entries, KEY_PROBLEM);
    list rows = {.memory = &out->memory};
    FOR_EACH(list, problem, problems)
        add_problem(&rows, *problem);
    const list solvers = keys_group(rows, KEY_LABEL);
    text_table table = table_start(&out->memory);
    FOR_EACH(list, solver, solvers) {
        table_row(&table);
        cell_solver(&table, solver->items[0]);
        table_whole(&table, "solved", (double)count_within(*solver, 0, INFINITY));
        for (size_t cost = 0; cost < COST_COUNT; cost++)
            table_whole(&table, COSTS[cost].heading, (double)count_within(*solver, cost, 1));
    }
    view_tell(out,
              wording_join(plain_format("Of %zu problems", problems.count).text,
                           keys_words(entries.items[0], keys_varied(all, KEY_MACHINE)).text)
                  .text,
              verdict_of(solvers).text);
    view_table(out, &table, SIZE_MAX);
    for (size_t cost = 0; cost < COST_COUNT; cost++)
        show_profile(out, rows, cost, problems.count, all);
    view_store_table(out, "solvers", &table);
}
