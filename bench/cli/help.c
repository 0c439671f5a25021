/* Help, from the tables of commands and flags. The manual page and the completion in
 * packaging/ read its layout. */
#include "cli/arguments.h"

#include <string.h>

static const char SCENE_HELP[] =
    "\nA SCENE is a YAML or JSON file, or a built-in name with an optional size or parameters, as\n"
    "in pyramid:100 or incline:angle=30. 'contactlab list' names the scenes and the solvers.\n";

static const char STUDY_HELP[] = "\nA STUDY is a YAML file, or the name of a shipped study. "
                                 "'contactlab list studies' names them.\n";

static const char *operand_help(const command *chosen) {
    if (strstr(chosen->operands, "SCENE"))
        return SCENE_HELP;
    return strstr(chosen->operands, "STUDY") ? STUDY_HELP : "";
}

static void add_term(text_table *terms, const char *name, const char *meaning) {
    table_row(terms);
    table_text(terms, "", name);
    table_text(terms, "", meaning);
}

plain_text help_range(const clab_parameter *parameter) {
    if (parameter->type == CLAB_PARAMETER_CHOICE)
        return plain_format("%s", parameter->choices);
    if (parameter->type == CLAB_PARAMETER_BOOLEAN)
        return plain_format("true|false");
    if (parameter->type == CLAB_PARAMETER_INTEGER)
        return plain_format("%.0f to %.0f", parameter->minimum, parameter->maximum);
    return plain_format("%g to %g", parameter->minimum, parameter->maximum);
}

static plain_text flag_meaning(const arguments *defaults, flag_id id) {
    plain_text meaning = plain_format("%s", command_flag(defaults->command, id).parameter.help);
    if (FLAGS[id].kind == FLAG_TYPED)
        meaning = plain_format("%s; %s", meaning.text, help_range(&FLAGS[id].parameter).text);
    if (command_repeats(defaults->command, id))
        meaning = plain_format("%s; repeatable", meaning.text);
    const size_t count = arguments_count(defaults, id);
    for (size_t i = 0; i < count; i++)
        meaning = plain_format("%s%s%s%s", meaning.text, i == 0 ? " [" : ", ",
                               arguments_text(defaults, id, i), i + 1 == count ? "]" : "");
    return meaning;
}

static plain_text flag_usage(const command *chosen, flag_id id) {
    const char *placeholder = command_flag(chosen, id).placeholder;
    return plain_format("%s%s%s", FLAGS[id].parameter.name, placeholder ? " " : "",
                        placeholder ? placeholder : "");
}

static void print_command(FILE *stream, text_table *terms, const command *chosen) {
    arguments defaults = {.command = chosen, .values.memory = terms->rows.memory};
    arguments_add_defaults(&defaults);
    fprintf(stream, "%s.\n\nUsage: contactlab %s%s%s", chosen->summary, chosen->name,
            chosen->operands[0] ? " " : "", chosen->operands);
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        if (chosen->required & FLAG_BIT(id))
            fprintf(stream, " %s", flag_usage(chosen, id).text);
        if (id == FLAG_HELP || command_takes(chosen, id))
            add_term(terms, flag_usage(chosen, id).text, flag_meaning(&defaults, id).text);
    }
    fprintf(stream, " [FLAG...]\n%s\nFlags [and their defaults]:\n", operand_help(chosen));
    table_print(stream, terms);
    fprintf(stream, "\nExample:\n  contactlab %s %s\n", chosen->name, chosen->example);
}

static void print_program(FILE *stream, text_table *terms) {
    for (size_t i = 0; command_at(i); i++)
        add_term(terms, command_at(i)->name, command_at(i)->summary);
    fputs("contactlab measures and compares solvers for 2D rigid-body contact.\n\n"
          "Usage: contactlab COMMAND [SCENE...] [FLAG...]\n"
          "       contactlab COMMAND --help\n"
          "       contactlab --version\n\nCommands:\n",
          stream);
    table_print(stream, terms);
    fprintf(stream, "%s\nExample:\n  contactlab compare pyramid:10 --out out\n", SCENE_HELP);
}

void help_print(FILE *stream, const command *chosen, arena *memory) {
    text_table terms = table_start(memory);
    terms.indent = 2;
    if (chosen)
        print_command(stream, &terms, chosen);
    else
        print_program(stream, &terms);
}
