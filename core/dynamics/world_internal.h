/* The inside of a world, shared by the files that implement world.h and problem.h. */
#ifndef CLAB_DYNAMICS_WORLD_INTERNAL_H
#define CLAB_DYNAMICS_WORLD_INTERNAL_H

#include "collision/broadphase.h"
#include "collision/collider.h"
#include "collision/validation.h"
#include "dynamics/body_store.h"
#include "dynamics/contact.h"
#include "dynamics/contact_view.h"
#include "dynamics/divergence.h"
#include "dynamics/engine.h"
#include "dynamics/joint_view.h"
#include "dynamics/stores.h"

#include <contactlab/world.h>

/* What an audited step keeps. */
typedef struct clab_audit {
    bool on;
    bool kept;                      /* by the last step */
    clab_velocity *free_velocities; /* with this step's accelerations, before any impulse */
    double *targets;                /* two for each slot */
} clab_audit;

/* The steps since dt last changed. Time is counted from their start, since a running sum would
 * gather rounding errors. */
typedef struct clab_stretch {
    uint64_t start_step;
    double start_time, dt;
} clab_stretch;

static inline double clab_stretch_time(const clab_stretch *stretch, uint64_t steps) {
    return stretch->start_time + (double)(steps - stretch->start_step) * stretch->dt;
}

struct clab_step {
    clab_world *world;
    clab_stores stores;
    bool viewed,
        joints_viewed; /* the solver asked for the public view of the contacts, or joints */
};

struct clab_world {
    clab_team team;
    const clab_scene *scene;
    clab_solver_config config;
    clab_isa isa;
    clab_solver_needs needs;
    void *solver_state;
    bool solver_created;
    const clab_engine *engine; /* if not NULL, the parts for collision stay empty */

    clab_body_store bodies;
    bool forces_applied;
    uint64_t ordered_at; /* the tree's sort that the list of dynamic bodies follows */

    clab_broadphase broadphase;
    clab_collider collider;
    clab_pairs pairs;
    clab_sorter sorter;
    clab_contact_view view;
    clab_validator validator;

    clab_joint_store joints;
    clab_joint_view joint_view;

    int lanes; /* of the kernel that the solver ran last; 0 if it has run none */
    clab_audit audit;
    clab_world_stats stats;
    clab_stretch stretch;
    bool broken; /* a step failed halfway */
    clab_divergence divergence;
};

/* Sees an audited step after collision detection, before the solver's `step`. */
typedef clab_status clab_step_hook(void *context, const clab_step *step, clab_error *error);

/* clab_world_step, with a hook or NULL. */
clab_status clab_world_step_with(clab_world *world, double dt, clab_step_hook *hook, void *context,
                                 clab_error *error);

/* Brings the frames and the joints up to the bodies' poses. */
clab_status clab_world_place(clab_world *world, clab_error *error);

/* Keeps the velocities before any impulse, and makes room for the targets. */
clab_status clab_step_start_audit(clab_step *step, clab_error *error);

/* Calls the solver's `create` and checks what it asks for. */
clab_status clab_solver_start(const clab_solver_config *config, clab_solver_setup setup,
                              clab_solver_needs *needs, void **state, clab_error *error);

#endif
