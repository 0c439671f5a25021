/* Running a solver on a frozen problem, and watching it from outside. */
#include "common/clock.h"
#include "dynamics/abilities.h"
#include "dynamics/problem_internal.h"
#include "dynamics/world_internal.h"

#include <math.h>
#include <string.h>

struct clab_solve {
    clab_team own_team, *team;
    double both_under; /* see clab_solve_demand_both */
    int iterations_past;
    const clab_problem *problem;
    clab_solve_options options;
    clab_gauge gauge;
    clab_matrix_store matrix;
    double *impulses;
    double *best, best_residual; /* see clab_problem_solve_in */
    clab_iterate last;           /* iteration -1 until the solver shows its start */
    double running_since;        /* NaN while the clock is stopped */

    /* The problem as the kernels read a step. Contact i is in slot i + 1, as a joint is. */
    clab_pairs pairs;
    clab_joint_store joints;
    clab_stores stores;
};

static void fill_row(const clab_pairs *pairs, size_t slot, const clab_contact *contact) {
    const clab_contact_point *first = contact->points;
    double row[CLAB_ROW_SIZE] = {
        [CLAB_ROW_NORMAL] = contact->normal.x,
        contact->normal.y,
        [CLAB_ROW_OFFSET] = first->anchor_a.x - first->anchor_b.x,
        first->anchor_a.y - first->anchor_b.y,
        [CLAB_ROW_DEPTHS + 1] = CLAB_NO_DEPTH,
        [CLAB_ROW_FRICTION] = contact->friction,
        [CLAB_ROW_RESTITUTION] = contact->restitution,
    };
    for (int k = 0; k < contact->point_count; k++) {
        row[CLAB_ROW_ANCHORS + 2 * k] = contact->points[k].anchor_b.x;
        row[CLAB_ROW_ANCHORS + 2 * k + 1] = contact->points[k].anchor_b.y;
        row[CLAB_ROW_DEPTHS + k] = contact->points[k].depth;
        row[CLAB_ROW_IMPULSES + 2 * k] = contact->points[k].impulse[0];
        row[CLAB_ROW_IMPULSES + 2 * k + 1] = contact->points[k].impulse[1];
    }
    for (int field = 0; field < CLAB_ROW_SIZE; field++)
        clab_row_set(pairs, slot, field, row[field]);
}

/* Only the slots: no pair will come or go. */
static clab_status allocate_slots(clab_pairs *pairs, size_t count, clab_precision precision,
                                  clab_error *error) {
    *pairs = (clab_pairs){.slots.count = count, .precision = precision, .version = 1};
    CLAB_TRY(CLAB_ALLOCATE(pairs->slots.pairs, count, error));
    CLAB_TRY(CLAB_ALLOCATE(pairs->slots.carry, 0, error));
    CLAB_TRY(
        clab_allocate(&pairs->slots.rows, count, CLAB_ROW_SIZE * clab_real_size(precision), error));
    pairs->slots.pairs[CLAB_BLANK_SLOT] =
        (clab_pair){.features = CLAB_NO_FEATURES, .color = CLAB_VACANT};
    clab_row_set(pairs, CLAB_BLANK_SLOT, CLAB_ROW_DEPTHS, CLAB_NO_DEPTH);
    clab_row_set(pairs, CLAB_BLANK_SLOT, CLAB_ROW_DEPTHS + 1, CLAB_NO_DEPTH);
    return CLAB_OK;
}

static clab_status supply_contacts(clab_solve *solve, clab_error *error) {
    const clab_problem *problem = solve->problem;
    const size_t slots = 1 + problem->contact_count;
    CLAB_TRY(allocate_slots(&solve->pairs, slots, solve->options.execution.precision, error));
    CLAB_TRY(CLAB_ALLOCATE(solve->stores.targets, 2 * slots, error));
    for (size_t i = 0; i < 2 * slots; i++)
        solve->stores.targets[i] = CLAB_NO_DEPTH;
    const double *target = problem->targets;
    for (size_t slot = 1; slot < slots; slot++) {
        const clab_contact *contact = &problem->contacts[slot - 1];
        solve->pairs.slots.pairs[slot] = contact->pair;
        fill_row(&solve->pairs, slot, contact);
        for (size_t k = 0; k < (size_t)contact->point_count; k++)
            solve->stores.targets[2 * slot + k] = *target++;
    }
    return CLAB_OK;
}

