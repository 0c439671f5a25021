/* A run as a test asks for it. Whatever is left as zero has the program's default. */
#ifndef CLAB_TESTS_RUN_TRIAL_H
#define CLAB_TESTS_RUN_TRIAL_H

#include "run/run.h"
#include "scratch.h"

typedef struct trial {
    const char *scene;
    long steps;
    const char *spec;
    const clab_solver *solver; /* in place of a spec */
    run_files files;
    run_progress *progress;
    bool calibrate;
} trial;

/* `record` may be NULL. */
clab_status trial_try(trial wanted, json_t **record, clab_error *failure);
json_t *trial_run(trial wanted);

/* These fail the test unless the key is there, and is of that type. */
double figure_of(const json_t *record, const char *key);
const char *text_of(const json_t *record, const char *key);

#define assert_null_figure(record, key) assert_true(json_is_null(json_object_get(record, key)))

/* Moves nothing, is not rigid, and makes the last body's position NaN in its tenth step. */
extern const clab_solver breaking_solver;

#endif
