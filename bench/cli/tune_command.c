/* `tune`: the best setting of each solver, for a budget or for a target. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/progress.h"
#include "cli/reporting.h"
#include "cli/settings.h"
#include "common/memory.h"
#include "common/parameters.h"
#include "formats/output_file.h"
#include "formats/whole_file.h"
#include "plugins/peers.h"
#include "report/tuning_view.h"
#include "run/record.h"
#include "tune/search.h"

#include <inttypes.h>
#include <string.h>

enum { TUNE_FORMAT = 1, LINES_OF_PROGRESS = 4 };

/* For the time left only: the finals take about as long as this share of the trials. */
static const double FINALS_WEIGHT = 0.5;

typedef struct tuner {
    invocation *call;
    const arguments *given;
    trials lab;
    tuning_goal goal;
    step_budget budget;
    tune_space *spaces;
    size_t count;
    uint64_t hash; /* of all but the solver that decides a trial's outcome */
    progress progress;
    const char *label; /* of the solver that is being tuned */
    int trials_done;
    list solvers; /* of tuned_solver: those that are done */
    json_t *document;
} tuner;

static clab_status prefixed(flag_id id, clab_status status, clab_error *error) {
    if (status != CLAB_OK)
        clab_error_prefix(error, "%s", FLAGS[id].parameter.name);
    return status;
}

/* A --vary applies to each solver that has the parameter. */
static clab_status vary_all(tuner *self, const char *text, clab_error *error) {
    bool applies = false;
    for (size_t i = 0; i < self->count; i++) {
        const clab_status status = space_vary(&self->spaces[i], text, error);
        if (status != CLAB_OK && status != CLAB_UNSUPPORTED)
            return status;
        applies |= status == CLAB_OK;
    }
    return applies ? CLAB_OK : CLAB_INVALID;
}

static clab_status read_solvers(tuner *self, clab_error *error) {
    self->count = arguments_count(self->given, FLAG_SOLVER);
    CLAB_TRY(CLAB_ALLOCATE(self->spaces, self->count, error));
    for (size_t i = 0; i < self->count; i++) {
        clab_solver_config config;
        CLAB_TRY(settings_solver(self->call, FLAG_SOLVER, i, &config, error));
        CLAB_TRY(clab_solver_require(&config, CLAB_STEPS_SCENES, error));
        self->spaces[i] =
            space_of(self->call->registry, &config, arguments_text(self->given, FLAG_SOLVER, i));
    }
    for (size_t i = 0; i < arguments_count(self->given, FLAG_VARY); i++)
        CLAB_TRY(prefixed(FLAG_VARY,
                          vary_all(self, arguments_text(self->given, FLAG_VARY, i), error), error));
    return CLAB_OK;
}

/* Without either flag, the budget is the time of the first solver as it is given. */
static clab_status read_goal(tuner *self, clab_error *error) {
    const arguments *given = self->given;
    const bool has_budget = arguments_given(given, FLAG_BUDGET);
    self->goal = (tuning_goal){.target = arguments_number(given, FLAG_TARGET),
                               .trials = (int)arguments_number(given, FLAG_TRIALS),
                               .seed = self->lab.conditions.options.seed,
                               .judged = true};
    json_object_update_new(self->document, json_pack("{sn sn}", "budget", "target"));
    if (arguments_given(given, FLAG_TARGET)) {
        json_object_set_new(self->document, "target", json_real(self->goal.target));
        return has_budget ? CLAB_FAIL(error, CLAB_INVALID, "give either --budget or --target")
                          : CLAB_OK;
    }
    const char *text = arguments_text(given, has_budget ? FLAG_BUDGET : FLAG_SOLVER, 0);
    CLAB_TRY(prefixed(FLAG_BUDGET, budget_read(text, self->call->registry, &self->budget, error),
                      error));
    self->goal.budget = &self->budget;
    json_object_set_new(self->document, "budget",
                        self->budget.ms > 0
                            ? json_sprintf("%g ms", self->budget.ms)
                            : json_sprintf("the time of %s", plain_line(text).text));
    return CLAB_OK;
}

