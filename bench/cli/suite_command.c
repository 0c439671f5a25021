/* `suite`: checks a study, takes the runs that its folder lacks, and reports. */
#include "base/interruption.h"
#include "cli/reporting.h"
#include "cli/settings.h"
#include "cli/shipped_studies.h"
#include "common/memory.h"
#include "study/runner.h"

#include <stdlib.h>

enum { MOST_SHARDS = 1000000 };

/* For the time left only, in steps of one body: starting a process, and the trials of a fit. */
static const double START_WEIGHT = 1e4;
static const double RUNS_PER_FIT = 4, RUNS_PER_TUNING = 300;

typedef struct suite {
    invocation *call;
    const arguments *given;
    study study;
    plan plan;
    store store;
    runner runner;
    list fits, runs; /* of chore: what is due */
} suite;

static clab_status keep_shard(suite *self, clab_error *error) {
    const char *text = arguments_text(self->given, FLAG_SHARD, 0);
    if (!text)
        return CLAB_OK;
    char *end = NULL;
    const long shard = strtol(text, &end, 10);
    const long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end || shard < 1 || shard > count || count > MOST_SHARDS)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "--shard must be K/N with K from 1 to N, as in 1/4, not '%.40s'", text);
    plan_keep_shard(&self->plan, (size_t)shard - 1, (size_t)count);
    return CLAB_OK;
}

/* The first run that needs a fit stands for it. */
static clab_status find_chores(suite *self, bool fits, clab_error *error) {
    FOR_EACH(const planned_run, run, self->plan.runs) {
        const bool first = run->repeat == 1 &&
                           (double)run->options.seed == self->study.seeds.items[0] &&
                           (!self->study.tunes || run->scene == list_at(self->study.scenes, 0));
        runner_need need = {0};
        if (!fits || (first && run->budget))
            CLAB_TRY(runner_is_due(&self->runner, (chore){run, fits}, &need, error));
        if (need.damage.status != CLAB_OK)
            fprintf(stderr, "contactlab: note: %s. It is to be taken anew\n",
                    plain_line(need.damage.message).text);
        if (need.due)
            *LIST_NEW(fits ? &self->fits : &self->runs, chore) = (chore){run, fits};
    }
    return CLAB_OK;
}

static clab_status check(suite *self, clab_error *error) {
    invocation *call = self->call;
    clab_execution execution;
    const char *path = NULL;
    if (!call->out.path && !arguments_given(self->given, FLAG_DRY_RUN))
        return CLAB_FAIL(error, CLAB_INVALID, "suite needs --out DIR, or --dry-run");
    CLAB_TRY(settings_execution(call, &execution, error));
    CLAB_TRY(shipped_studies_resolve(self->given->operands[0], &call->view.memory, &path, error));
    CLAB_TRY(study_read(&self->study, path, call->registry, &call->view.memory, error));
    for (size_t i = 0; i < self->study.threads.count; i++)
        settings_note_threads(self->study.threads.items[i]);
    CLAB_TRY(plan_make(&self->plan, &self->study, execution.isa, error));
    CLAB_TRY(store_check(&self->store, call->out.path, &self->plan, call->plugins, error));
    CLAB_TRY(keep_shard(self, error));
    self->runner = (runner){
        &self->store,
        arguments_given(self->given, FLAG_RETRY),
        {self->study.most_seconds, self->study.most_memory_mb, progress_update, &call->progress}};
    CLAB_TRY(find_chores(self, true, error));
    return arguments_given(self->given, FLAG_FIT_ONLY) ? CLAB_OK : find_chores(self, false, error);
}

static double weight_of(const chore *next) {
    const double steps = (double)next->run->scene->bodies * (double)next->run->steps;
    const double runs_per_fit = next->run->solver->tuned ? RUNS_PER_TUNING : RUNS_PER_FIT;
    return START_WEIGHT + (next->is_fit ? runs_per_fit : 1) * steps;
}

static clab_status do_each(suite *self, list chores, clab_error *error) {
    for (size_t i = 0; i < chores.count; i++) {
        const chore *next = chores.items[i];
        const plain_text name = plain_format(
            "%s %zu of %zu, %s, %s", next->is_fit ? "fit" : "run", i + 1, chores.count,
            next->is_fit && self->study.tunes ? next->run->budget->name : next->run->scene->name,
            next->run->solver->label);
        progress_next_task(&self->call->progress, name.text, weight_of(next));
        CLAB_TRY(interruption_check(error));
        CLAB_TRY(runner_do(&self->runner, *next, error));
    }
    return CLAB_OK;
}

