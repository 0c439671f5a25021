/* Accelerated projected gradient descent, after Mazhar, Heyn, Negrut and Tasora, "Using Nesterov's
 * method to accelerate multibody dynamics with friction and contact", 2015.
 *
 * With v = W y + q, and P the projection on the friction cones:
 *
 *     y = r + beta (r - r_last)        r_next = P(y - (vn + mu |vt|, vt) / (L D))
 *
 * beta is Nesterov's, and starts anew when the momentum points uphill. L doubles for as long as the
 * step meets more curvature than L D, and shrinks by `decay` in each iteration.
 *
 * The paper solves the convex relaxation, which is law=relaxed. We add De Saxce's term mu |vt|,
 * which makes a fixed point obey Coulomb's law, and the scale D of each point, from split masses.
 * The step and the targets are those of si. */
#include "frozen/operator.h"
#include "shared/splitting.h"
#include <contactlab/kit/rigid.h>
#include <contactlab/kit/total.h>

enum { LAW = RIGID_PARAMETER_COUNT, DECAY };
enum { COULOMB, RELAXED };

/* W is at most 2 D, so a step with the greatest L needs no test. The least only keeps L from
 * vanishing while nothing moves. */
#define GREATEST_CURVATURE 2.0
#define LEAST_CURVATURE (1.0 / 64)
#define FIRST_CURVATURE 0.5 /* what a lone point with Wn = Wt has */

/* De Saxce's term turns a slip into mu times as much lift. Above this it would magnify errors. */
#define GREATEST_EXPLICIT_FRICTION ((real)1)

/* The last iterate, the present one and the trial take turns in three places. */
enum { PLACES = 3 };

typedef struct apgd_point {
    axes impulses[PLACES], velocities[PLACES];
    lanes scale, inverse_scale; /* D: the trace of its block of W, with split masses */
    lanes cone;                 /* 1 / (1 + mu^2) */
} apgd_point;

typedef struct schedule {
    int last, present, trial;
    double theta, decay;
    real beta, curvature, step; /* the last two are L and 1 / L */
    real coulomb;               /* 1 with De Saxce's term, else 0 */
} schedule;

KERNEL void set_curvature(schedule *s, double wanted) {
    const double least = wanted > LEAST_CURVATURE ? wanted : LEAST_CURVATURE;
    s->curvature = (real)(least < GREATEST_CURVATURE ? least : GREATEST_CURVATURE);
    s->step = 1 / s->curvature;
}

KERNEL schedule first_schedule(const double *values) {
    schedule s = {0, 1, 2, .theta = 1, .decay = values[DECAY], .coulomb = values[LAW] == COULOMB};
    set_curvature(&s, FIRST_CURVATURE);
    return s;
}

/* Whether to try again with a shorter step. */
KERNEL bool backtrack(schedule *s, double excess) {
    if (!(excess > 0) || s->curvature >= GREATEST_CURVATURE)
        return false;
    set_curvature(s, 2 * s->curvature);
    return true;
}

KERNEL void accept(schedule *s, double uphill) {
    const double theta = s->theta;
    const double next = 0.5 * theta * (__builtin_sqrt(theta * theta + 4) - theta);
    s->beta = uphill > 0 ? 0 : (real)(theta * (1 - theta) / (theta * theta + next));
    s->theta = uphill > 0 ? 1 : next;
    s->last = s->present;
    s->present = s->trial;
    s->trial = (s->trial + 1) % PLACES;
    set_curvature(s, s->decay * s->curvature);
}

KERNEL void start_point(apgd_point *p, lanes scale, lanes friction, axes impulse, axes velocity) {
    for (int place = 0; place < PLACES; place++) {
        p->impulses[place] = impulse;
        p->velocities[place] = velocity;
    }
    p->scale = scale;
    p->inverse_scale = reciprocal(scale);
    p->cone = 1 / (1 + friction * friction);
}

/* y from the impulses, and its velocity from theirs. */
KERNEL axes look_ahead(const schedule *s, const axes places[PLACES]) {
    return axes_along(places[s->present], splat(s->beta),
                      axes_less(places[s->present], places[s->last]));
}

/* With De Saxce's term taken at the slip that the step itself leaves, the projection on the cone
 * comes to clamping the normal impulse, and then the tangent one. */
KERNEL axes try_point(apgd_point *p, const schedule *s, lanes friction) {
    const mask implicit = s->coulomb * friction > GREATEST_EXPLICIT_FRICTION;
    axes gradient = look_ahead(s, p->velocities);
    gradient.normal += only(invert(implicit), s->coulomb * friction * absolute(gradient.tangent));
    const axes wanted =
        axes_along(look_ahead(s, p->impulses), -s->step * p->inverse_scale, gradient);
    const lanes on_edge = (wanted.normal + friction * absolute(wanted.tangent)) * p->cone;
    const lanes normal = maximum(maximum(wanted.normal, only(invert(implicit), on_edge)), splat(0));
    p->impulses[s->trial] =
        (axes){normal, clamp(wanted.tangent, -friction * normal, friction * normal)};
    return p->impulses[s->trial];
}

