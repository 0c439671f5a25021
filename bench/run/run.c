#include "run/run.h"

#include "base/units.h"
#include "formats/output_file.h"
#include "formats/run_files.h"
#include "run/record.h"
#include "run/rounding.h"
#include "system/system.h"

#include <inttypes.h>
#include <math.h>

enum { OUTPUT_TRACE, OUTPUT_SERIES, OUTPUT_CONTACTS, OUTPUT_STATE, OUTPUT_COUNT };

typedef struct run {
    const run_request *request;
    output_file outputs[OUTPUT_COUNT]; /* without a stream if it is not wanted */
    double memory_watch;
    clab_world *world;
    metrics *metrics;
    scenario_watch watch;
    double *step_ms;
    double phase_seconds[CLAB_PHASE_COUNT]; /* summed over all steps but the first */
    uint64_t points, matched_points;        /* likewise */
    rounding_exposure exposure;
    calibration calibration;
    double *residuals; /* of each point, for the contacts file */
    run_outcome outcome;
} run;

clab_status run_create_world(const run_request *request, clab_world **world, clab_error *error) {
    return clab_world_create(request->scenario->scene, &request->solver, &request->options, world,
                             error);
}

clab_status run_report(const run_request *request, long steps_done, long steps, clab_error *error) {
    if (request->progress && !request->progress(request->progress_context, steps_done, steps))
        return CLAB_FAIL(error, CLAB_IO, "the run was stopped after %ld of %ld steps", steps_done,
                         steps);
    return CLAB_OK;
}

static FILE *stream_of(const run *self, int output) {
    return self->outputs[output].stream;
}

static uint64_t step_number(const run *self) {
    return self->outcome.from_step + (uint64_t)self->outcome.steps_done;
}

static double time_now(const run *self) {
    return clab_world_statistics(self->world)->time;
}

static clab_status check_request(const run_request *request, clab_error *error) {
    if (request->steps < 0)
        return CLAB_FAIL(error, CLAB_INVALID, "the number of steps must not be negative");
    if (!(request->dt > 0) || !isfinite(request->dt))
        return CLAB_FAIL(error, CLAB_INVALID, "dt must be a positive number of seconds");
    if (request->files.trace_every < 0)
        return CLAB_FAIL(error, CLAB_INVALID, "the trace's interval must not be negative");
    if (request->options.seed > INT64_MAX)
        return CLAB_FAIL(error, CLAB_LIMIT, "a record holds seeds up to %" PRId64, INT64_MAX);
    if (request->files.contacts)
        CLAB_TRY(clab_refuse_engine(&request->solver, "write a contacts file", error));
    if (request->files.save_state || request->files.from_state)
        CLAB_TRY(clab_refuse_engine(&request->solver, "save or restore a state", error));
    return CLAB_OK;
}

/* Refuses an output that would write over another, or over an input. */
static clab_status open_outputs(output_file *files, const run_request *request, clab_error *error) {
    enum { INPUT_SCENE = OUTPUT_COUNT, INPUT_STATE, FILE_COUNT };
    const struct {
        const char *name, *path; /* NULL if the run has no such file */
    } all[FILE_COUNT] = {
        {"trace", request->files.trace},       {"series", request->files.series},
        {"contacts", request->files.contacts}, {"saved state", request->files.save_state},
        {"scene", request->scenario->path},    {"state to restore", request->files.from_state}};
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        if (!all[i].path)
            continue;
        CLAB_TRY(output_open(&files[i], all[i].path, error));
        /* A state may be saved over the one that it went on from. */
        for (int other = 0; other < (i == OUTPUT_STATE ? INPUT_STATE : FILE_COUNT); other++)
            if ((other < i || other >= OUTPUT_COUNT) && all[other].path &&
                output_overwrites(&files[i], all[other].path))
                return CLAB_FAIL(error, CLAB_INVALID,
                                 "the %s and the %s are the same file, '%s': give each its own",
                                 all[i].name, all[other].name, all[other].path);
    }
    return CLAB_OK;
}

static clab_status check_outputs(const run *self, clab_error *error) {
    for (int i = 0; i < OUTPUT_COUNT; i++)
        CLAB_TRY(output_check(&self->outputs[i], error));
    return CLAB_OK;
}

/* If any of the files could not be written whole, none is replaced. */
static clab_status commit_outputs(run *self, clab_error *error) {
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (stream_of(self, i))
            (void)fflush(stream_of(self, i));
    CLAB_TRY(check_outputs(self, error));
    for (int i = 0; i < OUTPUT_COUNT; i++)
        if (stream_of(self, i))
            CLAB_TRY(output_commit(&self->outputs[i], error));
    return CLAB_OK;
}

