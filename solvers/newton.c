/* Semismooth Newton steps on the Alart-Curnier function, between runs of accelerated sweeps.
 *
 * With d the mean of a point's diagonal of W and z = r - v / d, the contact law is
 *
 *     rn = max(0, zn),    rt = clamp(zt, +-mu max(0, zn))
 *
 * (Alart and Curnier, "A mixed formulation for frictional contact problems prone to Newton like
 * solution methods", 1991). So z says whether a point is open, sticks or slides, and a Newton step
 * solves the linear equations of those cases. It uses W + sigma d in place of W, which keeps them
 * solvable when contacts or joints are redundant; this damps the step, but does not move the
 * solution. A joint's row has r = clamp(z, its bounds). dynamics/block_law.h has both laws.
 *
 * Newton steps alone cycle among the cases in a pile. So a step that fails to halve the error is
 * followed by sweeps of the nonsmooth nonlinear conjugate gradient method (Silcowitz-Hansen, Niebe
 * and Erleben, 2010). When such mixed rounds stall, rounds of the proximal point method take over:
 * each solves the damped problem itself, by several Newton steps. They hand back when they fail.
 *
 * An iteration is one Newton step or a few sweeps. The error does not fall steadily, so the
 * impulses shown are the best so far. */
#include "newton/space.h"
#include "shared/by_solving.h"

#include <math.h>
#include <string.h>

enum { TOLERANCE = COMMON_PARAMETER_COUNT, SWEEPS, FACTORIZATIONS, JOINT_PUSH, PARAMETER_COUNT };

enum { SWEEPS_IN_ITERATION = 10 }; /* measuring costs about as much as one sweep */

enum {
    MOST_STALLS = 6,    /* mixed rounds in a row that do not halve the error */
    PROXIMAL_STEPS = 8, /* a damped problem that takes more Newton steps is as a rule cycling */
    MOST_FAILURES = 2,  /* proximal rounds in a row that run out of steps */
};

/* Of the damping sigma. Below the least, rounding spoils a step; above the most, a step does no
 * more than the sweeps do. */
static const double FIRST_DAMPING = 1e-6, LEAST_DAMPING = 1e-12, MOST_DAMPING = 1e-2;

/* Ratios of the error after a round to the error before it. A solved proximal round need not lower
 * the error, but one that is still cycling raises it by orders of magnitude. */
static const double PROGRESS = 0.5, PROXIMAL_SOLVED = 1.5, SETBACK = 3;

/* What a round does to the damping. These factors come from trials on stacks and piles. */
static const double AFTER_PROXIMAL_SOLVED = 1.0 / 3, AFTER_PROXIMAL_FAILED = 5;
static const struct {
    double ratio_below, factor;
} AFTER_MIXED[] = {{0.5, 0.2}, {1, 0.5}, {3, 3}, {INFINITY, 10}};

/* FCLIB's error is relative to |q|, so where q is next to nothing it may never be met. */
enum { MOST_WITHHELD = 200 };

typedef struct settings {
    double values[PARAMETER_COUNT];
    bool stepping;
} settings;

typedef struct search {
    const double *values;
    clab_space space;
    clab_sparse_system system;
    clab_linear_law *laws;
    double *state, *velocities, *trial;
    double error; /* of the state: its distance from the contact law, in a norm weighted by d */
    double *best, best_residual;
    int withheld; /* iterations after which the best was not shown */

    /* Of the sweeps. */
    double *direction, *before_sweep;
    double beta, last_change;
    int sweeps_left;

    /* Of the rounds. */
    double *anchor, anchor_error; /* where this round began */
    double damping;
    double milestone; /* the error when it last halved */
    int round_steps, stalls, failures, factorizations;
} search;

static void copy_state(const search *self, double *copy, const double *state) {
    memcpy(copy, state, self->space.state_size * sizeof *copy);
}

