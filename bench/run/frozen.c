#include "run/frozen.h"

#include "base/fields.h"
#include "base/plain_text.h"
#include "base/quantile.h"
#include "base/units.h"
#include "common/memory.h"
#include "instrumentation.h"
#include "run/cpu_time.h"

/* The median of five survives two interruptions of one iteration. */
enum { USUAL_SOLVES = 5 };
/* Of wall time, for all those. */
static const double REPEAT_SECONDS = 2;
/* Of a limit in time: a solve that was stopped by it, with less than this, was interrupted. */
static const double LEAST_TIME_USED = 0.9;
/* A thinned history keeps iterations that are this much apart. */
static const double THINNED_GROWTH = 1.04, TIME_LIMITED_GROWTH = 1.001;

static clab_status step_and_freeze(frozen_simulation *self, const run_request *request,
                                   bool push_out, clab_problem **problem, clab_error *error) {
    while (++self->steps_done < request->steps) {
        CLAB_TRY(scenario_apply_loads(request->scenario, self->world, request->dt, error));
        CLAB_TRY(clab_world_step(self->world, request->dt, error));
        if (run_report(request, self->steps_done, request->steps, NULL) != CLAB_OK)
            return CLAB_FAIL(error, CLAB_IO, "interrupted");
    }
    CLAB_TRY(scenario_apply_loads(request->scenario, self->world, request->dt, error));
    return clab_world_freeze(self->world, request->dt, push_out, problem, error);
}

clab_status frozen_step_up(frozen_simulation *self, const run_request *request, bool push_out,
                           clab_problem **problem, clab_error *error) {
    if (!self->world)
        CLAB_TRY(run_create_world(request, &self->world, error));
    const clab_status status = step_and_freeze(self, request, push_out, problem, error);
    if (status != CLAB_DIVERGED)
        return status;
    clab_error_prefix(error, "there is no problem to freeze at step %ld", request->steps);
    return CLAB_INVALID;
}

clab_status frozen_refuse_empty(const run_request *request, const clab_problem *problem,
                                clab_error *error) {
    if (clab_problem_point_count(problem) > 0)
        return CLAB_OK;
    return CLAB_FAIL(error, CLAB_INVALID,
                     "'%s' has no contacts at step %ld, so there is nothing to solve; choose "
                     "another step",
                     request->scenario->name, request->steps);
}

typedef struct timing {
    const frozen_order *order;
    size_t most_solves;
    clab_iterate *iterates; /* of the first solve, without their impulses */
    double *seconds;        /* of each of those, in each solve */
    size_t count, seen;     /* in the first solve, and in the running one */
    size_t solves;          /* that are whole */
    double growth, next;    /* an iterate before `next` is kept only while it is the last */
    bool passing;           /* so it is with the last one */
    bool stopped;
    bool falling; /* a peer times each iterate in a solve of its own, so its times can fall */
    clab_status status;
    clab_error *error;
} timing;

static double *seconds_of(const timing *self, size_t index) {
    return self->seconds + index * self->most_solves;
}

static clab_status add_iterate(timing *self, const clab_iterate *iterate) {
    self->seen = self->count -= self->passing;
    CLAB_TRY(CLAB_RESERVE(self->iterates, self->count + 1, self->error));
    CLAB_TRY(CLAB_RESERVE(self->seconds, (self->count + 1) * self->most_solves, self->error));
    self->iterates[self->count] = *iterate;
    self->iterates[self->count++].impulses = NULL;
    self->passing = iterate->iteration < self->next;
    self->next = self->passing ? self->next : self->growth * iterate->iteration;
    return CLAB_OK;
}

static bool keep_iterate(void *context, const clab_iterate *iterate) {
    timing *self = context;
    if (self->solves == 0)
        self->status = add_iterate(self, iterate);
    if (self->status != CLAB_OK)
        return false;
    if (self->seen < self->count && self->iterates[self->seen].iteration == iterate->iteration) {
        seconds_of(self, self->seen)[self->solves] = iterate->seconds;
        self->falling |=
            self->seen > 0 && iterate->seconds < seconds_of(self, self->seen - 1)[self->solves];
        self->seen++;
    }
    const clab_solve_options *given = &self->order->options;
    self->stopped |=
        given->observer && !given->observer(given->context, &self->iterates[self->count - 1]);
    return !self->stopped;
}

/* An unrecorded iteration comes first, or the first solver alone would pay for cold memory. Where
 * the first solve ran out of time, the others go as far as it came. A repeat that takes another
 * course, or fails, is the last and does not count. */
static clab_status solve_and_repeat(timing *self, const clab_problem *problem,
                                    const clab_solver_config *solver, double *impulses,
                                    clab_solve_result *result) {
    clab_solve_options options = self->order->options;
    options.max_iterations = 1;
    options.observer = NULL;
    CLAB_TRY(clab_problem_solve(problem, solver, &options, NULL, result, self->error));
    options = self->order->options;
    options.observer = keep_iterate;
    options.context = self;
    const double began = clab_now();
    CLAB_TRY(clab_problem_solve(problem, solver, &options, impulses, result, self->error));
    CLAB_TRY(self->status);
    const double cost = clab_now() - began;
    const double latest_start =
        self->order->repeats > 0 ? INFINITY : clab_now() + REPEAT_SECONDS - cost;
    if (options.seconds > 0 && result->seconds >= options.seconds) {
        options.max_iterations = result->iterations;
        options.seconds = 0;
    }
    for (self->solves = 1;
         self->solves < self->most_solves && !self->stopped && clab_now() < latest_start;
         self->solves++) {
        clab_solve_result again;
        self->seen = 0;
        if (clab_problem_solve(problem, solver, &options, NULL, &again, NULL) != CLAB_OK ||
            self->seen != self->count || again.iterations != result->iterations)
            break;
    }
    return CLAB_OK;
}

