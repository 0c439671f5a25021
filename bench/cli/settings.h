/* The flags that commands share, as the library takes them. */
#ifndef CLAB_CLI_SETTINGS_H
#define CLAB_CLI_SETTINGS_H

#include "cli/arguments.h"
#include "run/run.h"

/* Returns the status, and names the flag in the message of a failure. */
clab_status settings_blame(flag_id id, clab_status status, clab_error *error);

typedef struct named_solver {
    const char *label; /* the spec as it was typed */
    clab_solver_config config;
} named_solver;

/* The solver that value `index` of a flag names. It must have these capabilities. */
clab_status settings_solver(const invocation *call, flag_id id, size_t index, uint64_t capabilities,
                            named_solver *solver, clab_error *error);

/* The instruction set is a real one, never CLAB_ISA_AUTO. */
clab_status settings_execution(const invocation *call, clab_execution *execution,
                               clab_error *error);

/* A run of the invocation's scene, with value `index` of --narrowphase, and as yet no solver. */
clab_status settings_request(invocation *call, size_t index, run_request *request,
                             clab_error *error);

typedef struct named_run {
    const char *label;
    run_request request;
} named_run;

/* Adds to a list of named_run one for each --solver and --narrowphase. An engine has its own
 * narrowphase, so one run of it stands for all of ours. */
clab_status settings_runs(invocation *call, list *runs, clab_error *error);

/* The same for a command of one scene, which it opens. */
clab_status settings_open_runs(invocation *call, list *runs, clab_error *error);

/* In the place of the invocation's last scene. */
clab_status settings_open_scene(invocation *call, const char *spec, uint64_t seed,
                                clab_error *error);

/* Fails if the solver does not take what is in the invocation's scene. */
clab_status settings_require_scene(const invocation *call, const clab_solver_config *solver,
                                   clab_error *error);

/* Makes the folder of --out, if there is one. Do it after every other check. */
clab_status settings_prepare_out(const invocation *call, clab_error *error);

/* A command's document: its format and version, and then these fields, which it takes. */
json_t *settings_new_document(json_t *fields);

/* Adds the fields seed, threads, precision and isa. */
void settings_describe_execution(json_t *document, const clab_execution *execution, uint64_t seed);

/* Says on standard error which flags will not have the effect that they ask for. */
void settings_note_unheeded(const invocation *call);
void settings_note_threads(double threads);

#endif
