/* Proximal ADMM on Coulomb's law, after Carpentier, Le Lidec and Montaut, "From compliant to rigid
 * contact simulation: a unified and efficient approach", 2024.
 *
 * It keeps impulses x that obey the dynamics, impulses y in the friction cones, and velocities z.
 * With the penalty p = rho d, and De Saxce's term s = (mu |zt|, 0), an iteration is
 *
 *     (W + p) x = p y + z - q - s        y = nearest(x - z / p)        z <- z - p (x - y)
 *
 * The matrix stays the same until rho changes, so most iterations only solve with its factors. y is
 * the answer. */
#include "shared/factoring.h"

#include <math.h>

enum { PENALTY = TOLERANCE + 1, ADAPT_EVERY, JOINT_PUSH, PARAMETER_COUNT };

/* Of the ratio of the two residuals, by which rho is multiplied. */
static const double BALANCED = 5, MOST_CHANGE = 10;
static const double LEAST_PENALTY = 1e-10, MOST_PENALTY = 1e4;

typedef struct search {
    clab_linear_step *step;
    clab_operator *w; /* its state is y */
    double *x, *z;
    double penalty;
    double gap, motion; /* |x - y|^2 and the square of y's last change, weighted by d */
} search;

static clab_status factorise(const search *self, clab_error *error) {
    CLAB_TRY(clab_linear_step_pose(self->step, self->penalty, error));
    return clab_linear_step_factor(self->step, error);
}

CLAB_LAW void iterate(search *self, size_t rows) {
    const clab_problem *problem = self->w->problem;
    const double *d = self->w->weights, rho = self->penalty;
    double *x = self->x, *y = self->w->state, *z = self->z;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, rows, p);
        clab_block v = clab_block_at(&law, z, p);
        v.of[0] -= clab_law_lift(&law, v);
        for (size_t row = 0, i = rows * p; row < rows; row++, i++)
            x[i] = rho * y[i] + (v.of[row] - problem->q[i]) / d[i];
    }
    clab_linear_step_solve(self->step, x);
    self->gap = self->motion = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, rows, p);
        clab_block next = {{0}};
        for (size_t row = 0, i = rows * p; row < rows; row++, i++)
            next.of[row] = x[i] - z[i] / (rho * d[i]);
        next = clab_law_nearest(&law, next, NULL);
        for (size_t row = 0, i = rows * p; row < rows; row++, i++) {
            const double gap = x[i] - next.of[row], motion = next.of[row] - y[i];
            self->gap += d[i] * gap * gap;
            self->motion += d[i] * motion * motion;
            y[i] = next.of[row];
            z[i] -= rho * d[i] * gap;
        }
    }
}

static clab_status adapt(search *self, clab_error *error) {
    const double ratio = sqrt(self->gap / self->motion), before = self->penalty;
    if (ratio > BALANCED || ratio < 1 / BALANCED)
        self->penalty *= fmin(fmax(ratio, 1 / MOST_CHANGE), MOST_CHANGE);
    self->penalty = fmin(fmax(self->penalty, LEAST_PENALTY), MOST_PENALTY);
    return self->penalty != before ? factorise(self, error) : CLAB_OK;
}

/* z starts as the part of the velocities that the cones could answer for, so that a warm start
 * which is a solution stays one. */
CLAB_LAW void start(const search *self, size_t rows) {
    const clab_problem *problem = self->w->problem;
    self->w->kernel->multiply(self->w, self->w->state, problem->q, self->z);
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, rows, p);
        clab_block v = clab_block_at(&law, self->z, p), trial = {{0}};
        v.of[0] += clab_law_lift(&law, v);
        const double *y = self->w->state + rows * p, *d = self->w->weights + rows * p;
        for (size_t row = 0; row < rows; row++)
            trial.of[row] = y[row] - v.of[row] / d[row];
        const clab_block held = clab_law_nearest(&law, trial, NULL);
        for (size_t row = 0; row < rows; row++)
            self->z[rows * p + row] = d[row] * (held.of[row] - trial.of[row]);
        self->step->slopes[p] = (clab_slope){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    }
}

static clab_status solve(void *state, clab_solve *frozen, clab_error *error) {
    factoring *own = state;
    search self = {&own->step, &own->step.w, .penalty = own->values[PENALTY]};
    double **const vectors[] = {&self.x, &self.z};
    CLAB_TRY(open_factoring(own, frozen, vectors, CLAB_COUNT_OF(vectors), error));
    CLAB_IN_DIMENSION(self.w->problem, start, &self);
    const int every = (int)own->values[ADAPT_EVERY];
    for (int done = 0; clab_operator_continue(self.w, self.w->state); done++) {
        if (done == 0)
            CLAB_TRY(factorise(&self, error));
        else if (every > 0 && done % every == 0)
            CLAB_TRY(adapt(&self, error));
        CLAB_IN_DIMENSION(self.w->problem, iterate, &self);
    }
    return CLAB_OK;
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    return create_factoring(setup, JOINT_PUSH, needs, state, error);
}

static const clab_parameter parameters[PARAMETER_COUNT] = {
    [ITERATIONS] = {"iterations", CLAB_PARAMETER_INTEGER, 200, 1, 1e6, "most iterations in a step",
                    NULL},
    WARM_START_PARAMETER,
    TARGET_PARAMETERS(USUAL_SLOP, USUAL_MAX_PUSH, 2e-4),
    [TOLERANCE] = {"tolerance", CLAB_PARAMETER_REAL, 1e-8, 0, 1e6,
                   "residual at which a step stops, m/s", NULL},
    [PENALTY] = {"penalty", CLAB_PARAMETER_REAL, 0.1, 1e-10, 1e4,
                 "rho at the start, as a share of the diagonal of W", NULL},
    [ADAPT_EVERY] = {"adapt_every", CLAB_PARAMETER_INTEGER, 25, 0, 1e6,
                     "iterations between changes of rho; 0 keeps it", NULL},
    [JOINT_PUSH] = JOINT_PUSH_PARAMETER,
};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    {"tolerance", 1e-8, 1e-2, CLAB_SCALE_LOG},
    {"penalty", 1e-6, 10, CLAB_SCALE_LOG},
    TUNE_JOINT_PUSH,
};

const clab_solver clab_solver_admm = {
    .name = "admm",
    .summary = "proximal ADMM on Coulomb's law, with one factorisation for many iterations",
    FACTORING_DESCRIPTOR(parameters, create, solve),
    TUNING("iterations", tunables),
};
