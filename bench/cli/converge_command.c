/* `converge`: every solver iterates on the same problem, from a file or frozen from a scene,
 * and so on for each problem of a set. */
#include "base/interruption.h"
#include "cli/problems.h"
#include "cli/reporting.h"
#include "common/memory.h"
#include "formats/problem_file.h"
#include "results/convergence.h"
#include "run/record.h"

/* For the time left only: about this many measured iterations cost as much as one step. */
static const double ITERATIONS_PER_STEP = 10;

typedef struct study {
    invocation *call;
    const arguments *given;
    clab_solve_options solve_options;
    list solvers;     /* of named_solver */
    const char *file; /* NULL for a scene */
    freezing freezing;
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

static clab_status open_source(study *self, const char *source, clab_error *error) {
    clab_problem_destroy(self->call->problem);
    self->call->problem = NULL;
    self->file = problem_file_named_by(source) ? source : NULL;
    if (self->file)
        return problem_file_read(source, &self->call->problem, error);
    if (!arguments_given(self->given, FLAG_AT))
        return CLAB_FAIL(error, CLAB_INVALID, "converge needs --at STEP for the scene '%s': %s",
                         source, FLAGS[FLAG_AT].parameter.help);
    return freezing_open(&self->freezing, self->call, FLAG_HISTORY, source, error);
}

static clab_status prepare(study *self, clab_error *error) {
    for (size_t i = 0; i < arguments_count(self->given, FLAG_SOLVER); i++)
        CLAB_TRY(settings_solver(self->call, FLAG_SOLVER, i, CLAB_SOLVES_PROBLEMS,
                                 LIST_NEW(&self->solvers, named_solver), error));
    CLAB_TRY(solving_options(self->call, &self->solve_options, error));
    if (count_scenes(self->given) == 0)
        CLAB_TRY(refuse_flags_for_scenes(self->given, error));
    /* Backwards, so that the first stays open and is read only once. */
    for (size_t i = self->given->operand_count; i-- > 0;)
        CLAB_TRY(open_source(self, self->given->operands[i], error));
    return settings_prepare_out(self->call, error);
}

static double solve_weight(const study *self) {
    return self->solve_options.max_iterations / ITERATIONS_PER_STEP;
}

static json_t *describe_refusal(const named_solver *solver, const char *reason) {
    return json_pack("{so ss ss sn sn sn sb sb sn ss s[]}", "solver",
                     record_solver(&solver->config), "label", plain_line(solver->label).text,
                     "status", "refused", "iterations", "residual", "fclib_error", "converged",
                     false, "busy", false, "ms", "refusal", plain_line(reason).text, "history");
}

/* One solver's refusal should not cost the others' rows. */
static clab_status solve(study *self, const named_solver *solver, json_t *rows, clab_error *error) {
    json_t *figures = NULL;
    progress_next_task(&self->call->progress, solver->label, solve_weight(self));
    const clab_status status =
        solving_run(self->call, solver, &self->solve_options, HISTORY_WHOLE, &figures, error);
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

static json_t *describe_study(const study *self, json_t *rows) {
    json_t *document =
        settings_new_document(self->file ? json_pack("{ss}", "file", plain_line(self->file).text)
                                         : freezing_describe(&self->freezing, self->call));
    solving_describe(document, &self->solve_options);
    frozen_describe_size(document, self->call->problem);
    json_object_set(document, "solvers", rows);
    json_object_set(document, "plugins", self->call->plugins);
    return document;
}

/* A single problem is printed with the rows that it has. In a set it would distort the profile. */
static clab_status solve_with_each(study *self, clab_error *error) {
    json_t *rows = json_array();
    clab_status status = CLAB_OK;
    if (!self->file)
        status = freezing_run(&self->freezing, self->call, error);
    for (size_t i = 0; status == CLAB_OK && i < self->solvers.count; i++)
        status = solve(self, self->solvers.items[i], rows, error);
    if (status == CLAB_OK && !is_set(self) && self->refusal_count == self->solvers.count)
        status = fail_on_refusal(self, error);
    else if (status == CLAB_OK || (!is_set(self) && json_array_size(rows) > 0))
        json_array_append_new(self->call->rows, describe_study(self, rows));
    json_decref(rows);
    return status;
}

/* Each problem is stored at once, so that a later failure does not lose it. */
static clab_status study_each(study *self, clab_error *error) {
    report_folder *out = &self->call->out;
    for (size_t i = 0; i < self->given->operand_count; i++) {
        if (i > 0)
            CLAB_TRY(open_source(self, self->given->operands[i], error));
        CLAB_TRY(solve_with_each(self, error));
        if (out->path)
            CLAB_TRY(convergence_store(json_array_get(self->call->rows, i), self->call->stems, out,
                                       error));
    }
    return CLAB_OK;
}

static double total_weight(const study *self) {
    const size_t scenes = count_scenes(self->given);
    const double steps = scenes > 0 ? (double)scenes * arguments_number(self->given, FLAG_AT) : 0;
    return steps + (double)(self->given->operand_count * self->solvers.count) * solve_weight(self);
}

/* In a set, a solver that refuses a problem has merely not solved it. */
clab_status converge_execute(invocation *call, clab_error *error) {
    study self = {.call = call, .given = call->arguments, .solvers.memory = &call->view.memory};
    CLAB_TRY(prepare(&self, error));
    progress_start(&call->progress, total_weight(&self));
    clab_status status = study_each(&self, error);
    if (json_array_size(call->rows) == 0)
        return status;
    call->document = is_set(&self)
                         ? settings_new_document(json_pack("{sO}", "problems", call->rows))
                         : json_incref(json_array_get(call->rows, 0));
    for (size_t i = 0; i < json_array_size(call->rows); i++)
        if (convergence_add(&call->results, json_array_get(call->rows, i), error) != CLAB_OK)
            status = CLAB_INVALID;
    CLAB_TRY(reporting_show(call, REPORT_CONVERGENCE, status, error));
    return !is_set(&self) && self.refusal_count > 0 ? fail_on_refusal(&self, error) : CLAB_OK;
}
