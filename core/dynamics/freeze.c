/* Taking a step, and keeping its problem. */
#include "dynamics/capture.h"

static clab_status capture(void *problem, const clab_step *step, clab_error *error) {
    return clab_capture(problem, step, error);
}

static void take_solvers_targets(clab_problem *problem, const clab_world *world) {
    double *target = problem->targets;
    for (size_t i = 0; i < problem->contact_count; i++)
        for (int k = 0; k < problem->contacts[i].point_count; k++)
            *target++ = world->audit.targets[2 * clab_captured_slot(world, i) + (size_t)k];
}

clab_status clab_world_freeze(clab_world *world, double dt, bool push_out, clab_problem **problem,
                              clab_error *error) {
    CLAB_TRY(clab_refuse_engine(&world->config, "freeze a step", error));
    if (push_out && !world->needs.rigid)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "solver %s is not rigid, so it has no targets that push overlap out",
                         world->config.name);
    clab_problem *made = NULL;
    CLAB_TRY(CLAB_ALLOCATE(made, 1, error));
    made->joints.push = push_out ? world->needs.joint_push : 0;
    const clab_status status = clab_world_step_with(world, dt, capture, made, error);
    if (status != CLAB_OK) {
        clab_problem_destroy(made);
        return status;
    }
    if (push_out)
        take_solvers_targets(made, world);
    else
        clab_capture_targets(made, world, (target_rule){1 / dt, 0, 0, true}, false);
    clab_subtract_targets(made);
    *problem = made;
    return CLAB_OK;
}
