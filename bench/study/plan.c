#include "study/plan.h"

#include "common/memory.h"
#include "common/random.h"
#include "instrumentation.h"
#include "run/record.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_REPLAYS = 16 }; /* as many panels as a page can show side by side */

typedef struct planning {
    list *runs;
    const study *study;
    clab_isa isa;
    size_t variants, samples;
    size_t scenes;  /* that are done */
    size_t replays; /* of the present scene */
} planning;

static clab_status append(planning *self, planned_run run, clab_error *error) {
    if (study_check_runs((double)self->runs->count + 1, error) != CLAB_OK) {
        clab_error_prefix(error, "%s", self->study->path);
        return CLAB_LIMIT;
    }

    run.study = self->study;
    run.number = self->runs->count + 1;
    run.sample = self->samples;
    run.options.execution.isa = self->isa;
    *LIST_NEW(self->runs, planned_run) = run;
    return CLAB_OK;
}

static bool heeds_budget(const study_solver *solver) {
    return solver->tuned || solver->fitted != CLAB_NO_PARAMETER;
}

/* An engine has its own narrowphase and precision, and may have fewer threads than are asked for.
 * A solver that is not fitted is the same in every budget. */
static bool is_redundant(const study *source, const size_t *at) {
    const study_solver *solver = source->solvers.items[at[BY_SOLVER]];
    const clab_engine *engine = clab_solver_engine(solver->config.solver);
    if (at[BY_BUDGET] > 0 && !heeds_budget(solver))
        return true;
    if (!engine)
        return false;
    const double *threads = source->threads.items;
    for (size_t earlier = 0; earlier < at[BY_THREADS]; earlier++)
        if (fmin(threads[earlier], threads[at[BY_THREADS]]) >= engine->max_threads)
            return true;
    return at[BY_NARROWPHASE] > 0 || at[BY_PRECISION] > 0;
}

/* Of very many solvers, the first of each family stands for it. */
static bool deserves_replay(const planning *self, size_t solver) {
    const list all = self->study->solvers;
    const study_solver *own = all.items[solver],
                       *before = solver > 0 ? all.items[solver - 1] : NULL;
    return self->replays < MOST_REPLAYS &&
           (all.count <= MOST_REPLAYS || !before || !same_text(before->family, own->family));
}

static clab_status add_variant(planning *self, planned_run run, size_t variant, clab_error *error) {
    const study *source = self->study;
    size_t at[AXIS_COUNT];
    for (size_t axis = 0, rest = variant; axis < AXIS_COUNT;
         rest /= study_axis_size(source, axis++))
        at[axis] = rest % study_axis_size(source, axis);
    if (is_redundant(source, at))
        return CLAB_OK;
    run.solver = source->solvers.items[at[BY_SOLVER]];
    if (source->budgets.count > 0 && heeds_budget(run.solver))
        run.budget = source->budgets.items[at[BY_BUDGET]];
    run.options.narrowphase = source->narrowphases.items[at[BY_NARROWPHASE]];
    run.options.execution.threads = (int)source->threads.items[at[BY_THREADS]];
    run.options.execution.precision = (clab_precision)source->precisions.items[at[BY_PRECISION]];
    run.dt = source->dts.items[at[BY_DT]];
    run.steps = lround(source->duration > 0 ? source->duration / run.dt : source->steps);
    run.variant = self->scenes * self->variants + variant;
    run.fit = source->tunes ? variant : run.variant;
    run.contest = run.variant / source->solvers.count;
    run.replayed =
        run.replayed && variant < source->solvers.count && deserves_replay(self, at[BY_SOLVER]);
    self->replays += run.replayed;
    return append(self, run, error);
}

/* The variants take turns, so that a slow spell of the machine falls on all alike. */
static clab_status add_scene(planning *self, const study_scene *scene, clab_error *error) {
    const study *source = self->study;
    self->replays = 0;
    for (size_t i = 0; i < (size_t)source->repeats * source->seeds.count; i++, self->samples++) {
        planned_run run = {.scene = scene,
                           .options = CLAB_WORLD_DEFAULTS,
                           .repeat = (long)(i / source->seeds.count) + 1,
                           .replayed = i == 0 && scene->replayed};
        run.options.seed = (uint64_t)source->seeds.items[i % source->seeds.count];
        for (size_t variant = 0; variant < self->variants; variant++)
            CLAB_TRY(add_variant(self, run, variant, error));
    }
    return CLAB_OK;
}

