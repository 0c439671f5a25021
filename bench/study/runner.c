#include "study/runner.h"

#include "base/fields.h"
#include "formats/report_folder.h"
#include "replay/replay.h"
#include "results/run_record.h"
#include "run/record.h"
#include "study/tasks.h"

static plain_text name_of(const planned_run *run, bool is_fit) {
    return is_fit ? store_name("fits", run->fit + 1, "json")
                  : store_name("runs", run->number, "json");
}

static bool has_failed(const json_t *document) {
    return json_is_string(json_object_get(document, "failure"));
}

/* Fails, naming the damage. */
static clab_status check_stored(const runner *self, chore which, const char *path, json_t *stored,
                                clab_error *damage) {
    const planned_run *run = which.run;
    if (!stored)
        return CLAB_FAIL(damage, CLAB_INVALID,
                         "'%s' is damaged: it cannot be read as JSON of contactlab's", path);
    if (which.is_fit)
        return same_text(field_text(stored, "label"), run->solver->label) &&
                       same_text(field_text(stored, "budget"), run->budget->name)
                   ? CLAB_OK
                   : CLAB_FAIL(damage, CLAB_INVALID,
                               "'%s' is damaged: it is of another solver or budget", path);
    arena memory = {0};
    run_record record;
    clab_status status =
        record_read_numbered(stored, (double)run->number, &memory, &record, damage);
    record.folder = self->store->path;
    if (status == CLAB_OK)
        status = record_check_series(&record, damage);
    else
        clab_error_prefix(damage, "'%s' is damaged", path);
    plain_text replay_path;
    json_t *replay = NULL;
    if (status == CLAB_OK && record_file(&record, record.replay, &replay_path))
        status = replay_read(replay_path.text, &replay, damage);
    json_decref(replay);
    arena_release(&memory);
    return status;
}

clab_status runner_is_due(const runner *self, chore which, runner_need *need, clab_error *error) {
    const plain_text name = name_of(which.run, which.is_fit),
                     path = store_path(self->store, name.text);
    json_t *stored = NULL;
    *need = (runner_need){0};
    CLAB_TRY(store_read(self->store, name.text, &stored, error));
    need->due = !self->store->path || !file_exists(path.text) ||
                check_stored(self, which, path.text, stored, &need->damage) != CLAB_OK ||
                (self->retry && has_failed(stored));
    json_decref(stored);
    return CLAB_OK;
}

/* Seed 1 leaves a scene in balance, where some solvers idle. */
static uint64_t last_seed(const planned_run *run) {
    const study_numbers *seeds = &run->study->seeds;
    const double last = seeds->items[seeds->count - 1];
    return (uint64_t)(last == 1 && seeds->count > 1 ? seeds->items[seeds->count - 2] : last);
}

static clab_status fit_work(const runner *self, const planned_run *run, json_t **fit,
                            clab_error *error) {
    study_task task = {run, plan_request(run)};
    task.request.options.seed = last_seed(run);
    isolation limits = self->limits;
    limits.most_seconds *= FIT_MOST_TRIALS;
    CLAB_TRY(isolate(&limits, task_fit, &task, fit, error));
    json_object_set_new(*fit, "scene", json_string(run->scene->name));
    return CLAB_OK;
}

static clab_status make_fit(const runner *self, const planned_run *run, json_t **fit,
                            clab_error *error) {
    CLAB_TRY((run->solver->tuned ? tuned_fit_make : fit_work)(self, run, fit, error));
    json_object_update_new(*fit, json_pack("{ss ss so}", "label", run->solver->label, "budget",
                                           run->budget->name, "machine", record_machine()));
    return CLAB_OK;
}

/* A failed run has the same keys as any other. */
static json_t *new_record(const planned_run *run) {
    static const char *const STEP_KEYS[] = {"budget_ms", "fit",          "series",
                                            "replay",    "failed_cases", NULL};
    static const char *const SOLVE_KEYS[] = {"status",   "contacts",    "joint_rows", "iterations",
                                             "residual", "fclib_error", "converged",  "ms",
                                             "history",  NULL};
    json_t *record = run->is_solve ? json_pack("{sn sn}", "format", "version") : record_blank();
    json_object_update_new(record, plan_describe(run));
    json_object_set_new(record, "machine", record_machine());
    for (const char *const *key = run->is_solve ? SOLVE_KEYS : STEP_KEYS; *key; key++)
        json_object_set_new(record, *key, json_null());
    json_object_set_new(record, "failure", json_null());
    return record;
}

static bool set_fitted(const json_t *fit, study_task *task) {
    const study_solver *solver = task->run->solver;
    if (solver->tuned)
        return tuned_fit_apply(fit, &task->request.solver);
    const clab_parameter *parameter = &solver->config.solver->parameters[solver->fitted];
    const double value = (double)json_integer_value(json_object_get(fit, "value"));
    task->request.solver.values[solver->fitted] = value;
    return value == field_number(fit, "value") && value >= parameter->minimum &&
           value <= parameter->maximum;
}

