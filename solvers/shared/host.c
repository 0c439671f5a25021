#include "shared/host.h"

#include "shared/bare.h"

#include <string.h>

clab_status clab_host_create(const clab_solver_setup *setup, const clab_method *method,
                             clab_order order, void **state, clab_error *error) {
    clab_host *made = NULL;
    CLAB_TRY(CLAB_ALLOCATE(made, 1, error));
    memcpy(made->values, setup->values, sizeof made->values);
    const size_t variant = order == CLAB_ORDER_COLORED ? clab_vector_variant(&setup->execution)
                                                       : clab_scalar_variant(&setup->execution);
    made->kernel = method->variants[variant];
    made->matrix_form = method->matrix_form;
    made->layout.lanes = made->kernel->lanes;
    made->layout.order = order;
    made->layout.whole = method->whole || setup->scene == NULL;
    made->layout.seed = setup->seed;
    *state = made;
    return CLAB_OK;
}

void clab_host_destroy(void *state) {
    clab_host *host = state;
    clab_layout_destroy(&host->layout);
    clab_free(host);
}

static clab_status run(clab_host *host, const clab_system *system, clab_error *error) {
    host->system = system;
    const clab_graph graph = clab_system_graph(system);
    return clab_layout_run(&host->layout, &graph, host->kernel->solve_group, host, error);
}

clab_status clab_host_step(void *state, clab_step *step, clab_error *error) {
    return run(state, clab_step_system(step), error);
}

clab_status clab_host_solve(void *state, clab_solve *solve, clab_error *error) {
    clab_host *host = state;
    if (clab_solve_system(solve))
        return run(host, clab_solve_system(solve), error);
    if (host->matrix_form.kernel)
        return host->matrix_form.kernel(host->values, solve, error);
    if (!host->matrix_form.iterate)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "this solver needs a problem with its bodies");
    return clab_bare_solve(solve, host->matrix_form, host->values, error);
}

static void advance_axis(double *restrict position, double *restrict velocity,
                         const double *restrict acceleration, double dt, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) {
        position[i] += velocity[i] * dt;
        velocity[i] += acceleration[i] * dt;
    }
}

static void advance_bodies(void *context, size_t begin, size_t end) {
    const clab_bodies *bodies = clab_step_bodies(context);
    const double dt = clab_step_dt(context);
    advance_axis(bodies->x, bodies->vx, bodies->ax, dt, begin, end);
    advance_axis(bodies->y, bodies->vy, bodies->ay, dt, begin, end);
    advance_axis(bodies->angle, bodies->omega, bodies->alpha, dt, begin, end);
}

void clab_explicit_euler(void *state, clab_step *step) {
    enum { GRAIN = 2048 };
    (void)state;
    clab_step_parallel_for(step, 0, clab_step_bodies(step)->count, GRAIN, advance_bodies, step);
}

void clab_move_kinematic_bodies(const clab_system *system) {
    const clab_bodies *bodies = system->bodies;
    for (size_t i = 0; i < system->kinematic_count; i++) {
        const int32_t body = system->kinematic[i];
        bodies->x[body] += system->dt * bodies->vx[body];
        bodies->y[body] += system->dt * bodies->vy[body];
        bodies->angle[body] += system->dt * bodies->omega[body];
    }
}

clab_status clab_host_step_and_move(void *state, clab_step *step, clab_error *error) {
    CLAB_TRY(clab_host_step(state, step, error));
    clab_move_kinematic_bodies(clab_step_system(step));
    return CLAB_OK;
}
