/* Joints solved exactly, by a sparse factorisation with geometric stiffness (Tournier, Nesme,
 * Gilles and Faure, "Stable constrained dynamics", 2015), between sweeps over the contacts.
 *
 * A mechanism is a set of bodies that joints connect: direct/mechanism.c has its step, in double.
 * Each iteration here sweeps the contacts once, and every mechanism then answers the impulses that
 * it got. A sweep knows a link only by its own mass, so alone it would pass a heavy load on slowly.
 * It therefore follows the conjugate directions of nncg.c. The joints have the last word. */
#include "common/memory.h"
#include "direct/analysis.h"
#include "shared/conjugate.h"
#include <contactlab/kit/shifts.h>

enum { PASSES = RIGID_PARAMETER_COUNT, TOLERANCE, DAMPING, MAX_FACTOR };

typedef struct direct_state {
    void *host;
    clab_mechanisms mechanisms;
} direct_state;

/* Of one thread. The sweeps know only the first field. */
typedef struct direct_work {
    nncg_work sweeps;
    clab_mechanism *first, *end; /* its share */
} direct_work;

typedef void mechanism_function(const group *g, clab_mechanism *self);

KERNEL void for_each_mechanism(const group *g, mechanism_function *function) {
    const direct_work *work = g->own;
    for (clab_mechanism *self = work->first; self < work->end; self++)
        function(g, self);
    barrier(g->crew);
}

KERNEL void load(const group *g, size_t local, size_t body) {
    load_resting_body(g, local, body);
    add_acceleration(g, body, (real)g->system->dt, &g->velocities[local]);
}

/* The contacts must see the inertia that the joints see. */
static void begin(const group *g, clab_mechanism *self) {
    const clab_mechanism_rule rule = {g->system,
                                      g->values[WARM_START] != 0,
                                      (int)g->values[PASSES],
                                      g->values[TOLERANCE],
                                      g->values[DAMPING],
                                      g->values[MAX_PUSH]};
    clab_mechanism_begin(self, &rule);
    for (clab_link *link = self->links; link < self->links + self->dynamic_count; link++) {
        link->local = g->system->places[link->body].local;
        g->properties[link->local][1] = (real)link->inverse_inertia;
        link->shown_inverse_inertia = link->inverse_inertia;
        table_of(g, START_VELOCITIES)[link->local] = g->velocities[link->local];
    }
}

/* Only what the contacts changed is taken, so that a link keeps its velocity in double. */
static void take_impulses(const group *g, clab_mechanism *self, const row *before) {
    for (clab_link *link = self->links; link < self->links + self->dynamic_count; link++) {
        const row change = g->velocities[link->local] - before[link->local];
        if (change[0] == 0 && change[1] == 0 && change[2] == 0)
            continue;
        link->velocity[0] += change[0];
        link->velocity[1] += change[1];
        if (link->inverse_inertia > 0)
            link->velocity[2] += change[2] * (link->inverse_inertia / link->shown_inverse_inertia);
        self->disturbed = true;
    }
}

/* The velocities as the mechanisms last left them. */
enum { SHOWN_VELOCITIES = TABLES, DIRECT_TABLES };

static void show_velocities(const group *g, const clab_mechanism *self) {
    for (const clab_link *link = self->links; link < self->links + self->dynamic_count; link++) {
        const double *v = link->velocity;
        g->velocities[link->local] = table_of(g, START_VELOCITIES)[link->local] =
            table_of(g, SHOWN_VELOCITIES)[link->local] =
                (row){(real)v[0], (real)v[1], (real)v[2], 0};
    }
}

static void start(const group *g, clab_mechanism *self) {
    take_impulses(g, self, table_of(g, START_VELOCITIES));
    clab_mechanism_answer(self);
    clab_mechanism_follow_arcs(self);
    show_velocities(g, self);
}

static void answer(const group *g, clab_mechanism *self) {
    take_impulses(g, self, table_of(g, SHOWN_VELOCITIES));
    if (clab_mechanism_answer(self))
        show_velocities(g, self);
}

static void finish(const group *g, clab_mechanism *self) {
    take_impulses(g, self, table_of(g, SHOWN_VELOCITIES));
    clab_mechanism_answer(self);
    clab_mechanism_follow_arcs(self);
    clab_mechanism_finish(self);
}

/* A link's mechanism then writes over this. */
KERNEL void move_body(const group *g, size_t local, size_t body) {
    const clab_bodies *bodies = g->system->bodies;
    store_velocity(g, local, body);
    bodies->x[body] += g->system->dt * bodies->vx[body];
    bodies->y[body] += g->system->dt * bodies->vy[body];
    bodies->angle[body] += g->system->dt * bodies->omega[body];
}