/* With d = r_next - y. */
typedef struct verdict {
    lanes excess; /* d.(W - L D) d */
    lanes uphill; /* -d.D (r_next - r) */
} verdict;

KERNEL void judge_point(apgd_point *p, const schedule *s, axes velocity, verdict *sums) {
    p->velocities[s->trial] = velocity;
    const axes d = axes_less(p->impulses[s->trial], look_ahead(s, p->impulses));
    sums->excess += axes_dot(d, axes_less(velocity, look_ahead(s, p->velocities))) -
                    s->curvature * p->scale * axes_dot(d, d);
    sums->uphill +=
        p->scale * axes_dot(d, axes_less(p->impulses[s->present], p->impulses[s->trial]));
}

enum { TABLES = SPLIT_MASSES + 1 };

typedef struct apgd_block {
    manifold manifold; /* with the impulses that the bodies have had */
    lanes targets[2];
    apgd_point points[2];
    int point_count;
} apgd_block;

/* Of one thread. */
typedef struct apgd_work {
    schedule schedule;
    total excess, uphill;
} apgd_work;

KERNEL apgd_block *block_at(const group *g, size_t block) {
    return (apgd_block *)g->blocks + block;
}

KERNEL void prepare(const group *g, size_t block) {
    apgd_block *self = block_at(g, block);
    self->point_count = load_rigid(g, block, &self->manifold, self->targets);
}

KERNEL void warm_start(const group *g, size_t block) {
    claim_masses(g, block, &block_at(g, block)->manifold);
    apply_impulses(g, block, &block_at(g, block)->manifold, g->velocities);
}

KERNEL axes past_target(const apgd_block *self, const motion *v, int point) {
    const axes velocity = velocity_at(v, &self->manifold, point);
    return (axes){velocity.normal - self->targets[point], velocity.tangent};
}

KERNEL void start(const group *g, size_t block) {
    apgd_block *self = block_at(g, block);
    const manifold parts = split_manifold(g, block, self->manifold);
    const motion v = begin_motion(g, block, &self->manifold, g->velocities);
    for (int k = 0; k < self->point_count; k++) {
        const response w = response_at(&parts, k);
        start_point(&self->points[k], w.normal + w.tangent, parts.friction, parts.impulses[k],
                    past_target(self, &v, k));
    }
}

KERNEL void try_block(const group *g, size_t block) {
    apgd_block *self = block_at(g, block);
    const apgd_work *work = g->own;
    manifold *m = &self->manifold;
    motion v = begin_motion(g, block, m, g->velocities);
    for (int k = 0; k < self->point_count; k++) {
        const axes impulse = try_point(&self->points[k], &work->schedule, m->friction);
        push(&v, m, k, axes_less(impulse, m->impulses[k]));
        m->impulses[k] = impulse;
    }
    end_motion(g, block, m, &v, g->velocities);
}

KERNEL void judge_block(const group *g, size_t block) {
    apgd_block *self = block_at(g, block);
    const apgd_work *work = g->own;
    const motion v = begin_motion(g, block, &self->manifold, g->velocities);
    verdict sums = {splat(0), splat(0)};
    for (int k = 0; k < self->point_count; k++)
        judge_point(&self->points[k], &work->schedule, past_target(self, &v, k), &sums);
    work->excess.terms[block] = sums.excess;
    work->uphill.terms[block] = sums.uphill;
}

KERNEL void store(const group *g, size_t block) {
    store_impulses(g, block, block_at(g, block)->manifold.impulses);
}

static clab_status solve_group(const clab_crew *crew) {
    group g;
    CLAB_TRY(open_group(&g, crew, sizeof(apgd_block), TABLES));
    apgd_work work = {.schedule = first_schedule(g.values)};
    CLAB_TRY(open_total(&work.excess, &g, 1));
    CLAB_TRY(open_total(&work.uphill, &g, 2));
    g.own = &work;
    load_bodies(&g, TABLES, load_unsplit_body);
    for_each_block(&g, prepare);

    mark(&g, CLAB_PART_WARM_START);
    sweep(&g, warm_start);
    for_each_block(&g, start);

    mark(&g, CLAB_PART_SWEEPS);
    for (int done = 0; iterate_again(&g, done, store); done++) {
        do {
            sweep(&g, try_block);
            for_each_block(&g, judge_block);
        } while (backtrack(&work.schedule, add_up(&work.excess, &g)));
        accept(&work.schedule, add_up(&work.uphill, &g));
    }
    finish_rigid(&g, store);
    return CLAB_OK;
}

