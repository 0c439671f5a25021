#include "study/plan.h"

#include "base/fields.h"
#include "common/memory.h"
#include "common/random.h"
#include "instrumentation.h"
#include "run/record.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_REPLAYS = 16 }; /* as many panels as a page can show side by side */

typedef struct planning {
    plan *plan;
    const study *study;
    clab_isa isa;
    size_t variants, samples;
    size_t replays; /* of the present scene */
} planning;

static clab_status append(planning *self, planned_run run, clab_error *error) {
    plan *made = self->plan;
    if (study_check_runs((double)made->runs.count + 1, error) != CLAB_OK) {
        clab_error_prefix(error, "%s", self->study->path);
        return CLAB_LIMIT;
    }
    CLAB_TRY(CLAB_RESERVE(made->runs.items, made->runs.count + 1, error));
    run.number = made->runs.count + 1;
    run.sample = self->samples;
    run.options.execution.isa = self->isa;
    made->runs.items[made->runs.count++] = run;
    return CLAB_OK;
}

static bool heeds_budget(const study_solver *solver) {
    return solver->tuned || solver->fitted != STUDY_NOT_FITTED;
}

/* An engine has its own narrowphase and precision, and may have fewer threads than are asked for.
 * A solver that is not fitted is the same in every budget. */
static bool is_redundant(const study *source, const size_t *at) {
    const study_solver *solver = &source->solvers.items[at[BY_SOLVER]];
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
static bool deserves_replay(const planning *self, const study_solver *solver) {
    const study_solvers *all = &self->study->solvers;
    return self->replays < MOST_REPLAYS && (all->count <= MOST_REPLAYS || solver == all->items ||
                                            strcmp(solver[-1].family, solver->family) != 0);
}

static clab_status add_variant(planning *self, planned_run run, size_t variant, clab_error *error) {
    const study *source = self->study;
    size_t at[AXIS_COUNT];
    for (size_t axis = 0, rest = variant; axis < AXIS_COUNT;
         rest /= study_axis_size(source, axis++))
        at[axis] = rest % study_axis_size(source, axis);
    if (is_redundant(source, at))
        return CLAB_OK;
    run.solver = &source->solvers.items[at[BY_SOLVER]];
    if (source->budgets.count > 0 && heeds_budget(run.solver))
        run.budget = &source->budgets.items[at[BY_BUDGET]];
    run.options.narrowphase = source->narrowphases.items[at[BY_NARROWPHASE]];
    run.options.execution.threads = (int)source->threads.items[at[BY_THREADS]];
    run.options.execution.precision = (clab_precision)source->precisions.items[at[BY_PRECISION]];
    run.dt = source->dts.items[at[BY_DT]];
    run.steps = lround(source->duration > 0 ? source->duration / run.dt : source->steps);
    run.variant = (size_t)(run.scene - source->scenes.items) * self->variants + variant;
    run.fit = source->tunes ? variant : run.variant;
    run.contest = run.variant / source->solvers.count;
    run.replayed =
        run.replayed && variant < source->solvers.count && deserves_replay(self, run.solver);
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
        for (size_t i = 0; i < source->convergence.solvers.count; i++) {
            run.solver = &source->convergence.solvers.items[i];
            CLAB_TRY(append(self, run, error));
        }
    return CLAB_OK;
}

static clab_status add_all(planning *self, clab_error *error) {
    const study *source = self->study;
    const study_convergence *convergence = &source->convergence;
    self->variants = source->scenes.count > 0 ? (size_t)study_variants(source) : 0;
    for (size_t i = 0; self->variants > 0 && i < source->scenes.count; i++)
        CLAB_TRY(add_scene(self, &source->scenes.items[i], error));
    for (size_t i = 0; convergence->solvers.count > 0 && i < convergence->problems.count; i++) {
        const study_scene *problem = &convergence->problems.items[i];
        for (size_t j = 0; j < (problem->is_problem ? 1 : convergence->at.count); j++)
            CLAB_TRY(add_problem(self, problem, (long)convergence->at.items[j], error));
    }
    return CLAB_OK;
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
static uint64_t hash_run(uint64_t hash, const plan *self, const planned_run *run) {
    json_t *described = plan_describe(self, run);
    json_object_del(described, "isa");
    char *text = json_dumps(described, JSON_COMPACT | JSON_SORT_KEYS);
    hash = clab_hash_text(clab_hash_word(hash, run->scene->hash), text ? text : "");
    free(text);
    json_decref(described);
    hash = clab_hash_word(hash, run->budget ? (uint64_t)run->solver->fitted : 0);
    if (run->budget && run->solver->tuned)
        hash = hash_tuning(hash, self->study, &run->solver->space);
    return run->scene->is_problem ? clab_hash_text(hash, run->scene->file_hash) : hash;
}

clab_status plan_make(plan *self, const study *source, clab_isa isa, clab_error *error) {
    *self = (plan){.study = source};
    planning state = {.plan = self, .study = source, .isa = isa};
    CLAB_TRY(add_all(&state, error));
    if (self->runs.count == 0)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "%s: this build has none of the study's solvers",
                         source->path);
    uint64_t hash = clab_hash_text(0, source->name);
    for (size_t i = 0; i < self->runs.count; i++)
        hash = hash_run(hash, self, &self->runs.items[i]);
    (void)snprintf(self->hash, sizeof self->hash, "%016" PRIx64, hash);
    return CLAB_OK;
}

void plan_release(plan *self) {
    clab_free(self->runs.items);
    *self = (plan){0};
}

size_t plan_budget_stride(const plan *self) {
    return (size_t)study_variants(self->study) / study_axis_size(self->study, BY_BUDGET);
}

/* A shard gets whole samples, so that the solvers compared meet on one machine, and single runs
 * only if samples are too few. With budgets it gets whole contests or variants instead, so that
 * no two shards need the same fit. A tuning starts from the last budget's, so a shard gets all of a
 * solver's. */
static size_t unit_of(const plan *self, const planned_run *run, bool fine) {
    if (run->is_solve || self->study->budgets.count == 0)
        return fine ? run->number - 1 : run->sample;
    if (self->study->tunes)
        return run->fit % plan_budget_stride(self);
    return fine ? run->variant : run->contest;
}

void plan_keep_shard(plan *self, size_t index, size_t count) {
    size_t units = 0;
    for (size_t i = 0; i < self->runs.count; i++) {
        const planned_run *run = &self->runs.items[i];
        if (run->is_solve == self->runs.items[0].is_solve)
            units = clab_max_size(units, unit_of(self, run, false) + 1);
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->runs.count; i++)
        if (unit_of(self, &self->runs.items[i], units < count) % count == index)
            self->runs.items[kept++] = self->runs.items[i];
    self->runs.count = kept;
}

run_request plan_request(const plan *self, const planned_run *run) {
    return (run_request){.solver =
                             run->is_solve ? self->study->convergence.history : run->solver->config,
                         .options = run->options,
                         .steps = run->steps,
                         .dt = run->dt};
}
