/* A problem's bodies, contacts and joints, to and from plain tables. */
#include "dynamics/problem_internal.h"
#include "dynamics/stored_joints.h"

#include <inttypes.h>
#include <string.h>

/* The columns of the tables. */
enum { BODY_A, BODY_B, SHAPE_A, SHAPE_B, COLOR, POINT_COUNT };
enum { NORMAL_X, NORMAL_Y, RESTITUTION };
enum { ANCHOR_AX, ANCHOR_AY, ANCHOR_BX, ANCHOR_BY, DEPTH, TARGET };

/* In a frozen problem, features only say which points are there. */
static const uint32_t FEATURES[] = {[1] = 0xffff0000U, [2] = 0x00010000U};

static double *body_column(const clab_body_store *bodies, size_t column) {
    double *const rest[] = {bodies->ax, bodies->ay, bodies->alpha, bodies->inverse_mass,
                            bodies->inverse_inertia};
    return column < CLAB_STATE_ARRAYS ? bodies->state[column] : rest[column - CLAB_STATE_ARRAYS];
}

static clab_status take_bodies(clab_body_store *bodies, const clab_factors *factors,
                               clab_error *error) {
    const double *table = factors->bodies;
    CLAB_TRY(clab_body_store_allocate(bodies, factors->body_count, 0, error));
    for (size_t body = 0; body < factors->body_count; body++) {
        for (size_t column = 0; column < CLAB_BODY_COLUMNS; column++)
            body_column(bodies, column)[body] = *table++;
        bodies->dynamic_count += bodies->inverse_mass[body] > 0;
    }
    return CLAB_OK;
}

/* The order changes no result, but it does change the use of the cache, and so the times. */
static clab_status take_body_order(clab_body_store *bodies, const clab_factors *factors,
                                   clab_error *error) {
    bool *listed = NULL;
    CLAB_TRY(CLAB_ALLOCATE(listed, bodies->view.count, error));
    size_t count = 0;
    for (; count < factors->dynamic_count; count++) {
        const uint64_t body = (uint64_t)factors->body_order[count];
        if (body >= bodies->view.count || !(bodies->inverse_mass[body] > 0) || listed[body])
            break;
        listed[body] = true;
        bodies->dynamic[count] = (int32_t)body;
    }
    clab_free(listed);
    if (count < bodies->dynamic_count || count < factors->dynamic_count)
        return CLAB_FAIL(error, CLAB_INVALID, "body_order must list each dynamic body once");
    return CLAB_OK;
}

static clab_status take_pair(clab_problem *problem, size_t index, const int64_t *row,
                             clab_error *error) {
    static const char *const NAMES[] = {"body", "body", "shape", "shape", "colour", "point count"};
    const int64_t last_body = (int64_t)problem->bodies.view.count - 1;
    const int64_t most[] = {last_body,           last_body,     CLAB_MAX_SHAPES - 1,
                            CLAB_MAX_SHAPES - 1, CLAB_OVERFLOW, 2};
    for (int column = 0; column < CLAB_PAIR_COLUMNS; column++)
        if (row[column] < (column == POINT_COUNT) || row[column] > most[column])
            return CLAB_FAIL(error, CLAB_INVALID,
                             "row %zu of pairs has the %s %" PRId64 ", which is out of range",
                             index, NAMES[column], row[column]);
    problem->contacts[index].point_count = (int)row[POINT_COUNT];
    problem->contacts[index].pair =
        (clab_pair){(int32_t)row[SHAPE_A], (int32_t)row[SHAPE_B],      (int32_t)row[BODY_A],
                    (int32_t)row[BODY_B],  FEATURES[row[POINT_COUNT]], (uint8_t)row[COLOR]};
    return CLAB_OK;
}

