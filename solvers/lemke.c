/* Exact pivoting. In 2D the friction cone has two edges, so Coulomb's law is a linear
 * complementarity problem without any approximation. Each point has four unknowns: its normal
 * impulse, the two signed parts of its tangent impulse rt = b+ - b-, and its sliding speed s.
 *
 *     0 <= rn  _|_  vn >= 0
 *     0 <= b+  _|_  s + vt >= 0
 *     0 <= b-  _|_  s - vt >= 0
 *     0 <= s   _|_  mu rn - b+ - b- >= 0
 *
 * The form is that of Stewart and Trinkle, "An implicit time-stepping scheme for rigid body
 * dynamics with inelastic collisions and Coulomb friction" (1996), and of Anitescu and Potra,
 * "Formulating dynamic multi-rigid-body contact problems with friction as solvable linear
 * complementarity problems" (1997). Lemke's method solves it, one connected part at a time. */
#include "common/random.h"
#include "dynamics/problem_internal.h"
#include "shared/by_solving.h"
#include "shared/pivoting.h"

#include <math.h>

enum { MAX_POINTS, PATHS }; /* in the places of ITERATIONS and WARM_START */
enum { NORMAL, FORWARD, BACKWARD, SLIDING, UNKNOWNS };

/* A share of a part's largest |q|. A part with no more residual than this is done. */
static const double ROUNDING = 1e-13;

/* Added to the unit diagonal of the scaled W, whose rounding would leave it slightly indefinite.
 * The term pulls towards the best impulses so far, so that a later path takes its error out. */
static const double PROXIMITY = 1e-14;

#define NO_POINT SIZE_MAX

typedef struct point_entry {
    size_t part;  /* the lowest point of its part */
    size_t next;  /* in the part; NO_POINT after the last */
    size_t place; /* in the part, counted from its last point */
    double scale; /* 1 / sqrt(Wnn): r = scale r' gives W' a unit diagonal, and keeps the cone */
    double before[2];
} point_entry;

typedef struct job {
    const clab_problem *problem;
    const clab_matrix *matrix;
    const double *q, *friction;
    double *impulses;
    point_entry *points;
    clab_lcp lcp;
} job;

static size_t part_of(point_entry *points, size_t point) {
    while (points[point].part != point)
        point = points[point].part = points[points[point].part].part;
    return point;
}

static void join(point_entry *points, size_t one, size_t other) {
    const size_t a = part_of(points, one);
    const size_t b = part_of(points, other);
    points[clab_max_size(a, b)].part = clab_min_size(a, b);
}

/* W is not assembled for this: a body with n points gives it n^2 blocks. */
static clab_status join_at_bodies(const job *self, clab_error *error) {
    const clab_problem *problem = self->problem;
    size_t *latest = NULL; /* each dynamic body's latest point, counted from 1 */
    CLAB_TRY(CLAB_ALLOCATE(latest, problem->bodies.view.count, error));
    size_t p = 0;
    for (size_t i = 0; i < problem->contact_count; i++) {
        const clab_contact *contact = &problem->contacts[i];
        for (int k = 0; k < 2 * contact->point_count; k++) {
            const int32_t body = k % 2 == 0 ? contact->pair.body_a : contact->pair.body_b;
            if (latest[body] > 0)
                join(self->points, p, latest[body] - 1);
            latest[body] = problem->bodies.inverse_mass[body] > 0 ? p + 1 : 0;
            p += (size_t)k % 2;
        }
    }
    clab_free(latest);
    return CLAB_OK;
}

static clab_status join_coupled_points(const job *self, clab_error *error) {
    for (size_t p = 0; p < self->problem->point_count; p++)
        self->points[p] = (point_entry){.part = p, .next = NO_POINT};
    if (clab_problem_has_bodies(self->problem))
        return join_at_bodies(self, error);
    const clab_matrix *matrix = &self->problem->matrix.view;
    for (size_t p = 0; p < matrix->point_count; p++)
        for (size_t k = matrix->first_block[p]; k < matrix->first_block[p + 1]; k++)
            join(self->points, p, (size_t)matrix->columns[k]);
    return CLAB_OK;
}

/* Returns the size of the largest. */
static size_t list_parts(const job *self) {
    size_t largest = 0;
    for (size_t p = self->problem->point_count; p-- > 0;) {
        point_entry *point = &self->points[p];
        point_entry *first = &self->points[part_of(self->points, p)];
        if (point != first) {
            point->next = first->next;
            point->place = first->place++;
            first->next = p;
        }
        largest = clab_max_size(largest, first->place + 1);
    }
    return largest;
}

