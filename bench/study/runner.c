#include "study/runner.h"

#include "base/fields.h"
#include "run/record.h"
#include "study/fit.h"
#include "study/tasks.h"

#include <string.h>

static plain_text fit_name(const planned_run *run) {
    return store_name("fits", run->variant + 1, "json");
}

static plain_text record_name(const planned_run *run) {
    return store_name("runs", run->number, "json");
}

static bool has_failed(const json_t *document) {
    return json_is_string(json_object_get(document, "failure"));
}

static clab_status is_due(const runner *self, const char *name, bool *due, clab_error *error) {
    json_t *stored = NULL;
    CLAB_TRY(store_read(self->store, name, &stored, error));
    *due = !stored || (self->retry && has_failed(stored));
    json_decref(stored);
    return CLAB_OK;
}

clab_status runner_fit_is_due(const runner *self, const planned_run *run, bool *due,
                              clab_error *error) {
    *due = false;
    return run->budget ? is_due(self, fit_name(run).text, due, error) : CLAB_OK;
}

clab_status runner_run_is_due(const runner *self, const planned_run *run, bool *due,
                              clab_error *error) {
    return is_due(self, record_name(run).text, due, error);
}

static isolation limits_of(const runner *self) {
    const study *source = self->plan->study;
    return (isolation){source->most_seconds, source->most_memory_mb, self->progress,
                       self->progress_context};
}

/* A fit is made with the last seed: seed 1 leaves a scene in balance, where some solvers idle. */
static clab_status make_fit(const runner *self, const planned_run *run, clab_error *error) {
    bool due = false;
    CLAB_TRY(runner_fit_is_due(self, run, &due, error));
    if (!due)
        return CLAB_OK;
    const study_numbers *seeds = &self->plan->study->seeds;
    study_task task = {self->plan, run, plan_request(self->plan, run)};
    task.request.options.seed = (uint64_t)seeds->items[seeds->count - 1];
    isolation limits = limits_of(self);
    limits.most_seconds *= FIT_MOST_TRIALS;
    json_t *fit = NULL;
    CLAB_TRY(isolate(&limits, task_fit, &task, &fit, error));
    json_object_update_new(fit, json_pack("{ss ss ss so}", "scene", run->scene->name, "label",
                                          run->solver->label, "budget", run->budget->name,
                                          "machine", record_machine()));
    const clab_status status = store_write(self->store, fit_name(run).text, fit, error);
    json_decref(fit);
    return status;
}

clab_status runner_fit(const runner *self, const planned_run *run, clab_error *error) {
    CLAB_TRY(store_take(self->store, LOCK_FIT, run->variant, error));
    const clab_status status = make_fit(self, run, error);
    store_give_back(self->store, LOCK_FIT, run->variant);
    return status;
}

/* A failed run has the same keys as any other. */
static json_t *new_record(const plan *whole, const planned_run *run) {
    static const char *const STEP_KEYS[] = {"budget_ms", "fit", "series", "replay", NULL};
    static const char *const SOLVE_KEYS[] = {"status",   "contacts",    "iterations",
                                             "residual", "fclib_error", "converged",
                                             "ms",       "history",     NULL};
    json_t *record = run->is_solve ? json_pack("{sn sn}", "format", "version") : record_blank();
    json_object_update_new(record, plan_describe(whole, run));
    json_object_set_new(record, "machine", record_machine());
    for (const char *const *key = run->is_solve ? SOLVE_KEYS : STEP_KEYS; *key; key++)
        json_object_set_new(record, *key, json_null());
    json_object_set_new(record, "failure", json_null());
    return record;
}

