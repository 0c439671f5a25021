/* What a tuning measures of a setting on its set of scenes. Each measurement has a process of its
 * own, and is taken only once. A crash, a refusal or a passed limit is a fault of the setting, and
 * no failure of these functions. */
#ifndef CLAB_TUNE_TRIALS_H
#define CLAB_TUNE_TRIALS_H

#include "metrics/figures.h"
#include "run/isolate.h"
#include "tune/budget.h"
#include "tune/journal.h"
#include "tune/space.h"

enum { FAULT_SIZE = 256 };

typedef struct trials {
    const char *folder;        /* of the scenes, as for scenario_open_in */
    const char *const *scenes; /* their specs */
    size_t scene_count;
    const figure *rank_by;  /* NULL for the one that suits each scene */
    run_request conditions; /* the options, the steps and dt */
    isolation limits;
    journal journal;

    double expected_ms; /* of a step, or 0; a trial that takes far longer is given up */
    size_t telling; /* the scene to try first, since it ended the last trial that was cut short */
} trials;

/* One seed of every scene. */
typedef struct trial {
    double worst, typical;  /* the largest error of a scene, and the geometric mean */
    double stood;           /* the share of all steps that was taken before a fault */
    size_t slowest;         /* the scene */
    double step_ms, pace;   /* of that scene; the pace is in units of the calibration kernel */
    bool rises;             /* every error is one that never falls as a run goes on */
    bool past_bound;        /* it was cut short there, and has no figures */
    char fault[FAULT_SIZE]; /* empty if there was none; else the errors are infinite */
} trial;

/* The figure that a scene is ranked by. */
const figure *trials_figure(const figure *rank_by, const scenario *scene);

/* With a finite `bound`, it stops at the first fault, or once an error is past the bound. */
clab_status trials_run(trials *self, const clab_solver_config *setting, uint64_t seed, double bound,
                       trial *result, clab_error *error);

/* The first few steps alone. Errors that rise are then lower bounds. */
clab_status trials_preview(trials *self, const clab_solver_config *setting, uint64_t seed,
                           trial *result, clab_error *error);

/* The names of the cases that it fails. They belong to the journal. */
clab_status trials_check(trials *self, const clab_solver_config *setting, const json_t **failed,
                         clab_error *error);

typedef struct fitted {
    double share, budget_ms; /* NaN if the fit failed */
    const char *outcome;     /* as in fit_search */
} fitted;

/* Sets the work that keeps the setting's step on scene `slowest` within the budget. Without a free
 * work parameter it only measures the share. */
clab_status trials_fit(trials *self, const dimension *work, const step_budget *budget,
                       uint64_t seed, size_t slowest, clab_solver_config *setting, fitted *result,
                       clab_error *error);

typedef struct entrant {
    clab_solver_config setting;
    size_t scene;
    double step_ms; /* NaN if the race failed */
} entrant;

/* Times up to RACE_MOST_RACERS of them in turns. */
clab_status trials_race(trials *self, uint64_t seed, entrant *entrants, size_t count,
                        clab_error *error);

#endif
