#include "dynamics/frozen_joints.h"

#include "common/rotation.h"

/* A spring gives way at most this many times as readily as its bodies, so that one of next to no
 * stiffness has a finite compliance. */
static const double MOST_COMPLIANCE = 1e30;

void clab_frozen_joints_destroy(clab_frozen_joints *self) {
    clab_free(self->definitions);
    clab_free(self->rows);
}

static clab_status place(const clab_joint_store *store, const clab_frames *frames,
                         clab_error *error) {
    for (size_t body = 0; body < frames->bodies->count; body++)
        clab_sine_cosine(frames->bodies->angle[body], &frames->sine[body], &frames->cosine[body]);
    clab_team alone = {0};
    const clab_status status = clab_team_create(&alone, 1, error);
    if (status == CLAB_OK)
        clab_joint_store_place(store, frames, &alone);
    clab_team_destroy(&alone);
    return status;
}

clab_status clab_frozen_joints_place(const clab_frozen_joints *self, const clab_bodies *bodies,
                                     clab_precision precision, clab_joint_store *store,
                                     clab_error *error) {
    CLAB_TRY(clab_joint_store_create(store, self->definitions, self->count, bodies, precision, 0,
                                     error));
    clab_frames frames = {.bodies = bodies};
    CLAB_TRY(CLAB_ALLOCATE(frames.cosine, 2 * bodies->count, error));
    frames.sine = frames.cosine + bodies->count;
    const clab_status status = place(store, &frames, error);
    clab_free(frames.cosine);
    return status;
}

/* p = -dt (k (error + dt v) + c v) is v + p / (dt (k dt + c)) = -k error / (k dt + c). */
static void soften(clab_frozen_row *row, double dt) {
    const clab_joint_row *spring = &row->jacobian;
    const double resistance =
        fmax(spring->stiffness * dt + spring->damping, 1 / (MOST_COMPLIANCE * row->diagonal * dt));
    row->target = -spring->stiffness * spring->error / resistance;
    row->compliance = 1 / (dt * resistance);
    row->diagonal += row->compliance;
}

/* The targets are those of kit/rigid_joints.h: a limit may be reached within dt. */
static clab_frozen_row freeze_row(const clab_joint_row *given, size_t joint, double push,
                                  const clab_bodies *bodies, double dt) {
    clab_frozen_row row = {*given, (int32_t)joint, .target = -push * given->error / dt,
                           .diagonal = clab_joint_row_response(given, bodies),
                           .bounds = {-INFINITY, INFINITY}};
    if (given->role == CLAB_ROLE_SPRING) {
        soften(&row, dt);
    } else if (given->role == CLAB_ROLE_MOTOR) {
        row.target = given->speed;
        row.bounds = (clab_row_bounds){-dt * given->most_force, dt * given->most_force};
    } else if (given->role == CLAB_ROLE_LIMIT) {
        row.target = fmin(row.target, -given->error / dt);
        row.bounds.lower = 0;
    }
    return row;
}

/* It has its partner's diagonal, which leaves their block as well conditioned as can be. */
static clab_frozen_row blank_beside(const clab_frozen_row *partner) {
    const clab_joint_row none = {.body_a = partner->jacobian.body_a,
                                 .body_b = partner->jacobian.body_b};
    return (clab_frozen_row){none, CLAB_NO_JOINT, .compliance = partner->diagonal,
                             .diagonal = partner->diagonal};
}

static bool is_bounded(const clab_joint_row *row) {
    return row->role == CLAB_ROLE_MOTOR || row->role == CLAB_ROLE_LIMIT;
}

static void count_rows(clab_frozen_joints *self, const clab_joint_store *store,
                       const clab_bodies *bodies) {
    for (size_t joint = 0; joint < self->count; joint++) {
        clab_joint_row rows[CLAB_MOST_JOINT_ROWS];
        const size_t count = clab_joint_rows_of(store, joint, bodies, rows);
        for (size_t k = 0; k < count; k++)
            ++*(is_bounded(&rows[k]) ? &self->bounded_count : &self->equality_count);
    }
    self->row_count = 2 * self->bounded_count + clab_round_up(self->equality_count, 2);
}

static void fill_rows(const clab_frozen_joints *self, const clab_joint_store *store,
                      const clab_bodies *bodies, double dt) {
    clab_frozen_row *block = self->rows;
    clab_frozen_row *equality = self->rows + 2 * self->bounded_count;
    for (size_t joint = 0; joint < self->count; joint++) {
        clab_joint_row rows[CLAB_MOST_JOINT_ROWS];
        const size_t count = clab_joint_rows_of(store, joint, bodies, rows);
        for (size_t k = 0; k < count; k++) {
            const clab_frozen_row row = freeze_row(&rows[k], joint, self->push, bodies, dt);
            if (is_bounded(&rows[k])) {
                const bool second = rows[k].role == CLAB_ROLE_MOTOR;
                block[second] = row;
                block[!second] = blank_beside(&row);
                block += 2;
            } else {
                *equality++ = row;
            }
        }
    }
    if (self->equality_count % 2)
        *equality = blank_beside(equality - 1);
}

clab_status clab_frozen_joints_list(clab_frozen_joints *self, const clab_bodies *bodies, double dt,
                                    clab_error *error) {
    if (self->count == 0)
        return CLAB_OK;
    clab_joint_store store = {0};
    clab_status status = clab_frozen_joints_place(self, bodies, CLAB_F64, &store, error);
    if (status == CLAB_OK) {
        count_rows(self, &store, bodies);
        status = CLAB_ALLOCATE(self->rows, self->row_count, error);
    }
    if (status == CLAB_OK)
        fill_rows(self, &store, bodies, dt);
    clab_joint_store_destroy(&store);
    return status;
}

static double stored_impulse(const clab_frozen_row *row, const clab_joint_store *store) {
    return clab_joint_get(store, (size_t)row->joint, clab_impulse_field(row->jacobian.source));
}

static void store_impulse(const clab_frozen_row *row, const clab_joint_store *store, double value) {
    clab_joint_set(store, (size_t)row->joint, clab_impulse_field(row->jacobian.source), value);
}

/* The two ends of a limit share one stored impulse, whose sign says which of them pushes. */
void clab_frozen_joints_read(const clab_frozen_joints *self, const clab_joint_store *store,
                             double *impulses) {
    for (size_t i = 0; i < self->row_count; i++) {
        const clab_frozen_row *row = &self->rows[i];
        const double impulse =
            row->joint == CLAB_NO_JOINT ? 0 : row->jacobian.sign * stored_impulse(row, store);
        impulses[i] = row->jacobian.role == CLAB_ROLE_LIMIT && impulse <= 0 ? 0 : impulse;
    }
}

void clab_frozen_joints_write(const clab_frozen_joints *self, const double *impulses,
                              const clab_joint_store *store) {
    for (size_t i = 0; i < self->row_count; i++)
        if (self->rows[i].joint != CLAB_NO_JOINT)
            store_impulse(&self->rows[i], store, 0);
    for (size_t i = 0; i < self->row_count; i++) {
        const clab_frozen_row *row = &self->rows[i];
        if (row->joint != CLAB_NO_JOINT)
            store_impulse(row, store,
                          stored_impulse(row, store) + row->jacobian.sign * impulses[i]);
    }
}

void clab_frozen_joints_apply(const clab_frozen_joints *self, const double *impulses,
                              const clab_bodies *bodies, clab_velocity *velocities) {
    for (size_t i = 0; i < self->row_count; i++)
        clab_joint_row_apply(&self->rows[i].jacobian, impulses[i], bodies, velocities);
}
