/* What a step or a frozen problem has for the vector path, which shows it as a clab_system. */
#ifndef CLAB_DYNAMICS_STORES_H
#define CLAB_DYNAMICS_STORES_H

#include "collision/pairs.h"
#include "dynamics/joint_store.h"

#include <contactlab/solver.h>

typedef struct clab_stores {
    const clab_bodies *bodies;
    const clab_pairs *pairs;
    const clab_joint_store *joints; /* NULL if there are none */
    double joint_push;              /* as in clab_solver_needs, or as the frozen problem has it */
    clab_team *team;
    double dt;
    uint64_t step;

    /* Every dynamic body once, neighbours near each other; and the kinematic bodies. */
    const int32_t *dynamic, *kinematic;
    size_t dynamic_count, kinematic_count;

    /* Two for each slot. A frozen problem gives them. A step leaves them here, unless it is NULL.
     */
    double *targets;
    clab_solve *frozen; /* NULL in a step */
} clab_stores;

static inline clab_graph clab_stores_graph(const clab_stores *stores) {
    const clab_joint_store *joints = stores->joints;
    return (clab_graph){.sets = {{stores->pairs->slots.pairs, stores->pairs->slots.count},
                                 {joints ? joints->edges : NULL, joints ? 1 + joints->count : 0}},
                        .version = stores->pairs->version,
                        .body_count = stores->bodies->count,
                        .inverse_mass = stores->bodies->inverse_mass,
                        .dynamic = stores->dynamic,
                        .dynamic_count = stores->dynamic_count,
                        .step = stores->step,
                        .team = stores->team};
}

/* The pairs' rows start with the warm impulses. NULL for a problem without bodies. */
const clab_stores *clab_solve_stores(const clab_solve *solve);

#endif
