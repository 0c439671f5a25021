/* What a tuning measures of a setting on its set of scenes. Each measurement has a process of its
 * own, and is taken only once. A crash, a refusal or a passed limit is a fault of the setting, and
 * no failure. The first real failure, such as Ctrl-C, is kept. Every measurement then gives a fault
 * at once, so that a search reads as plain loops. */
#ifndef CLAB_TUNE_TRIALS_H
#define CLAB_TUNE_TRIALS_H

#include "base/wording.h"
#include "metrics/figures.h"
#include "run/isolate.h"
#include "tune/fit.h"
#include "tune/journal.h"
#include "tune/space.h"

enum { FAULT_SIZE = 256, PATH_SIZE = 8 };

typedef struct trials {
    const char *folder;        /* of the scenes, as for any_scene_open */
    const char *const *scenes; /* their specs */
    size_t scene_count;
    const figure *rank_by;  /* NULL for the one that suits each scene */
    run_request conditions; /* the options, the steps and dt */
    isolation limits;
    journal journal;
    clab_error failure;
    uint64_t demands;    /* of all the scenes together */
    uint64_t first_seed; /* the functions below count seeds from it */

    double expected_ms; /* of a step, or 0; a trial that takes far longer is given up */
    size_t telling; /* the scene to try first, since it ended the last trial that was cut short */
} trials;

/* One seed of every scene. */
typedef struct trial {
    double worst, typical; /* the largest error of a scene, and the geometric mean */
    double stood;          /* the share of all steps that was taken before a fault */
    size_t slowest;        /* the scene */
    double step_ms, pace;  /* of that scene; the pace is in units of the calibration kernel */
    bool rises;            /* every error is one that never falls as a run goes on */

    char fault[FAULT_SIZE]; /* empty if there was none; else the errors are infinite */
    char path[PATH_SIZE];   /* as in a record; empty if unknown */
} trial;

/* The figure that a scene is ranked by. */
const figure *trials_figure(const figure *rank_by, const scenario *scene);

/* With a finite `bound`, it stops at the first fault, or once an error is past the bound. */
trial trials_run(trials *self, const clab_solver_config *setting, int seed, double bound);

/* The first few steps alone. Errors that rise are then lower bounds. */
trial trials_preview(trials *self, const clab_solver_config *setting, int seed);

/* The names of the cases that it fails. They belong to the journal. */
const json_t *trials_check(trials *self, const clab_solver_config *setting);

typedef struct fitted {
    double share, budget_ms; /* NaN if the fit failed */
    const char *outcome;     /* as in fit_search */
} fitted;

/* A setting, and how it did on some seeds. */
typedef struct tuned {
    clab_solver_config setting;
    double worst, median; /* of the seeds' errors; infinite with a fault */
    size_t slowest;       /* the scene */
    double step_ms;       /* on that scene */
    fitted fit;           /* under a budget */
    char fault[FAULT_SIZE], path[PATH_SIZE];
} tuned;

/* Sets the work that keeps the setting's step on its slowest scene within the budget. Without a
 * free work parameter it only measures the share. */
fitted trials_fit(trials *self, const dimension *work, const step_budget *budget, tuned *who);

/* Sets the `step_ms` of up to RACE_MOST_RACERS of them, timed in turns; NaN if the race failed. */
void trials_race(trials *self, tuned *entrants, size_t count);

#endif
