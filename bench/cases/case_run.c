#include "cases/case_run.h"

#include "instrumentation.h"
#include "scenes/builtin.h"

#include <math.h>

static const uint64_t SEED_AS_WRITTEN = 1;

bool case_step(case_run *run) {
    if (run->status != CLAB_OK || run->steps_done == run->steps)
        return false;
    run->status = clab_world_step(run->world, run->dt, &run->error);
    run->steps_done++;
    scenario_observe(&run->opened, run->bodies, (double)run->steps_done * run->dt, &run->watch);
    return run->status == CLAB_OK;
}

void case_advance(case_run *run, double share) {
    while ((double)run->steps_done < share * (double)run->steps && case_step(run))
        continue;
}

const clab_contacts *case_contacts(case_run *run) {
    static const clab_contacts none = {0};
    const clab_contacts *contacts = &none;
    if (run->status == CLAB_OK)
        run->status = clab_world_contacts(run->world, &contacts, &run->error);
    return contacts;
}

static clab_status open_scene(const physics_case *self, scenario *opened, clab_error *error) {
    size_t index = 0;
    if (self->scene) {
        CLAB_TRY(builtin_find(self->scene, &index, error));
        return builtin_build(index, self->parameters, SEED_AS_WRITTEN, opened, error);
    }
    scene_builder builder = builder_start(opened, 0, SEED_AS_WRITTEN, error);
    self->build(&builder);
    return builder.status;
}

static clab_status measure(case_trial *trial, case_run *run) {
    CLAB_TRY(open_scene(&trial->which, &run->opened, &run->error));
    CLAB_TRY(clab_world_create(run->opened.scene, &trial->solver, trial->options, &run->world,
                               &run->error));
    trial->margin = clab_world_margin(run->world);
    run->bodies = clab_world_bodies(run->world);
    scenario_observe(&run->opened, run->bodies, 0, &run->watch);
    const double figure = trial->which.measure(run);
    trial->measured = run->status == CLAB_OK ? figure : NAN;
    return run->status == CLAB_DIVERGED ? CLAB_OK : run->status;
}

clab_status case_try(case_trial *trial, clab_error *error) {
    case_run run = {.dt = trial->dt, .steps = lround(trial->which.seconds / trial->dt)};
    const clab_status status = measure(trial, &run);
    clab_world_destroy(run.world);
    scenario_close(&run.opened);
    if (status != CLAB_OK)
        return CLAB_FAIL(error, status, "case %s: %s", trial->which.name, run.error.message);
    return CLAB_OK;
}

bool case_is_met(const case_trial *trial) {
    return fabs(trial->measured - trial->which.expected) <= trial->which.tolerance;
}

static case_result judge(const case_trial *trial) {
    const physics_case *which = &trial->which;
    case_result result = {which->expected, which->tolerance, trial->measured, CASE_PASSED, NULL};
    if (case_is_met(trial))
        return result;
    if (which->excuse && isfinite(trial->measured))
        result.reason = which->excuse(trial);
    result.verdict = result.reason ? CASE_EXCUSED : CASE_FAILED;
    return result;
}

static const char *obstacle_to(const physics_case *self, const clab_solver *solver) {
    if (!solver->step)
        return "this solver only solves frozen problems";
    if (self->needs_impulses && clab_solver_engine(solver))
        return "an engine does not show its contact impulses";
    return NULL;
}

clab_status case_check(const physics_case *self, const clab_solver_config *solver,
                       const clab_world_options *options, case_result *result, clab_error *error) {
    const char *obstacle = obstacle_to(self, solver->solver);
    if (obstacle) {
        *result =
            (case_result){self->expected, self->tolerance, NAN, CASE_NOT_APPLICABLE, obstacle};
        return CLAB_OK;
    }
    case_trial trial = {.which = *self, .solver = *solver, .options = options, .dt = CASE_DT};
    CLAB_TRY(case_try(&trial, error));
    *result = judge(&trial);
    return CLAB_OK;
}
