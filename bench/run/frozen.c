#include "run/frozen.h"

#include "base/fields.h"
#include "base/quantile.h"
#include "base/units.h"
#include "common/memory.h"
#include "instrumentation.h"
#include "run/cpu_time.h"

/* The median of five survives two interruptions of one iteration. */
enum { MOST_SOLVES = 5 };
/* Of wall time, for all the repeats of one solve. */
static const double REPEAT_SECONDS = 2;
/* A thinned history keeps iterations that are this much apart. */
static const double HISTORY_GROWTH = 1.04;

static clab_status step_and_freeze(const run_request *request, clab_world *world, bool push_out,
                                   clab_problem **problem, clab_error *error) {
    for (long step = 1; step < request->steps; step++) {
        CLAB_TRY(scenario_apply_loads(request->scenario, world, request->dt, error));
        CLAB_TRY(clab_world_step(world, request->dt, error));
        if (run_report(request, step, request->steps, NULL) != CLAB_OK)
            return CLAB_FAIL(error, CLAB_IO, "interrupted");
    }
    CLAB_TRY(scenario_apply_loads(request->scenario, world, request->dt, error));
    return clab_world_freeze(world, request->dt, push_out, problem, error);
}

clab_status frozen_step_up(const run_request *request, bool push_out, clab_problem **problem,
                           clab_error *error) {
    clab_world *world = NULL;
    CLAB_TRY(run_create_world(request, &world, error));
    const clab_status status = step_and_freeze(request, world, push_out, problem, error);
    clab_world_destroy(world);
    if (status == CLAB_DIVERGED) {
        clab_error_prefix(error, "there is no problem to freeze at step %ld", request->steps);
        return CLAB_INVALID;
    }
    if (status == CLAB_OK && clab_problem_point_count(*problem) == 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "'%s' has no contacts at step %ld, so there is nothing to solve; choose "
                         "another step",
                         request->scenario->name, request->steps);
    return status;
}

typedef struct timed_iterate {
    int iteration;
    double residual;
    double seconds[MOST_SOLVES]; /* since the start, in each solve */
} timed_iterate;

typedef struct timing {
    const clab_solve_options *given;
    timed_iterate *iterates;
    size_t count, seen; /* in the first solve, and in the running one */
    size_t solves;      /* that are whole */
    clab_iterate last;  /* of the first solve */
    bool stopped;
    bool falling; /* a peer times each iterate in a solve of its own, so its times can fall */
    clab_status status;
    clab_error *error;
} timing;

static bool keep_iterate(void *context, const clab_iterate *iterate) {
    timing *self = context;
    if (self->solves == 0) {
        self->status = CLAB_RESERVE(self->iterates, self->count + 1, self->error);
        if (self->status != CLAB_OK)
            return false;
        self->iterates[self->count++] = (timed_iterate){iterate->iteration, iterate->residual, {0}};
        self->last = *iterate;
        self->last.impulses = NULL;
    }
    if (self->seen < self->count) {
        timed_iterate *own = &self->iterates[self->seen];
        own->seconds[self->solves] = iterate->seconds;
        self->falling |= self->seen > 0 && iterate->seconds < own[-1].seconds[self->solves];
    }
    self->seen++;
    self->stopped |=
        self->given->observer && !self->given->observer(self->given->context, &self->last);
    return !self->stopped;
}

/* An unrecorded iteration comes first, or the first solver alone would pay for cold memory. A
 * repeat that takes another course, or fails, is the last and does not count. */
static clab_status solve_and_repeat(timing *self, const clab_problem *problem,
                                    const clab_solver_config *solver, double *impulses,
                                    clab_solve_result *result) {
    clab_solve_options options = *self->given;
    options.max_iterations = 1;
    options.observer = NULL;
    CLAB_TRY(clab_problem_solve(problem, solver, &options, NULL, result, self->error));
    options = *self->given;
    options.observer = keep_iterate;
    options.context = self;
    const double began = clab_now();
    CLAB_TRY(clab_problem_solve(problem, solver, &options, impulses, result, self->error));
    CLAB_TRY(self->status);
    const double cost = clab_now() - began;
    const double latest_start = clab_now() + REPEAT_SECONDS - cost;
    for (self->solves = 1;
         self->solves < MOST_SOLVES && !self->stopped && clab_now() < latest_start;
         self->solves++) {
        clab_solve_result again;
        self->seen = 0;
        if (clab_problem_solve(problem, solver, &options, NULL, &again, NULL) != CLAB_OK ||
            self->seen != self->count)
            break;
    }
    return CLAB_OK;
}

/* The time at an iterate, given that at the one before. Interruptions only add, so of two middle
 * values the lower is taken. */
static double median_ms(const timing *self, size_t index, double ms_before) {
    const timed_iterate *own = &self->iterates[index];
    const bool adding = index > 0 && !self->falling;
    double seconds[MOST_SOLVES];
    for (size_t solve = 0; solve < self->solves; solve++)
        seconds[solve] = own->seconds[solve] - (adding ? own[-1].seconds[solve] : 0);
    quantile_sort(seconds, self->solves, sizeof *seconds);
    return (adding ? ms_before : 0) + MS_PER_SECOND * seconds[(self->solves - 1) / 2];
}

static void describe_times(const timing *self, frozen_history kept, json_t *figures) {
    json_t *history = kept == HISTORY_NONE ? NULL : json_array();
    double ms = 0;
    double next = 0;
    for (size_t i = 0; i < self->count; i++) {
        const timed_iterate *own = &self->iterates[i];
        ms = median_ms(self, i, ms);
        if (!history || (own->iteration < next && i + 1 < self->count))
            continue;
        next = kept == HISTORY_THINNED ? HISTORY_GROWTH * own->iteration : 0;
        json_array_append_new(history, json_pack("{si sf so}", "iteration", own->iteration, "ms",
                                                 ms, "residual", field_from_number(own->residual)));
    }
    json_object_update_new(figures, json_pack("{sf si so*}", "ms", ms, "solves", (int)self->solves,
                                              "history", history));
}

clab_status frozen_solve(const clab_problem *problem, const clab_solver_config *solver,
                         const clab_solve_options *options, frozen_history history,
                         double *impulses, json_t **figures, clab_error *error) {
    timing self = {.given = options, .error = error};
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
        describe_times(&self, history, *figures);
    }
    clab_free(self.iterates);
    return status;
}

void frozen_describe_size(json_t *document, const clab_problem *problem) {
    json_object_update_new(
        document,
        json_pack("{sI sI}", "contacts", (json_int_t)clab_problem_contact_point_count(problem),
                  "joint_rows", (json_int_t)clab_problem_joint_row_count(problem)));
}
