#include "tune/race.h"

#include "base/units.h"
#include "metrics/step_times.h"

enum { SLICE = 12 }; /* steps; their median ignores the first, which finds the cache cold */

typedef struct race {
    const run_request *request;
    racer *racers;
    clab_world *worlds[RACE_MOST_RACERS];
    long turns;
    bool diverged;
} race;

static clab_status take_slice(race *self, size_t index, long steps, clab_error *error) {
    racer *who = &self->racers[index];
    clab_world *world = self->worlds[index];
    double ms[SLICE];
    long done = 0;
    for (clab_status status = CLAB_OK; done < steps && status == CLAB_OK; done++) {
        CLAB_TRY(scenario_apply_loads(who->scene, world, self->request->dt, error));
        status = clab_world_step(world, self->request->dt, error);
        if (status != CLAB_OK && status != CLAB_DIVERGED)
            return status;
        self->diverged |= status == CLAB_DIVERGED;
        ms[done] = MS_PER_SECOND * clab_world_statistics(world)->seconds;
    }
    const step_time_figures times = step_times_summarise(ms, (size_t)done);
    who->step_ms += ((done > 1 ? times.median : times.first) - who->step_ms) / (double)self->turns;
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
