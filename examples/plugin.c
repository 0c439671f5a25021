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

/* One row of the Jacobian. Its velocity is (x, y) . (vb - va) + arm_b omega_b - arm_a omega_a. */
typedef struct row {
    double x, y, arm_a, arm_b;
    double mass; /* 1 over its entry on the diagonal of W */
} row;

typedef struct solver {
    double values[PARAMETER_COUNT];
    row *rows; /* the normal and the tangent one of each point */
    size_t room;
} solver;

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    solver *self = calloc(1, sizeof *self);
    if (!self)
        return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory");
    for (int i = 0; i < PARAMETER_COUNT; i++)
        self->values[i] = setup->values[i];
    needs->rigid = true;
    needs->joint_push = JOINT_PUSH;
    *state = self;
    return CLAB_OK;
}

static void destroy(void *state) {
    free(((solver *)state)->rows);
    free(state);
}

/* fmax and fmin would each be a call into the library. */
static inline double clamp(double value, double least, double most) {
    const double below = value < most ? value : most;
    return below > least ? below : least;
}

/* The method. `impulse` is a point's normal and tangent
 * impulse, and `excess` the velocity along one axis less its target. Returns the axis's next
 * impulse. */
static inline double relax(double omega, const double impulse[2], int axis, double excess,
                           double mass, double friction) {
    const double wanted = impulse[axis] - omega * mass * excess;
    const double bound = friction * impulse[0];
    return axis == 0 ? (wanted + fabs(wanted)) / 2 : clamp(wanted, -bound, bound);
}

/* A step, on bodies. */

typedef struct sweep {
    const double *values;
    row *rows;
    const clab_bodies *bodies;
    const clab_contacts *contacts;
    const clab_joint_rows *joints;
    double dt;
    int pass; /* 0 applies the impulses of the warm start */
} sweep;

/* A copy, which the compiler can keep in registers. */
typedef struct body {
    double vx, vy, omega, inverse_mass, inverse_inertia;
} body;

static inline body load(const clab_bodies *all, int32_t i) {
    return (body){all->vx[i], all->vy[i], all->omega[i], all->inverse_mass[i],
                  all->inverse_inertia[i]};
}

/* Manifolds of one colour may share a static body, so that must not be written. */
static inline void store(const clab_bodies *all, int32_t i, const body *moved) {
    if (moved->inverse_mass == 0)
        return;
    all->vx[i] = moved->vx;
    all->vy[i] = moved->vy;
    all->omega[i] = moved->omega;
}

static inline row row_of(const body *a, const body *b, double x, double y, double arm_a,
                         double arm_b) {
    const double response = (a->inverse_mass + b->inverse_mass) * (x * x + y * y) +
                            a->inverse_inertia * arm_a * arm_a + b->inverse_inertia * arm_b * arm_b;
    return (row){x, y, arm_a, arm_b, 1 / response};
}

static inline double velocity(const row *r, const body *a, const body *b) {
    return (r->x * (b->vx - a->vx) + r->y * (b->vy - a->vy)) +
           (r->arm_b * b->omega - r->arm_a * a->omega);
}

static inline void kick(body *own, const row *r, double arm, double impulse) {
    own->vx += own->inverse_mass * r->x * impulse;
    own->vy += own->inverse_mass * r->y * impulse;
    own->omega += own->inverse_inertia * arm * impulse;
}

static void prepare(void *context, size_t begin, size_t end) {
    const sweep *s = context;
    const clab_contacts *c = s->contacts;
    for (size_t i = begin; i < end; i++) {
        const body a = load(s->bodies, c->body_a[i]), b = load(s->bodies, c->body_b[i]);
        const double axes[2][2] = {{c->normal_x[i], c->normal_y[i]},
                                   {-c->normal_y[i], c->normal_x[i]}};
        for (size_t p = (size_t)c->first_point[i]; p < (size_t)c->first_point[i + 1]; p++) {
            for (size_t axis = 0; axis < 2; axis++) {
                const double x = axes[axis][0], y = axes[axis][1];
                s->rows[2 * p + axis] =
                    row_of(&a, &b, x, y, c->anchor_ax[p] * y - c->anchor_ay[p] * x,
                           c->anchor_bx[p] * y - c->anchor_by[p] * x);
            }
            const double bounce = -c->restitution[i] * velocity(&s->rows[2 * p], &a, &b);
            const double push = s->values[PUSH] * (c->depth[p] - SLOP) / s->dt;
            c->target[p] = fmax(fmax(bounce, push), 0);
            c->normal_impulse[p] *= s->values[WARM_START];
            c->tangent_impulse[p] *= s->values[WARM_START];
        }
    }
}

static inline void visit(const sweep *s, size_t i, size_t p, int axis, body *a, body *b) {
    const clab_contacts *c = s->contacts;
    const row *r = &s->rows[2 * p + (size_t)axis];
    const double impulse[2] = {c->normal_impulse[p], c->tangent_impulse[p]};
    double change = impulse[axis];
    if (s->pass > 0) {
        const double excess = velocity(r, a, b) - (axis == 0 ? c->target[p] : 0);
        const double next = relax(s->values[OMEGA], impulse, axis, excess, r->mass, c->friction[i]);
        (axis == 0 ? c->normal_impulse : c->tangent_impulse)[p] = next;
        change = next - impulse[axis];
    }
    kick(a, r, r->arm_a, -change);
    kick(b, r, r->arm_b, change);
}

