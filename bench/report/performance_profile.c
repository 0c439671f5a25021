#include "report/performance_profile.h"

#include "base/fields.h"
#include "base/quantile.h"
#include "base/table.h"
#include "common/memory.h"
#include "plot/plot.h"

/* A solver may start at the solution, so a cost counts as at least `least`, or no ratio would be
 * finite. For time that is a microsecond, about what reading the clock costs. */
static const struct cost {
    const char *name, *key;
    double least;
} COSTS[] = {{"time", "ms", 1e-3}, {"iterations", "iterations", 1}};

/* The curves go on this far past the largest ratio, so that their last level shows. */
static const double TAIL_FACTOR = 2;
static const double PERCENT = 100;

static const json_t *results_of(const json_t *problems, size_t problem) {
    return json_object_get(json_array_get(problems, problem), "solvers");
}

static size_t solver_count(const json_t *problems) {
    return json_array_size(results_of(problems, 0));
}

static const char *label_of(const json_t *problems, size_t solver) {
    return field_text(json_array_get(results_of(problems, 0), solver), "label");
}

static double cost_of(const struct cost *cost, const json_t *result) {
    return json_is_true(json_object_get(result, "converged"))
               ? fmax(field_number(result, cost->key), cost->least)
               : INFINITY;
}

/* A solver's cost over the least of any solver; infinite if it did not solve the problem. */
static double ratio_of(const struct cost *cost, const json_t *results, size_t solver) {
    double best = INFINITY;
    for (size_t i = 0; i < json_array_size(results); i++)
        best = fmin(best, cost_of(cost, json_array_get(results, i)));
    return isinf(best) ? INFINITY : cost_of(cost, json_array_get(results, solver)) / best;
}

static json_int_t count_within(const struct cost *cost, const json_t *problems, size_t solver,
                               double factor) {
    json_int_t count = 0;
    for (size_t p = 0; p < json_array_size(problems); p++) {
        const double ratio = ratio_of(cost, results_of(problems, p), solver);
        count += isfinite(ratio) && ratio <= factor;
    }
    return count;
}

void performance_profile_print(FILE *stream, const json_t *problems) {
    static const table_layout TABLE = {.columns = {{"solver", NULL, NULL},
                                                   {"solved", NULL, NULL},
                                                   {"time", "least time", NULL},
                                                   {"iterations", "fewest iterations", NULL}}};
    json_t *rows = json_array();
    for (size_t solver = 0; solver < solver_count(problems); solver++) {
        json_t *row = json_pack("{ss sI}", "solver", label_of(problems, solver), "solved",
                                count_within(COSTS, problems, solver, INFINITY));
        for (size_t i = 0; i < CLAB_COUNT_OF(COSTS); i++)
            json_object_set_new(row, COSTS[i].name,
                                json_integer(count_within(&COSTS[i], problems, solver, 1)));
        json_array_append_new(rows, row);
    }
    fprintf(stream, "Of %zu problems\n\n", json_array_size(problems));
    table_print(stream, &TABLE, rows);
    json_decref(rows);
}

static double largest_ratio(const struct cost *cost, const json_t *problems) {
    double largest = 1;
    for (size_t p = 0; p < json_array_size(problems); p++)
        for (size_t solver = 0; solver < solver_count(problems); solver++) {
            const double ratio = ratio_of(cost, results_of(problems, p), solver);
            largest = isfinite(ratio) ? fmax(largest, ratio) : largest;
        }
    return largest;
}

/* The corners of a curve that starts at a ratio of 1 and rises at each of the sorted ratios. */
static size_t trace_stairs(const double *ratios, size_t count, double end, plot_point *points) {
    size_t last = 0;
    points[0] = (plot_point){1, 0};
    for (size_t i = 0; i < count && isfinite(ratios[i]); i++) {
        if (ratios[i] > points[last].x) {
            points[last + 1] = points[last + 2] = (plot_point){ratios[i], points[last].y};
            last += 2;
        }
        points[last].y = PERCENT * (double)(i + 1) / (double)count;
    }
    points[last + 1] = (plot_point){end, points[last].y};
    return last + 2;
}

/* Curves often lie on each other, so they differ in their dashes too. */
static clab_status add_curves(plot *figure, const struct cost *cost, const json_t *problems,
                              double *ratios, plot_point *points, clab_error *error) {
    const size_t count = json_array_size(problems);
    const double end = TAIL_FACTOR * largest_ratio(cost, problems);
    for (size_t solver = 0; solver < solver_count(problems); solver++) {
        for (size_t p = 0; p < count; p++)
            ratios[p] = ratio_of(cost, results_of(problems, p), solver);
        quantile_sort(ratios, count, sizeof *ratios);
        const plain_text legend = plain_format("%s (solved %lld)", label_of(problems, solver),
                                               count_within(cost, problems, solver, INFINITY));
        CLAB_TRY(plot_add(figure, legend.text, (plot_style){solver, solver}, points,
                          trace_stairs(ratios, count, end, points), error));
    }
    return CLAB_OK;
}

static clab_status fill(plot *figure, const struct cost *cost, const json_t *problems,
                        clab_error *error) {
    double *ratios = NULL;
    plot_point *points = NULL;
    clab_status status = CLAB_ALLOCATE(ratios, json_array_size(problems), error);
    if (status == CLAB_OK)
        status = CLAB_ALLOCATE(points, 2 * json_array_size(problems) + 2, error);
    if (status == CLAB_OK)
        status = add_curves(figure, cost, problems, ratios, points, error);
    clab_free(ratios);
    clab_free(points);
    return status;
}

static clab_status draw(const struct cost *cost, const json_t *problems, report_folder *folder,
                        clab_error *error) {
    const json_t *first = json_array_get(problems, 0);
    const plain_text name = plain_format("profile-%s", cost->name);
    const plain_text title = plain_format("Performance profile of %s", cost->name);
    const plain_text subtitle =
        plain_format("%zu problems, each to a residual of %g m/s in at most %.0f iterations, %s",
                     json_array_size(problems), field_number(first, "tolerance"),
                     field_number(first, "max_iterations"), field_text(first, "precision"));
    const plain_text factor = plain_format("factor over the best solver's %s", cost->name);
    plot figure = {.kind = PLOT_STAIRS,
                   .name = name.text,
                   .title = title.text,
                   .subtitle = subtitle.text,
                   .x = {factor.text, PLOT_LOG, 0.5, ""},
                   .y = {"problems solved within the factor (%)", PLOT_PERCENT, 0, NULL}};
    clab_status status = fill(&figure, cost, problems, error);
    if (status == CLAB_OK)
        status = plot_draw(&figure, folder, error);
    plot_release(&figure);
    return status;
}

clab_status performance_profile_draw(const json_t *problems, report_folder *folder,
                                     clab_error *error) {
    for (size_t i = 0; i < CLAB_COUNT_OF(COSTS); i++)
        CLAB_TRY(draw(&COSTS[i], problems, folder, error));
    return CLAB_OK;
}
