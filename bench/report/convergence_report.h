/* The table, CSV and plots of how solvers converge on one frozen problem. */
#ifndef CLAB_REPORT_CONVERGENCE_REPORT_H
#define CLAB_REPORT_CONVERGENCE_REPORT_H

#include "formats/report_folder.h"

/* One line on where the problem comes from, and its size. */
plain_text convergence_describe_problem(const json_t *document);

/* The document is that of one problem, or of a set. */
void convergence_print(FILE *stream, const json_t *document);

/* Stores one problem's document and its CSV, and plots the residual against iterations and against
 * time. `stems` keeps the files of several problems apart: see report_unique_stem. */
clab_status convergence_store(const json_t *document, json_t *stems, report_folder *folder,
                              clab_error *error);

#endif