/* The directions are those of the contacts' impulses alone: the joints' follow from them. */
KERNEL void alternate(const group *g, nncg_work *sweeps, bool driven) {
    for (int left = (int)g->values[ITERATIONS]; left > 0 && (g->block_count > 0 || driven);
         left--) {
        sweep(g, iterate);
        if (left == 1)
            break;
        sweeps->rule = conjugate(sweeps->rule, add_up(&sweeps->size, g));
        for_each_vector(g, extrapolate_velocities);
        for_each_mechanism(g, answer);
    }
}

KERNEL void remember_velocities(const group *g, size_t vector) {
    ((lanes *)table_of(g, START_VELOCITIES))[vector] = ((lanes *)g->velocities)[vector];
}

static clab_status solve_group(const clab_crew *crew) {
    const direct_state *self = crew->context;
    direct_work work = {0};
    work.first = clab_mechanisms_share(&self->mechanisms, crew->rank, crew->size);
    work.end = clab_mechanisms_share(&self->mechanisms, crew->rank + 1, crew->size);
    group g;
    CLAB_TRY(open_group(&g, crew, sizeof(nncg_block), DIRECT_TABLES));
    CLAB_TRY(open_total(&work.sweeps.size, &g, 1));
    g.own = &work;
    load_bodies(&g, DIRECT_TABLES, load);
    for_each_mechanism(&g, begin);
    for_each_block(&g, prepare);

    mark(&g, CLAB_PART_WARM_START);
    if (g.values[WARM_START] != 0)
        sweep(&g, warm_start);

    mark(&g, CLAB_PART_SWEEPS);
    for_each_mechanism(&g, start);
    for_each_vector(&g, remember_velocities);
    alternate(&g, &work.sweeps, self->mechanisms.driven);

    mark(&g, CLAB_PART_STORE);
    for_each_block(&g, store);
    for_each_member(&g, move_body);
    mark(&g, CLAB_PART_SWEEPS);
    for_each_mechanism(&g, finish);
    return CLAB_OK;
}

SOLVER_KERNEL(clab_direct, solve_group);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {
    RIGID_PARAMETERS_WITH(20, TARGET_PARAMETERS(0.005, 1, 0.02)),
    [PASSES] = {"joint_passes", CLAB_PARAMETER_INTEGER, 4, 0, 100,
                "most passes that follow the joints' arcs, and that close their gaps", NULL},
    [TOLERANCE] = {"joint_tolerance", CLAB_PARAMETER_REAL, 1e-5, 0, 1,
                   "error of a joint that needs no further pass, m or rad", NULL},
    [DAMPING] = {"joint_damping", CLAB_PARAMETER_REAL, 0.2, 0, 1,
                 "share of the geometric stiffness that damps; the rest is inertia", NULL},
    [MAX_FACTOR] = {"max_factor", CLAB_PARAMETER_REAL, 25, 0, 1000,
                    "largest factor that is not refused, in millions of blocks", NULL},
};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    TUNE_KEEP,
    {"joint_passes", 1, 8, CLAB_SCALE_LOG},
    {"joint_tolerance", 1e-8, 1e-3, CLAB_SCALE_LOG},
    {"joint_damping", 0.05, 1, CLAB_SCALE_LOG},
};

static void destroy(void *state) {
    direct_state *self = state;
    clab_host_destroy(self->host);
    clab_mechanisms_destroy(&self->mechanisms);
    clab_free(self);
}

static clab_status build(direct_state *self, const clab_solver_setup *setup,
                         clab_solver_needs *needs, clab_error *error) {
    const clab_method method = {SOLVER_VARIANTS(clab_direct), .whole = true, .moves_bodies = true};
    CLAB_TRY(create_rigid(setup, method, needs, &self->host, error));
    needs->rigid = false; /* geometric stiffness is in no impulse, so a residual would mislead */
    needs->joint_carry = sizeof(clab_joint_memory);
    return clab_mechanisms_create(&self->mechanisms, setup->scene, 1e6 * setup->values[MAX_FACTOR],
                                  error);
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    direct_state *self = NULL;
    CLAB_TRY(CLAB_ALLOCATE(self, 1, error));
    const clab_status status = build(self, setup, needs, error);
    if (status == CLAB_OK)
        *state = self;
    else
        destroy(self);
    return status;
}

static clab_status step(void *state, clab_step *running, clab_error *error) {
    void *host = ((direct_state *)state)->host;
    const clab_system *system = NULL;
    CLAB_TRY(clab_host_plan(host, running, &system, error));
    return clab_host_run(host, state, error);
}

const clab_solver clab_solver_direct = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "direct",
    .summary = "joints by a sparse factorisation, between the sweeps of nncg",
    .parameters = parameters,
    .parameter_count = CLAB_COUNT_OF(parameters),
    .create = create,
    .destroy = destroy,
    .step = step,
    .capabilities = CLAB_TAKES_JOINTS,
    TUNING("iterations", tunables),
};

#endif