static clab_status add_problem(planning *self, const study_scene *problem, long at,
                               clab_error *error) {
    const study *source = self->study;
    planned_run run = {.scene = problem,
                       .options = CLAB_WORLD_DEFAULTS,
                       .dt = source->dts.items[0],
                       .steps = at,
                       .is_solve = true};
    run.options.narrowphase = source->narrowphases.items[0];
    run.options.seed = (uint64_t)source->seeds.items[0];
    run.options.execution = (clab_execution){(int)source->threads.items[0], CLAB_F64, self->isa};
    for (run.repeat = 1; run.repeat <= (long)source->repeats; run.repeat++, self->samples++)
        FOR_EACH(const study_solver, solver, source->convergence.solvers) {
            run.solver = solver;
            CLAB_TRY(append(self, run, error));
        }
    return CLAB_OK;
}

static clab_status add_all(planning *self, clab_error *error) {
    const study *source = self->study;
    const study_convergence *convergence = &source->convergence;
    self->variants = source->scenes.count > 0 ? (size_t)study_variants(source) : 0;
    for (; self->variants > 0 && self->scenes < source->scenes.count; self->scenes++)
        CLAB_TRY(add_scene(self, source->scenes.items[self->scenes], error));
    FOR_EACH(const study_scene, problem, convergence->problems)
        for (size_t i = 0; i < (problem->is_problem ? 1 : convergence->at.count); i++)
            CLAB_TRY(add_problem(self, problem, (long)convergence->at.items[i], error));
    return CLAB_OK;
}

static json_t *describe_step(const planned_run *run) {
    json_t *parameters = json_object();
    FOR_EACH(const study_parameter, each, run->scene->parameters)
        json_object_set_new(parameters, each->name,
                            each->is_real ? json_real(each->value)
                                          : json_integer((json_int_t)each->value));
    return json_pack(
        "{ss ss so ss? sI sf ss?}", "scene", run->scene->name, "scene_family", run->scene->family,
        "scene_parameters", parameters, "narrowphase",
        clab_solver_engine(run->solver->config.solver) ? NULL : run->options.narrowphase->name,
        "steps", (json_int_t)run->steps, "dt", run->dt, "budget",
        run->budget ? run->budget->name : NULL);
}

static json_t *describe_solve(const planned_run *run) {
    const study_convergence *convergence = &run->study->convergence;
    json_t *keys =
        json_pack("{ss sf sI}", "problem", run->scene->name, "tolerance", convergence->tolerance,
                  "max_iterations", (json_int_t)convergence->max_iterations);
    /* Only where they are given, so that the plan of an older study stays what it was. */
    if (convergence->seconds > 0)
        json_object_set_new(keys, "seconds", json_real(convergence->seconds));
    if (convergence->measure == CLAB_MEASURE_FCLIB_ERROR)
        json_object_set_new(keys, "measure", json_string("fclib_error"));
    if (convergence->push_out != 0 && !run->scene->is_problem)
        json_object_set_new(keys, "push_out", json_true());
    if (!run->scene->is_problem)
        json_object_update_new(
            keys, json_pack("{so so ss sf}", "problem",
                            json_sprintf("%s at %ld", run->scene->name, run->steps),
                            "history_solver", record_solver(&convergence->history), "narrowphase",
                            run->options.narrowphase->name, "dt", run->dt));
    return keys;
}