static clab_status take_contacts(clab_problem *problem, const clab_factors *factors,
                                 clab_error *error) {
    const double *row = factors->manifolds;
    CLAB_TRY(CLAB_ALLOCATE(problem->contacts, factors->contact_count, error));
    problem->contact_count = factors->contact_count;
    size_t points = 0;
    for (size_t i = 0; i < factors->contact_count; i++, row += CLAB_MANIFOLD_COLUMNS) {
        CLAB_TRY(take_pair(problem, i, factors->pairs + CLAB_PAIR_COLUMNS * i, error));
        problem->contacts[i].normal = (clab_vec2){row[NORMAL_X], row[NORMAL_Y]};
        problem->contacts[i].restitution = row[RESTITUTION];
        points += (size_t)problem->contacts[i].point_count;
    }
    const size_t bounded = problem->joints.bounded_count;
    if (points + bounded != problem->cone_count && bounded > 0)
        return CLAB_FAIL(
            error, CLAB_INVALID,
            "pairs counts %zu points, and joints %zu limits and motors, but mu has %zu", points,
            bounded, problem->cone_count);
    if (points + bounded != problem->cone_count)
        return CLAB_FAIL(error, CLAB_INVALID, "pairs counts %zu points, but mu has %zu", points,
                         problem->cone_count);
    if (points != factors->point_count)
        return CLAB_FAIL(error, CLAB_INVALID, "points has length %zu, but needs %zu",
                         factors->point_count, points);
    return CLAB_OK;
}

/* The last contacts of the file turn out to be limits and motors. */
static clab_status make_boxes(clab_problem *problem, clab_error *error) {
    const clab_frozen_joints *joints = &problem->joints;
    if (joints->equality_count != problem->equality_count)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "joints counts %zu bilateral rows, but the problem has %zu",
                         joints->equality_count, problem->equality_count);
    CLAB_TRY(CLAB_RESERVE(problem->bounds, joints->row_count, error));
    problem->cone_count -= joints->bounded_count;
    clab_problem_take_joint_laws(problem);
    return CLAB_OK;
}

/* Of what a file has in their blank rows, and as their friction, the boxes keep nothing. */
static void clear_stand_ins(clab_problem *problem) {
    for (size_t i = 0; i < problem->joints.row_count; i++) {
        const size_t row = 2 * problem->cone_count + i;
        problem->friction[row / 2] = 0;
        if (problem->joints.rows[i].joint == CLAB_NO_JOINT)
            problem->q[row] = problem->warm_impulses[row] = 0;
    }
}

static void take_points(clab_problem *problem, const double *row) {
    size_t p = 0;
    for (size_t i = 0; i < problem->contact_count; i++) {
        clab_contact *contact = &problem->contacts[i];
        contact->friction = problem->friction[p];
        for (int k = 0; k < contact->point_count; k++, p++, row += CLAB_POINT_COLUMNS) {
            const double *warm = problem->warm_impulses + 2 * p;
            contact->points[k] = (clab_contact_point){{row[ANCHOR_AX], row[ANCHOR_AY]},
                                                      {row[ANCHOR_BX], row[ANCHOR_BY]},
                                                      row[DEPTH],
                                                      {warm[0], warm[1]}};
            problem->targets[p] = row[TARGET];
        }
    }
}

clab_status clab_problem_adopt_factors(clab_problem *problem, const clab_factors *factors,
                                       clab_error *error) {
    problem->dt = factors->dt;
    problem->step = factors->step;
    CLAB_TRY(take_bodies(&problem->bodies, factors, error));
    CLAB_TRY(take_body_order(&problem->bodies, factors, error));
    CLAB_TRY(clab_stored_joints_take(&problem->joints, factors, &problem->bodies.view, error));
    CLAB_TRY(take_contacts(problem, factors, error));
    CLAB_TRY(make_boxes(problem, error));
    take_points(problem, factors->points);
    CLAB_TRY(clab_validate_factors(problem, error));
    clear_stand_ins(problem);
    clab_matrix_store_destroy(&problem->matrix);
    return CLAB_OK;
}

typedef struct tables {
    double *bodies, *manifolds, *points, *joint_settings;
    int64_t *body_order, *pairs, *joints;
} tables;

