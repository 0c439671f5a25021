/* `suite`: checks a study, takes the runs that its folder lacks, and reports. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/progress.h"
#include "cli/reporting.h"
#include "cli/settings.h"
#include "cli/shipped_studies.h"
#include "common/memory.h"
#include "study/runner.h"

#include <stdlib.h>
#include <string.h>

enum { DOCUMENT_FORMAT = 1, MOST_SHARDS = 1000000 };

/* For the time left only, in steps of one body: starting a process, and the trials of a fit. */
static const double START_WEIGHT = 1e4;
static const double RUNS_PER_FIT = 4, RUNS_PER_TUNING = 300;

typedef struct chore {
    const planned_run *run;
    bool is_fit;
} chore;

typedef struct suite {
    invocation *call;
    const arguments *given;
    study study;
    plan plan;
    store store;
    runner runner;
    progress progress;
    STUDY_LIST(chore) chores; /* what is due: the fits, then the runs */
    size_t fits;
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
    for (size_t i = 0; i < self->plan.runs.count; i++) {
        const planned_run *run = &self->plan.runs.items[i];
        const bool first = run->repeat == 1 &&
                           (double)run->options.seed == self->study.seeds.items[0] &&
                           (!self->study.tunes || run->scene == self->study.scenes.items);
        runner_need need = {0};
        if (!fits || first)
            CLAB_TRY(
                (fits ? runner_fit_is_due : runner_run_is_due)(&self->runner, run, &need, error));
        if (need.damage.status != CLAB_OK)
            fprintf(stderr, "contactlab: note: %s. It is to be taken anew\n",
                    plain_line(need.damage.message).text);
        CLAB_TRY(CLAB_RESERVE(self->chores.items, self->chores.count + 1, error));
        self->chores.items[self->chores.count] = (chore){run, fits};
        self->chores.count += need.due;
    }
    return CLAB_OK;
}

static clab_status check(suite *self, clab_error *error) {
    const invocation *call = self->call;
    clab_execution execution;
    plain_text path;
    if (!call->out.path && !arguments_given(self->given, FLAG_DRY_RUN))
        return CLAB_FAIL(error, CLAB_INVALID, "suite needs --out DIR, or --dry-run");
    CLAB_TRY(settings_execution(call, &execution, error));
    CLAB_TRY(shipped_studies_resolve(self->given->operands[0], &path, error));
    CLAB_TRY(study_read(&self->study, path.text, call->registry, error));
    for (size_t i = 0; i < self->study.threads.count; i++)
        settings_note_threads(self->study.threads.items[i]);
    CLAB_TRY(plan_make(&self->plan, &self->study, execution.isa, error));
    CLAB_TRY(store_check(&self->store, call->out.path, &self->plan, call->plugins, error));
    CLAB_TRY(keep_shard(self, error));
    self->runner = (runner){&self->plan, &self->store, arguments_given(self->given, FLAG_RETRY),
                            progress_update, &self->progress};
    CLAB_TRY(find_chores(self, true, error));
    self->fits = self->chores.count;
    return arguments_given(self->given, FLAG_FIT_ONLY) ? CLAB_OK : find_chores(self, false, error);
}

static double weight_of(const chore *next) {
    const double steps = (double)next->run->scene->bodies * (double)next->run->steps;
    const double runs_per_fit = next->run->solver->tuned ? RUNS_PER_TUNING : RUNS_PER_FIT;
    return START_WEIGHT + (next->is_fit ? runs_per_fit : 1) * steps;
}

static clab_status do_chore(suite *self, size_t index, clab_error *error) {
    const chore *next = &self->chores.items[index];
    const size_t place = next->is_fit ? index : index - self->fits;
    const plain_text name = plain_format(
        "%s %zu of %zu, %s, %s", next->is_fit ? "fit" : "run", place + 1,
        next->is_fit ? self->fits : self->chores.count - self->fits,
        next->is_fit && self->study.tunes ? next->run->budget->name : next->run->scene->name,
        next->run->solver->label);
    progress_next_task(&self->progress, name.text, weight_of(next));
    CLAB_TRY(interruption_check(error));
    return (next->is_fit ? runner_fit : runner_run)(&self->runner, next->run, error);
}

