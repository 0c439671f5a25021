/* A plug-in of interface 1, with a solver, a narrowphase and an engine. It never changes. */
#include "contactlab-1.h"

#include <math.h>
#include <stdlib.h>

enum { SHARE, GRAIN = 64 };

static const clab_parameter PARAMETERS[] = {
    [SHARE] = {"share", CLAB_PARAMETER_REAL, 1, 0, 2, "of the approach that is taken away", NULL}};

static clab_status create_share(const clab_solver_setup *setup, clab_solver_needs *needs,
                                void **state, clab_error *error) {
    double *share = malloc(sizeof *share);
    if (!share)
        return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory");
    *share = setup->values[SHARE];
    *state = share;
    needs->margin = 0.01;
    needs->rigid = true;
    return CLAB_OK;
}

static void fall(void *step, size_t begin, size_t end) {
    const clab_bodies *bodies = clab_step_bodies(step);
    for (size_t i = begin; i < end; i++)
        bodies->vy[i] += bodies->ay[i] * clab_step_dt(step);
}

/* All is upright: bodies move along y only. */
static clab_status step_upright(void *share, clab_step *step, clab_error *error) {
    const clab_bodies *bodies = clab_step_bodies(step);
    const clab_contacts *contacts = NULL;
    CLAB_TRY(clab_step_contacts(step, &contacts, error));
    clab_step_parallel_for(step, 0, bodies->count, GRAIN, fall, step);
    clab_step_phase(step, CLAB_PHASE_SOLVE);
    for (size_t i = 0; i < contacts->count; i++) {
        const int32_t a = contacts->body_a[i];
        const int32_t b = contacts->body_b[i];
        const int32_t point = contacts->first_point[i];
        const double approach = (bodies->vy[a] - bodies->vy[b]) * contacts->normal_y[i];
        const double impulse =
            *(double *)share * approach / (bodies->inverse_mass[a] + bodies->inverse_mass[b]);
        bodies->vy[a] -= impulse * contacts->normal_y[i] * bodies->inverse_mass[a];
        bodies->vy[b] += impulse * contacts->normal_y[i] * bodies->inverse_mass[b];
        contacts->normal_impulse[point] = impulse;
        contacts->tangent_impulse[point] = contacts->target[point] = 0;
    }
    for (size_t i = 0; i < bodies->count; i++)
        bodies->y[i] += bodies->vy[i] * clab_step_dt(step);
    return CLAB_OK;
}

/* Exact for one point without slip. */
static clab_status solve_first_point(void *share, clab_solve *solve, clab_error *error) {
    const clab_matrix *matrix = NULL;
    CLAB_TRY(clab_solve_matrix(solve, &matrix, error));
    const double *q = clab_problem_q(clab_solve_problem(solve));
    while (clab_solve_continue(solve))
        clab_solve_impulses(solve)[0] = -*(double *)share * q[0] / matrix->blocks[0];
    return CLAB_OK;
}

/* Takes every shape for its disc, and the discs for being above each other. */
static void collide_upright(const clab_shape_pair *pairs, size_t count, double margin,
                            clab_manifold *manifolds) {
    for (size_t i = 0; i < count; i++) {
        const clab_vec2 from = pairs[i].pose_a.position;
        const double rise = pairs[i].pose_b.position.y - from.y;
        const double depth = pairs[i].a->radius + pairs[i].b->radius - fabs(rise);
        const clab_vec2 middle = {from.x, from.y + copysign(pairs[i].a->radius - depth / 2, rise)};
        manifolds[i] =
            (clab_manifold){{0, copysign(1, rise)}, depth >= -margin, {{middle, depth, 7}}};
    }
}

/* An engine in which the last body rises at 1 m/s for each newton that pulls it up. */
typedef struct lift {
    double speed, height;
} lift;

static clab_status create_lift(const clab_solver_setup *setup, clab_solver_needs *needs,
                               void **state, clab_error *error) {
    (void)needs;
    lift *self = calloc(1, sizeof *self);
    if (!self)
        return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory");
    self->height = clab_scene_body(setup->scene, clab_scene_body_count(setup->scene) - 1)->center.y;
    *state = self;
    return CLAB_OK;
}

static void pull_lift(void *state, size_t body, clab_vec2 force, double torque) {
    (void)body, (void)torque;
    ((lift *)state)->speed = force.y;
}

static clab_status step_lift(void *state, clab_step *step, clab_error *error) {
    (void)error;
    lift *self = state;
    self->height += self->speed * clab_step_dt(step);
    return CLAB_OK;
}

static void read_lift(void *state, const clab_bodies *bodies, clab_engine_report *report) {
    bodies->y[bodies->count - 1] = ((const lift *)state)->height;
    bodies->vy[bodies->count - 1] = ((const lift *)state)->speed;
    report->manifolds = 5;
}

static const clab_engine ENGINE = {sizeof ENGINE, CLAB_F64, 1, pull_lift, read_lift};
static const clab_solver UPRIGHT = {.interface_version = CLAB_INTERFACE_VERSION,
                                    .size = sizeof UPRIGHT,
                                    .name = "upright",
                                    .summary = "a solver of interface 1",
                                    .parameters = PARAMETERS,
                                    .parameter_count = 1,
                                    .create = create_share,
                                    .destroy = free,
                                    .step = step_upright,
                                    .solve = solve_first_point};
static const clab_solver HALF = {.interface_version = CLAB_INTERFACE_VERSION,
                                 .size = sizeof HALF,
                                 .name = "upright-half",
                                 .summary = "a preset of interface 1",
                                 .base = &UPRIGHT,
                                 .preset = "share=0.5"};
static const clab_solver LIFT = {.interface_version = CLAB_INTERFACE_VERSION,
                                 .size = sizeof LIFT,
                                 .name = "lift",
                                 .summary = "an engine of interface 1",
                                 .create = create_lift,
                                 .destroy = free,
                                 .step = step_lift,
                                 .engine = &ENGINE};
static const clab_narrowphase DISCS = {.interface_version = CLAB_INTERFACE_VERSION,
                                       .size = sizeof DISCS,
                                       .name = "discs",
                                       .summary = "a narrowphase of interface 1",
                                       .collide = collide_upright};

const clab_plugin *clab_plugin_entry(void) {
    static const clab_solver *const solvers[] = {&UPRIGHT, &HALF, &LIFT};
    static const clab_narrowphase *const narrowphases[] = {&DISCS};
    static const clab_plugin plugin = {
        CLAB_INTERFACE_VERSION, sizeof plugin, solvers, 3, narrowphases, 1};
    return &plugin;
}