static clab_status note_scene(tuner *self, const scenario *scene, clab_error *error) {
    char contents[FILE_HASH_SIZE] = "";
    if (scene->path)
        CLAB_TRY(file_hash(scene->path, contents, error));
    const char *key = trials_figure(self->lab.rank_by, scene)->key;
    const char *so_far = field_text(self->document, "figure");
    if (!strstr(so_far, key))
        json_object_set_new(self->document, "figure",
                            json_sprintf("%s%s%s", so_far, so_far[0] ? " or " : "", key));
    json_array_append_new(json_object_get(self->document, "scenes"),
                          json_string(plain_line(scene->name).text));
    self->hash =
        clab_hash_text(clab_hash_text(clab_hash_text(self->hash, scene->name), contents), key);
    return CLAB_OK;
}

static clab_status read_scenes(tuner *self, clab_error *error) {
    const char *rank_by = arguments_text(self->given, FLAG_RANK_BY, 0);
    if (rank_by)
        CLAB_TRY(
            prefixed(FLAG_RANK_BY, figure_find_error(rank_by, &self->lab.rank_by, error), error));
    for (size_t i = 0; i < self->lab.scene_count; i++) {
        scenario scene;
        CLAB_TRY(scenario_open(self->lab.scenes[i], 1, &scene, error));
        const clab_status status = note_scene(self, &scene, error);
        scenario_close(&scene);
        CLAB_TRY(status);
    }
    return CLAB_OK;
}

static bool show_progress(void *context, long done, long total) {
    (void)done, (void)total;
    tuner *self = context;
    return progress_update(&self->progress, self->trials_done,
                           lround((1 + FINALS_WEIGHT) * self->goal.trials));
}

static clab_status read_conditions(tuner *self, clab_error *error) {
    const arguments *given = self->given;
    self->lab = (trials){.folder = "",
                         .scenes = given->operands,
                         .scene_count = given->operand_count,
                         .conditions = {.steps = (long)arguments_number(given, FLAG_STEPS),
                                        .dt = arguments_number(given, FLAG_DT)},
                         .limits = {arguments_number(given, FLAG_TIME_LIMIT),
                                    isolation_usual_memory_mb(), show_progress, self}};
    const run_request *conditions = &self->lab.conditions;
    CLAB_TRY(settings_world(self->call, 0, &self->lab.conditions.options, error));
    self->document =
        json_pack("{si ss ss so sO ss sI sf}", "format", TUNE_FORMAT, "version", clab_version(),
                  "build", record_build().text, "machine", record_machine(), "plugins",
                  self->call->plugins, "narrowphase", conditions->options.narrowphase->name,
                  "steps", (json_int_t)conditions->steps, "dt", conditions->dt);
    json_object_update_new(
        self->document,
        settings_describe_execution(&conditions->options.execution, conditions->options.seed));
    char *text = json_dumps(self->document, JSON_COMPACT);
    self->hash =
        clab_hash_double(clab_hash_text(0, text ? text : ""), self->lab.limits.most_seconds);
    free(text);
    json_object_update_new(self->document, json_pack("{si s[] ss}", "fresh_seeds", FRESH_SEEDS,
                                                     "scenes", "figure", ""));
    return CLAB_OK;
}

/* A terminal has one line that changes. A log gets a few. */
static void hear_trial(void *context, int done, double lowest) {
    tuner *self = context;
    const int all = self->goal.trials;
    const plain_text best =
        isfinite(lowest) ? plain_format("lowest error %.3g", lowest) : plain_line("none holds yet");
    self->trials_done = done;
    self->progress.task =
        plain_line(plain_format("%s, trial %d of %d, %s", self->label, done, all, best.text).text);
    if (!self->progress.on_terminal &&
        done * LINES_OF_PROGRESS / all > (done - 1) * LINES_OF_PROGRESS / all)
        fprintf(stderr, "contactlab: %s\n", self->progress.task.text);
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
                  "label", solver->label, "figure", field_text(self->document, "figure"), "met",
                  found->met, "reason", field_from_text(solver->reason), "place",
                  field_from_whole(solver->place), "budget_ms",
                  field_from_number(self->goal.budget ? found->winner.fit.budget_ms : NAN),
                  "trials", found->trials, "bad_trials", found->bad_trials, "edges",
                  tuning_edges(space, &found->winner.setting), "front", front));
    return row;
}