static clab_status apply_fit(const json_t *fit, study_task *task, json_t *record,
                             clab_error *error) {
    const planned_run *run = task->run;
    if (has_failed(fit)) {
        json_object_update_new(
            record, json_pack("{ss so}", "status", field_text(fit, "status"), "failure",
                              json_sprintf("in the fit: %s", field_text(fit, "failure"))));
        return CLAB_OK;
    }
    const clab_parameter *parameter = &run->solver->config.solver->parameters[run->solver->fitted];
    const double value = (double)json_integer_value(json_object_get(fit, "value"));
    if (value != field_number(fit, "value") || value < parameter->minimum ||
        value > parameter->maximum)
        return CLAB_FAIL(error, CLAB_INVALID, "the fit %s holds no valid value of %s; remove it",
                         fit_name(run).text, parameter->name);
    task->request.solver.values[run->solver->fitted] = value;
    json_object_update_new(
        record, json_pack("{so so s{ss sI so ss}}", "solver", record_solver(&task->request.solver),
                          "budget_ms", field_from_number(field_number(fit, "budget_ms")), "fit",
                          "parameter", parameter->name, "value", (json_int_t)value, "share",
                          field_from_number(field_number(fit, "share")), "outcome",
                          field_text(fit, "outcome")));
    return CLAB_OK;
}

/* A simulation of its own, so that drawing it disturbs no timing. If it fails, there is none. */
static clab_status add_replay(const runner *self, study_task task, json_t *record,
                              clab_error *error) {
    const isolation limits = limits_of(self);
    const plain_text name = store_name("replays", task.run->number, "json");
    json_t *replay = NULL;
    task.request.files = (run_files){0};
    CLAB_TRY(isolate(&limits, task_replay, &task, &replay, error));
    clab_status status = CLAB_OK;
    if (!has_failed(replay)) {
        json_object_set_new(record, "replay", json_string(name.text));
        status = file_write_json(store_path(self->store, name.text).text, replay, error);
    }
    json_decref(replay);
    return status;
}

/* Repeats differ only in their times, so the first one's series stands for all. */
static clab_status measure(const runner *self, study_task task, json_t *record, clab_error *error) {
    const planned_run *run = task.run;
    const isolation limits = limits_of(self);
    const plain_text series = store_name("series", run->number, "csv");
    const plain_text series_path = store_path(self->store, series.text);
    if (!run->is_solve && run->repeat == 1)
        task.request.files.series = series_path.text;
    json_t *result = NULL;
    CLAB_TRY(isolate(&limits, run->is_solve ? task_solve : task_step, &task, &result, error));
    json_object_update_new(record, result);
    if (has_failed(record))
        return CLAB_OK;
    if (task.request.files.series)
        json_object_set_new(record, "series", json_string(series.text));
    return run->replayed ? add_replay(self, task, record, error) : CLAB_OK;
}

static clab_status fill_record(const runner *self, const planned_run *run, json_t *record,
                               clab_error *error) {
    study_task task = {self->plan, run, plan_request(self->plan, run)};
    if (run->budget) {
        json_t *fit = NULL;
        CLAB_TRY(store_read(self->store, fit_name(run).text, &fit, error));
        const clab_status status = apply_fit(fit, &task, record, error);
        json_decref(fit);
        CLAB_TRY(status);
    }
    return has_failed(record) ? CLAB_OK : measure(self, task, record, error);
}

/* The record is stored last: whatever it names is there. */
static clab_status make_run(const runner *self, const planned_run *run, clab_error *error) {
    bool due = false;
    CLAB_TRY(runner_run_is_due(self, run, &due, error));
    if (!due)
        return CLAB_OK;
    json_t *record = new_record(self->plan, run);
    clab_status status = fill_record(self, run, record, error);
    if (status == CLAB_OK)
        status = store_write(self->store, record_name(run).text, record, error);
    json_decref(record);
    return status;
}

clab_status runner_run(const runner *self, const planned_run *run, clab_error *error) {
    CLAB_TRY(store_take(self->store, LOCK_RUN, run->number, error));
    const clab_status status = make_run(self, run, error);
    store_give_back(self->store, LOCK_RUN, run->number);
    return status;
}