static clab_status supply_joints(clab_solve *solve, clab_error *error) {
    const clab_problem *problem = solve->problem;
    CLAB_TRY(clab_frozen_joints_place(&problem->joints, &problem->bodies.view,
                                      solve->options.execution.precision, &solve->joints, error));
    clab_frozen_joints_write(&problem->joints, problem->warm_impulses + 2 * problem->cone_count,
                             &solve->joints);
    solve->stores.joints = &solve->joints;
    return CLAB_OK;
}

static clab_status build_stores(clab_solve *solve, clab_error *error) {
    const clab_problem *problem = solve->problem;
    solve->stores = (clab_stores){.bodies = &problem->bodies.view,
                                  .pairs = &solve->pairs,
                                  .joint_push = problem->joints.push,
                                  .team = solve->team,
                                  .dt = problem->dt,
                                  .step = problem->step,
                                  .dynamic = problem->bodies.dynamic,
                                  .dynamic_count = problem->bodies.dynamic_count,
                                  .frozen = solve};
    CLAB_TRY(supply_contacts(solve, error));
    return clab_problem_has_joints(problem) ? supply_joints(solve, error) : CLAB_OK;
}

const clab_stores *clab_solve_stores(const clab_solve *solve) {
    return solve->stores.frozen ? &solve->stores : NULL;
}

const clab_problem *clab_solve_problem(const clab_solve *solve) {
    return solve->problem;
}

clab_status clab_solve_matrix(clab_solve *solve, const clab_matrix **matrix, clab_error *error) {
    return clab_problem_matrix(solve->problem, &solve->matrix, matrix, error);
}

double *clab_solve_impulses(clab_solve *solve) {
    return solve->impulses;
}

void clab_solve_pause(clab_solve *solve) {
    if (!isnan(solve->running_since))
        solve->last.seconds += clab_now() - solve->running_since;
    solve->running_since = NAN;
}

clab_isa clab_solve_isa(const clab_solve *solve) {
    return solve->options.execution.isa;
}

clab_team *clab_solve_team(const clab_solve *solve) {
    return solve->team;
}

void clab_solve_demand_both(clab_solve *solve, double tolerance) {
    solve->both_under = tolerance;
}

/* FCLIB's error is relative to |q|, so where q is next to nothing it may never be met. */
static bool falls_short(clab_solve *solve) {
    enum { MOST_PAST = 200 };
    const clab_iterate *last = &solve->last;
    if (clab_iterate_error(last, solve->options.measure) > solve->options.tolerance)
        return true;
    return solve->options.measure == CLAB_MEASURE_RESIDUAL && last->residual <= solve->both_under &&
           last->fclib_error > solve->both_under && solve->iterations_past++ < MOST_PAST;
}

bool clab_solve_continue(clab_solve *solve) {
    static const double BETTER = 0.99;
    clab_solve_pause(solve);
    const clab_solve_options *options = &solve->options;
    clab_iterate *last = &solve->last;
    last->iteration++;
    clab_gauge_measure(&solve->gauge, solve->problem, last);
    if (solve->best && last->residual < BETTER * solve->best_residual) {
        solve->best_residual = last->residual;
        memcpy(solve->best, solve->impulses, clab_problem_rows(solve->problem) * sizeof(double));
    }
    const bool wanted = !options->observer || options->observer(options->context, last);
    if (!wanted || isnan(last->residual) || !falls_short(solve) ||
        last->iteration >= options->max_iterations ||
        last->seconds >= clab_solve_most_seconds(solve))
        return false;
    solve->running_since = clab_now();
    return true;
}

bool clab_solve_continue_at(clab_solve *solve, int iteration, double seconds) {
    clab_solve_pause(solve);
    solve->last.iteration = iteration - 1;
    solve->last.seconds = seconds;
    return clab_solve_continue(solve);
}

int clab_solve_max_iterations(const clab_solve *solve) {
    return solve->options.max_iterations;
}

double clab_solve_tolerance(const clab_solve *solve) {
    return solve->options.tolerance;
}

double clab_solve_most_seconds(const clab_solve *solve) {
    return solve->options.seconds > 0 ? solve->options.seconds : INFINITY;
}

bool clab_solve_continue_from_rows(clab_solve *solve) {
    clab_solve_pause(solve);
    double *impulse = solve->impulses;
    for (size_t i = 0; i < solve->problem->contact_count; i++)
        for (int row = 0; row < 2 * solve->problem->contacts[i].point_count; row++)
            *impulse++ = clab_row_get(&solve->pairs, 1 + i, CLAB_ROW_IMPULSES + row);
    clab_frozen_joints_read(&solve->problem->joints, &solve->joints, impulse);
    return clab_solve_continue(solve);
}

