/* `converge`: every solver iterates on the same problem, from a file or frozen from a scene,
 * and so on for each problem of a set. */
#include "base/interruption.h"
#include "cli/problems.h"
#include "cli/reporting.h"
#include "common/memory.h"
#include "formats/problem_file.h"
#include "results/convergence.h"

/* For the time left only: about this many measured iterations cost as much as one step. */
static const double ITERATIONS_PER_STEP = 10;

typedef struct study {
    invocation *call;
    const arguments *given;
    frozen_order order;
    list sources; /* files and scenes, with each folder's files in its place */
    size_t scene_count;
    bool is_set;
    list solvers;     /* of named_solver */
    const char *file; /* NULL for a scene */
    freezing freezing;
    size_t refusal_count;
    clab_error first_refusal;
} study;

/* A folder of results that has a scene's name does not hide that scene. */
static clab_status list_sources(study *self, clab_error *error) {
    for (size_t i = 0; i < self->given->operand_count; i++) {
        const char *source = self->given->operands[i];
        const bool folder = problem_folder_named_by(source);
        const clab_status status =
            folder ? problem_folder_list(source, &self->sources, error) : CLAB_INVALID;
        self->is_set |= status == CLAB_OK || i > 0;
        if (status == CLAB_OK)
            continue;
        if (folder && !arguments_given(self->given, FLAG_AT))
            return status;
        list_add(&self->sources, source);
        self->scene_count += !problem_file_named_by(source);
    }
    return CLAB_OK;
}

static clab_status refuse_flags_for_scenes(const arguments *given, clab_error *error) {
    static const flag_id FOR_SCENES[] = {FLAG_AT, FLAG_HISTORY, FLAG_PUSH_OUT, FLAG_DT,
                                         FLAG_NARROWPHASE};
    for (size_t i = 0; i < CLAB_COUNT_OF(FOR_SCENES); i++)
        if (arguments_given(given, FOR_SCENES[i]))
            return CLAB_FAIL(error, CLAB_INVALID, "%s is for a scene, and '%s' is a %s",
                             FLAGS[FOR_SCENES[i]].parameter.name, given->operands[0],
                             problem_folder_named_by(given->operands[0]) ? "folder of problems"
                                                                         : "problem file");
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
    CLAB_TRY(freezing_open(&self->freezing, self->call, FLAG_HISTORY, source, error));
    self->is_set |= self->freezing.at.is_range;
    return CLAB_OK;
}

static clab_status prepare(study *self, clab_error *error) {
    for (size_t i = 0; i < arguments_count(self->given, FLAG_SOLVER); i++)
        CLAB_TRY(settings_solver(self->call, FLAG_SOLVER, i, CLAB_SOLVES_PROBLEMS,
                                 LIST_NEW(&self->solvers, named_solver), error));
    CLAB_TRY(solving_order(self->call, HISTORY_WHOLE, &self->order, error));
    CLAB_TRY(list_sources(self, error));
    if (self->scene_count == 0)
        CLAB_TRY(refuse_flags_for_scenes(self->given, error));
    /* Backwards, so that the first stays open and is read only once. */
    for (size_t i = self->sources.count; i-- > 0;)
        CLAB_TRY(open_source(self, self->sources.items[i], error));
    return settings_prepare_out(self->call, error);
}

static double solve_weight(const study *self) {
    return arguments_number(self->given, FLAG_MAX_ITERATIONS) / ITERATIONS_PER_STEP;
}

/* One solver's refusal should not cost the others' rows. */
static clab_status solve(study *self, const named_solver *solver, json_t *rows, clab_error *error) {
    json_t *figures = NULL;
    progress_next_task(&self->call->progress, solver->label, solve_weight(self));
    const clab_status status = solving_run(self->call, solver, &self->order, &figures, error);
    if (status != CLAB_OK && self->refusal_count++ == 0)
        self->first_refusal = *error;
    if (status != CLAB_OK)
        figures = solving_name(solver, frozen_describe_refusal(error->message));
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
    solving_describe(document, &self->order.options);
    frozen_describe_size(document, self->call->problem);
    frozen_describe_condition(document, self->call->problem);
    json_object_set(document, "solvers", rows);
    json_object_set(document, "plugins", self->call->plugins);
    return document;
}

/* A single problem is printed with the rows that it has. In a set it would distort the profile.
 * Each is stored at once, so that a later failure does not lose it. */
static clab_status solve_with_each(study *self, clab_error *error) {
    json_t *rows = json_array();
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < self->solvers.count; i++)
        status = solve(self, self->solvers.items[i], rows, error);
    if (status == CLAB_OK && !self->is_set && self->refusal_count == self->solvers.count)
        status = fail_on_refusal(self, error);
    else if (status == CLAB_OK || (!self->is_set && json_array_size(rows) > 0))
        json_array_append_new(self->call->rows, describe_study(self, rows));
    json_decref(rows);
    invocation *call = self->call;
    if (status != CLAB_OK || !call->out.path)
        return status;
    return convergence_store(json_array_get(call->rows, json_array_size(call->rows) - 1),
                             call->stems, &call->out, error);
}

static clab_status study_steps(study *self, clab_error *error) {
    for (;;) {
        CLAB_TRY(freezing_next(&self->freezing, self->call, error));
        if (!self->call->problem)
            return CLAB_OK;
        CLAB_TRY(solve_with_each(self, error));
    }
}

static clab_status study_each(study *self, clab_error *error) {
    for (size_t i = 0; i < self->sources.count; i++) {
        if (i > 0)
            CLAB_TRY(open_source(self, self->sources.items[i], error));
        CLAB_TRY(self->file ? solve_with_each(self, error) : study_steps(self, error));
    }
    return CLAB_OK;
}

static double total_weight(const study *self) {
    const size_t scenes = self->scene_count;
    const size_t more = scenes > 0 ? scenes * (step_range_count(self->freezing.at) - 1) : 0;
    return (double)scenes * (double)self->freezing.at.last +
           (double)((self->sources.count + more) * self->solvers.count) * solve_weight(self);
}

/* In a set, a solver that refuses a problem has merely not solved it. */
clab_status converge_execute(invocation *call, clab_error *error) {
    study self = {.call = call,
                  .given = call->arguments,
                  .solvers.memory = &call->view.memory,
                  .sources.memory = &call->view.memory};
    CLAB_TRY(prepare(&self, error));
    progress_start(&call->progress, total_weight(&self));
    clab_status status = study_each(&self, error);
    if (json_array_size(call->rows) == 0)
        return status;
    call->document = self.is_set ? settings_new_document(json_pack("{sO}", "problems", call->rows))
                                 : json_incref(json_array_get(call->rows, 0));
    for (size_t i = 0; i < json_array_size(call->rows); i++)
        if (convergence_add(&call->results, json_array_get(call->rows, i), error) != CLAB_OK)
            status = CLAB_INVALID;
    CLAB_TRY(reporting_show(call, REPORT_CONVERGENCE, status, error));
    return !self.is_set && self.refusal_count > 0 ? fail_on_refusal(&self, error) : CLAB_OK;
}
