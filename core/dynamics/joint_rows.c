#include "dynamics/joint_rows.h"

#include "common/vec2.h"
#include <contactlab/kit/joint_frame.h>

double clab_joint_row_velocity(const clab_joint_row *row, const clab_velocity *velocities) {
    const clab_velocity *a = &velocities[row->body_a], *b = &velocities[row->body_b];
    return vec2_dot(row->direction, vec2_sub(b->linear, a->linear)) +
           (row->lever_b * b->angular - row->lever_a * a->angular);
}

double clab_joint_row_response(const clab_joint_row *row, const clab_bodies *bodies) {
    const int32_t a = row->body_a, b = row->body_b;
    return (bodies->inverse_mass[a] + bodies->inverse_mass[b]) *
               vec2_dot(row->direction, row->direction) +
           bodies->inverse_inertia[a] * row->lever_a * row->lever_a +
           bodies->inverse_inertia[b] * row->lever_b * row->lever_b;
}

void clab_joint_row_apply(const clab_joint_row *row, double impulse, const clab_bodies *bodies,
                          clab_velocity *velocities) {
    const int32_t ends[2] = {row->body_a, row->body_b};
    const double levers[2] = {row->lever_a, row->lever_b};
    for (int side = 0; side < 2; side++) {
        const double own = side ? impulse : -impulse;
        clab_velocity *v = &velocities[ends[side]];
        v->linear =
            vec2_add(v->linear, vec2_scale(bodies->inverse_mass[ends[side]] * own, row->direction));
        v->angular += bodies->inverse_inertia[ends[side]] * levers[side] * own;
    }
}

/* The rows of one joint while they are listed. */
typedef struct listing {
    const clab_joint_store *store;
    size_t joint;
    const clab_bodies *bodies;
    joint_frame frame;
    clab_joint_row *rows;
    size_t count;
} listing;

static double field(const listing *self, int at) {
    return clab_joint_get(self->store, self->joint, at);
}

static lanes2 two_fields(const listing *self, int at) {
    return (lanes2){field(self, at), field(self, at + 1)};
}

static joint_frame read_frame(const listing *self, unsigned features) {
    const joint_pose pose = {
        two_fields(self, CLAB_JOINT_ARMS), two_fields(self, CLAB_JOINT_ARMS + 2),
        two_fields(self, CLAB_JOINT_GAP),  field(self, CLAB_JOINT_GAP + 2),
        field(self, CLAB_JOINT_GAP + 3),   two_fields(self, CLAB_JOINT_AXIS),
        (features & CLAB_SLIDES) != 0,     (features & CLAB_SPANS) != 0};
    return frame_of(&pose, features);
}

/* Writes the next row, on one coordinate. It counts only if it can move a body. */
static clab_joint_row *add_row(listing *self, clab_row_role role, int source, int coordinate,
                               double sign) {
    const joint_frame *f = &self->frame;
    const struct {
        double x, y, lever_a, lever_b, position;
    } on[] = {{f->axis.x, f->axis.y, f->lever_a.x, f->lever_b.x, f->position.along},
              {-f->axis.y, f->axis.x, f->lever_a.y, f->lever_b.y, f->position.across},
              {0, 0, 1, 1, f->position.angle}};
    const clab_edge *edge = &self->store->edges[1 + self->joint];
    const double impulse = sign * field(self, clab_impulse_field(source));
    clab_joint_row *row = &self->rows[self->count];
    *row = (clab_joint_row){role,
                            edge->body_a,
                            edge->body_b,
                            {sign * on[coordinate].x, sign * on[coordinate].y},
                            sign * on[coordinate].lever_a,
                            sign * on[coordinate].lever_b,
                            role == CLAB_ROLE_MOTOR ? 0 : sign * on[coordinate].position,
                            .impulse = role == CLAB_ROLE_LIMIT ? fmax(impulse, 0) : impulse,
                            .source = source,
                            .sign = sign};
    const double *turning = self->bodies->inverse_inertia;
    self->count += coordinate != CLAB_ANGLE || turning[edge->body_a] + turning[edge->body_b] > 0;
    return row;
}

static void add_spring(listing *self, int coordinate) {
    clab_joint_row *row = add_row(self, CLAB_ROLE_SPRING, CLAB_SPRING, coordinate, 1);
    const double mass = 1 / fmax(clab_joint_row_response(row, self->bodies), TINY);
    const double frequency = field(self, CLAB_JOINT_COIL);
    row->error -= field(self, CLAB_JOINT_COIL + 2);
    row->stiffness = mass * frequency * frequency;
    row->damping = 2 * mass * field(self, CLAB_JOINT_COIL + 1) * frequency;
}

static void add_drives(listing *self, unsigned features) {
    const int driven = features & CLAB_FREE_ALONG ? CLAB_ALONG : CLAB_ANGLE;
    if (features & CLAB_HAS_SPRING)
        add_spring(self, driven);
    if (features & CLAB_HAS_MOTOR) {
        clab_joint_row *row = add_row(self, CLAB_ROLE_MOTOR, CLAB_MOTOR,
                                      features & CLAB_MOTOR_ALONG ? CLAB_ALONG : CLAB_ANGLE, 1);
        row->speed = field(self, CLAB_JOINT_BOUNDS + 2);
        row->most_force = field(self, CLAB_JOINT_BOUNDS + 3);
    }
    for (int end = 0; end < 2 && (features & CLAB_HAS_LIMITS); end++) {
        clab_joint_row *row = add_row(self, CLAB_ROLE_LIMIT, CLAB_LIMIT_STOP, driven, end ? -1 : 1);
        row->error -= row->sign * field(self, CLAB_JOINT_BOUNDS + end);
    }
}

size_t clab_joint_rows_of(const clab_joint_store *store, size_t joint, const clab_bodies *bodies,
                          clab_joint_row rows[CLAB_MOST_JOINT_ROWS]) {
    const unsigned features = store->edges[1 + joint].features;
    listing self = {store, joint, bodies, .rows = rows};
    self.frame = read_frame(&self, features);
    const bool locked[] = {!(features & CLAB_FREE_ALONG), !(features & CLAB_SPANS),
                           features & CLAB_LOCKS_ANGLE};
    for (int coordinate = CLAB_ALONG; coordinate <= CLAB_ANGLE; coordinate++)
        if (locked[coordinate])
            add_row(&self, CLAB_ROLE_LOCK, coordinate, coordinate, 1);
    add_drives(&self, features);
    return self.count;
}

void clab_joint_take_impulses(const clab_joint_store *store, size_t joint,
                              const clab_joint_row *rows, size_t count) {
    double sums[CLAB_JOINT_IMPULSES] = {0};
    for (size_t i = 0; i < count; i++)
        sums[rows[i].source] += rows[i].sign * rows[i].impulse;
    for (int source = 0; source < CLAB_JOINT_IMPULSES; source++)
        clab_joint_set(store, joint, clab_impulse_field(source), sums[source]);
}

bool clab_joint_store_find_unsound(const clab_joint_store *store, const clab_bodies *bodies,
                                   size_t *body) {
    for (size_t i = 0; i < store->count; i++) {
        const clab_edge *edge = &store->edges[1 + i];
        for (int source = 0; source < CLAB_JOINT_IMPULSES; source++) {
            if (isfinite(clab_joint_get(store, i, clab_impulse_field(source))))
                continue;
            *body = (size_t)(bodies->inverse_mass[edge->body_b] > 0 ? edge->body_b : edge->body_a);
            return true;
        }
    }
    return false;
}
