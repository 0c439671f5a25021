/* `freeze` writes a problem file, and `solve` reads one. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/freezing.h"
#include "cli/settings.h"
#include "cli/solving.h"
#include "common/memory.h"
#include "formats/output_file.h"
#include "formats/problem_file.h"
#include "report/report.h"
#include "results/convergence.h"

#include <string.h>
#include <sys/stat.h>

enum { DOCUMENT_FORMAT = 1 };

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

static json_t *describe_problem(const invocation *call, const clab_problem *problem) {
    return json_pack("{si ss sO sI}", "format", DOCUMENT_FORMAT, "version", clab_version(),
                     "plugins", call->plugins, "contacts",
                     (json_int_t)clab_problem_point_count(problem));
}

static clab_status prepare_freezing(freezing *self, const invocation *call, clab_error *error) {
    const arguments *given = call->arguments;
    const bool by_solver = arguments_given(given, FLAG_SOLVER);
    if (by_solver && arguments_given(given, FLAG_HISTORY))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "in freeze, --solver and --history mean the same; give only one");
    CLAB_TRY(freezing_open(self, call, by_solver ? FLAG_SOLVER : FLAG_HISTORY, given->operands[0],
                           error));
    return check_out(call, self->scene.builtin ? NULL : given->operands[0], error);
}

static clab_status freeze(freezing *self, invocation *call, clab_problem **problem,
                          json_t **document, clab_error *error) {
    CLAB_TRY(prepare_freezing(self, call, error));
    progress meter;
    progress_start(&meter, (double)self->at);
    const clab_status status = freezing_run(self, &meter, problem, error);
    progress_clear(&meter);
    CLAB_TRY(status);
    const plain_text title = plain_format("%s at step %ld", self->scene.name, self->at);
    CLAB_TRY(problem_file_write(call->out.path, *problem, title.text, NULL, error));
    const clab_world_options *options = &self->world_options;
    *document = describe_problem(call, *problem);
    json_object_update_new(*document, freezing_describe(self));
    json_object_update_new(*document,
                           settings_describe_execution(&options->execution, options->seed));
    view_say(&call->view, VIEW_TEXT, "%s, history by %s: %zu contact points, %s, %s%s", title.text,
             self->history_label, clab_problem_point_count(*problem), options->narrowphase->name,
             field_text(*document, "precision"),
             arguments_given(call->arguments, FLAG_PUSH_OUT) ? ", with push-out" : "");
    return CLAB_OK;
}

clab_status freeze_execute(invocation *call, json_t **document, clab_error *error) {
    freezing self = {0};
    clab_problem *problem = NULL;
    const clab_status status = freeze(&self, call, &problem, document, error);
    clab_problem_destroy(problem);
    freezing_close(&self);
    return status;
}

typedef struct solution {
    solving solver;
    clab_solve_options options;
    clab_problem *problem;
    double *impulses;
    progress progress;
} solution;

static bool show_progress(void *context, const clab_iterate *iterate) {
    solution *self = context;
    return progress_update(&self->progress, iterate->iteration, self->options.max_iterations);
}

static clab_status iterate(solution *self, json_t **figures, clab_error *error) {
    CLAB_TRY(CLAB_ALLOCATE(self->impulses, 2 * clab_problem_point_count(self->problem), error));
    self->options.observer = show_progress;
    self->options.context = self;
    progress_start(&self->progress, 1);
    progress_next_task(&self->progress, self->solver.label, 1);
    const clab_status status = solving_run(&self->solver, self->problem, &self->options,
                                           HISTORY_NONE, self->impulses, figures, error);
    progress_clear(&self->progress);
    return status;
}

static clab_status show(invocation *call, json_t *document, clab_error *error) {
    results set;
    results_start(&set);
    const clab_status status = convergence_add(&set, document, error);
    results_complete(&set);
    report_show(&call->view, &(report_source){.kind = REPORT_CONVERGENCE, .set = &set});
    results_close(&set);
    return status;
}

static clab_status solve(solution *self, invocation *call, json_t **document, clab_error *error) {
    const char *path = call->arguments->operands[0];
    json_t *figures = NULL;
    CLAB_TRY(solving_find(&self->solver, call, 0, error));
    CLAB_TRY(solving_options(call, &self->options, error));
    CLAB_TRY(problem_file_read(path, &self->problem, error));
    CLAB_TRY(check_out(call, NULL, error));
    CLAB_TRY(iterate(self, &figures, error));
    *document = describe_problem(call, self->problem);
    json_object_set_new(*document, "file", json_string(plain_line(path).text));
    json_object_update_new(*document, solving_describe(&self->options));
    json_object_update_new(*document, figures);
    CLAB_TRY(show(call, *document, error));
    CLAB_TRY(interruption_check(error));
    if (strcmp(field_text(*document, "status"), "diverged") == 0)
        return CLAB_FAIL(error, CLAB_DIVERGED, "the solve diverged, so there is no solution");
    if (!call->out.path)
        return CLAB_OK;
    const plain_text title = plain_format("%s solved by %s", path, self->solver.label);
    return problem_file_write(call->out.path, self->problem, title.text, self->impulses, error);
}

clab_status solve_execute(invocation *call, json_t **document, clab_error *error) {
    solution self = {0};
    const clab_status status = solve(&self, call, document, error);
    call->out_withheld = status != CLAB_OK;
    clab_problem_destroy(self.problem);
    clab_free(self.impulses);
    return status;
}
