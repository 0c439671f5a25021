/* W as J M^-1 J^T. After the impulses r, a state holds the velocities M^-1 J^T r that they give
 * the bodies. With G the gains and c the offsets of the laws, a Newton step solves
 *
 *     (M + J^T G J) du = J^T c,    dr = c - G J du
 *
 * which is smaller and far sparser than the same step over the contacts.
 *
 * The two rows of a box need not have the same bodies. So here each row of a joint is a point of
 * its own, whose second row is zeros. Those come after the contacts. */
#include "newton/space.h"

#include "common/vec2.h"

#include <string.h>

enum { FREEDOMS = 3 }; /* of a body: x, y, angle */

/* A point's normal and tangent row of J at one of its bodies. */
typedef struct side {
    double rows[2][FREEDOMS];
    double inverse_mass, inverse_inertia;
    size_t first; /* of the body's freedoms */
} side;

typedef struct body_point {
    side sides[2];
    clab_sweep_rule rule;
} body_point;

static side side_of(const clab_bodies *bodies, int32_t body, clab_vec2 n, clab_vec2 anchor) {
    return (side){{{n.x, n.y, vec2_cross(anchor, n)}, {-n.y, n.x, vec2_dot(anchor, n)}},
                  bodies->inverse_mass[body],
                  bodies->inverse_inertia[body],
                  FREEDOMS * (size_t)body};
}

