/* A solver as a plug-in: projected Gauss-Seidel with over-relaxation. Copy it and make it yours.
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags contactlab) plugin.c -o mine.so -lm
 *     contactlab check --plugin mine.so --solver mine
 *
 * docs/plugins.md has the lines for a copy that is not installed.
 */
#include <contactlab/plugin.h>
#include <math.h>
#include <stdlib.h>

enum { ITERATIONS, OMEGA, PUSH, WARM_START, PARAMETER_COUNT };

static const clab_parameter PARAMETERS[PARAMETER_COUNT] = {
    {"iterations", CLAB_PARAMETER_INTEGER, 30, 1, 1e6, "sweeps in a step", NULL},
    {"omega", CLAB_PARAMETER_REAL, 1, 0.01, 1.99, "over-relaxation", NULL},
    {"push", CLAB_PARAMETER_REAL, 0.1, 0, 1, "share of the overlap that a step pushes out", NULL},
    {"warm_start", CLAB_PARAMETER_BOOLEAN, 1, 0, 1, "start from the last step's impulses", NULL},
};

/* What `tune` searches, besides the work that a budget sets. */
static const clab_tunable TUNABLES[] = {
    {"omega", 0.5, 1.9, CLAB_SCALE_LINEAR},
    {"push", 0.02, 1, CLAB_SCALE_LOG},
};

static const double SLOP = 0.005;     /* m; overlap that stays, so that contacts last */
static const double JOINT_PUSH = 0.2; /* share of a joint's error that a step takes out */
enum { GRAIN = 64 };                  /* manifolds that are worth a thread's while */

/* This solver's state is a copy of its parameters. */
static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    double *values = malloc(PARAMETER_COUNT * sizeof *values);
    if (!values)
        return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory");
    for (int i = 0; i < PARAMETER_COUNT; i++)
        values[i] = setup->values[i];
    needs->rigid = true;
    needs->joint_push = JOINT_PUSH;
    *state = values;
    return CLAB_OK;
}

/* The method, for steps and frozen problems alike. `impulse` is a point's normal and tangent
 * impulse, `excess` the velocity along one axis less its target, `response` that row of W's
 * diagonal. Returns the axis's next impulse. */
static double relax(const double *values, const double impulse[2], int axis, double excess,
                    double response, double friction) {
    const double wanted = impulse[axis] - (response > 0 ? values[OMEGA] * excess / response : 0);
    const double bound = friction * impulse[0];
    return axis == 0 ? fmax(wanted, 0) : fmax(-bound, fmin(wanted, bound));
}

/* A step, on bodies. */

typedef struct sweep {
    const double *values;
    const clab_bodies *bodies;
    const clab_contacts *contacts;
    const clab_joint_rows *joints;
    double dt;
    int pass; /* 0 applies the impulses of the warm start */
} sweep;

/* One body's share of a row of the Jacobian. */
typedef struct side {
    int32_t body;
    double x, y, arm;
} side;

typedef struct row {
    side a, b;
} row;

static row row_of(const clab_contacts *c, size_t manifold, int32_t point, int axis) {
    const double x = axis == 0 ? c->normal_x[manifold] : -c->normal_y[manifold];
    const double y = axis == 0 ? c->normal_y[manifold] : c->normal_x[manifold];
    return (row){{c->body_a[manifold], -x, -y, c->anchor_ay[point] * x - c->anchor_ax[point] * y},
                 {c->body_b[manifold], x, y, c->anchor_bx[point] * y - c->anchor_by[point] * x}};
}

static double velocity(const clab_bodies *bodies, side s) {
    return bodies->vx[s.body] * s.x + bodies->vy[s.body] * s.y + bodies->omega[s.body] * s.arm;
}

static double response(const clab_bodies *bodies, side s) {
    return bodies->inverse_mass[s.body] * (s.x * s.x + s.y * s.y) +
           bodies->inverse_inertia[s.body] * s.arm * s.arm;
}