static clab_status create_measured_world(run *self, clab_error *error) {
    const run_request *request = self->request;
    CLAB_TRY(run_create_world(request, &self->world, error));
    if (request->files.from_state)
        CLAB_TRY(state_restore(request->files.from_state, self->world, error));
    self->outcome.from_step = clab_world_statistics(self->world)->steps;
    self->outcome.contacts = clab_world_statistics(self->world)->manifolds;
    const metrics_plan plan = {
        .scene = request->scenario->scene,
        .stands = request->scenario->stands,
        .loaded = request->scenario->load_count > 0,
        .steps = request->steps,
        .dt = request->dt,
    };
    CLAB_TRY(CLAB_ALLOCATE(self->step_ms, (size_t)request->steps, error));
    return metrics_create(&plan, clab_world_bodies(self->world), &self->metrics, error);
}

/* A scene's formula holds for a run from its start only. */
static void watch_answer(run *self) {
    if (self->outcome.from_step == 0)
        scenario_observe(self->request->scenario, clab_world_bodies(self->world), time_now(self),
                         &self->watch);
}

static void write_trace(const run *self, uint64_t step) {
    if (stream_of(self, OUTPUT_TRACE))
        trace_write_step(stream_of(self, OUTPUT_TRACE), step, clab_world_bodies(self->world));
}

static bool trace_is_due(const run *self) {
    const uint64_t every = (uint64_t)self->request->files.trace_every;
    return every == 0 || step_number(self) % every == 0 ||
           self->outcome.steps_done == self->request->steps;
}

static void write_series(const run *self, double step_ms) {
    if (!stream_of(self, OUTPUT_SERIES))
        return;
    const size_t contacts = self->outcome.contacts;
    const series_row row = {step_number(self), time_now(self), step_ms,
                            contacts == CLAB_UNKNOWN_COUNT ? NAN : (double)contacts,
                            metrics_now(self->metrics)};
    series_write_row(stream_of(self, OUTPUT_SERIES), &row);
}

static clab_status start(run *self, clab_error *error) {
    CLAB_TRY(check_request(self->request, error));
    CLAB_TRY(open_outputs(self->outputs, self->request, error));
    self->memory_watch = system_memory_watch();
    CLAB_TRY(create_measured_world(self, error));
    watch_answer(self);
    self->exposure = rounding_start(self->request->scenario, clab_world_bodies(self->world));
    if (stream_of(self, OUTPUT_SERIES))
        series_write_header(stream_of(self, OUTPUT_SERIES));
    if (stream_of(self, OUTPUT_TRACE))
        trace_write_header(stream_of(self, OUTPUT_TRACE));
    if (stream_of(self, OUTPUT_CONTACTS))
        contacts_write_header(stream_of(self, OUTPUT_CONTACTS),
                              self->request->files.contacts_every > 0);
    write_trace(self, step_number(self));
    return CLAB_OK;
}

/* Only a rigid solver has a residual. Without one, nor are there any for the points. */
static clab_status measure_residual(run *self, double *residual, clab_error *error) {
    const size_t points = clab_world_statistics(self->world)->points;
    *residual = NAN;
    clab_free(self->residuals);
    self->residuals = NULL;
    if (self->outcome.diverged || points == 0)
        return CLAB_OK;
    if (stream_of(self, OUTPUT_CONTACTS))
        CLAB_TRY(CLAB_ALLOCATE(self->residuals, points, error));
    const clab_status status = clab_world_residual(self->world, residual, self->residuals, error);
    if (status != CLAB_OK) {
        clab_free(self->residuals);
        self->residuals = NULL;
    }
    return status == CLAB_UNSUPPORTED ? CLAB_OK : status;
}

/* Measure the residual first. */
static clab_status write_contacts(run *self, clab_error *error) {
    const clab_contacts *contacts = NULL;
    CLAB_TRY(clab_world_contacts(self->world, &contacts, error));
    const uint64_t step = step_number(self) + self->outcome.diverged;
    contacts_write(stream_of(self, OUTPUT_CONTACTS),
                   self->request->files.contacts_every > 0 ? step : 0,
                   clab_world_bodies(self->world), contacts, self->residuals);
    return CLAB_OK;
}

static bool contacts_are_due(const run *self, uint64_t step) {
    const long every = self->request->files.contacts_every;
    return every > 0 && step % (uint64_t)every == 0;
}

static clab_status measure_step(run *self, clab_error *error) {
    const clab_world_stats *stats = clab_world_statistics(self->world);
    const double step_ms = stats->seconds * MS_PER_SECOND;
    if (self->outcome.steps_done > 0) {
        for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
            self->phase_seconds[phase] += stats->phase_seconds[phase];
        self->points += stats->points;
        self->matched_points += stats->matched_points;
    }
    self->step_ms[self->outcome.steps_done++] = step_ms;
    self->outcome.contacts = stats->manifolds;
    CLAB_TRY(metrics_observe(self->metrics, clab_world_bodies(self->world), time_now(self), error));
    watch_answer(self);
    rounding_observe(&self->exposure, clab_world_bodies(self->world), stats->manifolds);
    write_series(self, step_ms);
    if (trace_is_due(self))
        write_trace(self, step_number(self));
    if (contacts_are_due(self, step_number(self)) &&
        self->outcome.steps_done < self->request->steps) {
        CLAB_TRY(measure_residual(self, &self->outcome.metrics.residual, error));
        CLAB_TRY(write_contacts(self, error));
    }
    return check_outputs(self, error);
}

