#include "tune/race.h"

#include "base/units.h"
#include "run/cpu_time.h"

#include <math.h>

enum { SLICE = 12 }; /* steps */

typedef struct race {
    const run_request *request;
    racer *racers;
    clab_world *worlds[RACE_MOST_RACERS];
    long turns;
    bool diverged;
} race;

/* A median would hide a solver's own slow steps; what other programs took
 * is left out by counting no more than the processor time of this one. */
static clab_status take_steps(race *self, size_t index, long steps, double *mean_ms,
                              clab_error *error) {
    clab_world *world = self->worlds[index];
    const double before = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
    double seconds = 0;
    long done = 0;
    for (clab_status status = CLAB_OK; done < steps && status == CLAB_OK; done++) {
        CLAB_TRY(scenario_apply_loads(self->racers[index].scene, world, self->request->dt, error));
        status = clab_world_step(world, self->request->dt, error);
        if (status != CLAB_OK && status != CLAB_DIVERGED)
            return status;
        self->diverged |= status == CLAB_DIVERGED;
        seconds += clab_world_statistics(world)->seconds;
    }
    const double used = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - before;
    *mean_ms = MS_PER_SECOND * (used > 0 ? fmin(seconds, used) : seconds) / (double)done;
    return CLAB_OK;
}

/* The first step finds the cache cold, so it counts only if it is alone. */
static clab_status take_slice(race *self, size_t index, long steps, clab_error *error) {
    racer *who = &self->racers[index];
    double ms = 0;
    CLAB_TRY(take_steps(self, index, 1, &ms, error));
    if (steps > 1 && !self->diverged)
        CLAB_TRY(take_steps(self, index, steps - 1, &ms, error));
    who->step_ms += (ms - who->step_ms) / (double)self->turns;
    return CLAB_OK;
}

static clab_status take_turns(race *self, size_t count, race_decided *decided, const void *context,
                              clab_error *error) {
    const run_request *request = self->request;
    for (size_t i = 0; i < count; i++) {
        racer *who = &self->racers[i];
        who->step_ms = 0;
        CLAB_TRY(clab_world_create(who->scene->scene, &who->solver, &request->options,
                                   &self->worlds[i], error));
    }
    for (long done = 0; done < request->steps && !self->diverged;) {
        const long steps = request->steps - done < SLICE ? request->steps - done : SLICE;
        self->turns++;
        for (size_t i = 0; i < count; i++)
            CLAB_TRY(take_slice(self, i, steps, error));
        done += steps;
        if (decided && decided(context, self->racers, (double)done / (double)request->steps))
            break;
    }
    return CLAB_OK;
}

clab_status race_run(const run_request *request, racer *racers, size_t count, race_decided *decided,
                     const void *context, clab_error *error) {
    race self = {.request = request, .racers = racers};
    const clab_status status = take_turns(&self, count, decided, context, error);
    for (size_t i = 0; i < count; i++)
        clab_world_destroy(self.worlds[i]);
    return status;
}