/* Manifolds of one colour may share a static body, so that must not be written. */
static void kick(const clab_bodies *bodies, side s, double impulse) {
    if (bodies->inverse_mass[s.body] == 0)
        return;
    bodies->vx[s.body] += bodies->inverse_mass[s.body] * s.x * impulse;
    bodies->vy[s.body] += bodies->inverse_mass[s.body] * s.y * impulse;
    bodies->omega[s.body] += bodies->inverse_inertia[s.body] * s.arm * impulse;
}

static void aim(void *context, size_t begin, size_t end) {
    const sweep *s = context;
    const clab_contacts *c = s->contacts;
    for (size_t i = begin; i < end; i++) {
        for (int32_t p = c->first_point[i]; p < c->first_point[i + 1]; p++) {
            const row r = row_of(c, i, p, 0);
            const double approach = -velocity(s->bodies, r.a) - velocity(s->bodies, r.b);
            const double push = s->values[PUSH] * (c->depth[p] - SLOP) / s->dt;
            c->target[p] = fmax(fmax(c->restitution[i] * approach, push), 0);
            c->normal_impulse[p] *= s->values[WARM_START];
            c->tangent_impulse[p] *= s->values[WARM_START];
        }
    }
}

static void visit(const sweep *s, size_t i, int32_t p, int axis) {
    const clab_contacts *c = s->contacts;
    const clab_bodies *b = s->bodies;
    const row r = row_of(c, i, p, axis);
    const double impulse[2] = {c->normal_impulse[p], c->tangent_impulse[p]};
    double change = impulse[axis];
    if (s->pass > 0) {
        const double excess = velocity(b, r.a) + velocity(b, r.b) - (axis == 0 ? c->target[p] : 0);
        const double next = relax(s->values, impulse, axis, excess,
                                  response(b, r.a) + response(b, r.b), c->friction[i]);
        (axis == 0 ? c->normal_impulse : c->tangent_impulse)[p] = next;
        change = next - impulse[axis];
    }
    kick(b, r.a, change);
    kick(b, r.b, change);
}

static void visit_range(void *context, size_t begin, size_t end) {
    const sweep *s = context;
    for (size_t i = begin; i < end; i++)
        for (int32_t p = s->contacts->first_point[i]; p < s->contacts->first_point[i + 1]; p++)
            for (int axis = 0; axis < 2; axis++)
                visit(s, i, p, axis);
}

/* Every type of joint comes as rows of four roles. `v` is row k's velocity, and `w` its response.
 */
static double relax_joint(const sweep *s, int32_t k, double v, double w) {
    const clab_joint_rows *j = s->joints;
    const double dt = s->dt, error = j->error[k], old = j->impulse[k];
    const double most = dt * j->most_force[k], drag = dt * (dt * j->stiffness[k] + j->damping[k]);
    switch (j->role[k]) {
    case CLAB_ROLE_SPRING:
        return (drag * (w * old - v) - dt * j->stiffness[k] * error) / (1 + drag * w);
    case CLAB_ROLE_MOTOR:
        return fmax(-most, fmin(old - (v - j->speed[k]) / w, most));
    case CLAB_ROLE_LIMIT:
        return fmax(old - (v + (error > 0 ? 1 : JOINT_PUSH) * error / dt) / w, 0);
    default:
        return old - (v + JOINT_PUSH * error / dt) / w;
    }
}

/* Joints have no colours here, so they stay on one thread. */
static void visit_joints(const sweep *s) {
    const clab_joint_rows *j = s->joints;
    const clab_bodies *b = s->bodies;
    for (size_t i = 0; i < j->joint_count; i++) {
        for (int32_t k = j->first_row[i]; k < j->first_row[i + 1]; k++) {
            const row r = {{j->body_a[i], -j->direction_x[k], -j->direction_y[k], -j->lever_a[k]},
                           {j->body_b[i], j->direction_x[k], j->direction_y[k], j->lever_b[k]}};
            const double applied = s->pass > 0 ? j->impulse[k] : 0;
            j->impulse[k] = s->pass > 0 ? relax_joint(s, k, velocity(b, r.a) + velocity(b, r.b),
                                                      response(b, r.a) + response(b, r.b))
                                        : s->values[WARM_START] * j->impulse[k];
            kick(b, r.a, j->impulse[k] - applied);
            kick(b, r.b, j->impulse[k] - applied);
        }
    }
}

