#include "results/run_record.h"

#include "base/fields.h"
#include "base/phase_names.h"
#include "common/memory.h"
#include "formats/run_files.h"

#include <sys/stat.h>

typedef enum field_type { TEXT, TEXTS, TRUTH, NUMBER, SIZE } field_type;

static const char *const TYPE_WORDS[] = {[TEXT] = "a text",
                                         [TEXTS] = "a list of texts",
                                         [TRUTH] = "true or false",
                                         [NUMBER] = "a number",
                                         [SIZE] = "a number from 0 up"};

static const char *const STATUSES[] = {"ok",       "collapsed",     "escaped",
                                       "diverged", "refused",       "crashed",
                                       "timeout",  "out-of-memory", "interrupted"};

#define FIELD(member, type)                                                                        \
    { #member, RECORD_AT(member), type }
#define KEY(member, type)                                                                          \
    { #member, RECORD_AT(keys.member), type }

/* "a.b" is key b of the object a. The figures and the phases have tables of their own. */
/* clang-format off */
static const struct field {
    const char *key;
    size_t offset;
    field_type type;
} FIELDS[] = {
    KEY(kind, TEXT), KEY(scene, TEXT), KEY(scene_family, TEXT), KEY(problem, TEXT),
    KEY(label, TEXT), KEY(family, TEXT), KEY(budget, TEXT), KEY(narrowphase, TEXT),
    KEY(precision, TEXT), KEY(steps, SIZE), KEY(dt, SIZE), KEY(threads, SIZE), KEY(seed, SIZE),
    KEY(repeat, SIZE), KEY(tolerance, SIZE), KEY(max_iterations, SIZE),
    FIELD(run, SIZE), FIELD(solver, TEXT), FIELD(isa, TEXT), FIELD(status, TEXT),
    FIELD(failure, TEXT), FIELD(state_hash, TEXT), FIELD(scene_hash, TEXT), FIELD(series, TEXT),
    FIELD(replay, TEXT), FIELD(path, TEXT),
    FIELD(stands, TRUTH), FIELD(failed_cases, TEXTS), FIELD(warnings, TEXTS),
    FIELD(machine.cpu, TEXT), FIELD(machine.compiler, TEXT), FIELD(machine.flags, TEXT),
    FIELD(machine.cores, NUMBER), FIELD(bodies, SIZE), FIELD(contacts, SIZE), FIELD(joints, SIZE),
    FIELD(threads_used, SIZE), FIELD(from_step, SIZE), FIELD(steps_done, SIZE),
    FIELD(collapse_time, SIZE), FIELD(peak_memory_mb, SIZE), FIELD(step_ms, SIZE),
    FIELD(step_ms_p50, SIZE), FIELD(step_ms_p99, SIZE), FIELD(step_ms_max, SIZE),
    FIELD(step_jitter_ms, SIZE), FIELD(first_step_ms, SIZE), FIELD(calibration_ms, SIZE),
    FIELD(calibration_ms_ratio, SIZE), FIELD(step_ms_ratio, SIZE), FIELD(budget_ms, SIZE),
    FIELD(answer.quantity, TEXT), FIELD(answer.unit, TEXT), FIELD(answer.expected, NUMBER),
    FIELD(answer.measured, NUMBER), FIELD(answer.error, NUMBER),
    FIELD(divergence.step, SIZE), FIELD(divergence.body, SIZE),
    FIELD(fit.parameter, TEXT), FIELD(fit.outcome, TEXT), FIELD(fit.value, NUMBER),
    FIELD(fit.share, SIZE), FIELD(fit.tuned_for, SIZE), FIELD(fit.edges, TEXTS),
    FIELD(history_solver, TEXT), FIELD(iterations, SIZE), FIELD(fclib_error, SIZE),
    FIELD(measure, TEXT), FIELD(seconds, SIZE), FIELD(dimension, SIZE), FIELD(joint_rows, SIZE),
    FIELD(condition, SIZE), FIELD(ms, SIZE), FIELD(converged, TRUTH), FIELD(busy, TRUTH)};
/* clang-format on */

static clab_status refuse(const char *key, const char *wanted, clab_error *error) {
    return CLAB_FAIL(error, CLAB_INVALID, "its '%s' is not %s", key, wanted);
}

static bool is_absent(const json_t *value) {
    return !value || json_is_null(value);
}

static bool read_texts(const json_t *value, list *texts) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!json_is_string(json_array_get(value, i)))
            return false;
        list_add(texts, json_string_value(json_array_get(value, i)));
    }
    return json_is_array(value);
}

