#include "run/record.h"

#include "base/fields.h"
#include "base/memory_stream.h"
#include "base/phase_names.h"
#include "metrics/figures.h"
#include "system/system.h"

#include <inttypes.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { RECORD_FORMAT = 1 };

/* JSON holds only UTF-8, which a file's name need not be. Then each byte outside ASCII is written
 * as \xNN, so that different names stay different. */
static json_t *text(const char *bytes) {
    json_t *encoded = bytes ? json_string(bytes) : json_null();
    if (encoded)
        return encoded;
    memory_stream escaped;
    memory_stream_open(&escaped);
    for (const unsigned char *byte = (const unsigned char *)bytes; byte && *byte; byte++)
        fprintf(escaped.stream, *byte < 0x80 ? "%c" : "\\x%02x", *byte);
    encoded = json_string(memory_stream_text(&escaped));
    memory_stream_close(&escaped);
    return encoded;
}

static json_t *count(size_t value) {
    return value == CLAB_UNKNOWN_COUNT ? json_null() : json_integer((json_int_t)value);
}

json_t *record_solver(const clab_solver_config *config) {
    arena memory = {0};
    const size_t size = clab_solver_spec(config, NULL, 0) + 1;
    char *spec = arena_take(&memory, size);
    clab_solver_spec(config, spec, size);
    json_t *encoded = text(spec);
    arena_release(&memory);
    return encoded;
}

json_t *record_machine(void) {
    char cpu[SYSTEM_TEXT_SIZE] = "";
    struct utsname system;
    const bool generic = !system_processor_name(cpu) && uname(&system) == 0;
    return json_pack("{so sI so so}", "cpu", text(generic ? system.machine : cpu), "cores",
                     (json_int_t)sysconf(_SC_NPROCESSORS_ONLN), "compiler", text(CLAB_COMPILER),
                     "flags", text(CLAB_FLAGS));
}

plain_text record_build(void) {
    plain_text build;
    system_build_id(build.text);
    return build;
}

static json_t *phases(const double *ms) {
    json_t *object = json_object();
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        json_object_set_new(object, phase_name(phase), field_from_number(ms[phase]));
    return object;
}

static json_t *answer(const scenario_answer *self) {
    if (!self->quantity)
        return json_null();
    return json_pack("{so so so so so}",                            //
                     "quantity", text(self->quantity),              //
                     "unit", text(self->unit),                      //
                     "expected", field_from_number(self->expected), //
                     "measured", field_from_number(self->measured), //
                     "error", field_from_number(self->measured - self->expected));
}

static json_t *divergence(const run_outcome *outcome) {
    const clab_divergence *self = &outcome->divergence;
    if (!outcome->diverged)
        return json_null();
    return json_pack("{sI so ss}", "step", (json_int_t)self->step, "body",
                     self->cause ? count(self->body) : json_null(), "cause",
                     self->cause ? self->cause : "the solver says so");
}

static const char *status_name(const run_outcome *outcome) {
    if (outcome->diverged)
        return "diverged";
    if (!isnan(outcome->metrics.collapse_time))
        return "collapsed";
    return outcome->metrics.escaped > 0 ? "escaped" : "ok";
}

static json_t *accuracy(const figure *which, const metrics_summary *summary) {
    const double value = figure_value(which, summary);
    return which->traits & FIGURE_WHOLE ? json_integer((json_int_t)value)
                                        : field_from_number(value);
}

/* Without a run the value is null, and is not evaluated. */
#define SET(key, value) json_object_set_new(record, key, outcome ? (value) : json_null())

static void set_request(json_t *record, const run_request *request, const run_outcome *outcome) {
    const clab_solver *solver = outcome ? request->solver.solver : NULL;
    const bool engine = solver && clab_solver_engine(solver);
    const clab_execution used =
        solver ? clab_solver_execution(solver, request->options.execution) : (clab_execution){0};
    const clab_isa isa = used.isa == CLAB_ISA_AUTO ? clab_isa_best() : used.isa;
    SET("scene", text(request->scenario->name));
    SET("solver", record_solver(&request->solver));
    SET("narrowphase", text(engine ? NULL : request->options.narrowphase->name));
    SET("steps", json_integer(request->steps));
    SET("dt", field_from_number(request->dt));
    SET("threads", json_integer(used.threads));
    SET("seed", json_integer((json_int_t)request->options.seed));
    SET("precision", text(used.precision == CLAB_F32 ? "f32" : "f64"));
    SET("isa", text(engine ? NULL : clab_isa_name(isa)));
    SET("machine", record_machine());
    SET("bodies", count(clab_scene_body_count(request->scenario->scene)));
}

static void set_figures(json_t *record, const run_outcome *outcome) {
    SET("contacts", count(outcome->contacts));
    SET("status", text(status_name(outcome)));
    SET("collapse_time", field_from_number(outcome->metrics.collapse_time));
    SET("step_ms", field_from_number(outcome->step_ms.mean));
    SET("step_ms_p50", field_from_number(outcome->step_ms.median));
    SET("step_ms_p99", field_from_number(outcome->step_ms.p99));
    SET("step_ms_max", field_from_number(outcome->step_ms.max));
    SET("step_jitter_ms", field_from_number(outcome->step_ms.deviation));
    SET("first_step_ms", field_from_number(outcome->step_ms.first));
    SET("phase_ms", phases(outcome->phase_ms));
    for (size_t i = 0; figure_at(i); i++)
        SET(figure_at(i)->key, accuracy(figure_at(i), &outcome->metrics));
    SET("peak_memory_mb", field_from_number(outcome->peak_memory_mb));
}

/* Keys may be added at the end; none may go or change its meaning. */
json_t *record_create(const run_request *request, const run_outcome *outcome) {
    json_t *record = json_pack("{si ss}", "format", RECORD_FORMAT, "version", clab_version());
    set_request(record, request, outcome);
    set_figures(record, outcome);
    SET("state_hash", json_sprintf("%016" PRIx64, outcome->state_hash));
    SET("scene_hash", json_sprintf("%016" PRIx64, clab_scene_hash(request->scenario->scene)));
    SET("build", field_from_text(record_build().text));
    SET("steps_done", json_integer(outcome->steps_done));
    SET("answer", answer(&outcome->answer));
    SET("from_step", json_integer((json_int_t)outcome->from_step));
    SET("stands", json_boolean(request->scenario->stands));
    SET("calibration_ms", field_from_number(outcome->calibrated.slice_ms));
    SET("calibration_ms_ratio", field_from_number(outcome->calibrated.load));
    SET("step_ms_ratio", field_from_number(outcome->calibrated.step));
    SET("threads_used", json_integer(clab_threads_used((int)field_number(record, "threads"))));
    SET("divergence", divergence(outcome));
    SET("warnings", outcome->warnings);
    SET("joints", count(clab_scene_joint_count(request->scenario->scene)));
    SET("path", text(outcome->path));
    return record;
}

json_t *record_blank(void) {
    return record_create(NULL, NULL);
}