SOLVER_KERNEL(clab_apgd, solve_group);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {
    RIGID_PARAMETERS(60),
    [LAW] = {"law", CLAB_PARAMETER_CHOICE, COULOMB, 0, 0,
             "Coulomb's, or its convex relaxation, in which sliding bodies part",
             "coulomb|relaxed"},
    [DECAY] = {"decay", CLAB_PARAMETER_REAL, 1, 0.5, 1,
               "each iteration divides the step length by this; the paper has 0.9", NULL},
};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    TUNE_KEEP,
    {"decay", 0.8, 1, CLAB_SCALE_LINEAR},
};

/* The operator's vectors: the places of the impulses, those of the velocities, and D. */
enum { VELOCITIES = PLACES, SCALES = 2 * PLACES, VECTORS };

static double ahead_of(const clab_operator *w, const schedule *s, size_t first, size_t axis) {
    const double present = clab_operator_vector(w, first + (size_t)s->present)[axis];
    return present + s->beta * (present - clab_operator_vector(w, first + (size_t)s->last)[axis]);
}

/* As try_point and judge_point. */
CLAB_LAW verdict try_matrix(const clab_operator *w, const schedule *s, size_t rows) {
    const double *scales = clab_operator_vector(w, SCALES);
    const double *present = clab_operator_vector(w, (size_t)s->present);
    double *trial = clab_operator_vector(w, (size_t)s->trial);
    double *velocities = clab_operator_vector(w, VELOCITIES + (size_t)s->trial);
    for (size_t p = 0; p < w->problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(w->problem, rows, p);
        const bool implicit = s->coulomb * law.friction > GREATEST_EXPLICIT_FRICTION;
        clab_block gradient = {{0}}, wanted = {{0}};
        for (size_t k = 0; k < rows; k++)
            gradient.of[k] = ahead_of(w, s, VELOCITIES, rows * p + k);
        gradient.of[0] += implicit ? 0 : s->coulomb * clab_law_lift(&law, gradient);
        for (size_t k = 0; k < rows; k++)
            wanted.of[k] =
                ahead_of(w, s, 0, rows * p + k) - s->step / scales[rows * p] * gradient.of[k];
        clab_block_put(&law, trial, p,
                       implicit ? clab_law_hold(&law, wanted, NULL)
                                : clab_law_nearest(&law, wanted, NULL));
    }
    w->kernel->multiply(w, trial, w->problem->q, velocities);
    verdict sums = {0, 0};
    for (size_t i = 0; i < w->rows; i++) {
        const double d = trial[i] - ahead_of(w, s, 0, i);
        sums.excess +=
            d * (velocities[i] - ahead_of(w, s, VELOCITIES, i) - s->curvature * scales[i] * d);
        sums.uphill += scales[i] * d * (present[i] - trial[i]);
    }
    return sums;
}

static void iterate_on_matrix(clab_operator *w, const double *values) {
    const size_t rows = w->problem->dimension;
    for (size_t i = 0; i < w->rows; i++)
        clab_operator_vector(w, SCALES)[i] =
            clab_split_count(w, i / rows) * (double)rows * w->weights[i];
    for (size_t place = 0; place < PLACES; place++) {
        memcpy(clab_operator_vector(w, place), w->state, w->rows * sizeof *w->state);
        w->kernel->multiply(w, w->state, w->problem->q,
                            clab_operator_vector(w, VELOCITIES + place));
    }
    schedule s = first_schedule(values);
    while (clab_operator_continue(w, clab_operator_vector(w, (size_t)s.present))) {
        verdict sums;
        do
            sums = CLAB_IN_DIMENSION(w->problem, try_matrix, w, &s);
        while (backtrack(&s, sums.excess));
        accept(&s, sums.uphill);
    }
}

static clab_status solve_matrix(const double *values, clab_solve *solve, clab_error *error) {
    const clab_sweeping how = {CLAB_RULE_ROWS, 1, values[WARM_START] != 0, VECTORS};
    return clab_operator_solve(solve, how, iterate_on_matrix, values, error);
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    const clab_method method = {
        SOLVER_VARIANTS(clab_apgd),
        .solve_matrix = solve_matrix,
        .whole = true,
    };
    return create_rigid(setup, method, needs, state, error);
}

const clab_solver clab_solver_apgd = {
    .name = "apgd",
    .summary = "accelerated projected gradient descent, on Coulomb's law",
    RIGID_DESCRIPTOR(parameters, create),
    .capabilities = CLAB_TAKES_3D,
    .why_no_joints =
        "it projects on friction cones only. nncg is an accelerated method that takes them",
    TUNING("iterations", tunables),
};

#endif