static clab_status apply_fit(const json_t *fit, study_task *task, json_t *record,
                             clab_error *error) {
    static const char *const KEPT[] = {"parameter", "value", "share", "outcome",
                                       "tuned_for", "edges", NULL};
    if (has_failed(fit)) {
        json_object_update_new(
            record, json_pack("{ss so}", "status", field_text(fit, "status"), "failure",
                              json_sprintf("in the fit: %s", field_text(fit, "failure"))));
        return CLAB_OK;
    }
    if (!set_fitted(fit, task))
        return CLAB_FAIL(error, CLAB_INVALID, "the fit %s holds no valid value; remove it",
                         name_of(task->run, true).text);
    json_t *kept = json_object();
    for (const char *const *key = KEPT; *key; key++)
        json_object_set(kept, *key, json_object_get(fit, *key));
    json_object_update_new(
        record, json_pack("{so so so}", "solver", record_solver(&task->request.solver), "budget_ms",
                          field_from_number(field_number(fit, "budget_ms")), "fit", kept));
    return CLAB_OK;
}

/* A simulation of its own, so that drawing it disturbs no timing. If it fails, there is none. */
static clab_status add_replay(const runner *self, study_task task, json_t *record,
                              clab_error *error) {
    const plain_text name = store_name("replays", task.run->number, "json");
    json_t *replay = NULL;
    task.request.files = (run_files){0};
    CLAB_TRY(isolate(&self->limits, task_replay, &task, &replay, error));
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
    const plain_text series = store_name("series", run->number, "csv");
    const plain_text series_path = store_path(self->store, series.text);
    if (!run->is_solve && run->repeat == 1)
        task.request.files.series = series_path.text;
    json_t *result = NULL;
    CLAB_TRY(isolate(&self->limits, run->is_solve ? task_solve : task_step, &task, &result, error));
    json_object_update_new(record, result);
    if (has_failed(record) || run->is_solve)
        return CLAB_OK;
    CLAB_TRY(scrutiny_check(self, &task, record, error));
    if (run->budget && run->solver->fitted != CLAB_NO_PARAMETER && run->repeat == 1 &&
        run->options.seed == last_seed(run))
        CLAB_TRY(scrutiny_try_neighbours(self, &task, record, error));
    if (task.request.files.series)
        json_object_set_new(record, "series", json_string(series.text));
    return run->replayed ? add_replay(self, task, record, error) : CLAB_OK;
}

/* It comes before the fit, which for a tuned solver is that of its other scenes. */
static bool is_refused(const study_task *task, json_t *record) {
    clab_error reason;
    if (clab_solver_require(&task->request.solver, task->run->scene->demands, &reason) == CLAB_OK)
        return false;
    json_object_update_new(record, json_pack("{ss ss}", "status", "refused", "failure",
                                             plain_line(reason.message).text));
    return true;
}

static clab_status make_record(const runner *self, const planned_run *run, json_t **made,
                               clab_error *error) {
    json_t *record = *made = new_record(run);
    study_task task = {run, plan_request(run)};
    if (is_refused(&task, record))
        return CLAB_OK;
    if (run->budget) {
        json_t *fit = NULL;
        CLAB_TRY(store_read(self->store, name_of(run, true).text, &fit, error));
        const clab_status status = apply_fit(fit, &task, record, error);
        json_decref(fit);
        CLAB_TRY(status);
    }
    return has_failed(record) ? CLAB_OK : measure(self, task, record, error);
}

/* A record is stored last: whatever it names is there. */
static clab_status make_if_due(const runner *self, chore which, json_t **document,
                               clab_error *error) {
    runner_need need;
    CLAB_TRY(runner_is_due(self, which, &need, error));
    if (!need.due)
        return CLAB_OK;
    CLAB_TRY((which.is_fit ? make_fit : make_record)(self, which.run, document, error));
    const plain_text name = name_of(which.run, which.is_fit),
                     path = store_path(self->store, name.text);
    if (need.damage.status != CLAB_OK)
        (void)rename(path.text, plain_format("%s.damaged", path.text).text);
    return store_write(self->store, name.text, *document, error);
}

/* The locks of runs and of fits alternate. */
clab_status runner_do(const runner *self, chore which, clab_error *error) {
    const size_t lock =
        FOLDER_FIRST_FREE_LOCK + (which.is_fit ? 2 * which.run->fit + 1 : 2 * which.run->number);
    json_t *document = NULL;
    CLAB_TRY(folder_lock(lock, error));
    const clab_status status = make_if_due(self, which, &document, error);
    folder_unlock(lock);
    json_decref(document);
    return status;
}
