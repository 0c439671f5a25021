/* Bodies, contacts and joints as plain arrays. The library owns these structs and may add fields to
 * them. Units are SI. A tangent is its normal turned by +90 degrees. */
#ifndef CONTACTLAB_VIEWS_H
#define CONTACTLAB_VIEWS_H

#include <stddef.h>
#include <stdint.h>

/* Indexed by body. Positions and velocities are those of the centre of mass. */
typedef struct clab_bodies {
    size_t count;
    double *x, *y, *angle;
    double *vx, *vy, *omega;
    const double *ax, *ay, *alpha;                /* gravity and applied forces, as acceleration */
    const double *inverse_mass, *inverse_inertia; /* 0 for what cannot be moved or turned */
    unsigned char *carry; /* the solver's body_carry bytes for each body; zeros at the start */
} clab_bodies;

/* Manifolds and their points, sorted by colour and then by shapes. */
typedef struct clab_contacts {
    /* Indexed by manifold. */
    size_t count;
    const int32_t *body_a, *body_b, *shape_a, *shape_b;
    const double *normal_x, *normal_y; /* from a to b */
    const double *friction, *restitution;
    const int32_t *first_point; /* manifold i has points first_point[i] to first_point[i + 1] - 1 */

    /* Colour c is manifolds first_of_color[c] to first_of_color[c + 1] - 1. No two of them share
     * a dynamic body, so they may be solved at the same time. */
    size_t color_count;
    const int32_t *first_of_color;

    /* Indexed by point. */
    size_t point_count;
    const double *anchor_ax, *anchor_ay; /* from body a's centre to the point, in world axes */
    const double *anchor_bx, *anchor_by;
    const double *depth; /* positive in overlap */
    const uint16_t *feature;
    double *normal_impulse, *tangent_impulse; /* on body b, over a whole step */
    double *target;                           /* the normal velocity that the solver aims at */
    unsigned char *carry; /* the solver's point_carry bytes for each point; zeros in a new one */
} clab_contacts;

/* What a row of a joint asks of its velocity v and its impulse p, in a step of dt. */
typedef enum clab_row_role {
    CLAB_ROLE_LOCK,   /* `error` is to stay 0 */
    CLAB_ROLE_SPRING, /* p = -dt (stiffness (error + dt v) + damping v) */
    CLAB_ROLE_MOTOR,  /* v = speed, as far as |p| <= dt most_force allows */
    CLAB_ROLE_LIMIT   /* `error` is to stay from 0 up, with p >= 0 */
} clab_row_role;

/* The joints as rows of their Jacobian, at the poses of the step's contacts. A row's velocity is
 *
 *     v = direction . (vb - va) + lever_b omega_b - lever_a omega_a,
 *
 * the rate at which its `error` grows. An impulse p adds p direction to b's momentum and p lever_b
 * to its angular momentum, and takes p direction and p lever_a from a's. A joint always has the
 * same rows. One that could move neither body is left out. */
typedef struct clab_joint_rows {
    /* Indexed by the scene's joints. */
    size_t joint_count;
    const int32_t *body_a, *body_b;
    const int32_t *first_row; /* joint i has rows first_row[i] to first_row[i + 1] - 1 */
    unsigned char *carry; /* the solver's joint_carry bytes for each joint; zeros at the start */

    /* Indexed by row. What does not apply to its role is 0. */
    size_t count;
    const uint8_t *role;
    const double *direction_x, *direction_y, *lever_a, *lever_b;
    const double *error; /* m, or rad where the direction is zero */
    const double *speed, *most_force;
    const double *stiffness, *damping;
    double *impulse; /* over a whole step */
} clab_joint_rows;

#endif
