/* The convex primal method of MuJoCo (Todorov, "Convex and analytically-invertible dynamics with
 * contacts and constraints", 2014) and of SAP (Castro, Permenter and Han, "An unconstrained convex
 * formulation of compliant contact", 2022). It minimises, over the bodies' velocities u,
 *
 *     |u - u*|^2_M / 2 + |g|^2_R / 2,    g = project(r0 - v / R)
 *
 * by Newton's method with an exact line search. R is softness times d. Here
 * u - u* is kept as M^-1 J^T x, so the gradient is J^T (x - g), and at the minimum x is the
 * impulses.
 *
 * With r0 = 0 the contacts are as soft as R. Each further round takes the last g as r0, which makes
 * them rigid in the limit: the method of multipliers.
 *
 * The relaxed law projects on the cone, and a point that slides then also parts. The lagged law
 * bounds friction by the normal impulse of r0, and so is Coulomb's where the rounds come to rest.
 */
#include "shared/factoring.h"

#include <math.h>

enum { SOFTNESS = TOLERANCE + 1, LAW, JOINT_PUSH, PARAMETER_COUNT };
enum { LAGGED, RELAXED };

/* A round ends when |x - g| is this share of |g - r0|. */
static const double SETTLED = 0.1;

typedef struct search {
    clab_linear_step *step;
    clab_operator *w; /* its state is x */
    bool relaxed;
    double *softness, *anchor, *velocities, *impulses;
    double *direction, *response; /* a Newton step dx, and W dx */
    double miss, motion;          /* |x - g|^2_R and |g - r0|^2_R */
} search;

/* g after a share of the step. */
CLAB_LAW clab_block impulse_at(const search *self, const clab_block_law *law, size_t p,
                               double share, clab_slope *slope) {
    clab_block z = {{0}};
    for (size_t row = 0, i = law->rows * p; row < law->rows; row++, i++)
        z.of[row] =
            self->anchor[i] - (self->velocities[i] + share * self->response[i]) / self->softness[i];
    if (law->box || self->relaxed)
        return clab_law_nearest(law, z, slope);
    return clab_hold_in_disc(law, z, law->friction * fmax(self->anchor[law->rows * p], 0), 0,
                             slope);
}

CLAB_LAW void linearize(search *self, size_t rows) {
    const clab_problem *problem = self->w->problem;
    self->miss = self->motion = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, rows, p);
        self->step->slopes[p] = (clab_slope){{{0}}};
        const clab_block g = impulse_at(self, &law, p, 0, &self->step->slopes[p]);
        for (size_t row = 0, i = rows * p; row < rows; row++, i++) {
            const double miss = g.of[row] - self->w->state[i], motion = g.of[row] - self->anchor[i];
            self->impulses[i] = g.of[row];
            self->direction[i] = miss;
            self->miss += self->softness[i] * miss * miss;
            self->motion += self->softness[i] * motion * motion;
        }
    }
}

/* The derivative of the cost along the step. It never falls. */
CLAB_LAW double rate_at(const search *self, double share, size_t rows) {
    const clab_problem *problem = self->w->problem;
    double sum = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(problem, rows, p);
        const clab_block g = impulse_at(self, &law, p, share, NULL);
        for (size_t row = 0, i = rows * p; row < rows; row++, i++)
            sum += self->response[i] * (self->w->state[i] + share * self->direction[i] - g.of[row]);
    }
    return sum;
}

/* The root of the rate between 0 and 1, by the Illinois rule. */
static double search_line(const search *self) {
    enum { MOST_TRIES = 40 };
    static const double FLAT = 1e-4;
    const clab_problem *problem = self->w->problem;
    const double first = CLAB_IN_DIMENSION(problem, rate_at, self, 0);
    double ends[2] = {0, 1}, rates[2] = {first, CLAB_IN_DIMENSION(problem, rate_at, self, 1)};
    double share = 1, rate = rates[1];
    if (!(first < 0 && rate > 0))
        return 1;
    for (int tries = 0; tries < MOST_TRIES && fabs(rate) > -FLAT * first; tries++) {
        const bool last_side = rate > 0;
        share = (ends[0] * rates[1] - ends[1] * rates[0]) / (rates[1] - rates[0]);
        rate = CLAB_IN_DIMENSION(problem, rate_at, self, share);
        const bool side = rate > 0;
        rates[!side] /= side == last_side ? 2 : 1;
        ends[side] = share;
        rates[side] = rate;
    }
    return share;
}

