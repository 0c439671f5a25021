/* `tune`: the best setting of each solver, for a budget or for a target. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/reporting.h"
#include "cli/settings.h"
#include "formats/output_file.h"
#include "report/tuning_view.h"
#include "run/record.h"
#include "study/store.h"
#include "tune/search.h"

#include <inttypes.h>
#include <string.h>

enum { LINES_OF_PROGRESS = 4 };

typedef struct tuner {
    invocation *call;
    const arguments *given;
    trials lab;
    tuning_goal goal;
    step_budget budget;
    list spaces; /* of tune_space: one for each --solver */
    tuning_question asked;
    uint64_t hash;     /* of all but the solver that decides a trial's outcome */
    const char *label; /* of the solver that is being tuned */
    list solvers;      /* of tuned_solver: those that are done */
} tuner;

/* A --vary applies to each solver that has the parameter. */
static clab_status vary_all(tuner *self, const char *text, clab_error *error) {
    bool applies = false;
    FOR_EACH(tune_space, space, self->spaces) {
        const clab_status status = space_vary(space, text, error);
        if (status != CLAB_OK && status != CLAB_UNSUPPORTED)
            return status;
        applies |= status == CLAB_OK;
    }
    return applies ? CLAB_OK : CLAB_INVALID;
}

static clab_status read_solvers(tuner *self, clab_error *error) {
    for (size_t i = 0; i < arguments_count(self->given, FLAG_SOLVER); i++) {
        named_solver solver;
        CLAB_TRY(settings_solver(self->call, FLAG_SOLVER, i, CLAB_STEPS_SCENES, &solver, error));
        *LIST_NEW(&self->spaces, tune_space) =
            space_of(self->call->registry, &solver.config, solver.label);
    }
    for (size_t i = 0; i < arguments_count(self->given, FLAG_VARY); i++)
        CLAB_TRY(settings_blame(
            FLAG_VARY, vary_all(self, arguments_text(self->given, FLAG_VARY, i), error), error));
    return CLAB_OK;
}

/* A terminal has one line that changes. A log gets a few. */
static void hear_trial(void *context, int done, double lowest) {
    tuner *self = context;
    const int all = self->goal.trials;
    const plain_text best =
        isfinite(lowest) ? plain_format("lowest error %.3g", lowest) : plain_line("none holds yet");
    progress *shown = &self->call->progress;
    shown->task =
        plain_line(plain_format("%s, trial %d of %d, %s", self->label, done, all, best.text).text);
    if (!shown->on_terminal &&
        done * LINES_OF_PROGRESS / all > (done - 1) * LINES_OF_PROGRESS / all)
        fprintf(stderr, "contactlab: %s\n", shown->task.text);
}

/* Without either flag, the budget is the time of the first solver as it is given. */
static clab_status read_goal(tuner *self, clab_error *error) {
    const arguments *given = self->given;
    const bool has_budget = arguments_given(given, FLAG_BUDGET);
    self->goal = (tuning_goal){.target = arguments_number(given, FLAG_TARGET),
                               .trials = (int)arguments_number(given, FLAG_TRIALS),
                               .seed = self->lab.conditions.options.seed,
                               .judged = true,
                               .listener = hear_trial,
                               .context = self};
    self->asked =
        (tuning_question){"", "", self->goal.target, given->operands, given->operand_count};
    if (arguments_given(given, FLAG_TARGET))
        return has_budget ? CLAB_FAIL(error, CLAB_INVALID, "give either --budget or --target")
                          : CLAB_OK;
    const char *text = arguments_text(given, has_budget ? FLAG_BUDGET : FLAG_SOLVER, 0);
    CLAB_TRY(settings_blame(FLAG_BUDGET,
                            budget_read(text, self->call->registry, &self->budget, error), error));
    self->goal.budget = &self->budget;
    arena *memory = self->spaces.memory;
    self->asked.budget = self->budget.ms > 0
                             ? arena_format(memory, "%g ms", self->budget.ms)
                             : arena_format(memory, "the time of %s", plain_line(text).text);
    return CLAB_OK;
}

static clab_status note_scene(tuner *self, const scenario *scene, clab_error *error) {
    char contents[FILE_HASH_SIZE] = "";
    if (scene->path)
        CLAB_TRY(file_hash(scene->path, contents, error));
    const char *key = trials_figure(self->lab.rank_by, scene)->key;
    const char *so_far = self->asked.figure;
    if (!strstr(so_far, key))
        self->asked.figure =
            arena_format(self->spaces.memory, "%s%s%s", so_far, so_far[0] ? " or " : "", key);
    self->hash =
        clab_hash_text(clab_hash_text(clab_hash_text(self->hash, scene->name), contents), key);
    return CLAB_OK;
}