static clab_status hash_peer(uint64_t *hash, const clab_solver_config *solver, clab_error *error) {
    char path[PATH_MAX], contents[FILE_HASH_SIZE] = "";
    if (solver->solver && peer_find_module(solver->name, path))
        CLAB_TRY(file_hash(path, contents, error));
    *hash = clab_hash_text(*hash, contents);
    return CLAB_OK;
}

/* Its name holds all that its answers depend on, so a folder serves any number of questions. */
static clab_status open_journal(tuner *self, const clab_solver_config *solver, clab_error *error) {
    if (!self->call->out.path)
        return journal_open(&self->lab.journal, NULL, error);
    uint64_t hash = self->hash;
    CLAB_TRY(hash_peer(&hash, solver, error));
    CLAB_TRY(hash_peer(&hash, &self->budget.reference, error));
    const plain_text folder = report_path(&self->call->out, "trials");
    CLAB_TRY(output_make_folder(folder.text, error));
    return journal_open(&self->lab.journal,
                        plain_format("%s/%s-%016" PRIx64 ".json", folder.text,
                                     plain_file_stem(solver->name).text, hash)
                            .text,
                        error);
}

static clab_status tune_solver(tuner *self, size_t index, clab_error *error) {
    const tune_space *space = &self->spaces[index];
    self->label = arguments_text(self->given, FLAG_SOLVER, index);
    self->trials_done = 0;
    progress_next_task(&self->progress, self->label, 1);
    CLAB_TRY(open_journal(self, &space->start, error));
    tuning found;
    const clab_status status = tuning_find(&self->lab, space, &self->goal, &found, error);
    CLAB_TRY(journal_close(&self->lab.journal, status == CLAB_OK ? error : NULL));
    CLAB_TRY(status);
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
    json_object_set_new(self->document, "solvers", rows);
    const tuning_question asked = {field_text(self->document, "figure"),
                                   field_text(self->document, "budget"), self->goal.target,
                                   self->lab.scenes, self->lab.scene_count};
    show_tuning(&self->call->view, &asked, self->solvers);
    return json_incref(self->document);
}

static clab_status tune_all(tuner *self, json_t **document, clab_error *error) {
    self->goal.listener = hear_trial;
    self->goal.context = self;
    progress_start(&self->progress, (double)self->count);
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < self->count; i++)
        status = tune_solver(self, i, error);
    progress_clear(&self->progress);
    if (status == CLAB_OK)
        reporting_open_page(self->call);
    if (self->solvers.count > 0)
        *document = show_and_describe(self);
    if (status != CLAB_OK && interruption_signal())
        return CLAB_FAIL(error, CLAB_IO, "interrupted. %s",
                         self->call->out.path
                             ? "The trials are stored, and the same command goes on"
                             : "With --out DIR, a tuning can go on where it stopped");
    return status;
}

static clab_status perform(tuner *self, json_t **document, clab_error *error) {
    CLAB_TRY(read_conditions(self, error));
    CLAB_TRY(read_solvers(self, error));
    CLAB_TRY(read_goal(self, error));
    CLAB_TRY(read_scenes(self, error));
    CLAB_TRY(settings_prepare_out(self->call, error));
    CLAB_TRY(tune_all(self, document, error));
    if (!self->call->out.path)
        return CLAB_OK;
    CLAB_TRY(report_write(&self->call->out, "tune.json", report_json, *document, error));
    return reporting_write_page(self->call, error);
}

clab_status tune_execute(invocation *call, json_t **document, clab_error *error) {
    tuner self = {.call = call, .given = call->arguments, .solvers.memory = &call->view.memory};
    const clab_status status = perform(&self, document, error);
    json_decref(self.document);
    clab_free(self.spaces);
    return status;
}
