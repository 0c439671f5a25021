/* Finds the best setting of one solver for a set of scenes. docs/tuning.md has the method. */
#ifndef CLAB_TUNE_TUNING_H
#define CLAB_TUNE_TUNING_H

#include "tune/trials.h"

#define TUNING_USUAL_TRIALS 100
enum { TUNING_MOST_TRIALS = 100000, TUNING_MOST_POINTS = 8 };

/* Hears of each trial. `lowest` is the best setting's error so far; infinite if none holds. */
typedef void tuning_listener(void *context, int trials_done, double lowest);

typedef struct tuning_goal {
    const step_budget *budget; /* the least error in this time; if NULL, */
    double target;             /* the least time with at most this error */
    int trials;
    uint64_t seed;
    const clab_solver_config *lead; /* the winner of a smaller budget, or NULL */
    bool judged;                    /* on fresh seeds, with the front; a study does that itself */
    tuning_listener *listener;      /* may be NULL */
    void *context;
} tuning_goal;

typedef struct tuning {
    tuned winner; /* if nothing holds, the setting that came nearest */
    bool met;
    int trials, bad_trials;
    tuned front[TUNING_MOST_POINTS]; /* by rising time and falling error */
    size_t front_count;
} tuning;

/* The trials are kept in the file `journal_path`, which may be NULL, so that a tuning can go on.
 * The lab's progress goes by the trials, and not by the steps of each. */
clab_status tuning_find(trials *lab, const char *journal_path, const tune_space *space,
                        const tuning_goal *goal, tuning *result, clab_error *error);

/* A new array of the names of the parameters that the setting has at an end of their range. */
json_t *tuning_edges(const tune_space *space, const clab_solver_config *setting);

#endif
