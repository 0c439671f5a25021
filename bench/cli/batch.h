/* The measured runs that a command line asks for: each scene, solver and narrowphase. */
#ifndef CLAB_CLI_BATCH_H
#define CLAB_CLI_BATCH_H

#include "cli/commands.h"

/* Checks all names and scenes, then runs. It appends the record of each finished run to `records`,
 * shows them, and with --out stores them. A run that fails is reported and the others go on; the
 * batch then fails at its end. */
clab_status batch_execute(invocation *call, json_t *records, clab_error *error);

#endif