static void measure(search *self) {
    const clab_problem *problem = self->space.problem;
    self->space.evaluate(&self->space, self->state, self->velocities);
    double sum = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, p);
        const clab_sweep_rule rule = {
            {1 / clab_law_weight(&law, 0), 1 / clab_law_weight(&law, 1)}, 0, law.friction, law.box};
        double impulse[2] = {self->state[2 * p], self->state[2 * p + 1]};
        double change[2];
        clab_relax_block(&rule, self->velocities + 2 * p, impulse, change);
        sum += clab_law_size(&law, change);
    }
    self->error = sqrt(sum);
}

/* Keeps impulses that lie in their cones and boxes, if they are the best so far. */
static void offer(search *self, const double *impulses) {
    const clab_problem *problem = self->space.problem;
    double residual = 0;
    for (size_t p = 0; p < problem->point_count && residual < self->best_residual; p++) {
        const clab_block_law law = clab_problem_law(problem, p);
        residual = clab_worse(residual,
                              clab_law_residual(&law, impulses + 2 * p, self->velocities + 2 * p));
    }
    if (residual < self->best_residual) {
        self->best_residual = residual;
        memcpy(self->best, impulses, 2 * problem->point_count * sizeof *impulses);
    }
}

static void offer_projection(search *self) {
    const clab_problem *problem = self->space.problem;
    double *r = self->trial;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, p);
        clab_law_project(&law, self->state + 2 * p, r + 2 * p);
    }
    self->space.evaluate(&self->space, r, self->velocities);
    offer(self, r);
}

/* Fletcher-Reeves on the change that a sweep makes, restarted when that change grows. This is
 * not the rule of nncg.c: a restart here keeps the last change as its direction. */
static void accelerated_sweep(search *self) {
    const clab_problem *problem = self->space.problem;
    double *restrict state = self->state;
    double *restrict direction = self->direction;
    double *restrict before = self->before_sweep;
    const size_t size = self->space.state_size;
    const double beta = self->beta;
    for (size_t i = 0; i < size; i++) {
        direction[i] *= beta;
        before[i] = state[i] += direction[i];
    }
    self->space.sweep(&self->space, state);
    double change = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, p);
        const double step[2] = {state[2 * p] - before[2 * p], state[2 * p + 1] - before[2 * p + 1]};
        change += clab_law_size(&law, step);
    }
    for (size_t i = 0; i < size; i++)
        direction[i] += state[i] - before[i];
    self->beta = change < self->last_change ? change / self->last_change : 0;
    self->last_change = change;
}

static void plan_sweeps(search *self) {
    self->sweeps_left = (int)self->values[SWEEPS];
    self->beta = self->last_change = 0;
    memset(self->direction, 0, self->space.state_size * sizeof *self->direction);
}

static void run_sweeps(search *self) {
    for (int i = 0; i < SWEEPS_IN_ITERATION && self->sweeps_left > 0; i++, self->sweeps_left--)
        accelerated_sweep(self);
    measure(self);
    offer(self, self->state);
}

static void scale_damping(search *self, double factor) {
    self->damping = fmin(fmax(self->damping * factor, LEAST_DAMPING), MOST_DAMPING);
}

static void return_to_anchor(search *self) {
    copy_state(self, self->state, self->anchor);
    measure(self);
}

/* A step on the problem with the velocities v + sigma d (r - anchor). */
static clab_status newton_step(search *self, clab_error *error) {
    const clab_problem *problem = self->space.problem;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, p);
        const double *r = self->state + 2 * p;
        double v[2];
        for (size_t row = 0; row < 2; row++)
            v[row] = self->velocities[2 * p + row] + self->damping * clab_law_weight(&law, row) *
                                                         (r[row] - self->anchor[2 * p + row]);
        self->laws[p] = clab_law_linearize(&law, r, v, self->damping);
    }
    self->factorizations++;
    CLAB_TRY(self->space.solve_laws(&self->space, self->laws, &self->system, self->state, error));
    offer_projection(self);
    measure(self);
    return CLAB_OK;
}

