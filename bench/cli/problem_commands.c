/* `freeze` writes a problem file, and `solve` reads one. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/problems.h"
#include "formats/output_file.h"
#include "formats/problem_file.h"
#include "instrumentation.h"
#include "report/report.h"
#include "results/convergence.h"

#include <sys/stat.h>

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

clab_status freeze_execute(invocation *call, clab_error *error) {
    const char *scene = call->arguments->operands[0];
    const bool by_solver = arguments_given(call->arguments, FLAG_SOLVER);
    if (by_solver && arguments_given(call->arguments, FLAG_HISTORY))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "in freeze, --solver and --history mean the same; give only one");
    freezing self;
    CLAB_TRY(freezing_open(&self, call, by_solver ? FLAG_SOLVER : FLAG_HISTORY, scene, error));
    CLAB_TRY(check_out(call, call->scene.path, error));
    progress_start(&call->progress, (double)self.request.steps);
    CLAB_TRY(freezing_run(&self, call, error));
    const plain_text title = plain_format("%s at step %ld", call->scene.name, self.request.steps);
    CLAB_TRY(problem_file_write(call->out.path, call->problem, title.text, NULL, error));
    const clab_world_options *options = &self.request.options;
    call->document = describe_problem(call);
    json_object_update_new(call->document, freezing_describe(&self, call));
    settings_describe_execution(call->document, &options->execution, options->seed);
    const size_t joint_rows = clab_problem_joint_row_count(call->problem);
    view_say(&call->view, VIEW_TEXT, "%s, history by %s: %zu contact points%s, %s, %s%s",
             title.text, self.history_label, clab_problem_contact_point_count(call->problem),
             joint_rows > 0 ? plain_format(", %zu rows of joints", joint_rows).text : "",
             options->narrowphase->name, field_text(call->document, "precision"),
             arguments_given(call->arguments, FLAG_PUSH_OUT) ? ", with push-out" : "");
    return CLAB_OK;
}

clab_status solve_execute(invocation *call, clab_error *error) {
    const char *path = call->arguments->operands[0];
    named_solver solver;
    clab_solve_options options;
    json_t *figures = NULL;
    CLAB_TRY(settings_solver(call, FLAG_SOLVER, 0, CLAB_SOLVES_PROBLEMS, &solver, error));
    CLAB_TRY(solving_options(call, &options, error));
    CLAB_TRY(problem_file_read(path, &call->problem, error));
    CLAB_TRY(check_out(call, NULL, error));
    progress_start_alone(&call->progress, solver.label);
    CLAB_TRY(solving_run(call, &solver, &options, HISTORY_NONE, &figures, error));
    call->document = describe_problem(call);
    json_object_set_new(call->document, "file", json_string(plain_line(path).text));
    solving_describe(call->document, &options);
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
