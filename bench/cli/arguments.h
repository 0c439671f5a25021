/* A command line, read and checked against the tables of commands and flags. */
#ifndef CLAB_CLI_ARGUMENTS_H
#define CLAB_CLI_ARGUMENTS_H

#include "cli/commands.h"

typedef struct flag_value {
    flag_id id;
    const char *text;
    double number; /* of a typed flag */
} flag_value;

/* Its texts point into argv. Start as zeros but for the memory of the values. */
typedef struct arguments {
    const command *command; /* NULL only with --help or --version */
    const char **operands;
    size_t operand_count;
    list values; /* of flag_value: those typed, then the defaults of the others */
    flag_set given;
} arguments;

clab_status arguments_parse(arguments *self, int argc, char **argv, clab_error *error);

/* Adds the command's default for each flag that it takes and that was not given. */
void arguments_add_defaults(arguments *self);

bool arguments_given(const arguments *self, flag_id id);
size_t arguments_count(const arguments *self, flag_id id);

/* A flag's values in turn, then NULL. */
const char *arguments_text(const arguments *self, flag_id id, size_t index);

/* 0 for a flag that has no value. */
double arguments_number_at(const arguments *self, flag_id id, size_t index);

/* The first value. */
double arguments_number(const arguments *self, flag_id id);

#endif
