/* What every solver on the vector path keeps, and the descriptor functions that they share. */
#ifndef CLAB_SHARED_HOST_H
#define CLAB_SHARED_HOST_H

#include "dynamics/system.h"
#include "graph/crew.h"
#include "support/variant.h"

#define CLAB_KEEP_PARAMETER(metres)                                                                \
    {                                                                                              \
        "keep", CLAB_PARAMETER_REAL, metres, 0, 1e3,                                               \
            "keep a manifold until its bodies have moved this far, m; 0 never does", NULL          \
    }

/* One compiled variant of a solver. The context of `solve_group` is a clab_host. */
typedef struct clab_solver_kernel {
    int lanes;
    clab_group_work *solve_group;
} clab_solver_kernel;

/* How a solver takes a problem that has no bodies: by a loop over bare.h, or by a kernel that sets
 * itself up. With neither it refuses. */
struct clab_bare;
typedef clab_status (*clab_matrix_kernel)(const double *values, clab_solve *solve,
                                          clab_error *error);
typedef struct clab_matrix_form {
    void (*iterate)(const struct clab_bare *bare);
    size_t point_bytes; /* of the loop's own memory, for each point */
    clab_matrix_kernel kernel;
} clab_matrix_form;

/* What a solver's file tells its host. */
typedef struct clab_method {
    const clab_solver_kernel *variants[CLAB_VARIANT_COUNT]; /* from CLAB_VARIANTS */
    clab_matrix_form matrix_form;
    /* It takes some decision for all contacts at once. Groups vary with the threads, so it then
     * gets the whole world as one. */
    bool whole;
} clab_method;

typedef struct clab_host {
    double values[CLAB_MAX_PARAMETERS];
    const clab_solver_kernel *kernel;
    clab_matrix_form matrix_form;
    const clab_system *system; /* of the running step or solve */
    clab_layout layout;
} clab_host;

/* Leaves a clab_host in `state`. An order that is not coloured gets the scalar variant. */
clab_status clab_host_create(const clab_solver_setup *setup, const clab_method *method,
                             clab_order order, void **state, clab_error *error);
void clab_host_destroy(void *state);
clab_status clab_host_step(void *state, clab_step *step, clab_error *error);
clab_status clab_host_solve(void *state, clab_solve *solve, clab_error *error);

/* For a solver that integrates group by group, which leaves these out. */
void clab_move_kinematic_bodies(const clab_system *system);

/* clab_host_step, and then that. */
clab_status clab_host_step_and_move(void *state, clab_step *step, clab_error *error);

/* Explicit Euler, as an `advance`: x += v dt with the old v, then v += a dt. */
void clab_explicit_euler(void *state, clab_step *step);

#endif