json_t *plan_describe(const planned_run *run) {
    const clab_solver_config *solver = &run->solver->config;
    const clab_execution execution = clab_solver_execution(solver->solver, run->options.execution);
    json_t *keys =
        json_pack("{sI ss ss ss so si ss ss? sI sI}", "run", (json_int_t)run->number, "kind",
                  run->is_solve ? "solve" : "step", "label", run->solver->label, "family",
                  run->solver->family, "solver", record_solver(solver), "threads",
                  execution.threads, "precision", execution.precision == CLAB_F32 ? "f32" : "f64",
                  "isa", clab_solver_engine(solver->solver) ? NULL : clab_isa_name(execution.isa),
                  "seed", (json_int_t)run->options.seed, "repeat", (json_int_t)run->repeat);
    json_object_update_new(keys, run->is_solve ? describe_solve(run) : describe_step(run));
    return keys;
}

static uint64_t hash_dimension(uint64_t hash, const dimension *along) {
    return clab_hash_double(
        clab_hash_double(clab_hash_word(hash, (uint64_t)along->parameter), along->low),
        along->high);
}

static uint64_t hash_tuning(uint64_t hash, const study *source, const tune_space *space) {
    hash = clab_hash_double(clab_hash_double(hash, source->trials), source->search_seed);
    for (size_t i = 0; i < space->count; i++)
        hash = hash_dimension(hash, &space->dimensions[i]);
    return clab_hash_text(hash_dimension(hash, &space->work),
                          source->rank_by ? source->rank_by->key : "");
}

/* The instruction set changes no figure but the times, and so belongs to the machine. */
static uint64_t hash_run(uint64_t hash, const planned_run *run) {
    json_t *described = plan_describe(run);
    json_object_del(described, "isa");
    char *text = json_dumps(described, JSON_COMPACT | JSON_SORT_KEYS);
    hash = clab_hash_text(clab_hash_word(hash, run->scene->hash), text ? text : "");
    free(text);
    json_decref(described);
    hash = clab_hash_word(hash, run->budget ? (uint64_t)run->solver->fitted : 0);
    if (run->budget && run->solver->tuned)
        hash = hash_tuning(hash, run->study, &run->solver->space);
    return run->scene->is_problem ? clab_hash_text(hash, run->scene->file_hash) : hash;
}

clab_status plan_make(plan *self, const study *source, clab_isa isa, clab_error *error) {
    *self = (plan){.study = source, .runs.memory = source->memory};
    planning state = {.runs = &self->runs, .study = source, .isa = isa};
    CLAB_TRY(add_all(&state, error));
    if (self->runs.count == 0)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "%s: this build has none of the study's solvers",
                         source->path);
    uint64_t hash = clab_hash_text(0, source->name);
    FOR_EACH(const planned_run, run, self->runs)
        hash = hash_run(hash, run);
    (void)snprintf(self->hash, sizeof self->hash, "%016" PRIx64, hash);
    return CLAB_OK;
}

size_t plan_budget_stride(const study *source) {
    return (size_t)study_variants(source) / study_axis_size(source, BY_BUDGET);
}

/* A shard gets whole samples, so that the solvers compared meet on one machine, and single runs
 * only if samples are too few. With budgets it gets whole contests or variants instead, so that
 * no two shards need the same fit. A tuning starts from the last budget's, so a shard gets all of a
 * solver's. */
static size_t unit_of(const planned_run *run, bool fine) {
    if (run->is_solve || run->study->budgets.count == 0)
        return fine ? run->number - 1 : run->sample;
    if (run->study->tunes)
        return run->fit % plan_budget_stride(run->study);
    return fine ? run->variant : run->contest;
}

void plan_keep_shard(plan *self, size_t index, size_t count) {
    const list all = self->runs;
    const planned_run *first = all.items[0];
    size_t units = 1;
    FOR_EACH(const planned_run, run, all)
        if (run->is_solve == first->is_solve)
            units = clab_max_size(units, unit_of(run, false) + 1);
    self->runs = (list){.memory = all.memory};
    FOR_EACH(const planned_run, run, all)
        if (unit_of(run, units < count) % count == index)
            list_add(&self->runs, run);
}

run_request plan_request(const planned_run *run) {
    return (run_request){.solver =
                             run->is_solve ? run->study->convergence.history : run->solver->config,
                         .options = run->options,
                         .steps = run->steps,
                         .dt = run->dt};
}