static void visit_range(void *context, size_t begin, size_t end) {
    const sweep s = *(const sweep *)context;
    const clab_contacts *c = s.contacts;
    for (size_t i = begin; i < end; i++) {
        body a = load(s.bodies, c->body_a[i]), b = load(s.bodies, c->body_b[i]);
        for (size_t p = (size_t)c->first_point[i]; p < (size_t)c->first_point[i + 1]; p++) {
            visit(&s, i, p, 0, &a, &b);
            visit(&s, i, p, 1, &a, &b);
        }
        store(s.bodies, c->body_a[i], &a);
        store(s.bodies, c->body_b[i], &b);
    }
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
    for (size_t i = 0; i < j->joint_count; i++) {
        body a = load(s->bodies, j->body_a[i]), b = load(s->bodies, j->body_b[i]);
        for (int32_t k = j->first_row[i]; k < j->first_row[i + 1]; k++) {
            const row r =
                row_of(&a, &b, j->direction_x[k], j->direction_y[k], j->lever_a[k], j->lever_b[k]);
            const double applied = s->pass > 0 ? j->impulse[k] : 0;
            j->impulse[k] = s->pass > 0 ? relax_joint(s, k, velocity(&r, &a, &b), 1 / r.mass)
                                        : s->values[WARM_START] * j->impulse[k];
            kick(&a, &r, r.arm_a, applied - j->impulse[k]);
            kick(&b, &r, r.arm_b, j->impulse[k] - applied);
        }
        store(s->bodies, j->body_a[i], &a);
        store(s->bodies, j->body_b[i], &b);
    }
}

static clab_status make_room(solver *self, size_t points, clab_error *error) {
    if (2 * points <= self->room)
        return CLAB_OK;
    free(self->rows);
    self->rows = malloc(4 * points * sizeof *self->rows);
    self->room = self->rows ? 4 * points : 0;
    return self->rows ? CLAB_OK : CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory");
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
    solver *self = state;
    sweep s = {.values = self->values, .bodies = b, .dt = clab_step_dt(step)};
    CLAB_TRY(clab_step_contacts(step, &s.contacts, error));
    CLAB_TRY(clab_step_joints(step, &s.joints, error));
    CLAB_TRY(make_room(self, s.contacts->point_count, error));
    s.rows = self->rows;
    clab_step_parallel_for(step, 0, s.contacts->count, GRAIN, prepare, &s);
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

/* A point has n rows: 2, or 3 in 3D. */
static double row_velocity(const clab_problem *problem, const clab_matrix *w,
                           const double *impulses, size_t n, size_t point, size_t axis) {
    double sum = clab_problem_q(problem)[n * point + axis];
    for (size_t k = w->first_block[point]; k < w->first_block[point + 1]; k++)
        for (size_t j = 0; j < n; j++)
            sum += w->blocks[n * (n * k + axis) + j] * impulses[n * (size_t)w->columns[k] + j];
    return sum;
}

/* The tangent rows step alike, and friction then shortens them together. */
static void relax_cone(double omega, const clab_problem *problem, const clab_matrix *w,
                       double *impulses, size_t n, size_t point) {
    const double *own = clab_matrix_own_block(w, (int)n, point);
    double *r = impulses + n * point, tangent[2] = {0, 0};
    r[0] = fmax(r[0] - omega * row_velocity(problem, w, impulses, n, point, 0) / own[0], 0);
    const double response = fmax(own[n + 1], own[n * n - 1]);
    for (size_t axis = 1; axis < n && response > 0; axis++)
        tangent[axis - 1] =
            r[axis] - omega * row_velocity(problem, w, impulses, n, point, axis) / response;
    const double length = hypot(tangent[0], tangent[1]);
    const double bound = clab_problem_friction(problem)[point] * r[0];
    const double share = length > bound ? bound / length : 1;
    r[1] = share * tangent[0];
    if (n == 3)
        r[2] = share * tangent[1];
}

/* The rows of joints have bounds in place of a cone. */
static void relax_box(double omega, const clab_problem *problem, const clab_matrix *w,
                      double *impulses, size_t n, size_t point) {
    const double *own = clab_matrix_own_block(w, (int)n, point);
    const double *bounds =
        clab_problem_bounds(problem) + 2 * n * (point - clab_problem_contact_point_count(problem));
    for (size_t axis = 0; axis < n; axis++) {
        double *r = impulses + n * point + axis;
        const double v = row_velocity(problem, w, impulses, n, point, axis);
        *r = clamp(*r - omega * v / own[(n + 1) * axis], bounds[2 * axis], bounds[2 * axis + 1]);
    }
}

static clab_status solve_frozen(void *state, clab_solve *solve, clab_error *error) {
    const double *values = ((const solver *)state)->values;
    const clab_problem *problem = clab_solve_problem(solve);
    const size_t n = (size_t)clab_problem_dimension(problem);
    const size_t cones = clab_problem_contact_point_count(problem);
    double *impulses = clab_solve_impulses(solve);
    const clab_matrix *w = NULL;
    CLAB_TRY(clab_solve_matrix(solve, &w, error));
    for (size_t i = 0; i < n * w->point_count; i++)
        impulses[i] = values[WARM_START] * clab_problem_warm_impulses(problem)[i];
    while (clab_solve_continue(solve))
        for (size_t p = 0; p < w->point_count; p++)
            (p < cones ? relax_cone : relax_box)(values[OMEGA], problem, w, impulses, n, p);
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
    .destroy = destroy,
    .step = take_step,
    .solve = solve_frozen,
    .capabilities = CLAB_TAKES_JOINTS | CLAB_TAKES_3D,
    .work = "iterations",
    .tunables = TUNABLES,
    .tunable_count = sizeof TUNABLES / sizeof TUNABLES[0],
};

const clab_plugin *clab_plugin_entry(void) {
    static const clab_solver *const solvers[] = {&SOLVER};
    static const clab_plugin plugin = {CLAB_INTERFACE_VERSION, sizeof plugin, solvers, 1, NULL, 0};
    return &plugin;
}