static double part_residual(const job *self, size_t part) {
    const clab_matrix *matrix = self->matrix;
    double worst = 0;
    for (size_t p = part; p != NO_POINT; p = self->points[p].next) {
        const clab_matrix row = {1, matrix->first_block + p, matrix->columns, matrix->blocks};
        const double *own = clab_matrix_diagonal(matrix, p);
        double velocity[2];
        clab_matrix_multiply(&row, 2, self->impulses, velocity);
        velocity[0] += self->q[2 * p];
        velocity[1] += self->q[2 * p + 1];
        worst =
            clab_worse(worst, clab_point_residual(self->impulses + 2 * p, velocity,
                                                  (double[]){own[0], own[3]}, self->friction[p]));
    }
    return worst;
}

static double largest_speed(const job *self, size_t part, bool scaled) {
    double largest = 0;
    for (size_t p = part; p != NO_POINT; p = self->points[p].next) {
        const double speed = fmax(fabs(self->q[2 * p]), fabs(self->q[2 * p + 1]));
        largest = fmax(largest, scaled ? speed * self->points[p].scale : speed);
    }
    return largest;
}

static double *entry_at(const job *self, size_t row_point, int row, size_t column_point,
                        int column) {
    const size_t i = UNKNOWNS * self->points[row_point].place + (size_t)row;
    const size_t j = UNKNOWNS * self->points[column_point].place + (size_t)column;
    return &self->lcp.matrix[j * self->lcp.size + i];
}

/* Of the three unknowns that are impulses: the row of W, and the sign. */
static const int AXIS[] = {[NORMAL] = 0, [FORWARD] = 1, [BACKWARD] = 1};
static const double SIGN[] = {[NORMAL] = 1, [FORWARD] = 1, [BACKWARD] = -1};

static void add_block(const job *self, size_t p, size_t other, const double *block, double factor) {
    for (int i = NORMAL; i <= BACKWARD; i++)
        for (int j = NORMAL; j <= BACKWARD; j++)
            *entry_at(self, p, i, other, j) +=
                factor * SIGN[i] * SIGN[j] * block[2 * AXIS[i] + AXIS[j]];
}

/* `unit` is what counts as 1 in the scaled q and impulses. */
static void write_rows(const job *self, size_t p, double unit) {
    const clab_matrix *matrix = self->matrix;
    const double scale = self->points[p].scale;
    for (size_t k = matrix->first_block[p]; k < matrix->first_block[p + 1]; k++) {
        const size_t other = (size_t)matrix->columns[k];
        add_block(self, p, other, matrix->blocks + 4 * k, scale * self->points[other].scale);
    }
    add_block(self, p, p, (double[]){1, 0, 0, 1}, PROXIMITY);
    *entry_at(self, p, FORWARD, p, SLIDING) = *entry_at(self, p, BACKWARD, p, SLIDING) = 1;
    *entry_at(self, p, SLIDING, p, FORWARD) = *entry_at(self, p, SLIDING, p, BACKWARD) = -1;
    *entry_at(self, p, SLIDING, p, NORMAL) = self->friction[p];

    double *q = self->lcp.q + UNKNOWNS * self->points[p].place;
    for (int i = NORMAL; i <= BACKWARD; i++) {
        const size_t row = 2 * p + (size_t)AXIS[i];
        q[i] = SIGN[i] * (scale * self->q[row] - PROXIMITY * self->impulses[row] / scale) / unit;
    }
    q[SLIDING] = 0;
}

static void take_answer(const job *self, size_t p, double unit) {
    point_entry *point = &self->points[p];
    const double *z = self->lcp.z + UNKNOWNS * point->place;
    memcpy(point->before, self->impulses + 2 * p, sizeof point->before);
    const double normal = unit * point->scale * z[NORMAL];
    const double tangent = unit * point->scale * (z[FORWARD] - z[BACKWARD]);
    self->impulses[2 * p] = normal;
    self->impulses[2 * p + 1] = copysign(fmin(fabs(tangent), self->friction[p] * normal), tangent);
}

/* Rounding can lead a path astray. Another covering vector gives another path. */
static void choose_cover(const clab_lcp *lcp, int path) {
    clab_random random = {(uint64_t)path};
    for (size_t i = 0; i < lcp->size; i++)
        lcp->cover[i] = path == 0 ? 1 : clab_random_uniform(&random, 1, 2);
}

