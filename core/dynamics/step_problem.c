#include "dynamics/step_problem.h"

#include "dynamics/capture.h"

/* Where joints jam, a solver may drive both ends of a limit to huge impulses that cancel. Only
 * their difference is stored, so only that may reach the bodies. The ends are in neighbouring
 * blocks. */
static void cancel_limits(const clab_frozen_joints *joints, double *impulses) {
    for (size_t i = 0; i + 2 < 2 * joints->bounded_count; i += 2) {
        const clab_frozen_row *low = &joints->rows[i], *high = low + 2;
        if (low->jacobian.role != CLAB_ROLE_LIMIT || high->jacobian.role != CLAB_ROLE_LIMIT ||
            low->joint != high->joint)
            continue;
        const double common = fmin(impulses[i], impulses[i + 2]);
        impulses[i] -= common;
        impulses[i + 2] -= common;
    }
}

static void hand_back(const clab_problem *problem, double *impulses, clab_world *world,
                      clab_velocity *velocities) {
    const clab_bodies *bodies = &world->bodies.view;
    memcpy(velocities, world->audit.free_velocities, bodies->count * sizeof *velocities);
    size_t p = 0;
    for (size_t i = 0; i < problem->contact_count; i++) {
        const size_t slot = clab_captured_slot(world, i);
        for (int k = 0; k < problem->contacts[i].point_count; k++, p++) {
            clab_contact_apply(&problem->contacts[i], k, impulses + 2 * p, bodies, velocities);
            clab_row_set(&world->pairs, slot, CLAB_ROW_IMPULSES + 2 * k, impulses[2 * p]);
            clab_row_set(&world->pairs, slot, CLAB_ROW_IMPULSES + 2 * k + 1, impulses[2 * p + 1]);
            world->audit.targets[2 * slot + (size_t)k] = problem->targets[p];
        }
    }
    cancel_limits(&problem->joints, impulses + 2 * p);
    clab_frozen_joints_apply(&problem->joints, impulses + 2 * p, bodies, velocities);
    clab_frozen_joints_write(&problem->joints, impulses + 2 * p, &world->joints);
    for (size_t i = 0; i < bodies->count; i++) {
        bodies->vx[i] = velocities[i].linear.x;
        bodies->vy[i] = velocities[i].linear.y;
        bodies->omega[i] = velocities[i].angular;
    }
}

/* The gauge lends its memory to the impulses and the bodies' velocities. */
static clab_status solve_step(clab_step *step, const clab_step_rule *rule, clab_problem *problem,
                              clab_gauge *memory, clab_error *error) {
    clab_world *world = step->world;
    if (!step->stores.targets)
        CLAB_TRY(clab_step_start_audit(step, error));
    problem->joints.push = step->stores.joint_push;
    CLAB_TRY(clab_capture(problem, step, error));
    const target_rule targets = {1 / problem->dt, rule->slop, rule->max_push,
                                 rule->gravity_correction};
    clab_capture_targets(problem, world, targets, world->pairs.point_carry == sizeof(double));
    clab_subtract_targets(problem);

    clab_solve_options options = CLAB_SOLVE_DEFAULTS;
    options.execution.isa = world->isa;
    options.tolerance = rule->tolerance;
    options.max_iterations = rule->max_iterations;
    CLAB_TRY(clab_gauge_create(memory, problem, error));
    clab_team_mark(&world->team, CLAB_SECTION_SWEEPS);
    CLAB_TRY(clab_problem_solve_in(world, problem, &options, rule->keeps_best, memory->velocities,
                                   error));
    clab_team_mark(&world->team, CLAB_SECTION_STORE);
    hand_back(problem, memory->velocities, world, memory->bodies);
    return CLAB_OK;
}

clab_status clab_step_by_solving(clab_step *step, const clab_step_rule *rule, clab_error *error) {
    if (step->world->stats.points == 0 && !step->stores.joints)
        return CLAB_OK;
    clab_problem *problem = NULL;
    CLAB_TRY(CLAB_ALLOCATE(problem, 1, error));
    clab_gauge memory = {0};
    const clab_status status = solve_step(step, rule, problem, &memory, error);
    clab_gauge_destroy(&memory);
    clab_problem_destroy(problem);
    return status;
}
