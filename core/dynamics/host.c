#include "dynamics/host.h"

#include "dynamics/world_internal.h"
#include "graph/crew.h"

#include <string.h>

static const clab_solver_kernel *choose_kernel(const clab_method *method,
                                               const clab_execution *execution) {
    size_t variant = method->order == CLAB_ORDER_COLORED ? clab_vector_variant(execution)
                                                         : clab_scalar_variant(execution);
    while (!method->variants[variant] && variant >= 2)
        variant -= 2;
    return method->variants[variant];
}

clab_status clab_host_create(const clab_solver_setup *setup, const clab_method *method, void **host,
                             clab_error *error) {
    clab_method whole = {0};
    memcpy(&whole, method, clab_min_size(method->size, sizeof whole));
    const clab_solver_kernel *kernel = choose_kernel(&whole, &setup->execution);
    if (!kernel || kernel->lanes < 1 || CLAB_MAX_LANES % kernel->lanes != 0)
        return CLAB_FAIL(
            error, CLAB_INVALID,
            "the solver's method has no kernel for this precision: begin it with SOLVER_VARIANTS");
    clab_host *made = NULL;
    CLAB_TRY(CLAB_ALLOCATE(made, 1, error));
    memcpy(made->values, setup->values, sizeof made->values);
    made->method = whole;
    made->kernel = kernel;
    made->layout.lanes = kernel->lanes;
    made->layout.order = whole.order;
    made->layout.whole = whole.whole || setup->scene == NULL;
    made->layout.seed = setup->seed;
    *host = made;
    return CLAB_OK;
}

void clab_host_destroy(void *host) {
    if (host)
        clab_layout_destroy(&((clab_host *)host)->layout);
    clab_free(host);
}

static clab_system system_of(const clab_stores *stores, const clab_layout *layout) {
    const clab_pairs *pairs = stores->pairs;
    const clab_joint_store joints = stores->joints ? *stores->joints : (clab_joint_store){0};
    return (clab_system){.bodies = stores->bodies,
                         .places = layout->islands.places,
                         .dynamic = stores->dynamic,
                         .dynamic_count = stores->dynamic_count,
                         .dt = stores->dt,
                         .precision = pairs->precision,
                         .lanes = layout->lanes,
                         .version = layout->version,
                         .contacts = pairs->slots.pairs,
                         .contact_rows = pairs->slots.rows,
                         .point_carry = pairs->slots.carry,
                         .point_carry_bytes = pairs->point_carry,
                         .targets = stores->targets,
                         .kinds = pairs->slots.kinds,
                         .sharp_kinds = 1U << CLAB_BOX_BOX | 1U << CLAB_POLYGON_POLYGON,
                         .joints = joints.edges,
                         .joint_rows = joints.rows,
                         .joint_carry = joints.carry,
                         .joint_count = joints.count,
                         .joint_carry_bytes = joints.carry_bytes,
                         .joint_push = stores->joint_push,
                         .frozen = stores->frozen};
}

static clab_status plan(clab_host *self, const clab_stores *stores, clab_error *error) {
    const clab_graph graph = clab_stores_graph(stores);
    CLAB_TRY(clab_layout_update(&self->layout, &graph, error));
    self->stores = stores;
    self->system = system_of(stores, &self->layout);
    return CLAB_OK;
}

clab_status clab_host_plan(void *host, clab_step *step, const clab_system **system,
                           clab_error *error) {
    CLAB_TRY(clab_refuse_engine(&step->world->config, "ask the core for any", error));
    *system = &((clab_host *)host)->system;
    step->world->lanes = ((clab_host *)host)->kernel->lanes;
    return plan(host, &step->stores, error);
}

const clab_group *clab_host_group(const void *host, size_t index) {
    const clab_layout *layout = &((const clab_host *)host)->layout;
    return index < layout->group_count ? &layout->groups[index] : NULL;
}

static void move_kinematic_bodies(const clab_stores *stores) {
    const clab_bodies *bodies = stores->bodies;
    for (size_t i = 0; i < stores->kinematic_count; i++) {
        const int32_t body = stores->kinematic[i];
        bodies->x[body] += stores->dt * bodies->vx[body];
        bodies->y[body] += stores->dt * bodies->vy[body];
        bodies->angle[body] += stores->dt * bodies->omega[body];
    }
}

clab_status clab_host_run(void *host, void *context, clab_error *error) {
    clab_host *self = host;
    const clab_crew common = {.system = &self->system, .values = self->values, .context = context};
    CLAB_TRY(clab_layout_run(&self->layout, self->stores->team, self->kernel->solve_group, &common,
                             error));
    if (self->method.moves_bodies)
        move_kinematic_bodies(self->stores);
    return CLAB_OK;
}

clab_status clab_host_step(void *host, clab_step *step, clab_error *error) {
    const clab_system *system = NULL;
    CLAB_TRY(clab_host_plan(host, step, &system, error));
    return clab_host_run(host, NULL, error);
}

clab_status clab_host_solve(void *host, clab_solve *solve, clab_error *error) {
    clab_host *self = host;
    if (clab_solve_stores(solve)) {
        CLAB_TRY(plan(self, clab_solve_stores(solve), error));
        return clab_host_run(self, NULL, error);
    }
    if (!self->method.solve_matrix)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "this solver needs a problem with its bodies");
    return self->method.solve_matrix(self->values, solve, error);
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