static clab_status take_step(run *self, clab_error *error) {
    const run_request *request = self->request;
    CLAB_TRY(scenario_apply_loads(request->scenario, self->world, request->dt, error));
    clab_world_audit(self->world, self->outcome.steps_done == request->steps - 1 ||
                                      contacts_are_due(self, step_number(self) + 1));
    const bool calibrated = request->calibrate && self->outcome.steps_done > 0;
    if (calibrated)
        calibration_before_step(&self->calibration);
    const clab_status status = clab_world_step(self->world, request->dt, error);
    if (calibrated && status == CLAB_OK)
        calibration_after_step(&self->calibration, clab_world_statistics(self->world)->seconds);
    if (status == CLAB_OK)
        return measure_step(self, error);
    if (status != CLAB_DIVERGED) {
        clab_error_prefix(error, "step %" PRIu64, step_number(self) + 1);
        return status;
    }
    self->outcome.diverged = true;
    self->outcome.divergence = clab_world_divergence(self->world);
    write_trace(self, step_number(self) + 1);
    return CLAB_OK;
}

static bool has_said_enough(const run *self) {
    enum { PERIOD = 8 }; /* steps; a summary costs a pass over the bodies */
    const long done = self->outcome.steps_done;
    if (!self->request->enough || done == 0 || done % PERIOD != 0)
        return false;
    const metrics_summary so_far = metrics_summarise(self->metrics);
    return self->request->enough(self->request->enough_context, &so_far);
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static void summarise(run *self) {
    run_outcome *outcome = &self->outcome;
    outcome->step_ms = step_times_summarise(self->step_ms, (size_t)outcome->steps_done);
    outcome->calibrated = calibration_summarise(&self->calibration);
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        outcome->phase_ms[phase] =
            ratio(self->phase_seconds[phase] * MS_PER_SECOND, (double)outcome->steps_done - 1);
    outcome->metrics = metrics_summarise(self->metrics);
    outcome->metrics.warm_hit_rate = ratio((double)self->matched_points, (double)self->points);
    outcome->state_hash = clab_world_hash(self->world);
    outcome->path = clab_world_path(self->world);
    outcome->answer = self->watch.answer;
    outcome->metrics.answer_error =
        outcome->answer.quantity ? fabs(outcome->answer.measured - outcome->answer.expected) : NAN;
    outcome->peak_memory_mb = system_memory_peak_mb(self->memory_watch);
}

static clab_status write_last_step(run *self, clab_error *error) {
    if (stream_of(self, OUTPUT_CONTACTS))
        CLAB_TRY(write_contacts(self, error));
    /* No run can go on from a diverged state, so it must not replace a good one. */
    if (self->outcome.diverged)
        output_abandon(&self->outputs[OUTPUT_STATE]);
    FILE *state = stream_of(self, OUTPUT_STATE);
    return state ? state_write(state, self->world, error) : CLAB_OK;
}

static void warn_of_threads(const clab_world *world, json_t *warnings) {
    const double share = clab_world_share_alone(world), least_told = 0.1;
    if (share > least_told)
        json_array_append_new(
            warnings,
            json_sprintf(
                "the machine was busy, so one thread did %.0f%% of the parallel loops alone",
                100 * share));
}

static clab_status perform(run *self, json_t **record, clab_error *error) {
    CLAB_TRY(start(self, error));
    while (self->outcome.steps_done < self->request->steps && !self->outcome.diverged &&
           !has_said_enough(self)) {
        CLAB_TRY(take_step(self, error));
        CLAB_TRY(run_report(self->request, self->outcome.steps_done, self->request->steps, error));
    }
    summarise(self);
    CLAB_TRY(measure_residual(self, &self->outcome.metrics.residual, error));
    CLAB_TRY(write_last_step(self, error));
    CLAB_TRY(commit_outputs(self, error));
    self->outcome.warnings = rounding_warn(&self->exposure, self->request);
    warn_of_threads(self->world, self->outcome.warnings);
    *record = record_create(self->request, &self->outcome);
    return CLAB_OK;
}

clab_status run_measure(const run_request *request, json_t **record, clab_error *error) {
    run self = {.request = request};
    const clab_status status = perform(&self, record, error);
    for (int i = 0; i < OUTPUT_COUNT; i++)
        output_abandon(&self.outputs[i]);
    clab_free(self.residuals);
    clab_free(self.step_ms);
    metrics_destroy(self.metrics);
    clab_world_destroy(self.world);
    return status;
}
