/* Budgets, and the timing of a fit. A solver that sets the budget races the one that is fitted. */
#include "tune/fit.h"

#include "base/fields.h"
#include "common/parameters.h"
#include "plugins/peers.h"
#include "tune/race.h"

#include <string.h>
#include <strings.h>

static const clab_parameter TIME = {
    "a budget in ms", CLAB_PARAMETER_REAL, 0, 1e-4, 1e6, NULL, NULL};

static clab_status read_time(const char *typed, double *ms, clab_error *error) {
    size_t length = strlen(typed);
    if (length > 2 && strcasecmp(typed + length - 2, "ms") == 0)
        for (length -= 2; typed[length - 1] == ' ';)
            length--;
    const plain_text number = plain_format("%.*s", (int)length, typed);
    if (strcmp(number.text, "0") == 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a budget cannot be 0; if a decimal comma follows, write a point");
    return clab_parameter_parse(&TIME, number.text, ms, error);
}

clab_status budget_read(const char *text, clab_registry *registry, step_budget *budget,
                        clab_error *error) {
    *budget = (step_budget){0};
    if (strchr("0123456789.+-", text[0]))
        return read_time(text, &budget->ms, error);
    CLAB_TRY(peers_find_solver(registry, text, &budget->reference, error));
    return clab_solver_require(&budget->reference, CLAB_STEPS_SCENES, error);
}

/* A trial that has taken this many times the budget of a whole run has said enough. */
static const double HOPELESS = 2;

enum { FITTED, REFERENCE, RACERS };

typedef struct fitting {
    const run_request *request;
    const fit_order *order;
    int trials;
    double budget_ms; /* summed over the trials */
} fitting;

static double budget_ms_of(const fit_order *order, const racer *racers) {
    return order->budget->ms > 0 ? order->budget->ms : racers[REFERENCE].step_ms;
}

/* By which a strict fit overstates its shares to the search. */
static double strictness(const fit_order *order) {
    return order->strict ? 1 + FIT_SLACK : 1;
}

static bool is_hopeless(const void *context, const racer *racers, double share_done) {
    const fitting *self = context;
    const run_request *request = self->request;
    if (request->progress)
        request->progress(request->progress_context,
                          lround((self->trials + share_done) * (double)request->steps),
                          FIT_MOST_TRIALS * request->steps);
    return racers[FITTED].step_ms * share_done > HOPELESS * budget_ms_of(self->order, racers);
}

static clab_status time_trial(void *context, double value, double *share, clab_error *error) {
    fitting *self = context;
    const fit_order *order = self->order;
    racer racers[RACERS] = {[FITTED] = {self->request->scenario, self->request->solver, 0},
                            [REFERENCE] = {order->reference_scene, order->budget->reference, 0}};
    racers[FITTED].solver.values[order->work.parameter] = value;
    CLAB_TRY(race_run(self->request, racers, order->budget->ms > 0 ? 1 : RACERS, is_hopeless, self,
                      error));
    const double budget_ms = budget_ms_of(order, racers);
    const bool is_reference = space_same(&racers[FITTED].solver, &order->budget->reference);
    *share = strictness(order) * (is_reference ? 1 : racers[FITTED].step_ms / budget_ms);
    self->budget_ms += budget_ms;
    self->trials++;
    return CLAB_OK;
}

static json_t *describe_trial(const fit_order *order, const fit_trial *trial) {
    return json_pack("{sI so}", "value", (json_int_t)trial->value, "share",
                     field_from_number(trial->share / strictness(order)));
}

clab_status fit_to_budget(const run_request *request, const fit_order *order, json_t **fit,
                          clab_error *error) {
    const clab_solver *solver = request->solver.solver;
    const fit_range range = {order->work.low, order->work.high,
                             request->solver.values[order->work.parameter],
                             clab_solver_capabilities(solver) & CLAB_STOPS_AT_TOLERANCE};
    fitting self = {.request = request, .order = order};
    fit_search search;
    CLAB_TRY(fit_find(&range, time_trial, &self, &search, error));
    json_t *trials = json_array();
    for (int i = 0; i < search.count; i++)
        json_array_append_new(trials, describe_trial(order, &search.trials[i]));
    *fit = json_pack("{ss}", "parameter", solver->parameters[order->work.parameter].name);
    json_object_update(*fit, json_array_get(trials, (size_t)search.chosen));
    json_object_update_new(
        *fit, json_pack("{ss sf so}", "outcome", search.outcome, "budget_ms",
                        order->budget->ms > 0 ? order->budget->ms : self.budget_ms / self.trials,
                        "trials", trials));
    return CLAB_OK;
}