static clab_status newton_step(search *self, clab_error *error) {
    clab_operator *w = self->w;
    CLAB_TRY(clab_linear_step_pose(self->step, 1, error));
    CLAB_TRY(clab_linear_step_factor(self->step, error));
    clab_linear_step_solve(self->step, self->direction);
    w->kernel->multiply(w, self->direction, NULL, self->response);
    const double share = search_line(self);
    for (size_t i = 0; i < w->rows; i++)
        w->state[i] += share * self->direction[i];
    w->kernel->multiply(w, w->state, w->problem->q, self->velocities);
    CLAB_IN_DIMENSION(w->problem, linearize, self);
    if (self->miss <= SETTLED * SETTLED * self->motion) {
        memcpy(self->anchor, self->impulses, w->rows * sizeof *self->anchor);
        CLAB_IN_DIMENSION(w->problem, linearize, self);
    }
    return CLAB_OK;
}

static clab_status solve(void *state, clab_solve *frozen, clab_error *error) {
    const clab_problem *problem = clab_solve_problem(frozen);
    if (!clab_problem_is_from_masses(problem))
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "convex needs bodies: a scene, or a problem in the global form");
    factoring *own = state;
    search self = {&own->step, &own->step.w, .relaxed = own->values[LAW] == RELAXED};
    double **const vectors[] = {&self.softness, &self.anchor,    &self.velocities,
                                &self.impulses, &self.direction, &self.response};
    CLAB_TRY(open_factoring(own, frozen, vectors, CLAB_COUNT_OF(vectors), error));
    for (size_t i = 0; i < self.w->rows; i++) {
        self.softness[i] = own->values[SOFTNESS] * self.w->weights[i];
        self.anchor[i] = self.w->state[i];
    }
    self.step->weights = self.softness;
    self.w->kernel->multiply(self.w, self.w->state, problem->q, self.velocities);
    CLAB_IN_DIMENSION(problem, linearize, &self);
    /* Until the rounds rest, x may be outside the cones. */
    while (clab_operator_continue(self.w, held_impulses(self.w, self.impulses)))
        CLAB_TRY(newton_step(&self, error));
    return CLAB_OK;
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    return create_factoring(setup, JOINT_PUSH, needs, state, error);
}

static const clab_parameter parameters[PARAMETER_COUNT] = {
    [ITERATIONS] = {"iterations", CLAB_PARAMETER_INTEGER, 100, 1, 1e6,
                    "most Newton steps in a step", NULL},
    WARM_START_PARAMETER,
    TARGET_PARAMETERS(USUAL_SLOP, USUAL_MAX_PUSH, 2e-4),
    [TOLERANCE] = {"tolerance", CLAB_PARAMETER_REAL, 1e-8, 0, 1e6,
                   "residual at which a step stops, m/s", NULL},
    [SOFTNESS] = {"softness", CLAB_PARAMETER_REAL, 1e-2, 1e-10, 1e3,
                  "a round's compliance, as a share of the diagonal of W", NULL},
    [LAW] = {"law", CLAB_PARAMETER_CHOICE, LAGGED, 0, 0,
             "friction's bound is from the last round, or sliding points glide apart",
             "lagged|relaxed"},
    [JOINT_PUSH] = JOINT_PUSH_PARAMETER,
};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    {"tolerance", 1e-8, 1e-2, CLAB_SCALE_LOG},
    {"softness", 1e-8, 1, CLAB_SCALE_LOG},
    TUNE_JOINT_PUSH,
};

const clab_solver clab_solver_convex = {
    .name = "convex",
    .summary = "the convex primal Newton method of MuJoCo and SAP, in rounds that make it rigid",
    FACTORING_DESCRIPTOR(parameters, create, solve),
    TUNING("iterations", tunables),
};
