#include "report/convergence_report.h"

#include "base/fields.h"
#include "base/table.h"
#include "common/memory.h"
#include "common/text.h"
#include "plot/plot.h"
#include "report/performance_profile.h"

#include <string.h>

static const table_layout TABLE = {.digits = 3,
                                   .columns = {{"label", "solver", NULL},
                                               {"converged", NULL, NULL},
                                               {"iterations", NULL, NULL},
                                               {"residual", NULL, "m/s"},
                                               {"fclib_error", NULL, NULL},
                                               {"ms", "time", "ms"}}};

/* Under this floor a residual of speeds near 1 m/s is rounding error, even in double. */
static const plot_axis RESIDUAL_AXIS = {"residual (m/s)", PLOT_LOG, 1e-16, NULL};

static const struct history_plot {
    const char *against, *key;
    plot_axis axis;
} PLOTS[] = {{"iterations", "iteration", {"iterations", PLOT_LOG, 0.5, "0"}},
             {"time", "ms", {"solver time, set-up included (ms)", PLOT_LOG, 1e-5, NULL}}};

static bool is_from_file(const json_t *document) {
    return json_object_get(document, "file") != NULL;
}

static const char *source_of(const json_t *document) {
    return field_text(document, is_from_file(document) ? "file" : "scene");
}

plain_text convergence_describe_problem(const json_t *document) {
    if (is_from_file(document))
        return plain_format("%.0f contact points, %s", field_number(document, "contacts"),
                            field_text(document, "precision"));
    return plain_format(
        "Step %.0f, history by %s: %.0f contact points, %s, %s%s", field_number(document, "at"),
        field_text(document, "history_label"), field_number(document, "contacts"),
        field_text(document, "narrowphase"), field_text(document, "precision"),
        json_is_true(json_object_get(document, "push_out")) ? ", with push-out" : "");
}

/* m/s. Some hundred roundings of a speed near 1 m/s in f32; a tolerance under it is in doubt. */
static const double F32_SAFE_TOLERANCE = 1e-5;

static bool has_status(const json_t *solver, const char *status) {
    return strcmp(field_text(solver, "status"), status) == 0;
}

static bool has_stalled(const json_t *solver) {
    return has_status(solver, "ok") && json_is_false(json_object_get(solver, "converged"));
}

static bool may_lack_precision(const json_t *document) {
    const json_t *solvers = json_object_get(document, "solvers");
    bool stalled = false;
    for (size_t i = 0; i < json_array_size(solvers); i++)
        stalled |= has_stalled(json_array_get(solvers, i));
    return stalled && strcmp(field_text(document, "precision"), "f32") == 0 &&
           field_number(document, "tolerance") < F32_SAFE_TOLERANCE;
}

static void print_mishaps(FILE *stream, const json_t *solvers) {
    for (size_t i = 0; i < json_array_size(solvers); i++) {
        const json_t *solver = json_array_get(solvers, i);
        if (json_object_get(solver, "refusal"))
            fprintf(stream, "%s refused it: %s\n", field_text(solver, "label"),
                    field_text(solver, "refusal"));
        if (has_status(solver, "diverged"))
            fprintf(stream, "%s diverged: its residual is not a finite number.\n",
                    field_text(solver, "label"));
        if (has_status(solver, "interrupted"))
            fprintf(stream, "%s was interrupted.\n", field_text(solver, "label"));
    }
}

static void print_problem(FILE *stream, const json_t *document) {
    fprintf(stream, "%s\n%s; tolerance %g m/s\n\n", plain_line(source_of(document)).text,
            convergence_describe_problem(document).text, field_number(document, "tolerance"));
    table_print(stream, &TABLE, json_object_get(document, "solvers"));
    print_mishaps(stream, json_object_get(document, "solvers"));
    if (may_lack_precision(document))
        fputs("\nf32 keeps 7 digits, so as a rule it cannot reach 1e-8 m/s: use --precision f64 or "
              "a larger --tolerance.\n",
              stream);
}