static clab_status require_scene(const tuner *self, clab_error *error) {
    FOR_EACH(const tune_space, space, self->spaces)
        CLAB_TRY(settings_require_scene(self->call, &space->start, error));
    if (!self->budget.reference.solver)
        return CLAB_OK;
    return settings_blame(
        FLAG_BUDGET, settings_require_scene(self->call, &self->budget.reference, error), error);
}

static clab_status read_scenes(tuner *self, clab_error *error) {
    const char *rank_by = arguments_text(self->given, FLAG_RANK_BY, 0);
    if (rank_by)
        CLAB_TRY(settings_blame(FLAG_RANK_BY, figure_find_error(rank_by, &self->lab.rank_by, error),
                                error));
    for (size_t i = 0; i < self->lab.scene_count; i++) {
        CLAB_TRY(settings_open_scene(self->call, self->lab.scenes[i], 1, error));
        CLAB_TRY(require_scene(self, error));
        CLAB_TRY(note_scene(self, &self->call->scene, error));
        self->lab.demands |= clab_scene_demands(self->call->scene.scene);
        scenario_close(&self->call->scene);
    }
    FOR_EACH(tune_space, space, self->spaces)
        space_suit_scenes(space, self->lab.demands);
    return CLAB_OK;
}

static json_t *describe_conditions(const tuner *self) {
    const run_request *conditions = &self->lab.conditions;
    json_t *described = settings_new_document(json_pack(
        "{ss so sO ss sI sf}", "build", record_build().text, "machine", record_machine(), "plugins",
        self->call->plugins, "narrowphase", conditions->options.narrowphase->name, "steps",
        (json_int_t)conditions->steps, "dt", conditions->dt));
    settings_describe_execution(described, &conditions->options.execution,
                                conditions->options.seed);
    return described;
}

static clab_status read_conditions(tuner *self, clab_error *error) {
    const arguments *given = self->given;
    self->lab =
        (trials){"", given->operands, given->operand_count,
                 .limits = {arguments_number(given, FLAG_TIME_LIMIT), isolation_usual_memory_mb(),
                            progress_update, &self->call->progress}};
    CLAB_TRY(settings_request(self->call, 0, &self->lab.conditions, error));
    self->lab.conditions.progress = NULL; /* a trial has a process of its own */
    json_t *described = describe_conditions(self);
    char *text = json_dumps(described, JSON_COMPACT);
    self->hash =
        clab_hash_double(clab_hash_text(0, text ? text : ""), self->lab.limits.most_seconds);
    free(text);
    json_decref(described);
    return CLAB_OK;
}

static plain_text reason_of(const tuning_goal *goal, const tuned *winner) {
    if (winner->fault[0])
        return plain_line(winner->fault);
    if (!goal->budget)
        return plain_line("its error is over the target");
    return plain_format("it takes %.0f%% of the budget", 100 * winner->fit.share);
}

static json_t *describe_point(const tune_space *space, const tuned *point) {
    const int work = space->work.parameter;
    return json_pack("{so so so so so}", "solver", record_solver(&point->setting), "value",
                     field_from_number(point->worst), "step_ms",
                     field_from_number(point->step_ms > 0 ? point->step_ms : NAN), "median",
                     field_from_number(point->median), "work",
                     work == CLAB_NO_PARAMETER
                         ? json_null()
                         : json_integer((json_int_t)point->setting.values[work]));
}

static json_t *describe(const tuner *self, const tuned_solver *solver) {
    const tune_space *space = solver->space;
    const tuning *found = &solver->found;
    const int work = space->work.parameter;
    json_t *front = json_array();
    for (size_t i = 0; i < found->front_count; i++)
        json_array_append_new(front, describe_point(space, &found->front[i]));
    json_t *row = describe_point(space, &found->winner);
    json_object_update_new(
        row,
        json_pack("{ss? ss ss sb so so so si si so so}", "work",
                  work == CLAB_NO_PARAMETER ? NULL : space->start.solver->parameters[work].name,
                  "label", solver->label, "figure", self->asked.figure, "met", found->met, "reason",
                  field_from_text(solver->reason), "place", field_from_whole(solver->place),
                  "budget_ms",
                  field_from_number(self->goal.budget ? found->winner.fit.budget_ms : NAN),
                  "trials", found->trials, "bad_trials", found->bad_trials, "edges",
                  tuning_edges(space, &found->winner.setting), "front", front));
    json_object_set_new(row, "path", field_from_text(found->winner.path));
    return row;
}

