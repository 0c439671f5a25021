/* Help, from the tables of commands and flags. The manual page and the completion in
 * packaging/ read its layout. */
#ifndef CLAB_CLI_HELP_H
#define CLAB_CLI_HELP_H

#include "cli/commands.h"

/* Of the whole program, if `chosen` is NULL. */
clab_status help_print(FILE *stream, const command *chosen, clab_error *error);

/* The values that a parameter allows, as "1 to 256" or "f32|f64". */
plain_text help_range(const clab_parameter *parameter);

#endif