static void fill_contact(const tables *self, size_t index, const clab_contact *contact) {
    const clab_pair *pair = &contact->pair;
    const int64_t integers[CLAB_PAIR_COLUMNS] = {pair->body_a,  pair->body_b, pair->shape_a,
                                                 pair->shape_b, pair->color,  contact->point_count};
    const double reals[CLAB_MANIFOLD_COLUMNS] = {contact->normal.x, contact->normal.y,
                                                 contact->restitution};
    memcpy(self->pairs + CLAB_PAIR_COLUMNS * index, integers, sizeof integers);
    memcpy(self->manifolds + CLAB_MANIFOLD_COLUMNS * index, reals, sizeof reals);
}

static void fill_tables(const tables *self, const clab_problem *problem) {
    for (size_t body = 0; body < problem->bodies.view.count; body++)
        for (size_t column = 0; column < CLAB_BODY_COLUMNS; column++)
            self->bodies[CLAB_BODY_COLUMNS * body + column] =
                body_column(&problem->bodies, column)[body];
    for (size_t i = 0; i < problem->bodies.dynamic_count; i++)
        self->body_order[i] = problem->bodies.dynamic[i];
    size_t p = 0;
    for (size_t i = 0; i < problem->contact_count; i++) {
        fill_contact(self, i, &problem->contacts[i]);
        for (int k = 0; k < problem->contacts[i].point_count; k++, p++) {
            const clab_contact_point *at = &problem->contacts[i].points[k];
            const double row[CLAB_POINT_COLUMNS] = {at->anchor_a.x, at->anchor_a.y,
                                                    at->anchor_b.x, at->anchor_b.y,
                                                    at->depth,      problem->targets[p]};
            memcpy(self->points + CLAB_POINT_COLUMNS * p, row, sizeof row);
        }
    }
}

static size_t carve_tables(tables *self, const clab_problem *problem, void *memory) {
    clab_carver carver = {memory, 0};
    CLAB_CARVE(carver, self->bodies, CLAB_BODY_COLUMNS * problem->bodies.view.count);
    CLAB_CARVE(carver, self->body_order, problem->bodies.dynamic_count);
    CLAB_CARVE(carver, self->pairs, CLAB_PAIR_COLUMNS * problem->contact_count);
    CLAB_CARVE(carver, self->manifolds, CLAB_MANIFOLD_COLUMNS * problem->contact_count);
    CLAB_CARVE(carver, self->points, CLAB_POINT_COLUMNS * problem->cone_count);
    CLAB_CARVE(carver, self->joints, CLAB_JOINT_COLUMNS * problem->joints.count);
    CLAB_CARVE(carver, self->joint_settings, CLAB_JOINT_SETTING_COLUMNS * problem->joints.count);
    return carver.used;
}

clab_status clab_problem_factors(const clab_problem *problem, clab_factors *factors,
                                 clab_error *error) {
    *factors = (clab_factors){0};
    if (!clab_problem_has_bodies(problem))
        return CLAB_OK;
    tables self;
    unsigned char *memory = NULL;
    CLAB_TRY(CLAB_ALLOCATE(memory, carve_tables(&self, problem, NULL), error));
    carve_tables(&self, problem, memory);
    fill_tables(&self, problem);
    clab_stored_joints_fill(&problem->joints, self.joints, self.joint_settings);
    *factors = (clab_factors){.dt = problem->dt,
                              .joint_push = problem->joints.push,
                              .step = problem->step,
                              .body_count = problem->bodies.view.count,
                              .dynamic_count = problem->bodies.dynamic_count,
                              .contact_count = problem->contact_count,
                              .point_count = problem->cone_count,
                              .joint_count = problem->joints.count,
                              .bodies = self.bodies,
                              .manifolds = self.manifolds,
                              .points = self.points,
                              .joint_settings = self.joint_settings,
                              .body_order = self.body_order,
                              .pairs = self.pairs,
                              .joints = self.joints,
                              .memory = memory};
    return CLAB_OK;
}
