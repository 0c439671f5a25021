/* What a descriptor says that its solver can do, and what may be tuned. Each function takes a
 * preset too, and a descriptor of any earlier release. */
#ifndef CLAB_DYNAMICS_ABILITIES_H
#define CLAB_DYNAMICS_ABILITIES_H

#include <contactlab/solver.h>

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

/* Checks the work and every tunable, of a solver whose parameters are sound. */
clab_status clab_solver_check_abilities(const clab_solver *solver, clab_error *error);

#endif
