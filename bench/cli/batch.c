#include "cli/batch.h"

#include "base/fields.h"
#include "base/interruption.h"
#include "cli/progress.h"
#include "cli/reporting.h"
#include "cli/settings.h"
#include "common/clock.h"
#include "instrumentation.h"
#include "run/conformance.h"
#include "tune/hint.h"

#include <inttypes.h>
#include <string.h>

/* The stored list of records has a version of its own, apart from each record's. */
enum { RUNS_FORMAT = 1 };
static const char RUNS_FILE[] = "runs.json";

typedef struct batch {
    invocation *call;
    const arguments *given;
    size_t seed_count, solver_count, narrowphase_count, run_count;
    double total_weight;
    scenario scene; /* one at a time, so that no other counts towards a run's memory */
    uint64_t seed;  /* of that scene */
    progress progress;
    json_t *records;
    json_t *series_stems; /* those in use */
} batch;

/* A step's cost is roughly in proportion to the bodies. */
static double weight_of(const scenario *scene) {
    return 1 + (double)clab_scene_body_count(scene->scene);
}

static clab_status open_scene(batch *self, size_t index, size_t seed, clab_error *error) {
    scenario_close(&self->scene);
    self->seed = (uint64_t)arguments_number_at(self->given, FLAG_SEED, seed);
    return scenario_open(self->given->operands[index], self->seed, &self->scene, error);
}

static clab_status make_request(batch *self, size_t solver, size_t narrowphase,
                                run_request *request, clab_error *error) {
    const arguments *given = self->given;
    *request =
        (run_request){.scenario = &self->scene,
                      .steps = (long)arguments_number(given, FLAG_STEPS),
                      .dt = arguments_number(given, FLAG_DT),
                      .files = {.trace = arguments_text(given, FLAG_TRACE, 0),
                                .trace_every = (long)arguments_number(given, FLAG_TRACE_EVERY),
                                .series = arguments_text(given, FLAG_SERIES, 0),
                                .contacts = arguments_text(given, FLAG_CONTACTS, 0),
                                .save_state = arguments_text(given, FLAG_SAVE_STATE, 0),
                                .from_state = arguments_text(given, FLAG_FROM_STATE, 0)},
                      .progress = progress_update,
                      .progress_context = &self->progress};
    CLAB_TRY(settings_solver(self->call, FLAG_SOLVER, solver, &request->solver, error));
    CLAB_TRY(clab_solver_require(&request->solver, CLAB_STEPS_SCENES, error));
    CLAB_TRY(settings_world(self->call, narrowphase, &request->options, error));
    request->options.seed = self->seed;
    return CLAB_OK;
}

/* An engine has its own narrowphase, so one run of it stands for all of ours. */
static bool is_repeat(const run_request *request, size_t narrowphase) {
    return narrowphase > 0 && clab_solver_engine(request->solver.solver);
}

/* It goes through the scenes backwards and leaves the first open, which is thus read only once. */
static clab_status check(batch *self, clab_error *error) {
    size_t runs_per_scene = 0;
    for (size_t i = 0; i < self->solver_count * self->narrowphase_count; i++) {
        run_request request;
        CLAB_TRY(make_request(self, i / self->narrowphase_count, i % self->narrowphase_count,
                              &request, error));
        runs_per_scene += !is_repeat(&request, i % self->narrowphase_count);
    }
    self->run_count = self->given->operand_count * self->seed_count * runs_per_scene;
    for (size_t i = self->given->operand_count; i-- > 0;) {
        CLAB_TRY(open_scene(self, i, 0, error));
        self->total_weight += (double)(self->seed_count * runs_per_scene) * weight_of(&self->scene);
    }
    return settings_prepare_out(self->call, error);
}

/* Only several seeds need telling apart. */
static plain_text with_seed(const batch *self, plain_text name, const char *joint) {
    return self->seed_count > 1 ? plain_format("%s%s%" PRIu64, name.text, joint, self->seed) : name;
}

static plain_text series_name(batch *self, const char *label, const run_request *request) {
    plain_text stem = plain_format("series-%s-%s", report_scene_stem(self->scene.name).text,
                                   plain_file_stem(label).text);
    if (!clab_solver_engine(request->solver.solver))
        stem = plain_format("%s-%s", stem.text,
                            plain_file_stem(request->options.narrowphase->name).text);
    return plain_format(
        "%s.csv",
        report_unique_stem(self->series_stems, with_seed(self, stem, "-seed-").text).text);
}

/* The list is stored after every run, so that it always matches the series beside it. */
static clab_status store_records(const batch *self, clab_error *error) {
    json_t *document = json_pack("{sisO}", "format", RUNS_FORMAT, "runs", self->records);
    const clab_status status =
        report_write(&self->call->out, RUNS_FILE, report_json, document, error);
    json_decref(document);
    return status;
}

/* A run alone may take twice as long for it, or these seconds more. */
static clab_status add_hint(batch *self, const run_request *request, json_t *record,
                            clab_error *error) {
    static const double LEAST_SECONDS = 2;
    if (self->run_count > 1 || strcmp(field_text(record, "status"), "collapsed") != 0)
        return CLAB_OK;
    json_t *hint = NULL;
    progress_next_task(&self->progress, "looking for a setting that holds", 0);
    CLAB_TRY(hint_find(request, self->call->registry,
                       fmax(clab_now() - self->progress.start_time, LEAST_SECONDS), &hint, error));
    json_object_set_new(record, "hint", hint);
    return CLAB_OK;
}