static void add_rates(size_t count, double *const sums[3], const double *const rates[3],
                      double dt) {
    for (int k = 0; k < 3; k++)
        for (size_t i = 0; i < count; i++)
            sums[k][i] += rates[k][i] * dt;
}

/* No two manifolds of a colour share a dynamic body, so threads change no result. */
static clab_status take_step(void *state, clab_step *step, clab_error *error) {
    const clab_bodies *b = clab_step_bodies(step);
    sweep s = {.values = state, .bodies = b, .dt = clab_step_dt(step)};
    CLAB_TRY(clab_step_contacts(step, &s.contacts, error));
    CLAB_TRY(clab_step_joints(step, &s.joints, error));
    clab_step_parallel_for(step, 0, s.contacts->count, GRAIN, aim, &s);
    add_rates(b->count, (double *[]){b->vx, b->vy, b->omega},
              (const double *[]){b->ax, b->ay, b->alpha}, s.dt);

    clab_step_phase(step, CLAB_PHASE_SOLVE);
    const int32_t *first = s.contacts->first_of_color;
    for (s.pass = 0; s.pass <= s.values[ITERATIONS]; s.pass++) {
        visit_joints(&s);
        for (size_t color = 0; color < s.contacts->color_count; color++)
            clab_step_parallel_for(step, (size_t)first[color], (size_t)first[color + 1], GRAIN,
                                   visit_range, &s);
    }

    clab_step_phase(step, CLAB_PHASE_INTEGRATE);
    add_rates(b->count, (double *[]){b->x, b->y, b->angle},
              (const double *[]){b->vx, b->vy, b->omega}, s.dt);
    return CLAB_OK;
}

/* A frozen problem, on its matrix: v = W r + q. */

static void relax_row(const double *values, const clab_problem *problem, const clab_matrix *w,
                      double *impulses, size_t row_index) {
    const size_t point = row_index / 2;
    const size_t axis = row_index % 2;
    double excess = clab_problem_q(problem)[row_index];
    double diagonal = 0;
    for (size_t k = w->first_block[point]; k < w->first_block[point + 1]; k++) {
        const double *entries = w->blocks + 4 * k + 2 * axis;
        const size_t other = (size_t)w->columns[k];
        excess += entries[0] * impulses[2 * other] + entries[1] * impulses[2 * other + 1];
        diagonal = other == point ? entries[axis] : diagonal;
    }
    impulses[row_index] = relax(values, impulses + 2 * point, (int)axis, excess, diagonal,
                                clab_problem_friction(problem)[point]);
}

static clab_status solve_frozen(void *state, clab_solve *solve, clab_error *error) {
    const double *values = state;
    const clab_problem *problem = clab_solve_problem(solve);
    double *impulses = clab_solve_impulses(solve);
    const clab_matrix *w = NULL;
    CLAB_TRY(clab_solve_matrix(solve, &w, error));
    for (size_t i = 0; i < 2 * w->point_count; i++)
        impulses[i] = values[WARM_START] * clab_problem_warm_impulses(problem)[i];
    while (clab_solve_continue(solve))
        for (size_t i = 0; i < 2 * w->point_count; i++)
            relax_row(values, problem, w, impulses, i);
    return CLAB_OK;
}

static const clab_solver SOLVER = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "mine",
    .summary = "projected Gauss-Seidel, as an example of a plug-in",
    .parameters = PARAMETERS,
    .parameter_count = PARAMETER_COUNT,
    .create = create,
    .destroy = free,
    .step = take_step,
    .solve = solve_frozen,
    .capabilities = CLAB_TAKES_JOINTS,
    .work = "iterations",
    .tunables = TUNABLES,
    .tunable_count = sizeof TUNABLES / sizeof TUNABLES[0],
};

const clab_plugin *clab_plugin_entry(void) {
    static const clab_solver *const solvers[] = {&SOLVER};
    static const clab_plugin plugin = {CLAB_INTERFACE_VERSION, sizeof plugin, solvers, 1, NULL, 0};
    return &plugin;
}
