/* Bodies, contacts and joints from a file stand for its W and q, so they must prove the same. */
#include "common/vec2.h"
#include "dynamics/problem_internal.h"

/* Relative to the size of the terms: some thousand roundings in double. */
static const double AGREEMENT = 1e-12;

static bool agree(double a, double b, double scale) {
    return isfinite(scale) && fabs(a - b) <= AGREEMENT * scale;
}

static clab_status check_masses(const clab_bodies *bodies, clab_error *error) {
    for (size_t body = 0; body < bodies->count; body++) {
        const double linear = bodies->inverse_mass[body];
        const double angular = bodies->inverse_inertia[body];
        if (linear < 0 || angular < 0 || (linear == 0 && angular > 0))
            return CLAB_FAIL(error, CLAB_INVALID, "body %zu has an impossible mass or inertia",
                             body);
    }
    return CLAB_OK;
}

/* The kernels keep one offset between the two centres for both points. */
static bool anchors_meet(const clab_contact *contact) {
    const clab_contact_point *first = &contact->points[0];
    const clab_contact_point *last = &contact->points[contact->point_count - 1];
    const clab_vec2 gap = vec2_sub(vec2_sub(first->anchor_a, first->anchor_b),
                                   vec2_sub(last->anchor_a, last->anchor_b));
    return agree(vec2_length(gap), 0,
                 vec2_length(first->anchor_a) + vec2_length(first->anchor_b) +
                     vec2_length(last->anchor_a) + vec2_length(last->anchor_b));
}

static bool takes_color(const clab_pair *pair, const double *inverse_mass, uint32_t *taken) {
    const uint32_t bit = pair->color < CLAB_COLORS ? 1U << pair->color : 0;
    const bool available = !((taken[pair->body_a] | taken[pair->body_b]) & bit);
    taken[pair->body_a] |= inverse_mass[pair->body_a] > 0 ? bit : 0;
    taken[pair->body_b] |= inverse_mass[pair->body_b] > 0 ? bit : 0;
    return available;
}

static uint64_t place_of(const clab_pair *pair) {
    return (uint64_t)pair->color << 2 * CLAB_SHAPE_BITS | clab_edge_key(pair);
}

/* NULL for a sound contact. `friction` is that of its points. */
static const char *fault_of(const clab_problem *problem, size_t index, const double *friction,
                            uint32_t *taken_colors) {
    const clab_contact *contact = &problem->contacts[index];
    const clab_pair *pair = &contact->pair;
    const double *inverse_mass = problem->bodies.inverse_mass;
    if (pair->body_a == pair->body_b)
        return "joins a body to itself";
    if (inverse_mass[pair->body_a] == 0 && inverse_mass[pair->body_b] == 0)
        return "has no dynamic body";
    if (!takes_color(pair, inverse_mass, taken_colors))
        return "shares a body with another of its colour";
    if (index > 0 && place_of(pair) <= place_of(&contact[-1].pair))
        return "is out of the order by colour and shapes";
    if (!agree(vec2_length(contact->normal), 1, 1))
        return "has a normal that is not of length 1";
    if (!anchors_meet(contact))
        return "has anchors that do not meet";
    if (contact->restitution < 0 || contact->restitution > 1)
        return "has a restitution outside 0 to 1";
    return friction[contact->point_count - 1] != friction[0] ? "has two values of mu" : NULL;
}

static clab_status check_contacts(const clab_problem *problem, clab_error *error) {
    uint32_t *taken_colors = NULL;
    CLAB_TRY(CLAB_ALLOCATE(taken_colors, problem->bodies.view.count, error));
    const double *friction = problem->friction;
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < problem->contact_count; i++) {
        const char *fault = fault_of(problem, i, friction, taken_colors);
        if (fault)
            status = CLAB_FAIL(error, CLAB_INVALID, "pair %zu %s", i, fault);
        friction += problem->contacts[i].point_count;
    }
    clab_free(taken_colors);
    return status;
}

static double speed_bound(const clab_velocity *velocity, clab_vec2 anchor) {
    return vec2_length(velocity->linear) + fabs(velocity->angular) * vec2_length(anchor);
}

/* q = J v - target. */
static bool gives_q(const clab_contact *contact, int point, const clab_velocity *velocities,
                    double target, const double q[2]) {
    const clab_contact_point *at = &contact->points[point];
    const double scale = fabs(target) +
                         speed_bound(&velocities[contact->pair.body_a], at->anchor_a) +
                         speed_bound(&velocities[contact->pair.body_b], at->anchor_b);
    double relative[2];
    clab_contact_velocity(contact, point, velocities, relative);
    return agree(relative[0] - target, q[0], scale) && agree(relative[1], q[1], scale);
}

static bool gives_row_q(const clab_frozen_row *row, const clab_velocity *velocities, double q) {
    const clab_joint_row *jacobian = &row->jacobian;
    const double scale =
        fabs(row->target) +
        speed_bound(&velocities[jacobian->body_a], (clab_vec2){jacobian->lever_a, 0}) +
        speed_bound(&velocities[jacobian->body_b], (clab_vec2){jacobian->lever_b, 0});
    return agree(clab_joint_row_velocity(jacobian, velocities) - row->target, q, scale);
}