static bool read_value(const json_t *value, field_type type, arena *memory, void *member) {
    if (type == TEXT) {
        *(const char **)member = json_is_string(value) ? json_string_value(value) : "";
        return json_is_string(value);
    }
    if (type == TEXTS) {
        *(list *)member = (list){.memory = memory};
        return read_texts(value, member);
    }
    if (type == TRUTH) {
        *(bool *)member = json_is_true(value);
        return json_is_boolean(value);
    }
    *(double *)member = json_is_number(value) ? json_number_value(value) : NAN;
    return type == SIZE ? *(double *)member >= 0 : json_is_number(value);
}

static clab_status read_field(const json_t *object, struct field field, arena *memory, void *base,
                              clab_error *error) {
    const char *dot = strchr(field.key, '.');
    if (dot)
        object = json_object_getn(object, field.key, (size_t)(dot - field.key));
    const json_t *value = json_object_get(object, dot ? dot + 1 : field.key);
    const bool sound = read_value(value, field.type, memory, (char *)base + field.offset);
    if (sound || (is_absent(value) && (is_absent(object) || json_is_object(object))))
        return CLAB_OK;
    return refuse(field.key, TYPE_WORDS[field.type], error);
}

static clab_status read_fields(const json_t *stored, arena *memory, run_record *read,
                               clab_error *error) {
    for (size_t i = 0; i < CLAB_COUNT_OF(FIELDS); i++)
        CLAB_TRY(read_field(stored, FIELDS[i], memory, read, error));
    for (size_t i = 0; figure_at(i); i++)
        CLAB_TRY(read_field(stored, (struct field){figure_at(i)->key, 0, NUMBER}, memory,
                            &read->figures[i], error));
    for (int i = 0; i < CLAB_PHASE_COUNT; i++)
        CLAB_TRY(read_field(
            stored, (struct field){plain_format("phase_ms.%s", phase_name(i)).text, 0, NUMBER},
            memory, &read->phase_ms[i], error));
    return CLAB_OK;
}

static clab_status read_iterate(const json_t *stored, list *history, clab_error *error) {
    record_iterate *read = LIST_NEW(history, record_iterate);
    *read = (record_iterate){field_number(stored, "iteration"), field_number(stored, "ms"),
                             field_number(stored, "residual"), field_number(stored, "fclib_error")};
    return isnan(read->iteration + read->ms) ? refuse("history", "a list of iterates", error)
                                             : CLAB_OK;
}

static clab_status read_lists(json_t *stored, run_record *read, clab_error *error) {
    json_t *parameters = json_object_get(stored, "scene_parameters");
    for (void *at = json_object_iter(parameters); at; at = json_object_iter_next(parameters, at))
        if (json_is_number(json_object_iter_value(at)))
            *LIST_NEW(&read->parameters, scene_parameter) = (scene_parameter){
                json_object_iter_key(at), json_number_value(json_object_iter_value(at))};
    const json_t *history = json_object_get(stored, "history");
    for (size_t i = 0; i < json_array_size(history); i++)
        CLAB_TRY(read_iterate(json_array_get(history, i), &read->history, error));
    const json_t *neighbours = json_object_get(stored, "neighbours");
    for (size_t i = 0; i < json_array_size(neighbours); i++)
        CLAB_TRY(read_fields(json_array_get(neighbours, i), read->neighbours.memory,
                             LIST_NEW(&read->neighbours, run_record), error));
    return CLAB_OK;
}

