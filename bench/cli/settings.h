/* The flags that commands share, as the library takes them. */
#ifndef CLAB_CLI_SETTINGS_H
#define CLAB_CLI_SETTINGS_H

#include "cli/arguments.h"

#include <contactlab/world.h>

/* Loads each --plugin into the registry, and notes it in call->plugins. */
clab_status settings_load_plugins(const invocation *call, clab_error *error);

/* The solver that value `index` of a flag names. */
clab_status settings_solver(const invocation *call, flag_id id, size_t index,
                            clab_solver_config *solver, clab_error *error);

/* The instruction set is a real one, never CLAB_ISA_AUTO. */
clab_status settings_execution(const invocation *call, clab_execution *execution,
                               clab_error *error);

/* The options of a world, with value `index` of --narrowphase. */
clab_status settings_world(const invocation *call, size_t index, clab_world_options *options,
                           clab_error *error);

/* Makes the folder of --out, if there is one. Do it after every other check. */
clab_status settings_prepare_out(const invocation *call, clab_error *error);

/* The fields seed, threads, precision and isa. */
json_t *settings_describe_execution(const clab_execution *execution, uint64_t seed);

/* Says on standard error which flags will not have the effect that they ask for. */
void settings_note_unheeded(const invocation *call);
void settings_note_threads(double threads);

#endif