static clab_status prepare(clab_solve *solve, clab_error *error) {
    clab_solve_options *options = &solve->options;
    if (!(options->tolerance >= 0) || options->max_iterations < 0 || !(options->seconds >= 0))
        return CLAB_FAIL(error, CLAB_INVALID,
                         "tolerance and max_iterations must not be negative, nor seconds");
    if ((unsigned)options->measure > CLAB_MEASURE_FCLIB_ERROR)
        return CLAB_FAIL(error, CLAB_INVALID, "unknown measure %d", (int)options->measure);
    CLAB_TRY(clab_execution_resolve(&options->execution, error));
    if (!solve->team)
        CLAB_TRY(
            clab_team_create(solve->team = &solve->own_team, options->execution.threads, error));
    solve->both_under = -1;
    CLAB_TRY(clab_gauge_create(&solve->gauge, solve->problem, error));
    CLAB_TRY(CLAB_ALLOCATE(solve->impulses, clab_problem_rows(solve->problem), error));
    solve->last = (clab_iterate){.iteration = -1, .impulses = solve->impulses};
    return CLAB_OK;
}

static void release(clab_solve *solve) {
    clab_team_destroy(&solve->own_team);
    clab_gauge_destroy(&solve->gauge);
    clab_matrix_store_destroy(&solve->matrix);
    clab_free(solve->pairs.slots.pairs);
    clab_free(solve->pairs.slots.carry);
    clab_free(solve->pairs.slots.rows);
    clab_joint_store_destroy(&solve->joints);
    clab_free(solve->impulses);
    clab_free(solve->stores.targets);
}

static clab_status iterate(clab_solve *solve, const clab_solver_config *config, clab_error *error) {
    const clab_solver_setup setup = {NULL, solve->options.execution, solve->options.seed, NULL};
    if (clab_problem_has_bodies(solve->problem))
        CLAB_TRY(build_stores(solve, error));
    clab_solver_needs needs;
    void *state = NULL;
    CLAB_TRY(clab_solver_start(config, setup, &needs, &state, error));
    const uint64_t mode = clab_float_mode_enter();
    solve->running_since = clab_now();
    const clab_status status = config->solver->solve(state, solve, error);
    if (status == CLAB_OK && solve->last.iteration < 0)
        (void)clab_solve_continue(solve);
    clab_float_mode_leave(mode);
    if (config->solver->destroy)
        config->solver->destroy(state);
    return status;
}

/* The residual is measured again, so that it is that of the impulses handed back. */
static void report(clab_solve *solve, double *impulses, clab_solve_result *result) {
    clab_iterate *last = &solve->last;
    clab_gauge_measure(&solve->gauge, solve->problem, last);
    *result = (clab_solve_result){last->iteration, last->seconds, last->residual,
                                  clab_iterate_error(last, solve->options.measure) <=
                                      solve->options.tolerance};
    if (impulses)
        memcpy(impulses, solve->impulses, clab_problem_rows(solve->problem) * sizeof *impulses);
}

clab_status clab_problem_solve(const clab_problem *problem, const clab_solver_config *solver,
                               const clab_solve_options *options, double *impulses,
                               clab_solve_result *result, clab_error *error) {
    CLAB_TRY(clab_solver_require(solver,
                                 CLAB_SOLVES_PROBLEMS |
                                     (problem->dimension == 3 ? CLAB_TAKES_3D : 0) |
                                     (clab_problem_has_joints(problem) ? CLAB_TAKES_JOINTS : 0),
                                 error));
    clab_solve solve = {.problem = problem, .options = CLAB_SOLVE_DEFAULTS};
    if (options)
        memcpy(&solve.options, options, clab_min_size(options->size, sizeof solve.options));
    clab_status status = prepare(&solve, error);
    if (status == CLAB_OK)
        status = iterate(&solve, solver, error);
    if (status == CLAB_OK)
        report(&solve, impulses, result);
    release(&solve);
    return status;
}

clab_status clab_problem_solve_in(clab_world *world, const clab_problem *problem,
                                  const clab_solve_options *options, bool keeps_best,
                                  double *impulses, clab_error *error) {
    clab_solve solve = {.team = &world->team,
                        .problem = problem,
                        .options = *options,
                        .best = keeps_best ? impulses : NULL,
                        .best_residual = INFINITY,
                        .running_since = NAN};
    clab_status status = prepare(&solve, error);
    if (status == CLAB_OK)
        status = world->config.solver->solve(world->solver_state, &solve, error);
    const bool solved = solve.last.residual <= options->tolerance;
    if (status == CLAB_OK && (solved || solve.best_residual == INFINITY))
        memcpy(impulses, solve.impulses, clab_problem_rows(problem) * sizeof *impulses);
    release(&solve);
    return status;
}