static inline double dot(const double a[FREEDOMS], const double b[FREEDOMS]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Of one row of J u. */
static inline double row_velocity(const body_point *point, int row, const double *bodies) {
    const side *a = &point->sides[0];
    const side *b = &point->sides[1];
    return dot(a->rows[row], bodies + a->first) + dot(b->rows[row], bodies + b->first);
}

/* One entry of J^T impulse. */
static inline double load_on(const side *s, size_t freedom, const double impulse[2]) {
    return s->rows[0][freedom] * impulse[0] + s->rows[1][freedom] * impulse[1];
}

static inline void apply(const body_point *point, const double impulse[2],
                         double *restrict bodies) {
    for (const side *s = point->sides; s < point->sides + 2; s++) {
        bodies[s->first] += s->inverse_mass * load_on(s, 0, impulse);
        bodies[s->first + 1] += s->inverse_mass * load_on(s, 1, impulse);
        bodies[s->first + 2] += s->inverse_inertia * load_on(s, 2, impulse);
    }
}

/* Of a joint's row, in W r + q. */
static inline double joint_velocity(const clab_space *space, size_t row, const double *state) {
    const clab_problem *problem = space->problem;
    const body_point *point = (const body_point *)space->points + problem->cone_count + row;
    const size_t at = 2 * problem->cone_count + row;
    return problem->q[at] + problem->joints.rows[row].compliance * state[at] +
           row_velocity(point, 0, state + 2 * problem->point_count);
}

static void evaluate(const clab_space *space, double *state, double *velocities) {
    const clab_problem *problem = space->problem;
    const body_point *points = space->points;
    const size_t rows = 2 * problem->cone_count;
    double *bodies = state + 2 * problem->point_count;
    memset(bodies, 0, FREEDOMS * problem->bodies.view.count * sizeof *bodies);
    for (size_t row = 0; row < rows; row += 2)
        apply(&points[row / 2], state + row, bodies);
    for (size_t i = 0; i < problem->joints.row_count; i++)
        apply(&points[rows / 2 + i], (double[]){state[rows + i], 0}, bodies);
    for (size_t row = 0; row < rows; row++)
        velocities[row] = problem->q[row] + row_velocity(&points[row / 2], (int)(row % 2), bodies);
    for (size_t i = 0; i < problem->joints.row_count; i++)
        velocities[rows + i] = joint_velocity(space, i, state);
}

static void sweep(const clab_space *space, double *state) {
    const clab_problem *problem = space->problem;
    const body_point *points = space->points;
    const size_t count = problem->cone_count;
    const double *q = problem->q;
    double *bodies = state + 2 * problem->point_count;
    for (size_t i = 0; i < problem->joints.row_count; i++) {
        const body_point *point = &points[count + i];
        const double change =
            clab_relax_row(problem->bounds[i], point->rule.inverse[0],
                           joint_velocity(space, i, state), &state[2 * count + i]);
        if (change != 0)
            apply(point, (double[]){change, 0}, bodies);
    }
    for (size_t p = 0; p < count; p++) {
        const double velocity[2] = {q[2 * p] + row_velocity(&points[p], 0, bodies),
                                    q[2 * p + 1] + row_velocity(&points[p], 1, bodies)};
        double change[2];
        clab_relax_cone(&points[p].rule, velocity, state + 2 * p, change);
        apply(&points[p], change, bodies);
    }
}

static bool is_free(const side *s, size_t freedom) {
    return (freedom < 2 ? s->inverse_mass : s->inverse_inertia) > 0;
}

/* A freedom that cannot move keeps the equation du = 0. */
static void add_masses(const clab_bodies *bodies, clab_sparse_system *system) {
    for (size_t i = 0; i < FREEDOMS * bodies->count; i++) {
        const double inverse =
            (i % FREEDOMS < 2 ? bodies->inverse_mass : bodies->inverse_inertia)[i / FREEDOMS];
        clab_sparse_add(system, i, i, inverse > 0 ? 1 / inverse : 1);
    }
}

/* A point's part in the equation of one freedom of one of its bodies. */
static void add_equation(const body_point *point, const clab_linear_law *law, const side *own,
                         size_t freedom, clab_sparse_system *system) {
    system->vector[own->first + freedom] += load_on(own, freedom, law->offset);
    if (clab_law_is_open(law))
        return;
    const double weights[2] = {load_on(own, freedom, (double[]){law->gain[0][0], law->gain[1][0]}),
                               load_on(own, freedom, (double[]){law->gain[0][1], law->gain[1][1]})};
    for (const side *s = point->sides; s < point->sides + 2; s++)
        for (size_t k = 0; k < FREEDOMS && is_free(s, k); k++)
            clab_sparse_add(system, own->first + freedom, s->first + k, load_on(s, k, weights));
}

static void add_point(const body_point *point, const clab_linear_law *law,
                      clab_sparse_system *system) {
    for (const side *s = point->sides; s < point->sides + 2; s++)
        for (size_t k = 0; k < FREEDOMS && is_free(s, k); k++)
            add_equation(point, law, s, k, system);
}

/* With a compliance C, dr = c - G (J du + C dr) is dr = (c - G J du) / (1 + G C). */
static clab_linear_law law_of_row(const clab_problem *problem, const clab_linear_law *laws,
                                  size_t row) {
    const clab_linear_law *box = &laws[problem->cone_count + row / 2];
    const double gain = box->gain[row % 2][row % 2];
    const double share = 1 / (1 + gain * problem->joints.rows[row].compliance);
    return (clab_linear_law){{share * box->offset[row % 2]}, {{share * gain}}};
}

/* One row of c - G J du. */
static double change_of(const body_point *point, const clab_linear_law *law, size_t row,
                        const double *bodies) {
    return law->offset[row] - (law->gain[row][0] * row_velocity(point, 0, bodies) +
                               law->gain[row][1] * row_velocity(point, 1, bodies));
}

static clab_status solve_laws(const clab_space *space, const clab_linear_law *laws,
                              clab_sparse_system *system, double *impulses, clab_error *error) {
    enum { POINT_ENTRIES = 4 * FREEDOMS * FREEDOMS };
    const clab_problem *problem = space->problem;
    const body_point *points = space->points;
    const size_t count = problem->cone_count, joint_rows = problem->joints.row_count;
    const size_t freedoms = FREEDOMS * problem->bodies.view.count;
    CLAB_TRY(clab_sparse_begin(system, freedoms, freedoms + POINT_ENTRIES * (count + joint_rows),
                               error));
    add_masses(&problem->bodies.view, system);
    for (size_t p = 0; p < count; p++)
        add_point(&points[p], &laws[p], system);
    for (size_t i = 0; i < joint_rows; i++) {
        const clab_linear_law law = law_of_row(problem, laws, i);
        add_point(&points[count + i], &law, system);
    }
    CLAB_TRY(clab_sparse_solve(system, error));
    for (size_t row = 0; row < 2 * count; row++)
        impulses[row] += change_of(&points[row / 2], &laws[row / 2], row % 2, system->vector);
    for (size_t i = 0; i < joint_rows; i++) {
        const clab_linear_law law = law_of_row(problem, laws, i);
        impulses[2 * count + i] += change_of(&points[count + i], &law, 0, system->vector);
    }
    return CLAB_OK;
}

static side joint_side(const clab_bodies *bodies, int32_t body, clab_vec2 direction, double lever) {
    return (side){{{direction.x, direction.y, lever}},
                  bodies->inverse_mass[body],
                  bodies->inverse_inertia[body],
                  FREEDOMS * (size_t)body};
}

static body_point point_of_row(const clab_bodies *bodies, const clab_frozen_row *frozen) {
    const clab_joint_row *row = &frozen->jacobian;
    return (body_point){
        {joint_side(bodies, row->body_a, vec2_scale(-1, row->direction), -row->lever_a),
         joint_side(bodies, row->body_b, row->direction, row->lever_b)},
        {.inverse = {1 / frozen->diagonal}}};
}

static body_point point_of(const clab_problem *problem, const clab_contact *contact, int k,
                           size_t index) {
    const clab_bodies *bodies = &problem->bodies.view;
    const clab_contact_point *at = &contact->points[k];
    const side a =
        side_of(bodies, contact->pair.body_a, vec2_scale(-1, contact->normal), at->anchor_a);
    const side b = side_of(bodies, contact->pair.body_b, contact->normal, at->anchor_b);
    const double coupling = a.inverse_inertia * a.rows[0][2] * a.rows[1][2] +
                            b.inverse_inertia * b.rows[0][2] * b.rows[1][2];
    const clab_block_law law = clab_problem_law(problem, index);
    return (body_point){{a, b}, clab_law_sweep_rule(&law, coupling)};
}

clab_status clab_open_body_space(clab_space *space, const clab_problem *problem,
                                 clab_error *error) {
    body_point *points = NULL;
    CLAB_TRY(CLAB_ALLOCATE(points, problem->cone_count + problem->joints.row_count, error));
    size_t p = 0;
    for (size_t i = 0; i < problem->contact_count; i++)
        for (int k = 0; k < problem->contacts[i].point_count; k++, p++)
            points[p] = point_of(problem, &problem->contacts[i], k, p);
    for (size_t i = 0; i < problem->joints.row_count; i++)
        points[p + i] = point_of_row(&problem->bodies.view, &problem->joints.rows[i]);
    const size_t size = 2 * problem->point_count + FREEDOMS * problem->bodies.view.count;
    *space = (clab_space){problem, size, points, evaluate, sweep, solve_laws};
    return CLAB_OK;
}
