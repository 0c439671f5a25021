/* `run` and `compare`: the measured runs of each scene, seed, solver and narrowphase. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/reporting.h"
#include "cli/settings.h"
#include "common/clock.h"
#include "instrumentation.h"
#include "run/conformance.h"
#include "tune/hint.h"

#include <inttypes.h>

/* The stored list of records has a version of its own, apart from each record's. */
enum { RUNS_FORMAT = 1 };

typedef struct measured {
    json_t *record;
    uint64_t scope; /* of the cases that concern its scene */
} measured;

typedef struct setting {
    const char *label;
    const char *narrowphase; /* NULL for an engine, which has its own */
    run_request request;
    list records; /* of measured */
} setting;

typedef struct batch {
    invocation *call;
    list settings;
    size_t seed_count, run_count;
    uint64_t seed; /* of the scene that is open */
} batch;

/* A step's cost is roughly in proportion to the bodies. */
static double weight_of(const scenario *scene) {
    return 1 + (double)clab_scene_body_count(scene->scene);
}

static run_files files_of(const arguments *given) {
    return (run_files){.trace = arguments_text(given, FLAG_TRACE, 0),
                       .trace_every = (long)arguments_number(given, FLAG_TRACE_EVERY),
                       .series = arguments_text(given, FLAG_SERIES, 0),
                       .contacts = arguments_text(given, FLAG_CONTACTS, 0),
                       .contacts_every = (long)arguments_number(given, FLAG_CONTACTS_EVERY),
                       .save_state = arguments_text(given, FLAG_SAVE_STATE, 0),
                       .from_state = arguments_text(given, FLAG_FROM_STATE, 0)};
}

static clab_status add_settings(batch *self, clab_error *error) {
    list runs = {.memory = self->settings.memory};
    CLAB_TRY(settings_runs(self->call, &runs, error));
    FOR_EACH(named_run, each, runs) {
        const bool is_engine = clab_solver_engine(each->request.solver.solver);
        each->request.files = files_of(self->call->arguments);
        *LIST_NEW(&self->settings, setting) =
            (setting){each->label,
                      is_engine ? NULL : each->request.options.narrowphase->name,
                      each->request,
                      {.memory = runs.memory}};
    }
    return CLAB_OK;
}

static clab_status open_scene(batch *self, size_t index, size_t seed, clab_error *error) {
    const arguments *given = self->call->arguments;
    self->seed = (uint64_t)arguments_number_at(given, FLAG_SEED, seed);
    return settings_open_scene(self->call, given->operands[index], self->seed, error);
}

/* It goes through the scenes backwards and leaves the first open, which is thus read only once. */
static clab_status prepare(batch *self, clab_error *error) {
    invocation *call = self->call;
    CLAB_TRY(add_settings(self, error));
    const size_t runs_per_scene = self->seed_count * self->settings.count;
    double total_weight = 0;
    self->run_count = call->arguments->operand_count * runs_per_scene;
    for (size_t i = call->arguments->operand_count; i-- > 0;) {
        CLAB_TRY(open_scene(self, i, 0, error));
        FOR_EACH(const setting, each, self->settings)
            CLAB_TRY(settings_require_scene(call, &each->request.solver, error));
        total_weight += (double)runs_per_scene * weight_of(&call->scene);
    }
    CLAB_TRY(settings_prepare_out(call, error));
    progress_start(&call->progress, total_weight);
    return CLAB_OK;
}

/* Only several seeds need telling apart. */
static plain_text with_seed(const batch *self, plain_text name, const char *joint) {
    return self->seed_count > 1 ? plain_format("%s%s%" PRIu64, name.text, joint, self->seed) : name;
}

static plain_text series_name(batch *self, const setting *next) {
    plain_text stem = plain_format("series-%s-%s", report_scene_stem(self->call->scene.name).text,
                                   plain_file_stem(next->label).text);
    if (next->narrowphase)
        stem = plain_format("%s-%s", stem.text, plain_file_stem(next->narrowphase).text);
    return plain_format(
        "%s.csv", report_unique_stem(self->call->stems, with_seed(self, stem, "-seed-").text).text);
}

/* The list is stored after every run, so that it always matches the series beside it. */
static clab_status store_records(const batch *self, clab_error *error) {
    json_t *document = json_pack("{sisO}", "format", RUNS_FORMAT, "runs", self->call->rows);
    const clab_status status =
        report_write(&self->call->out, "runs.json", report_json, document, error);
    json_decref(document);
    return status;
}

/* A run alone may take twice as long for it, or these seconds more. */
static void add_hint(batch *self, const run_request *request, json_t *record) {
    static const double LEAST_SECONDS = 2;
    if (self->run_count > 1 || !same_text(field_text(record, "status"), "collapsed"))
        return;
    progress_next_task(&self->call->progress, "looking for a setting that holds", 0);
    const double seconds = fmax(clab_now() - self->call->progress.start_time, LEAST_SECONDS);
    json_object_set_new(record, "hint", hint_find(request, self->call->registry, seconds));
}

static clab_status measure(batch *self, setting *next, clab_error *error) {
    next->request.options.seed = self->seed;
    run_request request = next->request;
    const report_folder *out = &self->call->out;
    const plain_text series = series_name(self, next);
    const plain_text series_path = out->path ? report_path(out, series.text) : series;
    if (out->path)
        request.files.series = series_path.text;
    json_t *record = NULL;
    CLAB_TRY(run_measure(&request, &record, error));
    json_object_set_new(record, "label", json_string(plain_line(next->label).text));
    json_object_set(record, "plugins", self->call->plugins);
    json_array_append_new(self->call->rows, record);
    *LIST_NEW(&next->records, measured) =
        (measured){record, conformance_scope(clab_scene_demands(self->call->scene.scene))};
    if (out->path) {
        json_object_set_new(record, "series", json_string(series.text));
        CLAB_TRY(store_records(self, error));
    }
    add_hint(self, &request, record);
    return CLAB_OK;
}

