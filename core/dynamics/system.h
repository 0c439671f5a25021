/* What the solvers in this tree work on, in a step and in a frozen problem alike. */
#ifndef CLAB_DYNAMICS_SYSTEM_H
#define CLAB_DYNAMICS_SYSTEM_H

#include "collision/pairs.h"
#include "dynamics/joint_store.h"

#include <contactlab/solver.h>

typedef struct clab_system {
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
} clab_system;

static inline clab_graph clab_system_graph(const clab_system *system) {
    const clab_joint_store *joints = system->joints;
    return (clab_graph){.sets = {{system->pairs->slots.pairs, system->pairs->slots.count},
                                 {joints ? joints->edges : NULL, joints ? 1 + joints->count : 0}},
                        .version = system->pairs->version,
                        .body_count = system->bodies->count,
                        .inverse_mass = system->bodies->inverse_mass,
                        .dynamic = system->dynamic,
                        .dynamic_count = system->dynamic_count,
                        .step = system->step,
                        .team = system->team};
}

const clab_system *clab_step_system(clab_step *step);

/* The pairs' rows start with the warm impulses. NULL for a problem without bodies. */
const clab_system *clab_solve_system(const clab_solve *solve);

/* clab_solve_continue, for a solver that keeps its impulses in the pairs' rows. */
bool clab_solve_continue_from_rows(clab_solve *solve);

#endif
