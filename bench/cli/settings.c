#include "cli/settings.h"

#include "cases/cases.h"
#include "instrumentation.h"
#include "plugins/peers.h"

enum { DOCUMENT_FORMAT = 1 };

clab_status settings_blame(flag_id id, clab_status status, clab_error *error) {
    if (status != CLAB_OK)
        clab_error_prefix(error, "%s", FLAGS[id].parameter.name);
    return status;
}

clab_status settings_solver(const invocation *call, flag_id id, size_t index, uint64_t capabilities,
                            named_solver *solver, clab_error *error) {
    solver->label = arguments_text(call->arguments, id, index);
    CLAB_TRY(settings_blame(
        id, peers_find_solver(call->registry, solver->label, &solver->config, error), error));
    return clab_solver_require(&solver->config, capabilities, error);
}

static const char *precision_name(clab_precision precision) {
    return precision == CLAB_F64 ? "f64" : "f32";
}

void settings_note_threads(double threads) {
    if (threads > clab_most_threads())
        fprintf(stderr,
                "contactlab: note: %d of the %.0f threads run, since no more processors are "
                "available; only the times depend on it\n",
                clab_most_threads(), threads);
}

static void note_flags_for_engine(const arguments *given, const clab_solver_config *solver) {
    const clab_engine *engine = clab_solver_engine(solver->solver);
    if (engine && arguments_given(given, FLAG_NARROWPHASE))
        fprintf(stderr,
                "contactlab: note: %s is a whole engine with its own narrowphase, so "
                "--narrowphase does not apply to it\n",
                solver->name);
    if (engine && arguments_given(given, FLAG_PRECISION) &&
        (clab_precision)arguments_number(given, FLAG_PRECISION) != engine->precision)
        fprintf(stderr,
                "contactlab: note: %s is a whole engine that computes in %s, so "
                "--precision does not apply to it\n",
                solver->name, precision_name(engine->precision));
}

/* A solver that is not found is left for the command to report. */
void settings_note_unheeded(const invocation *call) {
    settings_note_threads(arguments_number(call->arguments, FLAG_THREADS));
    for (size_t i = 0; i < arguments_count(call->arguments, FLAG_SOLVER); i++) {
        named_solver solver;
        clab_error unused;
        if (settings_solver(call, FLAG_SOLVER, i, 0, &solver, &unused) == CLAB_OK)
            note_flags_for_engine(call->arguments, &solver.config);
    }
}

clab_status settings_execution(const invocation *call, clab_execution *execution,
                               clab_error *error) {
    const arguments *given = call->arguments;
    const clab_isa asked = (clab_isa)arguments_number(given, FLAG_ISA);
    const clab_isa isa = asked == CLAB_ISA_AUTO ? clab_isa_best() : asked;
    if (!clab_isa_available(isa))
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "--isa: this machine has no %s; its best is %s",
                         clab_isa_name(isa), clab_isa_name(clab_isa_best()));
    *execution = (clab_execution){(int)arguments_number(given, FLAG_THREADS),
                                  (clab_precision)arguments_number(given, FLAG_PRECISION), isa};
    return CLAB_OK;
}

clab_status settings_request(invocation *call, size_t index, run_request *request,
                             clab_error *error) {
    const arguments *given = call->arguments;
    *request = (run_request){.scenario = &call->scene,
                             .options = CLAB_WORLD_DEFAULTS,
                             .steps = (long)arguments_number(given, FLAG_STEPS),
                             .dt = arguments_number(given, FLAG_DT),
                             .progress = progress_update,
                             .progress_context = &call->progress};
    request->options.seed = (uint64_t)arguments_number(given, FLAG_SEED);
    CLAB_TRY(settings_execution(call, &request->options.execution, error));
    return clab_registry_find_narrowphase(call->registry,
                                          arguments_text(given, FLAG_NARROWPHASE, index),
                                          &request->options.narrowphase, error);
}

clab_status settings_runs(invocation *call, list *runs, clab_error *error) {
    for (size_t i = 0; i < arguments_count(call->arguments, FLAG_SOLVER); i++) {
        named_solver solver;
        CLAB_TRY(settings_solver(call, FLAG_SOLVER, i, CLAB_STEPS_SCENES, &solver, error));
        for (size_t k = 0; k < arguments_count(call->arguments, FLAG_NARROWPHASE); k++) {
            named_run next = {.label = solver.label};
            CLAB_TRY(settings_request(call, k, &next.request, error));
            next.request.solver = solver.config;
            if (k == 0 || !clab_solver_engine(solver.config.solver))
                *LIST_NEW(runs, named_run) = next;
        }
    }
    return CLAB_OK;
}

clab_status settings_open_runs(invocation *call, list *runs, clab_error *error) {
    const arguments *given = call->arguments;
    CLAB_TRY(settings_runs(call, runs, error));
    CLAB_TRY(settings_open_scene(call, given->operands[0],
                                 (uint64_t)arguments_number(given, FLAG_SEED), error));
    FOR_EACH(const named_run, each, *runs)
        CLAB_TRY(settings_require_scene(call, &each->request.solver, error));
    return CLAB_OK;
}

clab_status settings_open_scene(invocation *call, const char *spec, uint64_t seed,
                                clab_error *error) {
    scenario_close(&call->scene);
    return any_scene_open("", spec, seed, &call->scene, error);
}

clab_status settings_require_scene(const invocation *call, const clab_solver_config *solver,
                                   clab_error *error) {
    const clab_status status =
        clab_solver_require(solver, clab_scene_demands(call->scene.scene), error);
    if (status != CLAB_OK)
        clab_error_prefix(error, "%s", call->scene.name);
    return status;
}

clab_status settings_prepare_out(const invocation *call, clab_error *error) {
    return call->out.path ? report_folder_prepare(&call->out, error) : CLAB_OK;
}

json_t *settings_new_document(json_t *fields) {
    json_t *document = json_pack("{si ss}", "format", DOCUMENT_FORMAT, "version", clab_version());
    json_object_update_new(document, fields);
    return document;
}

void settings_describe_execution(json_t *document, const clab_execution *execution, uint64_t seed) {
    json_object_update_new(document, json_pack("{sI si ss ss}", "seed", (json_int_t)seed, "threads",
                                               execution->threads, "precision",
                                               precision_name(execution->precision), "isa",
                                               clab_isa_name(execution->isa)));
}
