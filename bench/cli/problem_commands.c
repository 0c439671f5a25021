/* `freeze` writes problem files, and `solve` and `inspect` read one. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/problems.h"
#include "common/memory.h"
#include "formats/output_file.h"
#include "formats/problem_file.h"
#include "instrumentation.h"
#include "report/report.h"
#include "results/convergence.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

static const double ROUNDED_ASYMMETRY = 1e-12;

/* Finds out before the work whether --out can be written, and spares `scene`, which may be NULL.
 * A pipe is not tried: closing it would end its reader. */
static clab_status check_out(const invocation *call, const char *scene, clab_error *error) {
    struct stat found;
    if (!call->out.path || (stat(call->out.path, &found) == 0 && S_ISFIFO(found.st_mode)))
        return CLAB_OK;
    output_file file;
    CLAB_TRY(output_open(&file, call->out.path, error));
    const bool overwrites = scene && output_overwrites(&file, scene);
    output_abandon(&file);
    if (overwrites)
        return CLAB_FAIL(error, CLAB_INVALID, "--out would write over the scene '%s'", scene);
    return CLAB_OK;
}

static json_t *describe_problem(const invocation *call) {
    json_t *document = settings_new_document(json_pack("{sO}", "plugins", call->plugins));
    frozen_describe_size(document, call->problem);
    return document;
}

/* A step has one name in whichever range, and the names sort. */
static plain_text frozen_path(const freezing *self, const invocation *call) {
    if (!self->at.is_range)
        return plain_format("%s", call->out.path);
    return report_path(&call->out,
                       plain_format("%s-at-%06ld.hdf5", report_scene_stem(call->scene.name).text,
                                    self->request.steps)
                           .text);
}

static clab_status write_frozen(const freezing *self, invocation *call, clab_error *error) {
    const plain_text title = plain_format("%s at step %ld", call->scene.name, self->request.steps);
    const plain_text path = frozen_path(self, call);
    CLAB_TRY(problem_file_write(path.text, call->problem, title.text, NULL, error));
    const clab_world_options *options = &self->request.options;
    json_t *document = describe_problem(call);
    json_array_append_new(call->rows, document);
    json_object_update_new(document, freezing_describe(self, call));
    settings_describe_execution(document, &options->execution, options->seed);
    json_object_set_new(document, "file", json_string(plain_line(path.text).text));
    const size_t joint_rows = clab_problem_joint_row_count(call->problem);
    view_say(&call->view, VIEW_LINE, "%s, history by %s: %zu contact points%s, %s, %s%s",
             title.text, self->history_label, clab_problem_contact_point_count(call->problem),
             joint_rows > 0 ? plain_format(", %zu rows of joints", joint_rows).text : "",
             options->narrowphase->name, field_text(document, "precision"),
             arguments_given(call->arguments, FLAG_PUSH_OUT) ? ", with push-out" : "");
    if (!call->document)
        call->document = self->at.is_range
                             ? settings_new_document(json_pack("{sO}", "problems", call->rows))
                             : json_incref(document);
    return interruption_check(error);
}

clab_status freeze_execute(invocation *call, clab_error *error) {
    const char *scene = call->arguments->operands[0];
    const bool by_solver = arguments_given(call->arguments, FLAG_SOLVER);
    if (by_solver && arguments_given(call->arguments, FLAG_HISTORY))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "in freeze, --solver and --history mean the same; give only one");
    freezing self;
    CLAB_TRY(freezing_open(&self, call, by_solver ? FLAG_SOLVER : FLAG_HISTORY, scene, error));
    CLAB_TRY(self.at.is_range ? settings_prepare_out(call, error)
                              : check_out(call, call->scene.path, error));
    progress_start(&call->progress, (double)self.at.last);
    for (;;) {
        CLAB_TRY(freezing_next(&self, call, error));
        if (!call->problem)
            return CLAB_OK;
        CLAB_TRY(write_frozen(&self, call, error));
    }
}