/* Its name holds all that its answers depend on, so a folder serves any number of questions. */
static clab_status name_journal(tuner *self, const clab_solver_config *solver, plain_text *path,
                                clab_error *error) {
    peer_module own, reference;
    CLAB_TRY(peer_module_of(solver, &own, error));
    CLAB_TRY(peer_module_of(&self->budget.reference, &reference, error));
    const uint64_t hash = clab_hash_text(clab_hash_text(self->hash, own.hash), reference.hash);
    const plain_text folder = report_path(&self->call->out, "trials");
    *path = plain_format("%s/%s-%016" PRIx64 ".json", folder.text,
                         plain_file_stem(solver->name).text, hash);
    return output_make_folder(folder.text, error);
}

static clab_status tune_solver(tuner *self, size_t index, clab_error *error) {
    const tune_space *space = self->spaces.items[index];
    self->label = arguments_text(self->given, FLAG_SOLVER, index);
    progress_next_task(&self->call->progress, self->label, 1);
    const bool stored = self->call->out.path;
    plain_text journal_path;
    if (stored)
        CLAB_TRY(name_journal(self, &space->start, &journal_path, error));
    tuning found;
    CLAB_TRY(tuning_find(&self->lab, stored ? journal_path.text : NULL, space, &self->goal, &found,
                         error));
    arena *memory = self->solvers.memory;
    *LIST_NEW(&self->solvers, tuned_solver) = (tuned_solver){
        arena_format(memory, "%s", plain_line(self->label).text), space, found,
        found.met ? "" : arena_format(memory, "%s", reason_of(&self->goal, &found.winner).text),
        NAN};
    return CLAB_OK;
}

static void give_places(list solvers, size_t cost) {
    FOR_EACH(tuned_solver, each, solvers) {
        each->place = each->found.met ? 1 : NAN;
        FOR_EACH(const tuned_solver, other, solvers)
            each->place += other->found.met && list_number(other, cost) < list_number(each, cost);
    }
}

static json_t *show_and_describe(tuner *self) {
    give_places(self->solvers, self->goal.budget ? offsetof(tuned_solver, found.winner.worst)
                                                 : offsetof(tuned_solver, found.winner.step_ms));
    json_t *rows = json_array();
    FOR_EACH(const tuned_solver, each, self->solvers)
        json_array_append_new(rows, describe(self, each));
    json_t *scenes = json_array();
    for (size_t i = 0; i < self->asked.scene_count; i++)
        json_array_append_new(scenes, json_string(plain_line(self->asked.scenes[i]).text));
    show_tuning(&self->call->view, &self->asked, self->solvers);
    json_t *document = describe_conditions(self);
    json_object_update_new(
        document,
        json_pack("{si so ss so so so}", "fresh_seeds", FRESH_SEEDS, "scenes", scenes, "figure",
                  self->asked.figure, "budget", field_from_text(self->asked.budget), "target",
                  field_from_number(self->goal.budget ? NAN : self->goal.target), "solvers", rows));
    return document;
}

static clab_status tune_all(tuner *self, clab_error *error) {
    invocation *call = self->call;
    progress_start(&call->progress, (double)self->spaces.count);
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < self->spaces.count; i++)
        status = tune_solver(self, i, error);
    if (status == CLAB_OK)
        reporting_open_page(call);
    if (self->solvers.count > 0)
        call->document = show_and_describe(self);
    if (status != CLAB_OK && interruption_signal())
        return CLAB_FAIL(error, CLAB_IO, "interrupted. %s",
                         call->out.path ? "The trials are stored, and the same command goes on"
                                        : "With --out DIR, a tuning can go on where it stopped");
    return status;
}

clab_status tune_execute(invocation *call, clab_error *error) {
    const list empty = {.memory = &call->view.memory};
    tuner self = {call, call->arguments, .spaces = empty, .solvers = empty};
    CLAB_TRY(read_conditions(&self, error));
    CLAB_TRY(read_solvers(&self, error));
    CLAB_TRY(read_goal(&self, error));
    CLAB_TRY(read_scenes(&self, error));
    CLAB_TRY(settings_prepare_out(call, error));
    CLAB_TRY(tune_all(&self, error));
    if (!call->out.path)
        return CLAB_OK;
    CLAB_TRY(report_write(&call->out, "tune.json", report_json, call->document, error));
    return reporting_write_page(call, error);
}
