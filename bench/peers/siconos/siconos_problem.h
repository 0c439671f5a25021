/* A frozen problem in the structures of Siconos. */
#ifndef CLAB_PEERS_SICONOS_PROBLEM_H
#define CLAB_PEERS_SICONOS_PROBLEM_H

#include <FrictionContactProblem.h>
#include <NumericsMatrix.h>
#include <SparseBlockMatrix.h>
#include <contactlab/problem.h>

/* It points into itself, so it must not be moved. */
typedef struct siconos_problem {
    FrictionContactProblem contact;
    NumericsMatrix matrix;
    SparseBlockStructuredMatrix blocks;
    double *entries, *dense;
    double *velocities; /* room for those that Siconos writes */
    void *arrays[16];   /* all that was allocated, then NULL */
} siconos_problem;

/* Copies a problem whose matrix is `matrix`. Release it whether or not this succeeds. */
clab_status siconos_problem_fill(siconos_problem *self, const clab_problem *problem,
                                 const clab_matrix *matrix, bool dense, clab_error *error);
void siconos_problem_release(siconos_problem *self);

#endif
