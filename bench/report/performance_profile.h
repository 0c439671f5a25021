/* How solvers compare over a set of frozen problems: the performance profiles of Dolan and Moré,
 * "Benchmarking optimization software with performance profiles", Mathematical Programming 91,
 * 2002. `problems` holds a document of `converge` for each, all with the same solvers. */
#ifndef CLAB_REPORT_PERFORMANCE_PROFILE_H
#define CLAB_REPORT_PERFORMANCE_PROFILE_H

#include "formats/report_folder.h"

/* For each solver, how many problems it solved, and on how many it was the best. */
void performance_profile_print(FILE *stream, const json_t *problems);

/* Plots the profiles of time and of iterations. */
clab_status performance_profile_draw(const json_t *problems, report_folder *folder,
                                     clab_error *error);

#endif