/* At the most damping a setback stands, since the same round would only be tried again. */
static void end_mixed_round(search *self) {
    const double ratio = self->error / self->anchor_error;
    if (!isfinite(ratio) || (ratio >= SETBACK && self->damping < MOST_DAMPING))
        return_to_anchor(self);
    size_t row = 0;
    while (row + 1 < CLAB_COUNT_OF(AFTER_MIXED) && !(ratio < AFTER_MIXED[row].ratio_below))
        row++;
    scale_damping(self, AFTER_MIXED[row].factor);
    self->stalls++;
    if (self->error < PROGRESS * self->milestone) {
        self->milestone = self->error;
        self->stalls = 0;
    }
    self->round_steps = 0;
}

static void review_proximal_round(search *self) {
    if (self->error < PROXIMAL_SOLVED * self->anchor_error) {
        scale_damping(self, AFTER_PROXIMAL_SOLVED);
        self->round_steps = self->failures = 0;
    } else if (self->round_steps == PROXIMAL_STEPS) {
        return_to_anchor(self);
        scale_damping(self, AFTER_PROXIMAL_FAILED);
        self->round_steps = 0;
        self->failures++;
    }
    if (self->failures == MOST_FAILURES) {
        self->milestone = self->error;
        self->stalls = self->failures = 0;
    }
}

static bool is_proximal(const search *self) {
    return self->stalls >= MOST_STALLS;
}

static clab_status step_round(search *self, clab_error *error) {
    if (self->round_steps > 0)
        (is_proximal(self) ? review_proximal_round : end_mixed_round)(self);
    if (self->round_steps++ == 0) {
        copy_state(self, self->anchor, self->state);
        self->anchor_error = self->error;
    }
    CLAB_TRY(newton_step(self, error));
    if (!is_proximal(self) && isfinite(self->error) && self->error >= PROGRESS * self->anchor_error)
        plan_sweeps(self);
    return CLAB_OK;
}

static clab_status open_search(search *self, const clab_problem *problem, clab_error *error) {
    CLAB_TRY((clab_problem_has_bodies(problem) ? clab_open_body_space : clab_open_contact_space)(
        &self->space, problem, error));
    CLAB_TRY(CLAB_ALLOCATE(self->laws, problem->point_count, error));
    double **const vectors[] = {&self->state,     &self->velocities,   &self->trial,
                                &self->direction, &self->before_sweep, &self->anchor,
                                &self->best};
    const size_t size = self->space.state_size;
    CLAB_TRY(CLAB_ALLOCATE(self->state, CLAB_COUNT_OF(vectors) * size, error));
    for (size_t i = 1; i < CLAB_COUNT_OF(vectors); i++)
        *vectors[i] = self->state + i * size;
    return CLAB_OK;
}

static void close_search(search *self) {
    clab_free(self->space.points);
    clab_free(self->laws);
    clab_free(self->state);
    clab_sparse_destroy(&self->system);
}

static void start(search *self) {
    const clab_problem *problem = self->space.problem;
    if (self->values[WARM_START] != 0)
        memcpy(self->state, problem->warm_impulses, 2 * problem->point_count * sizeof *self->state);
    offer_projection(self);
    measure(self);
    plan_sweeps(self);
}

static clab_status iterate(search *self, clab_error *error) {
    if (self->sweeps_left > 0) {
        run_sweeps(self);
        return CLAB_OK;
    }
    return step_round(self, error);
}

static bool has_effort_left(const search *self) {
    return self->sweeps_left > 0 || self->factorizations < self->values[FACTORIZATIONS];
}

static void show_best(const search *self, clab_solve *frozen) {
    memcpy(clab_solve_impulses(frozen), self->best,
           2 * self->space.problem->point_count * sizeof *self->best);
}

/* A solve ends on the residual, which is a maximum, while FCLIB's error sums over the points. So an
 * iterate that meets the tolerance in the first alone is held back, and the search goes on. */
