/* Accelerated sweeps, and then proximal rounds of semismooth Newton steps.
 *
 * With d the mean of a point's diagonal of W, the contact law is r = hold(r - v / d) (Alart and
 * Curnier, "A mixed formulation for frictional contact problems prone to Newton like solution
 * methods", 1991); see dynamics/block_law.h. That says whether a point is open, sticks or slides,
 * and a Newton step solves the linear equations of those cases.
 *
 * Newton steps alone cycle among the cases, and W is singular where contacts are redundant. So a
 * round anchors at the present r0, and works on the velocities v + sigma d (r - r0): the proximal
 * point method (Acary, Bremond and Huber, "On solving contact problems with Coulomb friction",
 * 2018). The damping sigma falls after a round that succeeds, and rises after one that fails.
 *
 * The sweeps are those of nncg.c. They come first, and after a failure.
 *
 * An iteration is one Newton step or a few sweeps. The error does not fall steadily, so the
 * impulses shown are the best so far. */
#include "shared/factoring.h"

#include <math.h>

enum { SWEEPS = TOLERANCE + 1, FACTORIZATIONS, JOINT_PUSH, PARAMETER_COUNT };

enum { SWEEPS_IN_ITERATION = 10 }; /* measuring costs about as much as one sweep */

/* The constants come from trials on 3D problems and on 2D stacks and piles. The mean time changes
 * little with any of them. */
enum { ROUND_STEPS = 8, FEW_STEPS = 4 };
static const double FIRST_DAMPING = 1e-2, LEAST_DAMPING = 1e-12, MOST_DAMPING = 1;

/* A round succeeds when its error has fallen to this share. Then come the factors on the damping.
 */
static const double SUCCESS = 0.1;
static const double AFTER_ONE = 0.1, AFTER_FEW = 0.2, AFTER_MANY = 0.7, AFTER_FAILURE = 4;

/* The work of sweeps, against that of the factorisations before them. It is halved when they do not
 * lower the error, and doubled when they do. */
static const double MOST_SWEEPING = 20, LEAST_SWEEPING = 1;

/* With friction the rounds can orbit for ever. After so many steps that do not halve the error, the
 * impulses are scaled, which starts another course. */
enum { STALLED_STEPS = 500 };
static const double SHAKE = 0.9;

typedef struct search {
    const double *values;
    clab_linear_step *step;
    clab_operator *w; /* its state is the iterate */
    double *velocities, *change, *anchor, *trial, *best;
    double best_residual;
    double error, anchor_error; /* of the round's own problem, in a norm weighted by d */
    double damping, sweeping;
    double sweeps_left, swept;
    double milestone; /* the error when it last halved; 0 before that */
    bool after_failure;
    int round_steps, factorizations, milestone_step;
} search;

static void find_velocities(const search *self, double *state) {
    self->w->kernel->multiply(self->w, state, self->w->problem->q, self->velocities);
}

/* It stops at the first point that is no better than the best so far. */
CLAB_LAW double residual_of(const search *self, const double *impulses, size_t rows) {
    const clab_problem *problem = self->w->problem;
    double largest = 0;
    for (size_t p = 0; p < problem->point_count && largest < self->best_residual; p++) {
        const clab_block_law law = clab_problem_law(problem, rows, p);
        largest = clab_worse(largest, clab_law_residual(&law, clab_block_at(&law, impulses, p),
                                                        clab_block_at(&law, self->velocities, p)));
    }
    return largest;
}

/* Keeps impulses that lie in their cones and boxes, if they are the best so far. */
static void offer(search *self, double *state) {
    find_velocities(self, state);
    const double residual = CLAB_IN_DIMENSION(self->w->problem, residual_of, self, state);
    if (residual < self->best_residual) {
        self->best_residual = residual;
        memcpy(self->best, state, self->w->rows * sizeof *state);
    }
}

/* Sets the slopes and the right-hand side of the next step, and returns the size of that. */
CLAB_LAW double linearize_in(const search *self, size_t rows) {
    const clab_problem *problem = self->w->problem;
    const double *r = self->w->state, *d = self->w->weights;
    double sum = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, rows, p);
        clab_block z = {{0}};
        for (size_t row = 0, i = rows * p; row < rows; row++, i++)
            z.of[row] =
                r[i] - self->velocities[i] / d[i] - self->damping * (r[i] - self->anchor[i]);
        self->step->slopes[p] = (clab_slope){{{0}}};
        z = clab_law_hold(&law, z, &self->step->slopes[p]);
        for (size_t row = 0, i = rows * p; row < rows; row++, i++) {
            self->change[i] = z.of[row] - r[i];
            sum += d[i] * self->change[i] * self->change[i];
        }
    }
    return sqrt(sum);
}

static void linearize(search *self) {
    find_velocities(self, self->w->state);
    self->error = CLAB_IN_DIMENSION(self->w->problem, linearize_in, self);
}

/* The sweeps need the rest of the state to agree with its impulses, as linearize leaves it. */
static void plan_sweeps(search *self, double count) {
    self->sweeps_left = count;
    clab_operator_forget_direction(self->w);
}