void convergence_print(FILE *stream, const json_t *document) {
    const json_t *problems = json_object_get(document, "problems");
    for (size_t i = 0; i < json_array_size(problems); i++) {
        print_problem(stream, json_array_get(problems, i));
        fputc('\n', stream);
    }
    if (problems)
        performance_profile_print(stream, problems);
    else
        print_problem(stream, document);
}

static void write_iterate(FILE *stream, const json_t *solver, const json_t *iterate) {
    static const char *const KEYS[] = {"ms", "residual"};
    plain_write_cell(stream, field_text(solver, "label"));
    fprintf(stream, ",%.0f", field_number(iterate, "iteration"));
    for (size_t i = 0; i < CLAB_COUNT_OF(KEYS); i++) {
        char number[CLAB_NUMBER_SIZE];
        const double value = field_number(iterate, KEYS[i]);
        fprintf(stream, ",%s", isnan(value) ? "" : clab_format_number(value, number));
    }
    fputc('\n', stream);
}

static void write_csv(FILE *stream, const void *solvers) {
    fputs("solver,iteration,ms,residual\n", stream);
    for (size_t i = 0; i < json_array_size(solvers); i++) {
        const json_t *solver = json_array_get(solvers, i);
        const json_t *history = json_object_get(solver, "history");
        for (size_t k = 0; k < json_array_size(history); k++)
            write_iterate(stream, solver, json_array_get(history, k));
    }
}

static plain_text legend_of(const json_t *solver) {
    const char *label = field_text(solver, "label");
    if (json_is_true(json_object_get(solver, "converged")))
        return plain_line(label);
    if (json_object_get(solver, "refusal"))
        return plain_format("%s (refused)", label);
    return plain_format("%s (%s)", label,
                        isnan(field_number(solver, "residual")) ? "diverged" : "not converged");
}

static clab_status add_solver(plot *figure, const char *key, const json_t *solver,
                              clab_error *error) {
    const json_t *history = json_object_get(solver, "history");
    const size_t count = json_array_size(history);
    plot_point *points = NULL;
    CLAB_TRY(CLAB_ALLOCATE(points, count + 1, error));
    for (size_t i = 0; i < count; i++)
        points[i] = (plot_point){field_number(json_array_get(history, i), key),
                                 field_number(json_array_get(history, i), "residual")};
    const plot_style style = {.color = figure->series_count};
    const clab_status status =
        plot_add(figure, legend_of(solver).text, style, points, count, error);
    clab_free(points);
    return status;
}

static plain_text stem_of(const json_t *document) {
    const plain_text stem = report_scene_stem(source_of(document));
    return is_from_file(document)
               ? stem
               : plain_format("%s-at-%.0f", stem.text, field_number(document, "at"));
}

static clab_status draw(const struct history_plot *kind, const json_t *document, const char *stem,
                        report_folder *folder, clab_error *error) {
    const json_t *solvers = json_object_get(document, "solvers");
    const plain_text name = plain_format("residual-%s-%s", kind->against, stem);
    const plain_text title =
        plain_format("Residual against %s: %s", kind->against, source_of(document));
    const plain_text subtitle = convergence_describe_problem(document);
    plot figure = {.name = name.text,
                   .title = title.text,
                   .subtitle = subtitle.text,
                   .x = kind->axis,
                   .y = RESIDUAL_AXIS};
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < json_array_size(solvers); i++)
        status = add_solver(&figure, kind->key, json_array_get(solvers, i), error);
    if (status == CLAB_OK)
        status = plot_draw(&figure, folder, error);
    plot_release(&figure);
    return status;
}

clab_status convergence_store(const json_t *document, json_t *stems, report_folder *folder,
                              clab_error *error) {
    const plain_text stem = report_unique_stem(stems, stem_of(document).text);
    const plain_text name = plain_format("converge-%s", stem.text);
    CLAB_TRY(report_write(folder, plain_format("%s.json", name.text).text, report_json, document,
                          error));
    CLAB_TRY(report_write(folder, plain_format("%s.csv", name.text).text, write_csv,
                          json_object_get(document, "solvers"), error));
    for (size_t i = 0; i < CLAB_COUNT_OF(PLOTS); i++)
        CLAB_TRY(draw(&PLOTS[i], document, stem.text, folder, error));
    return CLAB_OK;
}
