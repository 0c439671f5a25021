/* The commands. Each makes a JSON document and a view, and --json says which is printed. */
#ifndef CLAB_CLI_COMMANDS_H
#define CLAB_CLI_COMMANDS_H

#include "cli/flags.h"
#include "view/view.h"

#include <contactlab/registry.h>

enum { COMMAND_MAX_DEFAULTS = 8 };

/* What a command is given. */
typedef struct invocation {
    const struct arguments *arguments;
    clab_registry *registry; /* peers join it as they are named */
    report_folder out;       /* its path is NULL without --out */
    json_t *plugins;         /* the file and the hash of each, for records */
    view view;
    plain_text page;   /* the name of the one that was written in that folder, or empty */
    bool found_fault;  /* set by a command whose verdict is no: the exit code is then 1 */
    bool out_withheld; /* set by a command that diverged and so wrote nothing */
} invocation;

/* If a document is left, it or the view is printed even after a failure: it holds finished work. */
typedef clab_status command_function(invocation *call, json_t **document, clab_error *error);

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
    bool names_output;     /* its view says what it wrote */
    command_function *execute;
} command;

/* NULL past the last. */
const command *command_at(size_t index);

/* These include the flags of every command. */
bool command_takes(const command *self, flag_id id);
bool command_repeats(const command *self, flag_id id);

/* A flag as this command means it. */
flag command_flag(const command *self, flag_id id);

command_function check_execute, compare_execute, converge_execute, diff_execute, freeze_execute,
    inspect_execute, list_execute, profile_execute, render_execute, report_execute, run_execute,
    solve_execute, suite_execute, tune_execute;

#endif