/* Keeps the path's answer only if it is better. */
static clab_status improve_part(job *self, size_t part, int path, clab_error *error) {
    const double residual = part_residual(self, part);
    if (residual <= ROUNDING * largest_speed(self, part, false))
        return CLAB_OK;
    const double unit = largest_speed(self, part, true);
    CLAB_TRY(clab_lcp_resize(&self->lcp, UNKNOWNS * (self->points[part].place + 1), error));
    for (size_t p = part; p != NO_POINT; p = self->points[p].next)
        write_rows(self, p, unit);
    choose_cover(&self->lcp, path);
    clab_lcp_solve(&self->lcp);
    for (size_t p = part; p != NO_POINT; p = self->points[p].next)
        take_answer(self, p, unit);
    if (!(part_residual(self, part) < residual))
        for (size_t p = part; p != NO_POINT; p = self->points[p].next)
            memcpy(self->impulses + 2 * p, self->points[p].before, sizeof self->points[p].before);
    return CLAB_OK;
}

static clab_status solve_parts(job *self, const double *values, clab_solve *solve,
                               clab_error *error) {
    CLAB_TRY(CLAB_ALLOCATE(self->points, self->problem->point_count, error));
    CLAB_TRY(join_coupled_points(self, error));
    const size_t largest = list_parts(self);
    if ((double)largest > values[MAX_POINTS])
        return CLAB_FAIL(error, CLAB_LIMIT,
                         "lemke takes at most %.0f connected contact points (its limit, "
                         "max_points), and this problem has %zu",
                         values[MAX_POINTS], largest);
    CLAB_TRY(clab_solve_matrix(solve, &self->matrix, error));
    for (size_t p = 0; p < self->matrix->point_count; p++)
        self->points[p].scale = 1 / sqrt(clab_matrix_diagonal(self->matrix, p)[0]);
    for (int path = 0; clab_solve_continue(solve) && path < values[PATHS]; path++)
        for (size_t p = 0; p < self->matrix->point_count; p++)
            if (self->points[p].part == p)
                CLAB_TRY(improve_part(self, p, path, error));
    return CLAB_OK;
}

static clab_status solve_problem(void *state, clab_solve *solve, clab_error *error) {
    const clab_problem *problem = clab_solve_problem(solve);
    job self = {.problem = problem,
                .q = clab_problem_q(problem),
                .friction = clab_problem_friction(problem),
                .impulses = clab_solve_impulses(solve)};
    const clab_status status = solve_parts(&self, state, solve, error);
    clab_lcp_destroy(&self.lcp);
    clab_free(self.points);
    return status;
}

static clab_status take_step(void *state, clab_step *step, clab_error *error) {
    static const double STEP_TOLERANCE = 1e-11; /* m/s; less than a nanometre in a minute */
    const double *values = state;
    return step_by_solving(step, values, STEP_TOLERANCE, (int)values[PATHS], false, error);
}

static const clab_parameter parameters[] = {
    [MAX_POINTS] = {"max_points", CLAB_PARAMETER_INTEGER, 256, 1, 1024,
                    "refuse more connected points; time grows with the cube of their number", NULL},
    [PATHS] = {"paths", CLAB_PARAMETER_INTEGER, 4, 1, 1000,
               "pivoting paths to try before settling for the best", NULL},
    TARGET_PARAMETERS(USUAL_SLOP, USUAL_MAX_PUSH, 0),
};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
};

/* The state is the parameters' values. */
static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    CLAB_TRY(clab_allocate((void *)state, CLAB_COUNT_OF(parameters), sizeof(double), error));
    memcpy(*state, setup->values, CLAB_COUNT_OF(parameters) * sizeof(double));
    *needs = needs_by_solving(setup->values);
    return CLAB_OK;
}

const clab_solver clab_solver_lemke = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "lemke",
    .summary = "exact pivoting on the complementarity problem, for small problems",
    .parameters = parameters,
    .parameter_count = CLAB_COUNT_OF(parameters),
    .create = create,
    .destroy = clab_free,
    .advance = clab_explicit_euler,
    .step = take_step,
    .solve = solve_problem,
    .why_no_joints = "its tableau holds contact points only. newton also solves to rounding error",
    TUNING(CLAB_NO_WORK, tunables),
};
