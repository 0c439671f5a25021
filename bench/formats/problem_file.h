/* Frozen problems in FCLIB's HDF5 format: see docs/problems.md. Use it from one thread only. */
#ifndef CLAB_FORMATS_PROBLEM_FILE_H
#define CLAB_FORMATS_PROBLEM_FILE_H

#include "base/list.h"

#include <contactlab/problem.h>

/* Whether the path is meant as a problem file, by its name (.hdf5, .h5) or by its first bytes. */
bool problem_file_named_by(const char *path);

bool problem_folder_named_by(const char *path);

/* Adds the paths of the problem files in and under a folder, by name. It fails if there are none.
 */
clab_status problem_folder_list(const char *path, list *files, clab_error *error);

/* Reads the local or the global form. Free the problem with clab_problem_destroy. */
clab_status problem_file_read(const char *path, clab_problem **problem, clab_error *error);

typedef struct problem_extras {
    bool local, global; /* the forms that the file has */
    double *solution;   /* its impulses, or NULL. Pass it to clab_free */
} problem_extras;

clab_status problem_file_describe(const char *path, clab_problem **problem, problem_extras *extras,
                                  clab_error *error);

/* Writes the local form, and of a problem with bodies the global one too, or alone where W would be
 * huge. `impulses` are its solution unless they are NULL. A failure leaves the file that was there.
 */
clab_status problem_file_write(const char *path, const clab_problem *problem, const char *title,
                               const double *impulses, clab_error *error);

#endif
