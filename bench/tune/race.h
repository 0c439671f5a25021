/* Times several worlds in turns, a slice of steps each, so that all meet the machine in the same
 * mood. */
#ifndef CLAB_TUNE_RACE_H
#define CLAB_TUNE_RACE_H

#include "run/run.h"

enum { RACE_MOST_RACERS = 12 };

typedef struct racer {
    const scenario *scene;
    clab_solver_config solver;
    double step_ms; /* the mean so far */
} racer;

/* Sees the racers after each turn, with the share of the steps taken. True ends the race. */
typedef bool race_decided(const void *context, const racer *racers, double share_done);

/* The request gives the options, the steps and dt. A divergence ends the race. `decided` may be
 * NULL. */
clab_status race_run(const run_request *request, racer *racers, size_t count, race_decided *decided,
                     const void *context, clab_error *error);

#endif
