/* The runs of a study, in the order in which they are taken, and their division into shards. */
#ifndef CLAB_STUDY_PLAN_H
#define CLAB_STUDY_PLAN_H

#include "run/run.h"
#include "study/study.h"

typedef struct planned_run {
    const study *study;
    size_t number; /* from 1 */
    const study_scene *scene;
    const study_solver *solver;
    const study_budget *budget; /* NULL unless the solver is fitted or tuned */
    clab_world_options options;
    double dt;
    long steps; /* for a solve, the step that is frozen */
    long repeat;
    bool is_solve, replayed;
    size_t sample;  /* the same for the runs of one scene, seed and repeat */
    size_t variant; /* the same for runs that differ only in seed and repeat */
    size_t fit;     /* from 0; a variant has its own, but a tuning serves all scenes */
    size_t contest; /* the same for variants that differ only in the solver */
} planned_run;

/* It points into the study, and shares its memory. */
typedef struct plan {
    const study *study;
    list runs;                 /* of planned_run */
    char hash[FILE_HASH_SIZE]; /* of all that decides the figures, which the limits do not */
} plan;

clab_status plan_make(plan *self, const study *source, clab_isa isa, clab_error *error);

/* The fits of one solver's successive budgets are this far apart. */
size_t plan_budget_stride(const study *source);

/* Keeps only the runs of shard `index`, from 0, of `count`. */
void plan_keep_shard(plan *self, size_t index, size_t count);

/* Without a scenario, and with the solver as it is before any fit. */
run_request plan_request(const planned_run *run);

/* A new object of the keys that say which run it is: those of its record, without any figure. */
json_t *plan_describe(const planned_run *run);

#endif
