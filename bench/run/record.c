#include "run/record.h"

#include "base/fields.h"
#include "base/phase_names.h"
#include "common/memory.h"
#include "instrumentation.h"
#include "metrics/figures.h"
#include "run/machine.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { RECORD_FORMAT = 1 };

/* Everything that a record is made from, so that the table can name each part by its offset. */
typedef struct source {
    run_request request;
    run_outcome outcome;
    machine_description machine;
    long format, threads, threads_used;
    const char *version, *scene, *narrowphase, *precision, *isa, *status, *build;
    size_t bodies;
    uint64_t scene_hash;
    bool stands;
} source;

/* Writes each byte outside ASCII as \xNN, so that different names stay different. */
static json_t *encode_escaped(const char *bytes) {
    char *escaped = NULL;
    if (CLAB_ALLOCATE(escaped, strlen(bytes) * sizeof "\\xNN" + 1, NULL) != CLAB_OK)
        return NULL;
    char *end = escaped;
    for (const unsigned char *byte = (const unsigned char *)bytes; *byte; byte++)
        end += sprintf(end, *byte < 0x80 ? "%c" : "\\x%02x", *byte);
    json_t *encoded = json_string(escaped);
    clab_free(escaped);
    return encoded;
}

/* JSON holds only UTF-8, which a file's name need not be. */
static json_t *encode_text(const char *bytes) {
    if (!bytes)
        return json_null();
    json_t *encoded = json_string(bytes);
    return encoded ? encoded : encode_escaped(bytes);
}

/* Each of these encodes one type of field, and gives NULL when out of memory. */

static json_t *real(const void *field) {
    return field_from_number(*(const double *)field);
}

static json_t *integer(const void *field) {
    return json_integer(*(const long *)field);
}

static json_t *boolean(const void *field) {
    return json_boolean(*(const bool *)field);
}

static json_t *count(const void *field) {
    const size_t *value = field;
    return *value == CLAB_UNKNOWN_COUNT ? json_null() : json_integer((json_int_t)*value);
}

static json_t *whole(const void *field) {
    const uint64_t *value = field;
    return json_integer((json_int_t)*value);
}

static json_t *hash(const void *field) {
    return json_sprintf("%016" PRIx64, *(const uint64_t *)field);
}

static json_t *text(const void *field) {
    return encode_text(*(const char *const *)field);
}

static json_t *solver(const void *field) {
    const size_t size = clab_solver_spec(field, NULL, 0) + 1;
    char *spec = NULL;
    if (CLAB_ALLOCATE(spec, size, NULL) != CLAB_OK)
        return NULL;
    clab_solver_spec(field, spec, size);
    json_t *encoded = encode_text(spec);
    clab_free(spec);
    return encoded;
}

static json_t *machine(const void *field) {
    const machine_description *self = field;
    return json_pack("{so sI so so}", "cpu", encode_text(self->cpu), "cores",
                     (json_int_t)self->cores, "compiler", encode_text(self->compiler), "flags",
                     encode_text(self->flags));
}

static json_t *phases(const void *field) {
    const double *ms = field;
    json_t *object = json_object();
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        if (json_object_set_new(object, phase_name(phase), field_from_number(ms[phase])) != 0) {
            json_decref(object);
            return NULL;
        }
    return object;
}

static json_t *answer(const void *field) {
    const scenario_answer *self = field;
    if (!self->quantity)
        return json_null();
    return json_pack("{so so so so so}",                            //
                     "quantity", encode_text(self->quantity),       //
                     "unit", encode_text(self->unit),               //
                     "expected", field_from_number(self->expected), //
                     "measured", field_from_number(self->measured), //
                     "error", field_from_number(self->measured - self->expected));
}

static json_t *divergence(const void *field) {
    const run_outcome *outcome = field;
    const clab_divergence *self = &outcome->divergence;
    if (!outcome->diverged)
        return json_null();
    return json_pack("{sI so ss}", "step", (json_int_t)self->step, "body",
                     self->cause ? count(&self->body) : json_null(), "cause",
                     self->cause ? self->cause : "the solver says so");
}

static json_t *warnings(const void *field) {
    const rounding_warnings *self = field;
    json_t *list = json_array();
    for (size_t i = 0; i < self->count; i++)
        if (json_array_append_new(list, encode_text(self->texts[i])) != 0) {
            json_decref(list);
            return NULL;
        }
    return list;
}

#define AT(member) offsetof(source, member)

