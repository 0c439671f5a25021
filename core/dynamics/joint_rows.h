/* A joint as the rows of views.h, in double. */
#ifndef CLAB_DYNAMICS_JOINT_ROWS_H
#define CLAB_DYNAMICS_JOINT_ROWS_H

#include "dynamics/contact.h"
#include "dynamics/joint_store.h"

/* Two locks, a spring, a motor and two limits. */
enum { CLAB_MOST_JOINT_ROWS = 6 };

typedef struct clab_joint_row {
    clab_row_role role;
    int32_t body_a, body_b;
    clab_vec2 direction;
    double lever_a, lever_b;
    double error, speed, most_force, stiffness, damping, impulse;

    /* Which of the joint's six impulses it has a share in, and with which sign. */
    int source;
    double sign;
} clab_joint_row;

/* Of a joint that has been placed. Returns how many. */
size_t clab_joint_rows_of(const clab_joint_store *store, size_t joint, const clab_bodies *bodies,
                          clab_joint_row rows[CLAB_MOST_JOINT_ROWS]);

/* Gives a joint the impulses of its rows. */
void clab_joint_take_impulses(const clab_joint_store *store, size_t joint,
                              const clab_joint_row *rows, size_t count);

/* J v, the row's diagonal of W = J M^-1 J^T, and v += M^-1 J^T impulse. */
double clab_joint_row_velocity(const clab_joint_row *row, const clab_velocity *velocities);
double clab_joint_row_response(const clab_joint_row *row, const clab_bodies *bodies);
void clab_joint_row_apply(const clab_joint_row *row, double impulse, const clab_bodies *bodies,
                          clab_velocity *velocities);

/* Whether some impulse is not finite. `body` gets a dynamic one of its joint. */
bool clab_joint_store_find_unsound(const clab_joint_store *store, const clab_bodies *bodies,
                                   size_t *body);

#endif
