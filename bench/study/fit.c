/* Times the trials of a fit. A solver that sets the budget takes turns with the one that is
 * fitted, a slice of steps each, so that both meet the machine in the same mood. */
#include "study/fit.h"

#include "base/fields.h"
#include "base/units.h"
#include "metrics/step_times.h"

#include <math.h>
#include <string.h>

enum { SLICE = 12 }; /* steps; their median ignores the first, which finds the cache cold */

/* A trial that has taken this many times the budget of a whole run has said enough. */
static const double HOPELESS = 2;

typedef struct fitting {
    const run_request *request;
    const study_budget *budget;
    int parameter, trials;
    double budget_ms; /* summed over the trials */
} fitting;

typedef struct timed_world {
    clab_world *world;
    double ms; /* the sum of the slices' medians */
    long slices;
    bool diverged;
} timed_world;

static clab_status take_slice(const run_request *request, timed_world *timed, long steps,
                              clab_error *error) {
    double ms[SLICE];
    for (long i = 0; i < steps; i++) {
        CLAB_TRY(scenario_apply_loads(request->scenario, timed->world, request->dt, error));
        const clab_status status = clab_world_step(timed->world, request->dt, error);
        timed->diverged = status == CLAB_DIVERGED;
        if (status != CLAB_OK && !timed->diverged)
            return status;
        ms[i] = MS_PER_SECOND * clab_world_statistics(timed->world)->seconds;
        if (timed->diverged)
            steps = i + 1;
    }
    timed->ms += steps > 1 ? step_times_summarise(ms, (size_t)steps).median : ms[0];
    timed->slices++;
    return CLAB_OK;
}

static double budget_so_far(const fitting *self, const timed_world *reference) {
    return reference->world ? reference->ms / (double)reference->slices : self->budget->ms;
}

static clab_status race(const fitting *self, timed_world *fitted, timed_world *reference,
                        clab_error *error) {
    const run_request *request = self->request;
    const double slices = ceil((double)request->steps / SLICE);
    for (long done = 0; done < request->steps; done += SLICE) {
        const long steps = request->steps - done < SLICE ? request->steps - done : SLICE;
        if (reference->world)
            CLAB_TRY(take_slice(request, reference, steps, error));
        CLAB_TRY(take_slice(request, fitted, steps, error));
        if (request->progress)
            request->progress(request->progress_context, self->trials * request->steps + done,
                              FIT_MOST_TRIALS * request->steps);
        if (fitted->diverged || reference->diverged ||
            fitted->ms > HOPELESS * slices * budget_so_far(self, reference))
            break;
    }
    return CLAB_OK;
}

static bool same_solver(const clab_solver_config *a, const clab_solver_config *b) {
    bool same = a->solver && a->solver == b->solver;
    for (size_t i = 0; same && i < a->solver->parameter_count; i++)
        same = a->values[i] == b->values[i];
    return same;
}

static clab_status time_trial(void *context, double value, double *share, clab_error *error) {
    fitting *self = context;
    const run_request *request = self->request;
    const clab_scene *scene = request->scenario->scene;
    clab_solver_config solver = request->solver;
    solver.values[self->parameter] = value;
    timed_world fitted = {0};
    timed_world reference = {0};
    clab_status status = clab_world_create(scene, &solver, &request->options, &fitted.world, error);
    if (status == CLAB_OK && self->budget->reference.solver)
        status = clab_world_create(scene, &self->budget->reference, &request->options,
                                   &reference.world, error);
    if (status == CLAB_OK)
        status = race(self, &fitted, &reference, error);
    if (status == CLAB_OK) {
        const double budget_ms = budget_so_far(self, &reference);
        const double ms = fitted.ms / (double)fitted.slices;
        *share = same_solver(&solver, &self->budget->reference) ? 1 : ms / budget_ms;
        self->budget_ms += budget_ms;
        self->trials++;
    }
    clab_world_destroy(fitted.world);
    clab_world_destroy(reference.world);
    return status;
}

clab_status fit_to_budget(const run_request *request, int parameter, const study_budget *budget,
                          json_t **fit, clab_error *error) {
    const clab_parameter *work = &request->solver.solver->parameters[parameter];
    const bool like_reference = request->solver.solver == budget->reference.solver;
    const double start =
        (like_reference ? &budget->reference : &request->solver)->values[parameter];
    fitting self = {.request = request, .budget = budget, .parameter = parameter};
    fit_search search;
    CLAB_TRY(fit_find(work, start, time_trial, &self, &search, error));
    json_t *trials = json_array();
    for (int i = 0; i < search.count; i++)
        json_array_append_new(trials,
                              json_pack("{sI so}", "value", (json_int_t)search.trials[i].value,
                                        "share", field_from_number(search.trials[i].share)));
    *fit = json_pack("{ss sI so ss sf so}", "parameter", work->name, "value",
                     (json_int_t)search.trials[search.chosen].value, "share",
                     field_from_number(search.trials[search.chosen].share), "outcome",
                     search.outcome, "budget_ms",
                     budget->ms > 0 ? budget->ms : self.budget_ms / self.trials, "trials", trials);
    return CLAB_OK;
}