static clab_status show_unless_premature(search *self, clab_solve *frozen, clab_error *error) {
    const double tolerance = self->values[TOLERANCE];
    double fclib_error = 0;
    if (self->best_residual <= tolerance && self->withheld < MOST_WITHHELD)
        CLAB_TRY(clab_problem_fclib_error(self->space.problem, self->best, &fclib_error, error));
    if (fclib_error > tolerance)
        self->withheld++;
    else
        show_best(self, frozen);
    return CLAB_OK;
}

static clab_status run_search(search *self, clab_solve *frozen, clab_error *error) {
    CLAB_TRY(open_search(self, clab_solve_problem(frozen), error));
    start(self);
    show_best(self, frozen);
    while (clab_solve_continue(frozen) && has_effort_left(self)) {
        CLAB_TRY(iterate(self, error));
        CLAB_TRY(show_unless_premature(self, frozen, error));
    }
    show_best(self, frozen);
    return CLAB_OK;
}

static clab_status solve(void *state, clab_solve *frozen, clab_error *error) {
    const settings *given = state;
    search self = {.values = given->values,
                   .best_residual = INFINITY,
                   .withheld = given->stepping ? MOST_WITHHELD : 0,
                   .damping = FIRST_DAMPING,
                   .milestone = INFINITY};
    const clab_status status = run_search(&self, frozen, error);
    close_search(&self);
    return status;
}

static clab_status step(void *state, clab_step *running, clab_error *error) {
    const double *values = ((const settings *)state)->values;
    return step_by_solving(running, values, values[TOLERANCE], (int)values[ITERATIONS], error);
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    settings *made = NULL;
    CLAB_TRY(CLAB_ALLOCATE(made, 1, error));
    memcpy(made->values, setup->values, sizeof made->values);
    made->stepping = setup->scene != NULL;
    *needs = needs_by_solving(setup->values);
    needs->joint_push = setup->values[JOINT_PUSH];
    *state = made;
    return CLAB_OK;
}

static const clab_parameter parameters[PARAMETER_COUNT] = {
    [ITERATIONS] = {"iterations", CLAB_PARAMETER_INTEGER, 100, 1, 1e6,
                    "most iterations in a step; one is a Newton step or ten sweeps", NULL},
    WARM_START_PARAMETER,
    TARGET_PARAMETERS(USUAL_SLOP, USUAL_MAX_PUSH, 2e-4),
    [TOLERANCE] =
        {"tolerance", CLAB_PARAMETER_REAL, 1e-8, 0, 1e6,
         "residual at which a step stops, m/s; also the FCLIB error wanted of a frozen problem",
         NULL},
    [SWEEPS] = {"sweeps", CLAB_PARAMETER_INTEGER, 100, 0, 1e6,
                "sweeps at the start, and after a Newton step that gains little", NULL},
    [FACTORIZATIONS] = {"factorizations", CLAB_PARAMETER_INTEGER, 500, 1, 1e6,
                        "most Newton steps on one problem, frozen or not", NULL},
    [JOINT_PUSH] = JOINT_PUSH_PARAMETER,
};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    {"tolerance", 1e-8, 1e-2, CLAB_SCALE_LOG},
    {"sweeps", 0, 1000, CLAB_SCALE_LOG},
    {"factorizations", 1, 500, CLAB_SCALE_LOG},
    TUNE_JOINT_PUSH,
};

const clab_solver clab_solver_newton = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "newton",
    .summary = "semismooth Newton on a sparse LU factorisation, between accelerated sweeps",
    .parameters = parameters,
    .parameter_count = CLAB_COUNT_OF(parameters),
    .create = create,
    .destroy = clab_free,
    .advance = clab_explicit_euler,
    .step = step,
    .solve = solve,
    .capabilities = CLAB_STOPS_AT_TOLERANCE | CLAB_TAKES_JOINTS,
    TUNING("iterations", tunables),
};
