#include "cases/case_run.h"

#include "instrumentation.h"

#include <math.h>

static const uint64_t SEED_AS_WRITTEN = 1;

/* A solver on a case, and what came of it. */
struct case_trial {
    physics_case which;
    clab_solver_config solver;
    const clab_world_options *options;
    double dt;
    double measured; /* NaN if the run diverged */
    double margin;   /* m; that the solver asked for */
};

bool case_step(case_run *run) {
    if (run->status != CLAB_OK || run->steps_done == run->steps)
        return false;
    run->status = scenario_apply_loads(&run->opened, run->world, run->dt, &run->error);
    if (run->status == CLAB_OK)
        run->status = clab_world_step(run->world, run->dt, &run->error);
    run->steps_done++;
    scenario_observe(&run->opened, run->bodies, (double)run->steps_done * run->dt, &run->watch);
    return run->status == CLAB_OK;
}

void case_advance(case_run *run, double share) {
    while ((double)run->steps_done < share * (double)run->steps && case_step(run))
        continue;
}

static bool is_frozen(const physics_case *which) {
    return which->demands & CLAB_SOLVES_PROBLEMS;
}

static clab_status start_world(case_trial *trial, case_run *run) {
    CLAB_TRY(clab_world_create(run->opened.scene, &trial->solver, trial->options, &run->world,
                               &run->error));
    trial->margin = clab_world_margin(run->world);
    run->bodies = clab_world_bodies(run->world);
    scenario_observe(&run->opened, run->bodies, 0, &run->watch);
    return CLAB_OK;
}

static clab_status measure(case_trial *trial, case_run *run) {
    if (trial->which.scene || trial->which.build)
        CLAB_TRY(case_open_scene(&trial->which, SEED_AS_WRITTEN, &run->opened, &run->error));
    if (!is_frozen(&trial->which))
        CLAB_TRY(start_world(trial, run));
    const double figure = trial->which.measure(run);
    trial->measured = run->status == CLAB_OK ? figure : NAN;
    return run->status == CLAB_DIVERGED ? CLAB_OK : run->status;
}

/* Runs the trial, and fills in `measured` and `margin`. */
static clab_status case_try(case_trial *trial, clab_error *error) {
    case_run run = {&trial->solver, trial->options,
                    .engine = clab_solver_engine(trial->solver.solver) != NULL, .dt = trial->dt,
                    .steps = lround(trial->which.seconds / trial->dt)};
    const clab_status status = measure(trial, &run);
    clab_world_destroy(run.world);
    scenario_close(&run.opened);
    if (status != CLAB_OK)
        return CLAB_FAIL(error, status, "case %s: %s", trial->which.name, run.error.message);
    return CLAB_OK;
}

static bool case_is_met(const case_trial *trial) {
    return fabs(trial->measured - trial->which.expected) <= trial->which.tolerance;
}

/* The limits that honest methods have. Each excuse takes a failed trial, and gives the reason if
 * its limit explains the failure, or else NULL. None knows a solver's name: it reads the margin, or
 * runs the case again with the limit eased. An excused failure is still measured and shown. */

enum { MORE_WORK = 8, SHORTER = 8 }; /* factors */

/* s. Short steps are followed for no longer than this, which keeps `check` cheap. */
static const double LONGEST_REFINED = 5;

static bool passes(case_trial eased) {
    return case_try(&eased, NULL) == CLAB_OK && case_is_met(&eased);
}

/* A multiple of the default, so that one sweep is excused as thirty are, and at the same cost.
 * False if the solver has no work to raise, or does as much already. */
static bool raise_work(clab_solver_config *config, double factor) {
    const int work = clab_solver_work(config->solver);
    if (work == CLAB_NO_PARAMETER)
        return false;
    const clab_parameter *parameter = &config->solver->parameters[work];
    const double given = config->values[work];
    config->values[work] = fmax(given, fmin(factor * parameter->default_value, parameter->maximum));
    return config->values[work] > given;
}

static bool passes_with_more_work(case_trial eased, double factor) {
    return raise_work(&eased.solver, factor) && passes(eased);
}

static case_trial in_scene(case_trial trial, void (*build)(scene_builder *builder)) {
    trial.which.build = build;
    return trial;
}

static const char *excuse_by_more_work(const case_trial *failed) {
    if (!passes_with_more_work(*failed, MORE_WORK))
        return NULL;
    return "a limit of little work: it passes with 8 times its default work";
}

const char *excuse_little_work(const case_trial *failed) {
    const char *reason = excuse_by_more_work(failed);
    if (reason)
        return reason;
    case_trial eased = *failed;
    const bool raised = raise_work(&eased.solver, MORE_WORK);
    eased.dt /= SHORTER;
    eased.which.seconds = fmin(eased.which.seconds, LONGEST_REFINED);
    if (!passes(eased))
        return NULL;
    return raised ? "a limit of little work or of long steps: it passes with 8 times its default "
                    "work, in steps an eighth as long"
                  : "a limit of long steps: it passes with steps an eighth as long";
}