static clab_status do_chores(suite *self, clab_error *error) {
    double total = 0;
    FOR_EACH(const chore, fit, self->fits)
        total += weight_of(fit);
    FOR_EACH(const chore, run, self->runs)
        total += weight_of(run);
    progress_start(&self->call->progress, total);
    clab_status status = do_each(self, self->fits, error);
    if (status == CLAB_OK)
        status = do_each(self, self->runs, error);
    progress_clear(&self->call->progress);
    if (status != CLAB_IO)
        return status;
    const clab_error cause = *error;
    return CLAB_FAIL(error, CLAB_IO,
                     "%s. The finished runs are stored, and the same command goes on",
                     cause.message);
}

static json_t *describe_work(const suite *self) {
    return settings_new_document(json_pack("{sO sI sI}", "study", self->store.description,
                                           "new_fits", (json_int_t)self->fits.count, "new_runs",
                                           (json_int_t)self->runs.count));
}

static void tell_work(const suite *self, view_tone tone, const char *start) {
    view_say(&self->call->view, tone, "%s: %zu fits and %zu runs.", start, self->fits.count,
             self->runs.count);
}

static json_t *list_runs(const suite *self) {
    static const char *const KEYS[] = {"run",    "scene",       "problem", "label",
                                       "budget", "narrowphase", "threads", "precision",
                                       "dt",     "seed",        "repeat"};
    json_t *document = describe_work(self);
    json_t *runs = json_array();
    text_table table = table_start(&self->call->view.memory);
    for (size_t i = 0; i < self->plan.runs.count; i++) {
        json_array_append_new(runs, plan_describe(self->plan.runs.items[i]));
        table_row(&table);
        for (const char *const *key = KEYS; key < KEYS + CLAB_COUNT_OF(KEYS); key++) {
            const json_t *value = json_object_get(json_array_get(runs, i), *key);
            if (json_is_real(value))
                table_text(&table, *key, wording_exact(json_real_value(value)).text);
            else
                table_json(&table, same_text(*key, "label") ? "solver" : *key,
                           json_is_null(value) ? NULL : value);
        }
    }
    view_table(&self->call->view, &table, SIZE_MAX);
    tell_work(self, VIEW_TEXT, plain_format("%zu runs. Still to make", self->plan.runs.count).text);
    json_object_set_new(document, "runs", runs);
    return document;
}

/* The command that repeats the whole study, whichever part of it this is. */
static plain_text command_text(const suite *self) {
    plain_text text = plain_format("contactlab suite %s --out %s",
                                   plain_shell_word(self->given->operands[0]).text,
                                   plain_shell_word(self->call->out.path).text);
    FOR_EACH(const flag_value, at, self->given->values)
        if ((at->id == FLAG_PLUGIN || at->id == FLAG_ISA) && arguments_given(self->given, at->id))
            text = plain_format("%s %s %s", text.text, FLAGS[at->id].parameter.name,
                                plain_shell_word(at->text).text);
    return text;
}

static clab_status perform(suite *self, clab_error *error) {
    invocation *call = self->call;
    CLAB_TRY(check(self, error));
    FOR_EACH(const study_skipped, each, self->study.skipped)
        view_say(&call->view, VIEW_LINE, "Left out: %s", each->reason);
    if (arguments_given(self->given, FLAG_DRY_RUN)) {
        call->document = list_runs(self);
        return CLAB_OK;
    }
    CLAB_TRY(store_open(&self->store, &self->study, command_text(self).text, error));
    CLAB_TRY(do_chores(self, error));
    if (arguments_given(self->given, FLAG_FIT_ONLY) || self->plan.runs.count == 0) {
        call->document = json_object();
        tell_work(self, VIEW_LINE, "Made");
    } else {
        CLAB_TRY(folder_lock(FOLDER_REPORT_LOCK, error));
        CLAB_TRY(results_read(&call->results, &call->out.path, 1, error));
        CLAB_TRY(reporting_write(call, error));
        folder_unlock(FOLDER_REPORT_LOCK);
    }
    json_object_update_new(call->document, describe_work(self));
    return CLAB_OK;
}

clab_status suite_execute(invocation *call, clab_error *error) {
    const list empty = {.memory = &call->view.memory};
    suite self = {call, call->arguments, .fits = empty, .runs = empty};
    const clab_status status = perform(&self, error);
    json_decref(self.store.description);
    return status;
}
