/* The record of one run or one solve, as all that shows or compares results sees it. Its JSON is
 * checked once, when it is read. docs/metrics.md has the meaning of each field. */
#ifndef CLAB_RESULTS_RUN_RECORD_H
#define CLAB_RESULTS_RUN_RECORD_H

#include "metrics/figures.h"
#include "results/keys.h"

#include <contactlab/solver.h>

typedef struct machine_facts {
    const char *cpu, *compiler, *flags;
    double cores;
} machine_facts;

typedef struct record_fit {
    const char *parameter, *outcome;
    double value, share, tuned_for;
    list edges; /* of texts */
} record_fit;

typedef struct record_iterate {
    double iteration, ms, residual, fclib_error;
} record_iterate;

typedef struct scene_parameter {
    const char *name;
    double value;
} scene_parameter;

/* A text that the record lacks is empty, and a number NaN. Texts point into `stored`. */
typedef struct run_record {
    run_keys keys;
    json_t *stored;
    const char *folder; /* where it was found */
    double run;         /* its number in the study */
    const char *solver, *isa, *status, *failure, *state_hash, *scene_hash, *series, *replay;
    const char *path; /* that its solver ran on */
    machine_facts machine;
    double bodies, contacts, joints;
    double threads_used, from_step, steps_done, collapse_time, peak_memory_mb;
    double step_ms, step_ms_p50, step_ms_p99, step_ms_max, step_jitter_ms, first_step_ms;
    double phase_ms[CLAB_PHASE_COUNT];
    double calibration_ms, calibration_ms_ratio, step_ms_ratio, budget_ms;
    double figures[FIGURE_MOST]; /* in the order of figure_at */
    double error;                /* the size of the one that its scene is ranked by */
    bool stands;
    struct {
        const char *quantity, *unit;
        double expected, measured, error;
    } answer;
    struct {
        double step, body;
    } divergence;
    record_fit fit;
    list parameters;             /* of scene_parameter */
    list failed_cases, warnings; /* of texts */
    list neighbours;             /* of run_record, with a little less and more work */
    bool is_set;                 /* it stands for all the scenes of a tuned study */

    /* Of a solve. */
    const char *history_solver, *measure;
    double iterations, fclib_error, ms, seconds, dimension, joint_rows, condition;
    bool converged, busy;
    list history; /* of record_iterate */
} run_record;

#define RECORD_AT(member) offsetof(run_record, member)

/* Fails with CLAB_INVALID, naming the key, if a value is not of its type. */
clab_status record_read(json_t *stored, arena *memory, run_record *read, clab_error *error);

/* Fails with CLAB_INVALID unless this is a sound record of that run of a study. */
clab_status record_read_numbered(json_t *stored, double run, arena *memory, run_record *read,
                                 clab_error *error);

/* Fails if the record names a series that is missing or cut short. */
clab_status record_check_series(const run_record *self, clab_error *error);

/* The path of a file that the record names. False for none, one outside its folder, or something
 * that is no regular file. */
bool record_file(const run_record *self, const char *name, plain_text *path);

/* NaN for an unknown key. */
double record_figure(const run_record *self, const char *key);

/* Tests for lists. A run that finished is `ok`, `collapsed` or `escaped`. */
bool record_finished(const void *record);
bool record_lost_bodies(const void *record);
bool record_stood(const void *record);
bool record_has_joints(const void *record);
bool record_is_solve(const void *record);
bool record_converged(const void *record);

#endif
