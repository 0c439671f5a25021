#include "cli/settings.h"

#include "instrumentation.h"
#include "plugins/named.h"
#include "plugins/peers.h"

clab_status settings_load_plugins(const invocation *call, clab_error *error) {
    for (size_t i = 0; i < arguments_count(call->arguments, FLAG_PLUGIN); i++) {
        const char *path = arguments_text(call->arguments, FLAG_PLUGIN, i);
        char hash[FILE_HASH_SIZE];
        CLAB_TRY(plugin_load_named(call->registry, path, hash, error));
        json_array_append_new(call->plugins,
                              json_pack("{ss ss}", "file", plain_line(path).text, "hash", hash));
    }
    return CLAB_OK;
}

clab_status settings_solver(const invocation *call, flag_id id, size_t index,
                            clab_solver_config *solver, clab_error *error) {
    const char *spec = arguments_text(call->arguments, id, index);
    const clab_status status = peers_find_solver(call->registry, spec, solver, error);
    if (status != CLAB_OK)
        clab_error_prefix(error, "%s", FLAGS[id].parameter.name);
    return status;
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
        clab_solver_config solver;
        clab_error unused;
        if (settings_solver(call, FLAG_SOLVER, i, &solver, &unused) == CLAB_OK)
            note_flags_for_engine(call->arguments, &solver);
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

clab_status settings_world(const invocation *call, size_t index, clab_world_options *options,
                           clab_error *error) {
    const arguments *given = call->arguments;
    *options = (clab_world_options)CLAB_WORLD_DEFAULTS;
    CLAB_TRY(settings_execution(call, &options->execution, error));
    options->seed = (uint64_t)arguments_number(given, FLAG_SEED);
    return clab_registry_find_narrowphase(call->registry,
                                          arguments_text(given, FLAG_NARROWPHASE, index),
                                          &options->narrowphase, error);
}

clab_status settings_prepare_out(const invocation *call, clab_error *error) {
    return call->out.path ? report_folder_prepare(&call->out, error) : CLAB_OK;
}

json_t *settings_describe_execution(const clab_execution *execution, uint64_t seed) {
    return json_pack("{sI si ss ss}", "seed", (json_int_t)seed, "threads", execution->threads,
                     "precision", precision_name(execution->precision), "isa",
                     clab_isa_name(execution->isa));
}