static void run_sweeps(search *self) {
    for (int i = 0; i < SWEEPS_IN_ITERATION && self->sweeps_left > 0; i++) {
        self->w->kernel->accelerate(self->w);
        self->sweeps_left--;
        self->swept++;
    }
    offer(self, self->w->state);
}

static void anchor_here(search *self) {
    memcpy(self->anchor, self->w->state, self->w->rows * sizeof *self->anchor);
    linearize(self);
    if (self->after_failure)
        self->sweeping = self->error < self->anchor_error
                             ? fmin(2 * self->sweeping, MOST_SWEEPING)
                             : fmax(self->sweeping / 2, LEAST_SWEEPING);
    self->after_failure = false;
    self->anchor_error = self->error;
}

static double sweeps_for(const search *self, int factorizations) {
    const double work = self->sweeping * factorizations * self->step->lu.work;
    return self->values[SWEEPS] > 0 ? work / self->w->work : 0;
}

static bool has_stalled(search *self) {
    if (self->milestone == 0 || self->anchor_error < self->milestone / 2) {
        self->milestone = self->anchor_error;
        self->milestone_step = self->factorizations;
    }
    return self->factorizations - self->milestone_step > STALLED_STEPS;
}

static void shake(search *self) {
    for (size_t i = 0; i < self->w->rows; i++)
        self->w->state[i] = SHAKE * self->anchor[i];
    self->damping = FIRST_DAMPING;
    self->milestone = 0;
}

static void review_round(search *self) {
    const int steps = ++self->round_steps;
    const bool succeeded = self->error < SUCCESS * self->anchor_error;
    if (!succeeded && steps < ROUND_STEPS && isfinite(self->error))
        return;
    const double factor = !succeeded           ? AFTER_FAILURE
                          : steps == 1         ? AFTER_ONE
                          : steps <= FEW_STEPS ? AFTER_FEW
                                               : AFTER_MANY;
    self->damping = fmin(fmax(self->damping * factor, LEAST_DAMPING), MOST_DAMPING);
    self->round_steps = 0;
    if (has_stalled(self)) {
        shake(self);
        return;
    }
    if (succeeded)
        return;
    if (!(self->error < self->anchor_error))
        memcpy(self->w->state, self->anchor, self->w->rows * sizeof *self->anchor);
    anchor_here(self);
    self->after_failure = true;
    plan_sweeps(self, sweeps_for(self, steps));
}

/* Where the first factorisation would be dear, more sweeps come before it. They are all that is
 * left for a matrix that is too large to factorise. */
static clab_status newton_step(search *self, clab_error *error) {
    if (self->round_steps == 0)
        anchor_here(self);
    const clab_status posed = clab_linear_step_pose(self->step, self->damping, error);
    CLAB_TRY(posed == CLAB_LIMIT && self->values[SWEEPS] > 0 ? CLAB_OK : posed);
    if (posed == CLAB_LIMIT ||
        (self->factorizations == 0 && sweeps_for(self, 1) > 2 * self->swept)) {
        self->sweeps_left = sweeps_for(self, 1) - self->swept;
        if (self->factorizations > 0)
            plan_sweeps(self, INFINITY);
        return CLAB_OK;
    }
    self->factorizations++;
    CLAB_TRY(clab_linear_step_factor(self->step, error));
    clab_linear_step_solve(self->step, self->change);
    for (size_t i = 0; i < self->w->rows; i++)
        self->w->state[i] += self->change[i];
    linearize(self);
    if (self->error < self->anchor_error)
        offer(self, held_impulses(self->w, self->trial));
    review_round(self);
    return CLAB_OK;
}

static clab_status solve(void *state, clab_solve *frozen, clab_error *error) {
    factoring *own = state;
    search self = {own->values,
                   &own->step,
                   &own->step.w,
                   .best_residual = INFINITY,
                   .damping = FIRST_DAMPING,
                   .sweeping = MOST_SWEEPING,
                   .sweeps_left = own->values[SWEEPS]};
    double **const vectors[] = {&self.velocities, &self.change, &self.anchor, &self.trial,
                                &self.best};
    CLAB_TRY(open_factoring(own, frozen, vectors, CLAB_COUNT_OF(vectors), error));
    if (!own->stepping)
        clab_solve_demand_both(frozen, self.values[TOLERANCE]);
    offer(&self, held_impulses(self.w, self.trial));
    while (clab_operator_continue(self.w, self.best) &&
           (self.sweeps_left > 0 || self.factorizations < self.values[FACTORIZATIONS])) {
        if (self.sweeps_left > 0)
            run_sweeps(&self);
        else
            CLAB_TRY(newton_step(&self, error));
    }
    return CLAB_OK;
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    return create_factoring(setup, JOINT_PUSH, needs, state, error);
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
    [SWEEPS] = {"sweeps", CLAB_PARAMETER_INTEGER, 50, 0, 1e6,
                "the least sweeps at the start; with 0 there are none at all", NULL},
    [FACTORIZATIONS] = {"factorizations", CLAB_PARAMETER_INTEGER, 5000, 1, 1e6,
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
    .name = "newton",
    .summary = "accelerated sweeps, then proximal Newton steps on a sparse LU factorisation",
    FACTORING_DESCRIPTOR(parameters, create, solve),
    TUNING("iterations", tunables),
};