/* The row is counted from the joints' first. */
static clab_status disagree(const clab_problem *problem, size_t row, const char *what,
                            clab_error *error) {
    const clab_frozen_row *rows = problem->joints.rows;
    return CLAB_FAIL(error, CLAB_INVALID, "joint %d disagrees with %s",
                     rows[rows[row].joint == CLAB_NO_JOINT ? row ^ 1 : row].joint, what);
}

/* A file has the q and the mu of mixed_form.c. */
static clab_status check_joints(const clab_problem *problem, const clab_velocity *velocities,
                                clab_error *error) {
    for (size_t i = 0; i < problem->joints.row_count; i++) {
        const size_t row = 2 * problem->cone_count + i;
        const bool bounded = i < 2 * problem->joints.bounded_count;
        const clab_stand_in contact =
            bounded ? clab_problem_stand_in(problem, row / 2) : (clab_stand_in){0, 0};
        clab_frozen_row expected = problem->joints.rows[i];
        expected.target += i % 2 == 0 ? expected.diagonal * contact.held : 0;
        if (!gives_row_q(&expected, velocities, problem->q[row]))
            return disagree(problem, i, bounded ? "q" : "s", error);
        if (problem->friction[row / 2] != contact.friction)
            return disagree(problem, i, "mu", error);
    }
    return CLAB_OK;
}

static clab_status check_q(const clab_problem *problem, clab_error *error) {
    const clab_bodies *bodies = &problem->bodies.view;
    clab_velocity *velocities = NULL;
    CLAB_TRY(CLAB_ALLOCATE(velocities, bodies->count, error));
    for (size_t i = 0; i < bodies->count; i++)
        velocities[i] = (clab_velocity){{bodies->vx[i], bodies->vy[i]}, bodies->omega[i]};
    bool same = true;
    size_t p = 0;
    for (size_t i = 0; same && i < problem->contact_count; i++)
        for (int k = 0; same && k < problem->contacts[i].point_count; k++, p++)
            same = gives_q(&problem->contacts[i], k, velocities, problem->targets[p],
                           problem->q + 2 * p);
    const clab_status status = same ? check_joints(problem, velocities, error) : CLAB_OK;
    clab_free(velocities);
    if (!same)
        return CLAB_FAIL(error, CLAB_INVALID, "the bodies disagree with q at contact %zu", p - 1);
    return status;
}

/* A block that only one matrix has must be zero. No entry exceeds sqrt(Wii Wjj), the scale. */
static clab_status check_row(void *context, const clab_matrix_row *a, clab_error *error) {
    static const double ZEROS[4] = {0};
    const clab_problem *problem = context;
    const double *diagonal = problem->diagonal;
    const clab_matrix_row b = clab_matrix_row_of(&problem->matrix.view, 2, a->point);
    bool same = true;
    size_t column = 0;
    for (size_t next_a = 0, next_b = 0; same && (next_a < a->count || next_b < b.count);) {
        const int32_t in_a = next_a < a->count ? a->columns[next_a] : INT32_MAX;
        const int32_t in_b = next_b < b.count ? b.columns[next_b] : INT32_MAX;
        column = (size_t)(in_a < in_b ? in_a : in_b);
        const double *block_a = in_a <= in_b ? a->blocks + 4 * next_a++ : ZEROS;
        const double *block_b = in_b <= in_a ? b.blocks + 4 * next_b++ : ZEROS;
        for (size_t k = 0; k < 4; k++)
            same &=
                agree(block_a[k], block_b[k],
                      sqrt(diagonal[2 * a->point + k / 2]) * sqrt(diagonal[2 * column + k % 2]));
    }
    const size_t later = clab_max_size(a->point, column);
    if (!same && later >= problem->cone_count)
        return disagree(problem, 2 * (later - problem->cone_count), "W, V or R", error);
    if (!same)
        return CLAB_FAIL(error, CLAB_INVALID, "the bodies disagree with W at contact %zu",
                         a->point);
    return CLAB_OK;
}

/* As freezing has it, to the last bit, so that the residuals are the scene's too. */
static void take_diagonal(clab_problem *problem) {
    double *diagonal = problem->diagonal;
    for (size_t i = 0; i < problem->contact_count; i++)
        for (int k = 0; k < problem->contacts[i].point_count; k++, diagonal += 2)
            clab_contact_diagonal(&problem->contacts[i], k, &problem->bodies.view, diagonal);
}

clab_status clab_validate_factors(clab_problem *problem, clab_error *error) {
    CLAB_TRY(check_masses(&problem->bodies.view, error));
    CLAB_TRY(check_contacts(problem, error));
    take_diagonal(problem);
    if (problem->matrix.first_block)
        CLAB_TRY(clab_problem_visit_rows(problem, check_row, problem, error));
    return check_q(problem, error);
}