/* The time at an iterate, given that at the one before. Interruptions only add, so of two middle
 * values the lower is taken. */
static double median_ms(const timing *self, size_t index, double ms_before) {
    const bool adding = index > 0 && !self->falling;
    double seconds[FROZEN_MOST_REPEATS];
    for (size_t solve = 0; solve < self->solves; solve++)
        seconds[solve] =
            seconds_of(self, index)[solve] - (adding ? seconds_of(self, index - 1)[solve] : 0);
    quantile_sort(seconds, self->solves, sizeof *seconds);
    return (adding ? ms_before : 0) + MS_PER_SECOND * seconds[(self->solves - 1) / 2];
}

/* Returns the time at the last iterate, in ms. */
static double describe_times(const timing *self, json_t *figures) {
    json_t *history = self->order->history == HISTORY_NONE ? NULL : json_array();
    double ms = 0;
    for (size_t i = 0; i < self->count; i++) {
        const clab_iterate *own = &self->iterates[i];
        ms = median_ms(self, i, ms);
        if (history)
            json_array_append_new(history,
                                  json_pack("{si sf so so}", "iteration", own->iteration, "ms", ms,
                                            "residual", field_from_number(own->residual),
                                            "fclib_error", field_from_number(own->fclib_error)));
    }
    json_object_update_new(figures, json_pack("{sf si so*}", "ms", ms, "solves", (int)self->solves,
                                              "history", history));
    const double limit = self->order->options.seconds;
    if (limit > 0 && ms > MS_PER_SECOND * limit)
        json_object_set_new(figures, "converged", json_false());
    return ms;
}

static bool lost_its_time(const timing *self, const clab_solve_result *result, double ms) {
    const double limit = self->order->options.seconds;
    return !self->stopped && !result->converged && result->seconds >= limit &&
           ms < LEAST_TIME_USED * MS_PER_SECOND * limit;
}

static clab_status time_solves(const clab_problem *problem, const clab_solver_config *solver,
                               const frozen_order *order, double *impulses, json_t **figures,
                               bool *cut_short, clab_error *error) {
    timing self = {order, order->repeats > 0 ? order->repeats : USUAL_SOLVES, .error = error,
                   .growth = order->history == HISTORY_THINNED ? THINNED_GROWTH
                             : order->options.seconds > 0      ? TIME_LIMITED_GROWTH
                                                               : 0};
    clab_solve_result result;
    double fclib_error = NAN;
    const cpu_watch watch = cpu_watch_start();
    clab_status status = solve_and_repeat(&self, problem, solver, impulses, &result);
    if (status == CLAB_OK)
        status = clab_problem_fclib_error(problem, impulses, &fclib_error, error);
    if (status == CLAB_OK) {
        *figures = json_pack("{ss si so so sb sb}", "status",
                             isfinite(result.residual) ? "ok" : "diverged", "iterations",
                             result.iterations, "residual", field_from_number(result.residual),
                             "fclib_error", field_from_number(fclib_error), "converged",
                             result.converged, "busy", cpu_watch_busy(watch));
        *cut_short = lost_its_time(&self, &result, describe_times(&self, *figures));
    }
    clab_free(self.iterates);
    clab_free(self.seconds);
    return status;
}

clab_status frozen_solve(const clab_problem *problem, const clab_solver_config *solver,
                         const frozen_order *order, double *impulses, json_t **figures,
                         clab_error *error) {
    bool cut_short = false;
    CLAB_TRY(time_solves(problem, solver, order, impulses, figures, &cut_short, error));
    if (!cut_short)
        return CLAB_OK;
    json_decref(*figures);
    *figures = NULL;
    return time_solves(problem, solver, order, impulses, figures, &cut_short, error);
}

json_t *frozen_describe_refusal(const char *reason) {
    return json_pack("{ss sn sn sn sb sb sn ss s[]}", "status", "refused", "iterations", "residual",
                     "fclib_error", "converged", false, "busy", false, "ms", "refusal",
                     plain_line(reason).text, "history");
}

void frozen_describe_size(json_t *document, const clab_problem *problem) {
    json_object_update_new(
        document, json_pack("{si sI sI}", "dimension", clab_problem_dimension(problem), "contacts",
                            (json_int_t)clab_problem_contact_point_count(problem), "joint_rows",
                            (json_int_t)clab_problem_joint_row_count(problem)));
}

void frozen_describe_condition(json_t *document, const clab_problem *problem) {
    double condition = NAN;
    (void)clab_problem_condition(problem, &condition, NULL);
    json_object_set_new(document, "condition", field_from_number(condition));
}

void frozen_describe_goal(json_t *document, const clab_solve_options *options) {
    json_object_update_new(
        document,
        json_pack("{sf si ss so}", "tolerance", options->tolerance, "max_iterations",
                  options->max_iterations, "measure",
                  options->measure == CLAB_MEASURE_FCLIB_ERROR ? "fclib_error" : "residual",
                  "seconds", field_from_number(options->seconds > 0 ? options->seconds : NAN)));
}