/* One solver's refusal of one scene should not cost the rest of a long comparison. */
static clab_status run_one(batch *self, setting *next, clab_error *error) {
    plain_text name = plain_format("%s, %s", self->call->scene.name, next->label);
    if (next->narrowphase)
        name = plain_format("%s, %s", name.text, next->narrowphase);
    name = with_seed(self, name, ", seed ");
    progress_next_task(&self->call->progress, name.text, weight_of(&self->call->scene));
    const clab_status status = measure(self, next, error);
    CLAB_TRY(interruption_check(error));
    if (status == CLAB_OK || status == CLAB_IO || self->run_count == 1)
        return status;
    progress_clear(&self->call->progress);
    fprintf(stderr, "contactlab: %s: %s\n", plain_line(name.text).text,
            plain_line(error->message).text);
    return CLAB_OK;
}

static uint64_t scope_of(const void *item, size_t context) {
    (void)context;
    return ((const measured *)item)->scope;
}

/* A comparison's folder can be ranked by `report`. The runs are stored before this. */
static clab_status check_settings(batch *self, clab_error *error) {
    FOR_EACH(const setting, each, self->settings) {
        progress_next_task(&self->call->progress, plain_format("check of %s", each->label).text, 0);
        FOR_EACH(const list, alike, list_group(each->records, scope_of, 0)) {
            json_t *failed = NULL;
            CLAB_TRY(
                conformance_check(&each->request, scope_of(alike->items[0], 0), &failed, error));
            FOR_EACH(const measured, run, *alike)
                json_object_set(run->record, "failed_cases", failed);
            json_decref(failed);
        }
    }
    return store_records(self, error);
}

static clab_status run_all(batch *self, report_kind kind, clab_error *error) {
    const invocation *call = self->call;
    for (size_t i = 0; i < call->arguments->operand_count * self->seed_count; i++) {
        if (i > 0)
            CLAB_TRY(open_scene(self, i / self->seed_count, i % self->seed_count, error));
        FOR_EACH(setting, next, self->settings)
            CLAB_TRY(run_one(self, next, error));
    }
    const bool ranked =
        kind == REPORT_COMPARISON && call->out.path && json_array_size(call->rows) > 0;
    return ranked ? check_settings(self, error) : CLAB_OK;
}

/* A run that fails is reported and the others go on; the batch then fails at its end. */
static clab_status run_batch(invocation *call, report_kind kind, clab_error *error) {
    batch self = {call,
                  {.memory = &call->view.memory},
                  .seed_count = arguments_count(call->arguments, FLAG_SEED)};
    CLAB_TRY(prepare(&self, error));
    clab_status status = run_all(&self, kind, error);
    const size_t finished = json_array_size(call->rows);
    for (size_t i = 0; i < finished; i++)
        if (results_add(&call->results, json_array_get(call->rows, i),
                        call->out.path ? call->out.path : "", error) != CLAB_OK)
            status = CLAB_INVALID;
    if (call->results.records.count > 0)
        status = reporting_show(call, kind, status, error);
    if (status == CLAB_OK && finished < self.run_count)
        return CLAB_FAIL(error, CLAB_INVALID, "%zu of %zu runs failed", self.run_count - finished,
                         self.run_count);
    return status;
}

static clab_status check_files(const arguments *given, clab_error *error) {
    if (arguments_given(given, FLAG_TRACE_EVERY) && !arguments_given(given, FLAG_TRACE))
        return CLAB_FAIL(error, CLAB_INVALID, "--trace-every needs --trace FILE");
    if (arguments_given(given, FLAG_CONTACTS_EVERY) && !arguments_given(given, FLAG_CONTACTS))
        return CLAB_FAIL(error, CLAB_INVALID, "--contacts-every needs --contacts FILE");
    if (arguments_given(given, FLAG_SERIES) && arguments_given(given, FLAG_OUT))
        return CLAB_FAIL(error, CLAB_INVALID, "--out writes the series too, so leave out --series");
    return CLAB_OK;
}

static clab_status refuse_divergence(const json_t *divergence, clab_error *error) {
    const double body = field_number(divergence, "body");
    return CLAB_FAIL(error, CLAB_DIVERGED,
                     "the run diverged in step %.0f: %s%s; its figures cover the steps before",
                     field_number(divergence, "step"),
                     isnan(body) ? "" : plain_format("body %.0f ", body).text,
                     field_text(divergence, "cause"));
}

clab_status run_execute(invocation *call, clab_error *error) {
    CLAB_TRY(check_files(call->arguments, error));
    const clab_status status = run_batch(call, REPORT_RUN, error);
    call->document = json_incref(json_array_get(call->rows, 0));
    const json_t *divergence = json_object_get(call->document, "divergence");
    return status == CLAB_OK && json_is_object(divergence) ? refuse_divergence(divergence, error)
                                                           : status;
}

clab_status compare_execute(invocation *call, clab_error *error) {
    if (arguments_given(call->arguments, FLAG_LOCKSTEP))
        return lockstep_execute(call, error);
    if (arguments_given(call->arguments, FLAG_TOLERANCE))
        return CLAB_FAIL(error, CLAB_INVALID, "compare takes --tolerance only with --lockstep");
    const clab_status status = run_batch(call, REPORT_COMPARISON, error);
    if (json_array_size(call->rows) > 0)
        call->document = json_pack("{sO}", "runs", call->rows);
    return status;
}