static clab_status measure(batch *self, run_request request, const char *label, clab_error *error) {
    const report_folder *out = &self->call->out;
    const plain_text series = series_name(self, label, &request);
    const plain_text series_path = out->path ? report_path(out, series.text) : series;
    if (out->path)
        request.files.series = series_path.text;
    json_t *record = NULL;
    CLAB_TRY(run_measure(&request, &record, error));
    json_object_set_new(record, "label", json_string(plain_line(label).text));
    json_object_set(record, "plugins", self->call->plugins);
    json_array_append_new(self->records, record);
    if (out->path) {
        json_object_set_new(record, "series", json_string(series.text));
        CLAB_TRY(store_records(self, error));
    }
    return add_hint(self, &request, record, error);
}

static plain_text task_name(const batch *self, const char *label, const run_request *request) {
    plain_text name = plain_format("%s, %s", self->scene.name, label);
    if (!clab_solver_engine(request->solver.solver))
        name = plain_format("%s, %s", name.text, request->options.narrowphase->name);
    return with_seed(self, name, ", seed ");
}

/* One solver's refusal of one scene should not cost the rest of a long comparison. */
static clab_status run_one(batch *self, size_t solver, size_t narrowphase, clab_error *error) {
    run_request request;
    CLAB_TRY(make_request(self, solver, narrowphase, &request, error));
    if (is_repeat(&request, narrowphase))
        return CLAB_OK;
    const char *label = arguments_text(self->given, FLAG_SOLVER, solver);
    const plain_text name = task_name(self, label, &request);
    progress_next_task(&self->progress, name.text, weight_of(&self->scene));
    const clab_status status = measure(self, request, label, error);
    CLAB_TRY(interruption_check(error));
    if (status == CLAB_OK || status == CLAB_IO || self->run_count == 1)
        return status;
    progress_clear(&self->progress);
    fprintf(stderr, "contactlab: %s: %s\n", plain_line(name.text).text,
            plain_line(error->message).text);
    return CLAB_OK;
}

static clab_status run_all(batch *self, clab_error *error) {
    for (size_t i = 0; i < self->given->operand_count * self->seed_count; i++) {
        if (i > 0)
            CLAB_TRY(open_scene(self, i / self->seed_count, i % self->seed_count, error));
        for (size_t solver = 0; solver < self->solver_count; solver++)
            for (size_t narrowphase = 0; narrowphase < self->narrowphase_count; narrowphase++)
                CLAB_TRY(run_one(self, solver, narrowphase, error));
    }
    return CLAB_OK;
}

/* The records of one solver and narrowphase share their verdict. */
static clab_status check_setting(batch *self, size_t solver, size_t narrowphase,
                                 clab_error *error) {
    run_request request;
    CLAB_TRY(make_request(self, solver, narrowphase, &request, error));
    const plain_text label = plain_line(arguments_text(self->given, FLAG_SOLVER, solver));
    progress_next_task(&self->progress, plain_format("check of %s", label.text).text, 0);
    json_t *failed = NULL;
    for (size_t i = 0; !is_repeat(&request, narrowphase) && i < json_array_size(self->records);
         i++) {
        json_t *record = json_array_get(self->records, i);
        const char *used = field_text(record, "narrowphase");
        if (strcmp(field_text(record, "label"), label.text) != 0 ||
            (used[0] && strcmp(used, request.options.narrowphase->name) != 0))
            continue;
        if (!failed)
            CLAB_TRY(conformance_check(&request, &failed, error));
        json_object_set(record, "failed_cases", failed);
    }
    json_decref(failed);
    return CLAB_OK;
}

/* A comparison's folder can be ranked by `report`. The runs are stored before this. */
static clab_status check_settings(batch *self, clab_error *error) {
    if (!self->call->out.path || !command_repeats(self->given->command, FLAG_SOLVER) ||
        json_array_size(self->records) == 0)
        return CLAB_OK;
    for (size_t i = 0; i < self->solver_count * self->narrowphase_count; i++)
        CLAB_TRY(
            check_setting(self, i / self->narrowphase_count, i % self->narrowphase_count, error));
    return store_records(self, error);
}

static clab_status show(const batch *self, clab_status status, clab_error *error) {
    const char *folder = self->call->out.path ? self->call->out.path : "";
    const bool compares = command_repeats(self->given->command, FLAG_SOLVER);
    results set;
    results_start(&set);
    for (size_t i = 0; i < json_array_size(self->records); i++)
        if (results_add(&set, json_array_get(self->records, i), folder, error) != CLAB_OK)
            status = CLAB_INVALID;
    if (set.records.count > 0)
        status = reporting_show(self->call, compares ? REPORT_COMPARISON : REPORT_RUN, &set, status,
                                error);
    results_close(&set);
    return status;
}

static clab_status check_run_and_show(batch *self, clab_error *error) {
    CLAB_TRY(check(self, error));
    progress_start(&self->progress, self->total_weight);
    clab_status status = run_all(self, error);
    if (status == CLAB_OK)
        status = check_settings(self, error);
    progress_clear(&self->progress);
    CLAB_TRY(show(self, status, error));
    const size_t failed = self->run_count - json_array_size(self->records);
    if (failed > 0)
        return CLAB_FAIL(error, CLAB_INVALID, "%zu of %zu runs failed", failed, self->run_count);
    return CLAB_OK;
}

clab_status batch_execute(invocation *call, json_t *records, clab_error *error) {
    batch self = {.call = call,
                  .given = call->arguments,
                  .seed_count = arguments_count(call->arguments, FLAG_SEED),
                  .solver_count = arguments_count(call->arguments, FLAG_SOLVER),
                  .narrowphase_count = arguments_count(call->arguments, FLAG_NARROWPHASE),
                  .records = records,
                  .series_stems = json_object()};
    const clab_status status = check_run_and_show(&self, error);
    scenario_close(&self.scene);
    json_decref(self.series_stems);
    return status;
}
