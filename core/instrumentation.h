/* What the programs of bench/ need of the library beyond its public headers. They include no other
 * header of it. This one is not installed, and is free to change. */
#ifndef CLAB_INSTRUMENTATION_H
#define CLAB_INSTRUMENTATION_H

#include <contactlab/world.h>

/* What a descriptor says that its solver can do, and what may be tuned. Each of these takes a
 * preset too, and a descriptor of any earlier release. */

enum { CLAB_NO_PARAMETER = -1 };

/* Fails with CLAB_UNSUPPORTED, naming the first of the capabilities that the solver lacks. */
clab_status clab_solver_require(const clab_solver_config *config, uint64_t capabilities,
                                clab_error *error);

/* Indices in the table of parameters, or CLAB_NO_PARAMETER. */
int clab_solver_parameter(const clab_solver *solver, const char *name);
int clab_solver_work(const clab_solver *solver);

/* The tunables in turn, then NULL. */
const clab_tunable *clab_solver_tunable(const clab_solver *solver, size_t index);

/* Whether the solver has this parameter, and it can take every value of the range. */
clab_status clab_solver_check_tunable(const clab_solver *solver, const clab_tunable *tunable,
                                      clab_error *error);

/* What runs when `asked` is asked for: an engine has its own precision and limit on threads. */
clab_execution clab_solver_execution(const clab_solver *solver, clab_execution asked);

/* Fails for an engine, saying that it cannot do `what`. */
clab_status clab_refuse_engine(const clab_solver_config *config, const char *what,
                               clab_error *error);

/* The threads of a step meet hundreds of times, and each meeting would wait for the scheduler if
 * they had to share processors. So no more run than this: one for each processor that the caller
 * may use, unless OMP_NUM_THREADS asks for more or OMP_THREAD_LIMIT for fewer. */
int clab_most_threads(void);

/* How many run when so many are asked for. */
int clab_threads_used(int asked);

typedef struct clab_divergence {
    uint64_t step; /* counted from 1 */
    size_t body;
    const char *cause; /* constant text, which follows "body 3"; NULL if nothing diverged */
} clab_divergence;

/* Of the last step, if that gave CLAB_DIVERGED. A solver that returns it itself names no body. */
clab_divergence clab_world_divergence(const clab_world *world);

#endif
