/* `converge`: every solver iterates on the same problem, from a file or frozen from a scene,
 * and so on for each problem of a set. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/freezing.h"
#include "cli/reporting.h"
#include "cli/settings.h"
#include "cli/solving.h"
#include "common/memory.h"
#include "formats/problem_file.h"
#include "results/convergence.h"
#include "run/frozen.h"
#include "run/record.h"

enum { CONVERGENCE_FORMAT = 1 };

/* For the time left only: about this many measured iterations cost as much as one step. */
static const double ITERATIONS_PER_STEP = 10;

typedef struct study {
    invocation *call;
    const arguments *given;
    clab_solve_options solve_options;
    solving *solvers;
    size_t solver_count;
    const char *file; /* NULL for a scene */
    freezing freezing;
    clab_problem *problem;
    double *impulses;
    progress progress;
    json_t *stems; /* of the files stored so far */
    size_t refusal_count;
    clab_error first_refusal;
} study;

static bool is_set(const study *self) {
    return self->given->operand_count > 1;
}

static size_t count_scenes(const arguments *given) {
    size_t count = 0;
    for (size_t i = 0; i < given->operand_count; i++)
        count += !problem_file_named_by(given->operands[i]);
    return count;
}

static clab_status refuse_flags_for_scenes(const arguments *given, clab_error *error) {
    static const flag_id FOR_SCENES[] = {FLAG_AT, FLAG_HISTORY, FLAG_PUSH_OUT, FLAG_DT,
                                         FLAG_NARROWPHASE};
    for (size_t i = 0; i < CLAB_COUNT_OF(FOR_SCENES); i++)
        if (arguments_given(given, FOR_SCENES[i]))
            return CLAB_FAIL(error, CLAB_INVALID, "%s is for a scene, and '%s' is a problem file",
                             FLAGS[FOR_SCENES[i]].parameter.name, given->operands[0]);
    return CLAB_OK;
}

static void close_source(study *self) {
    clab_problem_destroy(self->problem);
    freezing_close(&self->freezing);
    self->problem = NULL;
}

static clab_status open_source(study *self, const char *source, clab_error *error) {
    close_source(self);
    self->file = problem_file_named_by(source) ? source : NULL;
    if (self->file)
        return problem_file_read(source, &self->problem, error);
    if (!arguments_given(self->given, FLAG_AT))
        return CLAB_FAIL(error, CLAB_INVALID, "converge needs --at STEP for the scene '%s': %s",
                         source, FLAGS[FLAG_AT].parameter.help);
    return freezing_open(&self->freezing, self->call, FLAG_HISTORY, source, error);
}

static clab_status prepare(study *self, clab_error *error) {
    self->solver_count = arguments_count(self->given, FLAG_SOLVER);
    CLAB_TRY(CLAB_ALLOCATE(self->solvers, self->solver_count, error));
    for (size_t i = 0; i < self->solver_count; i++)
        CLAB_TRY(solving_find(&self->solvers[i], self->call, i, error));
    CLAB_TRY(solving_options(self->call, &self->solve_options, error));
    if (count_scenes(self->given) == 0)
        CLAB_TRY(refuse_flags_for_scenes(self->given, error));
    /* Backwards, so that the first stays open and is read only once. */
    for (size_t i = self->given->operand_count; i-- > 0;)
        CLAB_TRY(open_source(self, self->given->operands[i], error));
    return settings_prepare_out(self->call, error);
}

static bool show_progress(void *context, const clab_iterate *seen) {
    study *self = context;
    return progress_update(&self->progress, seen->iteration, self->solve_options.max_iterations);
}

static double solve_weight(const study *self) {
    return self->solve_options.max_iterations / ITERATIONS_PER_STEP;
}

static json_t *describe_refusal(const solving *solver, const char *reason) {
    return json_pack("{so ss ss sn sn sn sb sb sn ss s[]}", "solver",
                     record_solver(&solver->solver), "label", plain_line(solver->label).text,
                     "status", "refused", "iterations", "residual", "fclib_error", "converged",
                     false, "busy", false, "ms", "refusal", plain_line(reason).text, "history");
}