/* In the record's order. Keys may be added; none may go or change its meaning. */
static const struct {
    const char *key;
    json_t *(*encode)(const void *field);
    size_t offset;
} fields[] = {
    {"format", integer, AT(format)},
    {"version", text, AT(version)},
    {"scene", text, AT(scene)},
    {"solver", solver, AT(request.solver)},
    {"narrowphase", text, AT(narrowphase)},
    {"steps", integer, AT(request.steps)},
    {"dt", real, AT(request.dt)},
    {"threads", integer, AT(threads)},
    {"seed", whole, AT(request.options.seed)},
    {"precision", text, AT(precision)},
    {"isa", text, AT(isa)},
    {"machine", machine, AT(machine)},
    {"bodies", count, AT(bodies)},
    {"contacts", count, AT(outcome.contacts)},
    {"status", text, AT(status)},
    {"collapse_time", real, AT(outcome.metrics.collapse_time)},
    {"step_ms", real, AT(outcome.step_ms.mean)},
    {"step_ms_p50", real, AT(outcome.step_ms.median)},
    {"step_ms_p99", real, AT(outcome.step_ms.p99)},
    {"step_ms_max", real, AT(outcome.step_ms.max)},
    {"step_jitter_ms", real, AT(outcome.step_ms.deviation)},
    {"first_step_ms", real, AT(outcome.step_ms.first)},
    {"phase_ms", phases, AT(outcome.phase_ms)},
    {NULL, NULL, 0}, /* the figures of accuracy, from their own table */
    {"peak_memory_mb", real, AT(outcome.peak_memory_mb)},
    {"state_hash", hash, AT(outcome.state_hash)},
    {"scene_hash", hash, AT(scene_hash)},
    {"build", text, AT(build)},
    {"steps_done", integer, AT(outcome.steps_done)},
    {"answer", answer, AT(outcome.answer)},
    {"from_step", whole, AT(outcome.from_step)},
    {"stands", boolean, AT(stands)},
    {"calibration_ms", real, AT(outcome.calibrated.slice_ms)},
    {"calibration_ms_ratio", real, AT(outcome.calibrated.load)},
    {"step_ms_ratio", real, AT(outcome.calibrated.step)},
    {"threads_used", integer, AT(threads_used)},
    {"divergence", divergence, AT(outcome)},
    {"warnings", warnings, AT(outcome.warnings)},
};

static const char *status_name(const run_outcome *outcome) {
    if (outcome->diverged)
        return "diverged";
    if (!isnan(outcome->metrics.collapse_time))
        return "collapsed";
    return outcome->metrics.escaped > 0 ? "escaped" : "ok";
}

static void gather(const run_request *request, const run_outcome *outcome, source *from) {
    const clab_execution execution =
        clab_solver_execution(request->solver.solver, request->options.execution);
    *from = (source){
        .request = *request,
        .outcome = *outcome,
        .machine = machine_describe(),
        .format = RECORD_FORMAT,
        .threads = execution.threads,
        .threads_used = clab_threads_used(execution.threads),
        .version = clab_version(),
        .scene = request->scenario->name,
        .narrowphase = request->options.narrowphase->name,
        .precision = execution.precision == CLAB_F32 ? "f32" : "f64",
        .isa = clab_isa_name(execution.isa == CLAB_ISA_AUTO ? clab_isa_best() : execution.isa),
        .status = status_name(outcome),
        .bodies = clab_scene_body_count(request->scenario->scene),
        .stands = request->scenario->stands,
        .scene_hash = clab_scene_hash(request->scenario->scene),
    };
    from->build = from->machine.build[0] ? from->machine.build : NULL;
    if (clab_solver_engine(request->solver.solver))
        from->narrowphase = from->isa = NULL;
}

static json_t *encode_figure(const figure *which, const metrics_summary *summary) {
    const double value = figure_value(which, summary);
    return which->traits & FIGURE_WHOLE ? json_integer((json_int_t)value)
                                        : field_from_number(value);
}

/* Without a source, each key is null. False when out of memory. */
static bool set_figures(json_t *record, const source *from) {
    for (size_t i = 0; figure_at(i); i++)
        if (json_object_set_new(record, figure_at(i)->key,
                                from ? encode_figure(figure_at(i), &from->outcome.metrics)
                                     : json_null()) != 0)
            return false;
    return true;
}

static bool set_fields(json_t *record, const source *from) {
    bool whole_so_far = true;
    for (size_t i = 0; whole_so_far && i < CLAB_COUNT_OF(fields); i++)
        whole_so_far =
            !fields[i].key
                ? set_figures(record, from)
                : json_object_set_new(record, fields[i].key,
                                      from ? fields[i].encode((const char *)from + fields[i].offset)
                                           : json_null()) == 0;
    return whole_so_far;
}

clab_status record_create(const run_request *request, const run_outcome *outcome, json_t **record,
                          clab_error *error) {
    source from;
    gather(request, outcome, &from);
    json_t *made = json_object();
    if (!set_fields(made, &from)) {
        json_decref(made);
        return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory: could not make the record");
    }
    *record = made;
    return CLAB_OK;
}

json_t *record_solver(const clab_solver_config *config) {
    return solver(config);
}

json_t *record_machine(void) {
    const machine_description described = machine_describe();
    return machine(&described);
}

json_t *record_blank(void) {
    json_t *blank = json_object();
    (void)set_fields(blank, NULL);
    json_object_set_new(blank, "format", json_integer(RECORD_FORMAT));
    json_object_set_new(blank, "version", json_string(clab_version()));
    return blank;
}
