/* The record of a run, as JSON. docs/metrics.md lists its keys. */
#ifndef CLAB_RUN_RECORD_H
#define CLAB_RUN_RECORD_H

#include "base/plain_text.h"
#include "instrumentation.h"
#include "metrics/step_times.h"
#include "run/calibration.h"
#include "run/run.h"

/* What a run measured. A figure that does not apply is NaN. */
typedef struct run_outcome {
    uint64_t from_step; /* the steps before a restored state */
    long steps_done;    /* a step that diverged is not among them */
    bool diverged;
    clab_divergence divergence;
    json_t *warnings; /* the record takes them over */
    const char *path; /* as clab_world_path has it */
    size_t contacts;
    step_time_figures step_ms;
    calibration_figures calibrated;
    double phase_ms[CLAB_PHASE_COUNT];
    metrics_summary metrics;
    double peak_memory_mb;
    uint64_t state_hash;
    scenario_answer answer;
} run_outcome;

/* The caller owns the record. */
json_t *record_create(const run_request *request, const run_outcome *outcome);

/* The values of the keys `solver`, `machine` and `build`, which is empty if it is unknown. */
json_t *record_solver(const clab_solver_config *config);
json_t *record_machine(void);
plain_text record_build(void);

/* The same keys, all null, for a run that left no record. */
json_t *record_blank(void);

#endif