/* Adds what follows from a record's other keys, and earlier releases left out. */
static void bring_up_to_date(json_t *stored) {
    const json_t *answer = json_object_get(stored, "answer");
    if (answer && !json_object_get(stored, "answer_error"))
        json_object_set_new(stored, "answer_error",
                            field_from_number(fabs(field_number(answer, "error"))));
}

clab_status record_read(json_t *stored, arena *memory, run_record *read, clab_error *error) {
    bring_up_to_date(stored);
    *read = (run_record){.keys = keys_blank(), .stored = stored, .folder = ""};
    read->parameters = read->history = read->neighbours = (list){.memory = memory};
    CLAB_TRY(read_fields(stored, memory, read, error));
    CLAB_TRY(read_lists(stored, read, error));
    if (isnan(read->threads_used))
        read->threads_used = read->keys.threads;
    for (size_t i = 0; i < CLAB_COUNT_OF(STATUSES); i++)
        if (same_text(read->status, STATUSES[i]))
            return CLAB_OK;
    return refuse("status", "one that a run can have", error);
}

clab_status record_read_numbered(json_t *stored, double run, arena *memory, run_record *read,
                                 clab_error *error) {
    CLAB_TRY(record_read(stored, memory, read, error));
    if (!isnan(read->run) && read->run != run)
        return CLAB_FAIL(error, CLAB_INVALID, "it is a copy of the record of run %.0f", read->run);
    read->run = run;
    if (!record_finished(read) || record_is_solve(read))
        return CLAB_OK;
    /* The first release had neither drift_peak nor energy_change. */
    const char *const needed[] = {"drift_max",
                                  json_object_get(stored, "energy_change") ? "drift_peak" : NULL};
    for (size_t i = 0; i < CLAB_COUNT_OF(needed) && needed[i]; i++)
        if (isnan(record_figure(read, needed[i])))
            return refuse(needed[i], TYPE_WORDS[NUMBER], error);
    return CLAB_OK;
}

bool record_file(const run_record *self, const char *name, plain_text *path) {
    if (!name[0] || name[0] == '/' || strstr(plain_format("/%s/", name).text, "/../"))
        return false;
    *path = plain_format("%s/%s", self->folder, name);
    /* A pipe would be waited for, and a device read, for ever. */
    struct stat found;
    return stat(path->text, &found) != 0 || S_ISREG(found.st_mode);
}

clab_status record_check_series(const run_record *self, clab_error *error) {
    plain_text path;
    if (!self->series[0])
        return CLAB_OK;
    if (!record_file(self, self->series, &path))
        return CLAB_FAIL(error, CLAB_INVALID, "'%s' is no file within '%s'", self->series,
                         self->folder);
    return series_check(path.text, self->steps_done, error);
}

double record_figure(const run_record *self, const char *key) {
    return figure_named(key) ? self->figures[figure_index(key)] : NAN;
}

bool record_finished(const void *record) {
    const char *status = ((const run_record *)record)->status;
    return same_text(status, "ok") || same_text(status, "collapsed") ||
           same_text(status, "escaped");
}

bool record_lost_bodies(const void *record) {
    return record_figure(record, "escaped") > 0;
}

/* Before there was a status for it, a run that lost bodies was `ok`. */
bool record_stood(const void *record) {
    const run_record *self = record;
    return same_text(self->status, "ok") && !record_lost_bodies(record);
}

bool record_has_joints(const void *record) {
    return ((const run_record *)record)->joints > 0;
}

bool record_is_solve(const void *record) {
    return same_text(((const run_record *)record)->keys.kind, "solve");
}

bool record_converged(const void *record) {
    return ((const run_record *)record)->converged;
}
