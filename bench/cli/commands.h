/* The commands. Each makes a JSON document and a view, and --json says which is printed. */
#ifndef CLAB_CLI_COMMANDS_H
#define CLAB_CLI_COMMANDS_H

#include "cli/flags.h"
#include "cli/progress.h"
#include "results/results.h"
#include "run/frozen.h"
#include "view/view.h"

#include <contactlab/problem.h>
#include <contactlab/registry.h>

enum { COMMAND_MAX_DEFAULTS = 8 };

/* What a command is given, and what it works on. All of it is released for the command. */
typedef struct invocation {
    const struct arguments *arguments;
    clab_registry *registry; /* peers join it as they are named */
    report_folder out;       /* its path is NULL without --out */
    json_t *plugins;         /* the file and the hash of each, for records */
    view view;               /* its memory serves the command too */
    json_t *document;        /* if one is left, it or the view is printed even after a failure */
    json_t *rows;            /* an array of the runs, problems or cases that are finished */
    json_t *stems;           /* of the files stored so far */
    results results;
    progress progress;
    scenario scene; /* one at a time, so that no other counts towards a run's memory */
    frozen_simulation simulation; /* of that scene */
    clab_problem *problem;
    double *impulses;  /* of its last solve */
    plain_text page;   /* the name of the one that was written in that folder, or empty */
    bool found_fault;  /* set by a command whose verdict is no: the exit code is then 1 */
    bool out_withheld; /* set by a command that diverged and so wrote nothing */
} invocation;

typedef clab_status command_function(invocation *call, clab_error *error);

typedef struct flag_default {
    flag_id id;
    const char *text;
} flag_default;

typedef struct command {
    const char *name, *summary, *example;
    const char *operands; /* as usage shows them, which also says how many there may be */
    flag_set takes;       /* besides --plugin, --help and --version */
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

/* Of the whole program, if `chosen` is NULL. */
void help_print(FILE *stream, const command *chosen, arena *memory);

/* The values that a parameter allows, as "1 to 256" or "f32|f64". */
plain_text help_range(const clab_parameter *parameter);

command_function check_execute, compare_execute, converge_execute, diff_execute, freeze_execute,
    inspect_execute, inspect_problem_execute, list_execute, lockstep_execute, profile_execute,
    render_execute, report_execute, run_execute, solve_execute, suite_execute, tune_execute;

#endif
