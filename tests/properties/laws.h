/* What must hold after any step of any solver. It is all worked out here, from the scene and the
 * public views. */
#ifndef CLAB_TESTS_PROPERTIES_LAWS_H
#define CLAB_TESTS_PROPERTIES_LAWS_H

#include <contactlab/world.h>

typedef struct motion {
    double vx, vy, omega;
} motion;

/* A method that bounds friction, and then lowers the normal impulse, may end outside the cone. */
typedef enum friction_turn { FRICTION_LAST, FRICTION_BEFORE_NORMALS } friction_turn;

typedef struct observed_step {
    const clab_scene *scene;
    const motion *before; /* of each body, once it is damped */
    const clab_bodies *bodies;
    const clab_contacts *contacts;
    const clab_joint_rows *joints;
    double dt, time;
    double rounding; /* relative, that a step in this precision may gather */
    bool rigid;      /* the solver has a residual, and so works by impulses */
    friction_turn friction;
} observed_step;

/* NULL, or the first law that the step broke. */
const char *broken_law(const observed_step *step);

#endif