static clab_status do_chores(suite *self, clab_error *error) {
    double total = 0;
    for (size_t i = 0; i < self->chores.count; i++)
        total += weight_of(&self->chores.items[i]);
    progress_start(&self->progress, total);
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < self->chores.count; i++)
        status = do_chore(self, i, error);
    progress_clear(&self->progress);
    if (status != CLAB_IO)
        return status;
    const clab_error cause = *error;
    return CLAB_FAIL(error, CLAB_IO,
                     "%s. The finished runs are stored, and the same command goes on",
                     cause.message);
}

static clab_status write_report(suite *self, json_t **document, clab_error *error) {
    CLAB_TRY(store_take(&self->store, LOCK_FOLDER, 0, error));
    results set;
    results_start(&set);
    clab_status status = results_read(&set, &self->call->out.path, 1, error);
    if (status == CLAB_OK)
        status = reporting_write(self->call, &set, document, error);
    results_close(&set);
    store_give_back(&self->store, LOCK_FOLDER, 0);
    return status;
}

static json_t *describe_work(const suite *self) {
    return json_pack("{si ss sO sI sI}", "format", DOCUMENT_FORMAT, "version", clab_version(),
                     "study", self->store.description, "new_fits", (json_int_t)self->fits,
                     "new_runs", (json_int_t)(self->chores.count - self->fits));
}

static void tell_work(const suite *self, view_tone tone, const char *start) {
    view_say(&self->call->view, tone, "%s: %zu fits and %zu runs.", start, self->fits,
             self->chores.count - self->fits);
}

static json_t *list_runs(const suite *self) {
    static const char *const KEYS[] = {"run",    "scene",       "problem", "label",
                                       "budget", "narrowphase", "threads", "precision",
                                       "dt",     "seed",        "repeat"};
    json_t *document = describe_work(self);
    json_t *runs = json_array();
    text_table table = table_start(&self->call->view.memory);
    for (size_t i = 0; i < self->plan.runs.count; i++) {
        json_array_append_new(runs, plan_describe(&self->plan, &self->plan.runs.items[i]));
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
    for (const flag_value *at = self->given->values;
         at < self->given->values + self->given->value_count; at++)
        if ((at->id == FLAG_PLUGIN || at->id == FLAG_ISA) && arguments_given(self->given, at->id))
            text = plain_format("%s %s %s", text.text, FLAGS[at->id].parameter.name,
                                plain_shell_word(at->text).text);
    return text;
}

static clab_status perform(suite *self, json_t **document, clab_error *error) {
    CLAB_TRY(check(self, error));
    for (size_t i = 0; i < json_array_size(self->study.skipped); i++)
        view_say(&self->call->view, VIEW_LINE, "Left out: %s",
                 field_text(json_array_get(self->study.skipped, i), "reason"));
    if (arguments_given(self->given, FLAG_DRY_RUN)) {
        *document = list_runs(self);
        return CLAB_OK;
    }
    CLAB_TRY(store_open(&self->store, &self->study, command_text(self).text, error));
    CLAB_TRY(do_chores(self, error));
    if (arguments_given(self->given, FLAG_FIT_ONLY) || self->plan.runs.count == 0) {
        *document = json_object();
        tell_work(self, VIEW_LINE, "Made");
    } else {
        CLAB_TRY(write_report(self, document, error));
    }
    json_object_update_new(*document, describe_work(self));
    return CLAB_OK;
}

clab_status suite_execute(invocation *call, json_t **document, clab_error *error) {
    suite self = {.call = call, .given = call->arguments};
    const clab_status status = perform(&self, document, error);
    clab_free(self.chores.items);
    store_close(&self.store);
    plan_release(&self.plan);
    study_close(&self.study);
    return status;
}
