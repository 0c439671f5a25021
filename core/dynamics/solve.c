/* Running a solver on a frozen problem, and watching it from outside. */
#include "common/clock.h"
#include "dynamics/abilities.h"
#include "dynamics/problem_internal.h"
#include "dynamics/world_internal.h"

#include <math.h>
#include <string.h>

struct clab_solve {
    clab_team team;
    const clab_problem *problem;
    clab_solve_options options;
    clab_gauge gauge;
    clab_matrix_store matrix;
    double *impulses;
    clab_iterate last;    /* iteration -1 until the solver shows its start */
    double running_since; /* NaN while the clock is stopped */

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
                                  .team = &solve->team,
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

bool clab_solve_continue(clab_solve *solve) {
    clab_solve_pause(solve);
    const clab_solve_options *options = &solve->options;
    clab_iterate *last = &solve->last;
    last->iteration++;
    last->residual = clab_gauge_residual(&solve->gauge, solve->problem, solve->impulses);
    const bool wanted = !options->observer || options->observer(options->context, last);
    if (!wanted || !(last->residual > options->tolerance) ||
        last->iteration >= options->max_iterations)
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
    if (!(options->tolerance >= 0) || options->max_iterations < 0)
        return CLAB_FAIL(error, CLAB_INVALID, "tolerance and max_iterations must not be negative");
    CLAB_TRY(clab_execution_resolve(&options->execution, error));
    CLAB_TRY(clab_team_create(&solve->team, options->execution.threads, error));
    CLAB_TRY(clab_gauge_create(&solve->gauge, solve->problem, error));
    CLAB_TRY(CLAB_ALLOCATE(solve->impulses, 2 * solve->problem->point_count, error));
    solve->last = (clab_iterate){.iteration = -1, .impulses = solve->impulses};
    return CLAB_OK;
}

static void release(clab_solve *solve) {
    clab_team_destroy(&solve->team);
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
static void report(const clab_solve *solve, double *impulses, clab_solve_result *result) {
    const double residual = clab_gauge_residual(&solve->gauge, solve->problem, solve->impulses);
    *result = (clab_solve_result){solve->last.iteration, solve->last.seconds, residual,
                                  residual <= solve->options.tolerance};
    if (impulses)
        memcpy(impulses, solve->impulses, 2 * solve->problem->point_count * sizeof *impulses);
}

clab_status clab_problem_solve(const clab_problem *problem, const clab_solver_config *solver,
                               const clab_solve_options *options, double *impulses,
                               clab_solve_result *result, clab_error *error) {
    CLAB_TRY(clab_solver_require(solver, CLAB_SOLVES_PROBLEMS, error));
    if (clab_problem_has_joints(problem))
        CLAB_TRY(clab_solver_require(solver, CLAB_TAKES_JOINTS, error));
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

clab_status clab_problem_solve_with(const clab_problem *problem, const clab_solver *solver,
                                    void *state, const clab_solve_options *options,
                                    double *impulses, clab_error *error) {
    clab_solve solve = {.problem = problem, .options = *options, .running_since = NAN};
    clab_status status = prepare(&solve, error);
    if (status == CLAB_OK)
        status = solver->solve(state, &solve, error);
    if (status == CLAB_OK)
        memcpy(impulses, solve.impulses, 2 * problem->point_count * sizeof *impulses);
    release(&solve);
    return status;
}
