/* The group /contactlab of a problem file: what a problem has beyond FCLIB's W, q and mu. */
#ifndef CLAB_FORMATS_PROBLEM_EXTRAS_H
#define CLAB_FORMATS_PROBLEM_EXTRAS_H

#include "formats/hdf5_output.h"

#include <contactlab/problem.h>

/* Checks the version too. Without the group, `warm` stays as it is. */
clab_status problem_extras_read_warm(hdf5_input *file, size_t points, const double **warm,
                                     clab_error *error);

/* Adds the bodies, if there are any, to the bare problem of the same file. After a failure the
 * problem can only be destroyed. */
clab_status problem_extras_read_factors(hdf5_input *file, clab_problem *problem, clab_error *error);

clab_status problem_extras_write(hdf5_output *file, const clab_problem *problem, clab_error *error);

#endif
