/* Matches the runs of two sets of results. */
#ifndef CLAB_DIFF_MATCHING_H
#define CLAB_DIFF_MATCHING_H

#include "results/results.h"

enum { OLD, NEW, SIDES };

enum {
    CASE_CONDITIONS = KEYS_OF_CONDITIONS | KEY_TOLERANCE | KEY_MAX_ITERATIONS,
    CASE_KEYS = KEY_KIND | KEY_SCENE | KEY_PROBLEM | KEY_LABEL | KEY_BUDGET | CASE_CONDITIONS
};

/* One seed that both sets have. */
typedef struct seed_pair {
    list repeats[SIDES];
    const run_record
        *of[SIDES]; /* for all that is not a time: the first that failed, or the first */
} seed_pair;

/* One solver on one scene under one set of conditions. */
typedef struct diff_case {
    run_keys keys;
    list pairs;       /* of seed_pair */
    list lone[SIDES]; /* a record of each seed that only this set has */
} diff_case;

/* Lists of diff_case: those with pairs, and those with lone seeds. */
typedef struct matching {
    list all, cases, unmatched[SIDES];
} matching;

matching matching_create(const results sets[SIDES], arena *memory);

/* Sentences on the cases. */
list notes_create(const results sets[SIDES], list cases);

/* Tests of a pair. */
bool pair_same_status(const void *pair);
bool pair_differs(const void *pair);            /* it ended in another state */
bool pair_on_unlike_machines(const void *pair); /* some repeats are */
bool pair_calibrated(const void *pair);         /* all have calibrated times */

/* The logarithm of new over old work, if a budget was fitted; otherwise 0. */
double pair_refit(const seed_pair *pair);

#endif
