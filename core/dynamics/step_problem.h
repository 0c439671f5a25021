/* Lets a solver that only knows how to solve a frozen problem take a whole step. */
#ifndef CLAB_DYNAMICS_STEP_PROBLEM_H
#define CLAB_DYNAMICS_STEP_PROBLEM_H

#include <contactlab/problem.h>

typedef struct clab_step_rule {
    double slop, max_push; /* of the targets: see target.h */
    bool gravity_correction;
    double tolerance; /* on the residual, m/s */
    int max_iterations;
    bool keeps_best; /* of the iterates, in place of the last */
} clab_step_rule;

/* Freezes the running step, in double, and has the solver's own `solve` iterate on it. Then it
 * leaves the targets, the impulses and the new velocities. The solver must have an `advance`. With
 * a margin it must ask to carry one double for each point, for the speed of approach. */
clab_status clab_step_by_solving(clab_step *step, const clab_step_rule *rule, clab_error *error);

#endif
