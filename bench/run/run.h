/* One measured run: from a scenario and settings to a record. */
#ifndef CLAB_RUN_RUN_H
#define CLAB_RUN_RUN_H

#include "metrics/metrics.h"
#include "scenes/scenario.h"

#include <jansson.h>

/* The files that a run reads and writes; NULL for each that is not wanted. */
typedef struct run_files {
    const char *trace;
    long trace_every;
    const char *series;
    const char *contacts;
    long contacts_every; /* 0 for the last step only, and no column of steps */
    const char *save_state;
    const char *from_state;
} run_files;

/* Called between steps, outside the timed region. Returning false abandons the run. */
typedef bool run_progress(void *context, long steps_done, long steps);

/* Sees the figures so far every few steps. Returning true ends the run, with a record. */
typedef bool run_enough(const void *context, const metrics_summary *so_far);

typedef struct run_request {
    const scenario *scenario; /* opened with options.seed */
    clab_solver_config solver;
    clab_world_options options; /* the narrowphase is never NULL */
    long steps;
    double dt;
    run_files files;
    bool calibrate;         /* time a fixed kernel between the steps, for `diff` */
    run_progress *progress; /* may be NULL */
    void *progress_context;
    run_enough *enough; /* may be NULL */
    const void *enough_context;
} run_request;

clab_status run_create_world(const run_request *request, clab_world **world, clab_error *error);

/* Reports to the request's progress, if it has one, and fails if that says to stop. */
clab_status run_report(const run_request *request, long steps_done, long steps, clab_error *error);

/* Simulates and measures. A run that collapses or diverges succeeds, and its record says so. The
 * caller owns the record. No file is replaced unless it was written whole. */
clab_status run_measure(const run_request *request, json_t **record, clab_error *error);

#endif