/* A method that works on the bodies finds its impulses last, and the later the stiffer it is. One
 * that stores the wrong impulses stays wrong however long it works. */
const char *excuse_late_impulses(const case_trial *failed) {
    const char *reason = excuse_little_work(failed);
    if (reason)
        return reason;
    if (passes_with_more_work(*failed, 64))
        return "a limit of little work: it passes with 64 times its default work";
    if (passes_with_more_work(*failed, 512))
        return "a limit of little work: it passes with 512 times its default work";
    return NULL;
}

/* Shorter steps would not do, since a manifold may be kept over a distance. A wheel 64 times as
 * large swings 8 times as slowly, so it shortens both. */
const char *excuse_fixed_arms(const case_trial *failed) {
    case_trial eased = *failed;
    eased.which.parameters = "angle=1,radius=32";
    eased.which.seconds *= SHORTER;
    if (!passes(eased))
        return NULL;
    return "a limit of lever arms that stay fixed while the wheel rolls: it passes with a wheel so "
           "large that a step turns it an eighth as far";
}

const char *excuse_push_out(const case_trial *failed) {
    if (!passes(in_scene(*failed, build_shallow_dead_ball)))
        return excuse_by_more_work(failed);
    return "it pushes a share of an overlap out by velocity, as Baumgarte's method does: it passes "
           "when the ball is found 7 cm deep, not 27";
}

static bool has_fair_margin(const case_trial *trial, double harmless) {
    return trial->margin > harmless && trial->margin <= WIDEST_MARGIN;
}

/* An engine finds its own contacts, so its margin has to be measured. */
const char *excuse_margin_at_corner(const case_trial *failed) {
    if (has_fair_margin(failed, NEAR_MISS_CLEARANCE))
        return "within its margin a point is a contact, and stops a body that would have passed; "
               "a margin of up to 5 cm is excused";
    if (clab_solver_engine(failed->solver.solver) && passes(in_scene(*failed, build_wide_miss)))
        return "the engine has a margin or a skin, and stops a body that would have passed; it "
               "lets by a ball that clears the corner by 5 cm";
    return NULL;
}

const char *excuse_margin_at_seam(const case_trial *failed) {
    if (!has_fair_margin(failed, 0))
        return excuse_by_more_work(failed);
    return "within its margin the side of the next ground box is a contact, which the box runs "
           "into; a margin of up to 5 cm is excused";
}

/* NULL stands for sat. The descriptor of an earlier release may end before its capabilities. */
static bool takes_round_shapes(const clab_narrowphase *narrowphase) {
    return !narrowphase || (narrowphase->size > offsetof(clab_narrowphase, capabilities) &&
                            (narrowphase->capabilities & CLAB_TAKES_ROUND_SHAPES));
}

static const char *obstacle_to(const physics_case *self, const clab_solver *solver,
                               const clab_narrowphase *narrowphase) {
    if (is_frozen(self))
        return solver->solve ? NULL : "this solver takes no frozen problems";
    if (!solver->step)
        return "this solver only solves frozen problems";
    const uint64_t lacking = clab_solver_lacks(solver, self->demands);
    if (lacking)
        return lacking & CLAB_TAKES_JOINTS ? "this solver does not take joints"
                                           : "this engine does not take round shapes";
    if ((self->demands & CLAB_TAKES_ROUND_SHAPES) && !clab_solver_engine(solver) &&
        !takes_round_shapes(narrowphase))
        return "this narrowphase does not take round shapes";
    if (self->needs_impulses && clab_solver_engine(solver))
        return self->demands & CLAB_TAKES_JOINTS ? "an engine does not show its joints' impulses"
                                                 : "an engine does not show its contact impulses";
    return NULL;
}

clab_status case_check(const physics_case *self, const clab_solver_config *solver,
                       const clab_world_options *options, case_result *result, clab_error *error) {
    const char *obstacle = obstacle_to(self, solver->solver, options ? options->narrowphase : NULL);
    *result = (case_result){self->expected, self->tolerance, NAN, CASE_NOT_APPLICABLE, obstacle};
    if (obstacle)
        return CLAB_OK;
    case_trial trial = {.which = *self, .solver = *solver, .options = options, .dt = CASE_DT};
    const clab_status status = case_try(&trial, error);
    if (status == CLAB_UNSUPPORTED && !self->scene && !self->build) {
        result->reason = "this solver needs a problem with its bodies";
        return CLAB_OK;
    }
    CLAB_TRY(status);
    const bool met = case_is_met(&trial);
    result->measured = trial.measured;
    if (!met && self->excuse && isfinite(trial.measured))
        result->reason = self->excuse(&trial);
    result->verdict = met ? CASE_PASSED : result->reason ? CASE_EXCUSED : CASE_FAILED;
    return CLAB_OK;
}
