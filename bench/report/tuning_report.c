#include "report/tuning_report.h"

#include "base/fields.h"
#include "base/table.h"
#include "metrics/figures.h"
#include "plot/plot.h"

#include <string.h>

enum { MOST_POINTS = 16 };

/* With its unit. Scenes of several kinds have a list of figures in place of one. */
static plain_text figure_words(const json_t *document) {
    const char *key = field_text(document, "figure");
    const figure *known = figure_named(key);
    return known && known->unit[0] ? plain_format("%s (%s)", key, known->unit) : plain_line(key);
}

static plain_text scene_words(const json_t *document) {
    const json_t *scenes = json_object_get(document, "scenes");
    if (json_array_size(scenes) == 1)
        return plain_format("one scene, %s", json_string_value(json_array_get(scenes, 0)));
    return plain_format("a set of %zu scenes", json_array_size(scenes));
}

static plain_text goal_words(const json_t *document) {
    if (field_text(document, "budget")[0])
        return plain_format("The least %s in %s", figure_words(document).text,
                            field_text(document, "budget"));
    return plain_format("The least time with %s at most %g", figure_words(document).text,
                        field_number(document, "target"));
}

static void print_edges(FILE *stream, const json_t *edges) {
    for (size_t i = 0; i < json_array_size(edges); i++)
        fprintf(stream, "%s%s", i == 0 ? "  At an end of the range searched: " : ", ",
                json_string_value(json_array_get(edges, i)));
    if (json_array_size(edges) > 0)
        fputs(". --vary moves the ends.\n", stream);
}

static void print_solver(FILE *stream, const json_t *row, const char *figure_heading) {
    const bool met = json_is_true(json_object_get(row, "met"));
    fprintf(stream, "\n%s: ", field_text(row, "label"));
    if (field_number(row, "trials") > 0)
        fprintf(stream, "%.0f trials, %.0f of them bad. ", field_number(row, "trials"),
                field_number(row, "bad_trials"));
    else
        fputs("it declares nothing to search but its work; --vary frees a parameter. ", stream);
    fprintf(stream, "%s\n  --solver %s\n",
            met ? "The best:" : "None meets the goal. The nearest:", field_text(row, "solver"));
    if (!met)
        fprintf(stream, "  Why not: %s.\n", field_text(row, "reason"));
    print_edges(stream, json_object_get(row, "edges"));
    const table_layout layout = {.digits = 3,
                                 .indent = 2,
                                 .columns = {{"work", field_text(row, "work"), NULL},
                                             {"step_ms", NULL, NULL},
                                             {"value", figure_heading, NULL}}};
    if (json_array_size(json_object_get(row, "front")) > 1) {
        fputs("  With other work:\n", stream);
        table_print(stream, &layout, json_object_get(row, "front"));
    }
}

/* Those without a place come last. */
static json_t *by_place(const json_t *solvers) {
    json_t *rows = json_array();
    for (size_t place = 1; place <= json_array_size(solvers) + 1; place++)
        for (size_t i = 0; i < json_array_size(solvers); i++)
            if (fmin(field_number(json_array_get(solvers, i), "place"),
                     (double)json_array_size(solvers) + 1) == (double)place)
                json_array_append(rows, json_array_get(solvers, i));
    return rows;
}

void tuning_print(FILE *stream, const json_t *document) {
    const plain_text heading = figure_words(document);
    const table_layout layout = {.digits = 3,
                                 .columns = {{"place", "", NULL},
                                             {"label", "solver", NULL},
                                             {"value", heading.text, NULL},
                                             {"median", NULL, NULL},
                                             {"step_ms", NULL, NULL},
                                             {"budget_ms", NULL, NULL},
                                             {"met", NULL, NULL}}};
    fprintf(
        stream,
        "%s, tuned for %s.\nAn error is the worst of %.0f seeds that the search did not see%s.\n\n",
        goal_words(document).text, scene_words(document).text,
        field_number(document, "fresh_seeds"),
        json_array_size(json_object_get(document, "scenes")) > 1
            ? ", on any scene; a time is the slowest scene's"
            : "");
    json_t *rows = by_place(json_object_get(document, "solvers"));
    table_print(stream, &layout, rows);
    for (size_t i = 0; i < json_array_size(rows); i++)
        print_solver(stream, json_array_get(rows, i), heading.text);
    json_decref(rows);
}

static clab_status add_front(plot *picture, const json_t *row, size_t color, clab_error *error) {
    const json_t *front = json_object_get(row, "front");
    plot_estimate points[MOST_POINTS];
    size_t count = 0;
    for (; count < json_array_size(front) && count < MOST_POINTS; count++) {
        const json_t *point = json_array_get(front, count);
        const double value = field_number(point, "value");
        points[count] =
            (plot_estimate){{field_number(point, "step_ms"), value}, {value, value}, NULL};
    }
    return count > 0 ? plot_add_estimates(picture, field_text(row, "label"), (plot_style){color, 0},
                                          points, count, error)
                     : CLAB_OK;
}

clab_status tuning_draw(const json_t *document, report_folder *folder, clab_error *error) {
    const json_t *solvers = json_object_get(document, "solvers");
    const figure *known = figure_named(field_text(document, "figure"));
    const plain_text title = plain_format("Error against time: %s", scene_words(document).text);
    const plain_text subtitle = plain_format("%s; then with other work", goal_words(document).text);
    const plain_text label = figure_words(document);
    plot picture = {
        .kind = PLOT_ESTIMATES,
        .name = "front",
        .title = title.text,
        .subtitle = subtitle.text,
        .x = {"step time (ms)", PLOT_LOG, PLOT_SMALLEST, NULL},
        .y = {label.text, PLOT_LOG, (known ? known : figure_suited(true, false))->floor, NULL},
        .for_print = true};
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < json_array_size(solvers); i++)
        status = add_front(&picture, json_array_get(solvers, i), i, error);
    if (status == CLAB_OK && picture.series_count > 0)
        status = plot_draw(&picture, folder, error);
    plot_release(&picture);
    return status;
}