clab_status solve_execute(invocation *call, clab_error *error) {
    const char *path = call->arguments->operands[0];
    named_solver solver;
    frozen_order order;
    json_t *figures = NULL;
    CLAB_TRY(settings_solver(call, FLAG_SOLVER, 0, CLAB_SOLVES_PROBLEMS, &solver, error));
    CLAB_TRY(solving_order(call, HISTORY_NONE, &order, error));
    CLAB_TRY(problem_file_read(path, &call->problem, error));
    CLAB_TRY(check_out(call, NULL, error));
    progress_start_alone(&call->progress, solver.label);
    CLAB_TRY(solving_run(call, &solver, &order, &figures, error));
    call->document = describe_problem(call);
    json_object_set_new(call->document, "file", json_string(plain_line(path).text));
    solving_describe(call->document, &order.options);
    json_object_update_new(call->document, figures);
    CLAB_TRY(convergence_add(&call->results, call->document, error));
    results_complete(&call->results);
    report_show(&call->view, &(report_source){.kind = REPORT_CONVERGENCE, .set = &call->results});
    CLAB_TRY(interruption_check(error));
    call->out_withheld = same_text(field_text(call->document, "status"), "diverged");
    if (call->out_withheld)
        return CLAB_FAIL(error, CLAB_DIVERGED, "the solve diverged, so there is no solution");
    if (!call->out.path)
        return CLAB_OK;
    const plain_text title = plain_format("%s solved by %s", path, solver.label);
    return problem_file_write(call->out.path, call->problem, title.text, call->impulses, error);
}

static json_t *describe_solution(const clab_problem *problem, const double *impulses) {
    double residual = NAN, fclib_error = NAN;
    if (!impulses)
        return json_null();
    (void)clab_problem_residual(problem, impulses, &residual, NULL);
    (void)clab_problem_fclib_error(problem, impulses, &fclib_error, NULL);
    return json_pack("{so so}", "residual", field_from_number(residual), "fclib_error",
                     field_from_number(fclib_error));
}

static json_t *describe_friction(const clab_problem *problem) {
    double least = NAN, most = NAN;
    for (size_t p = 0; p < clab_problem_contact_point_count(problem); p++) {
        least = fmin(least, clab_problem_friction(problem)[p]);
        most = fmax(most, clab_problem_friction(problem)[p]);
    }
    return json_pack("{so so}", "least", field_from_number(least), "most", field_from_number(most));
}

static void show_fields(view *out, json_t *document) {
    text_table table = table_start(&out->memory);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(document, key, value) {
        void *inner = json_object_iter(value);
        do {
            table_row(&table);
            table_text(&table, "",
                       inner ? plain_format("%s.%s", key, json_object_iter_key(inner)).text : key);
            table_json(&table, "", inner ? json_object_iter_value(inner) : value);
        } while ((inner = json_object_iter_next(value, inner)));
    }
    view_table(out, &table, SIZE_MAX);
}

clab_status inspect_problem_execute(invocation *call, clab_error *error) {
    const char *path = call->arguments->operands[0];
    problem_extras extras = {0};
    CLAB_TRY(problem_file_describe(path, &call->problem, &extras, error));
    const clab_problem *problem = call->problem;
    json_t *fields = json_pack("{ss}", "form",
                               !extras.global ? "local"
                               : extras.local ? "both"
                                              : "global");
    frozen_describe_size(fields, problem);
    const double asymmetry = clab_problem_asymmetry(problem);
    json_object_update_new(fields,
                           json_pack("{sI so sb sb sf}", "rows",
                                     (json_int_t)clab_mixed_rows(clab_problem_mixed_size(problem)),
                                     "friction", describe_friction(problem), "bodies",
                                     clab_problem_is_from_masses(problem), "symmetric",
                                     asymmetry <= ROUNDED_ASYMMETRY, "asymmetry", asymmetry));
    frozen_describe_condition(fields, problem);
    json_object_set_new(fields, "solution", describe_solution(problem, extras.solution));
    clab_free(extras.solution);
    view_say(&call->view, VIEW_HEADING, "%s", path);
    show_fields(&call->view, fields);
    call->document = settings_new_document(json_pack("{ss}", "file", plain_line(path).text));
    json_object_update_new(call->document, fields);
    return CLAB_OK;
}