/* One solver's refusal should not cost the others' rows. */
static clab_status solve(study *self, const solving *solver, json_t *rows, clab_error *error) {
    clab_solve_options recorded = self->solve_options;
    recorded.observer = show_progress;
    recorded.context = self;
    json_t *figures = NULL;
    progress_next_task(&self->progress, solver->label, solve_weight(self));
    CLAB_TRY(CLAB_RESERVE(self->impulses, 2 * clab_problem_point_count(self->problem), error));
    const clab_status status = solving_run(solver, self->problem, &recorded, HISTORY_WHOLE,
                                           self->impulses, &figures, error);
    if (status != CLAB_OK && self->refusal_count++ == 0)
        self->first_refusal = *error;
    if (status != CLAB_OK)
        figures = describe_refusal(solver, error->message);
    json_array_append_new(rows, figures);
    return interruption_check(error);
}

static clab_status fail_on_refusal(const study *self, clab_error *error) {
    return CLAB_FAIL(error, self->first_refusal.status, "%s", self->first_refusal.message);
}

static json_t *new_document(void) {
    return json_pack("{si ss}", "format", CONVERGENCE_FORMAT, "version", clab_version());
}

static json_t *describe_study(const study *self, json_t *rows) {
    json_t *document = new_document();
    json_object_update_new(document, self->file
                                         ? json_pack("{ss}", "file", plain_line(self->file).text)
                                         : freezing_describe(&self->freezing));
    json_object_update_new(document, solving_describe(&self->solve_options));
    json_object_update_new(document, json_pack("{sI sO}", "contacts",
                                               (json_int_t)clab_problem_point_count(self->problem),
                                               "solvers", rows));
    json_object_set(document, "plugins", self->call->plugins);
    return document;
}

/* A single problem is printed with the rows that it has. In a set it would distort the profile. */
static clab_status solve_with_each(study *self, json_t *problems, clab_error *error) {
    json_t *rows = json_array();
    clab_status status = CLAB_OK;
    if (!self->file)
        status = freezing_run(&self->freezing, &self->progress, &self->problem, error);
    for (size_t i = 0; status == CLAB_OK && i < self->solver_count; i++)
        status = solve(self, &self->solvers[i], rows, error);
    if (status == CLAB_OK && !is_set(self) && self->refusal_count == self->solver_count)
        status = fail_on_refusal(self, error);
    else if (status == CLAB_OK || (!is_set(self) && json_array_size(rows) > 0))
        json_array_append_new(problems, describe_study(self, rows));
    json_decref(rows);
    return status;
}

/* Each problem is stored at once, so that a later failure does not lose it. */
static clab_status study_each(study *self, json_t *problems, clab_error *error) {
    report_folder *out = &self->call->out;
    for (size_t i = 0; i < self->given->operand_count; i++) {
        if (i > 0)
            CLAB_TRY(open_source(self, self->given->operands[i], error));
        CLAB_TRY(solve_with_each(self, problems, error));
        if (out->path)
            CLAB_TRY(convergence_store(json_array_get(problems, i), self->stems, out, error));
    }
    return CLAB_OK;
}

/* In a set, a solver that refuses a problem has merely not solved it. */
static clab_status show(const study *self, const json_t *problems, clab_status status,
                        clab_error *error) {
    results set;
    results_start(&set);
    for (size_t i = 0; i < json_array_size(problems); i++)
        if (convergence_add(&set, json_array_get(problems, i), error) != CLAB_OK)
            status = CLAB_INVALID;
    status = reporting_show(self->call, REPORT_CONVERGENCE, &set, status, error);
    results_close(&set);
    return status == CLAB_OK && !is_set(self) && self->refusal_count > 0
               ? fail_on_refusal(self, error)
               : status;
}

static double total_weight(const study *self) {
    const size_t scenes = count_scenes(self->given);
    const double steps = scenes > 0 ? (double)scenes * arguments_number(self->given, FLAG_AT) : 0;
    return steps + (double)(self->given->operand_count * self->solver_count) * solve_weight(self);
}

static json_t *describe_all(const study *self, json_t *problems) {
    if (!is_set(self))
        return json_incref(json_array_get(problems, 0));
    json_t *document = new_document();
    json_object_set(document, "problems", problems);
    return document;
}

clab_status converge_execute(invocation *call, json_t **document, clab_error *error) {
    study self = {.call = call, .given = call->arguments, .stems = json_object()};
    json_t *problems = json_array();
    clab_status status = prepare(&self, error);
    if (status == CLAB_OK) {
        progress_start(&self.progress, total_weight(&self));
        status = study_each(&self, problems, error);
        progress_clear(&self.progress);
    }
    if (json_array_size(problems) > 0) {
        *document = describe_all(&self, problems);
        status = show(&self, problems, status, error);
    }
    close_source(&self);
    json_decref(problems);
    json_decref(self.stems);
    clab_free(self.impulses);
    clab_free(self.solvers);
    return status;
}
