/* The document that `converge` and `solve` make of one problem: its results, and its files. */
#ifndef CLAB_RESULTS_CONVERGENCE_H
#define CLAB_RESULTS_CONVERGENCE_H

#include "formats/report_folder.h"
#include "results/results.h"

/* Adds a record for each of its `solvers` or, if it has none, for the document itself. */
clab_status convergence_add(results *set, json_t *document, clab_error *error);

/* Stores it, and its histories as CSV. `stems` keeps several apart: see report_unique_stem. */
clab_status convergence_store(const json_t *document, json_t *stems, const report_folder *folder,
                              clab_error *error);

#endif
