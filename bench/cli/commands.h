/* The commands. Each makes one JSON document, which is printed as it is or as tables. */
#ifndef CLAB_CLI_COMMANDS_H
#define CLAB_CLI_COMMANDS_H

#include "cli/flags.h"
#include "formats/report_folder.h"

#include <contactlab/registry.h>

enum { COMMAND_MAX_DEFAULTS = 8 };

/* What a command is given. */
typedef struct invocation {
    const struct arguments *arguments;
    clab_registry *registry; /* peers join it as they are named */
    report_folder out;       /* its path is NULL without --out */
    json_t *plugins;         /* the file and the hash of each, for records */
    bool found_fault;        /* set by a command whose verdict is no: the exit code is then 1 */
    bool out_withheld;       /* set by a command that diverged and so wrote nothing */
} invocation;

/* A document that is left is printed even after a failure, since it holds finished work. */
typedef clab_status command_function(invocation *call, json_t **document, clab_error *error);
typedef void command_printer(FILE *stream, const json_t *document);

typedef struct flag_default {
    flag_id id;
    const char *text;
} flag_default;

typedef struct command {
    const char *name, *summary, *example;
    const char *operands; /* as usage shows them */
    size_t least_operands, most_operands;
    flag_set takes; /* besides --plugin, --help and --version */
    flag_set repeatable, required;
    flag_default defaults[COMMAND_MAX_DEFAULTS]; /* in place of the flags' own */
    const char *out_file;  /* the help of --out, if that names a file and not a folder */
    const char *seed_help; /* the help of --seed, if that is not the seed of a scene */
    bool names_output;     /* its printer says what it wrote */
    command_function *execute;
    command_printer *print;
} command;

/* NULL past the last. */
const command *command_at(size_t index);

/* These include the flags of every command. */
bool command_takes(const command *self, flag_id id);
bool command_repeats(const command *self, flag_id id);

/* A flag as this command means it. */
flag command_flag(const command *self, flag_id id);

command_function check_execute, freeze_execute, solve_execute;
command_printer check_print, freeze_print, solve_print;
command_function run_execute, compare_execute, converge_execute, inspect_execute, profile_execute,
    list_execute;
command_printer inspect_print, list_print;
command_function tune_execute, suite_execute, report_execute, diff_execute, render_execute;
command_printer suite_print, report_print, diff_print, render_print;

#endif
