#include "cli/arguments.h"

#include "common/parameters.h"
#include "common/text.h"

#include <string.h>

static const flag_value *find_value(const arguments *self, flag_id id, size_t index) {
    FOR_EACH(const flag_value, value, self->values)
        if (value->id == id && index-- == 0)
            return value;
    return NULL;
}

bool arguments_given(const arguments *self, flag_id id) {
    return self->given & FLAG_BIT(id);
}

size_t arguments_count(const arguments *self, flag_id id) {
    size_t count = 0;
    FOR_EACH(const flag_value, value, self->values)
        count += value->id == id;
    return count;
}

const char *arguments_text(const arguments *self, flag_id id, size_t index) {
    const flag_value *value = find_value(self, id, index);
    return value ? value->text : NULL;
}

double arguments_number_at(const arguments *self, flag_id id, size_t index) {
    const flag_value *value = find_value(self, id, index);
    return value ? value->number : 0;
}

double arguments_number(const arguments *self, flag_id id) {
    return arguments_number_at(self, id, 0);
}

static clab_status add_value(arguments *self, flag_id id, const char *text, clab_error *error) {
    flag_value *added = LIST_NEW(&self->values, flag_value);
    *added = (flag_value){id, text, 0};
    return FLAGS[id].kind == FLAG_TYPED
               ? clab_parameter_parse(&FLAGS[id].parameter, text, &added->number, error)
               : CLAB_OK;
}

static const char *flag_name_at(const void *unused, size_t index) {
    (void)unused;
    return index < FLAG_COUNT ? FLAGS[index].parameter.name : NULL;
}

static const char *command_name_at(const void *unused, size_t index) {
    (void)unused;
    return command_at(index) ? command_at(index)->name : NULL;
}

/* Reads the flag at *words, and moves on to its value if that is the next word. */
static clab_status read_flag(arguments *self, char ***words, clab_error *error) {
    const char *word = strcmp(**words, "-h") == 0 ? "--help" : **words;
    const size_t length = strcspn(word, "=");
    const char *value = word[length] ? word + length + 1 : NULL;
    size_t id = 0;
    CLAB_TRY(clab_find_name("flag", plain_format("%.*s", (int)length, word).text, flag_name_at,
                            NULL, &id, error));
    const flag *found = &FLAGS[id];
    self->given |= FLAG_BIT(id);
    if (found->kind == FLAG_SWITCH)
        return value ? CLAB_FAIL(error, CLAB_INVALID, "%s takes no value", found->parameter.name)
                     : CLAB_OK;
    if (!value && (*words)[1] && strncmp((*words)[1], "--", 2) != 0)
        value = *++*words;
    if (!value || !value[0])
        return CLAB_FAIL(error, CLAB_INVALID, "%s needs a value: %s %s", found->parameter.name,
                         found->parameter.name, found->placeholder);
    return add_value(self, (flag_id)id, value, error);
}

/* The first operand is the command; "help COMMAND" is another way to write "COMMAND --help". */
static clab_status read_operand(arguments *self, const char *word, clab_error *error) {
    size_t index = 0;
    if (self->command) {
        self->operands[self->operand_count++] = word;
    } else if (strcmp(word, "help") == 0) {
        self->given |= FLAG_BIT(FLAG_HELP);
    } else {
        CLAB_TRY(clab_find_name("command", word, command_name_at, NULL, &index, error));
        self->command = command_at(index);
    }
    return CLAB_OK;
}

static clab_status read_words(arguments *self, char **words, clab_error *error) {
    bool flags_ended = false;
    for (; *words; words++) {
        if (flags_ended || (*words)[0] != '-' || !(*words)[1])
            CLAB_TRY(read_operand(self, *words, error));
        else if (strcmp(*words, "--") == 0)
            flags_ended = true;
        else
            CLAB_TRY(read_flag(self, &words, error));
    }
    return CLAB_OK;
}

static clab_status check_flag(const arguments *self, flag_id id, clab_error *error) {
    const command *chosen = self->command;
    const char *name = FLAGS[id].parameter.name;
    if (arguments_given(self, id) && !command_takes(chosen, id))
        return CLAB_FAIL(error, CLAB_INVALID, "%s does not take %s", chosen->name, name);
    if (arguments_count(self, id) > 1 && !command_repeats(chosen, id))
        return CLAB_FAIL(error, CLAB_INVALID, "%s takes %s only once", chosen->name, name);
    if (!arguments_given(self, id) && (chosen->required & FLAG_BIT(id)))
        return CLAB_FAIL(error, CLAB_INVALID, "%s needs %s %s: %s", chosen->name, name,
                         command_flag(chosen, id).placeholder,
                         command_flag(chosen, id).parameter.help);
    return CLAB_OK;
}

/* Usage shows none, or "[OPTIONAL]", "ONE", "ONE TWO" or "MANY...". */
static clab_status check_operands(const arguments *self, clab_error *error) {
    const command *chosen = self->command;
    const char *usage = chosen->operands;
    const size_t named = strchr(usage, ' ') ? 2 : usage[0] != '\0';
    const size_t most = strstr(usage, "...") ? SIZE_MAX : named;
    if (self->operand_count < named && usage[0] != '[')
        return CLAB_FAIL(error, CLAB_INVALID, "%s needs %s, as in 'contactlab %s %s'", chosen->name,
                         chosen->operands, chosen->name, chosen->example);
    if (self->operand_count > 0 && most == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "%s takes only flags, not '%s': 'contactlab %s %s'",
                         chosen->name, self->operands[0], chosen->name, chosen->example);
    if (self->operand_count > most)
        return CLAB_FAIL(error, CLAB_INVALID, "%s takes only one %s, so '%s' is one too many",
                         chosen->name, chosen->operands, self->operands[most]);
    return CLAB_OK;
}

void arguments_add_defaults(arguments *self) {
    const flag_set wanted = self->command->takes & ~self->given;
    const flag_default *own = self->command->defaults;
    for (size_t i = 0; i < COMMAND_MAX_DEFAULTS && own[i].text; i++)
        if (wanted & FLAG_BIT(own[i].id))
            (void)add_value(self, own[i].id, own[i].text, NULL);
    for (flag_id id = 0; id < FLAG_COUNT; id++)
        if ((wanted & FLAG_BIT(id)) && FLAGS[id].fallback && arguments_count(self, id) == 0)
            (void)add_value(self, id, FLAGS[id].fallback, NULL);
}

clab_status arguments_parse(arguments *self, int argc, char **argv, clab_error *error) {
    self->operands = (const char **)arena_take(self->values.memory, (size_t)argc * sizeof(char *));
    CLAB_TRY(read_words(self, argv + (argc > 0), error));
    if (arguments_given(self, FLAG_HELP) || arguments_given(self, FLAG_VERSION))
        return CLAB_OK;
    if (!self->command)
        return CLAB_FAIL(error, CLAB_INVALID, "no command given");
    CLAB_TRY(check_operands(self, error));
    for (flag_id id = 0; id < FLAG_COUNT; id++)
        CLAB_TRY(check_flag(self, id, error));
    arguments_add_defaults(self);
    return CLAB_OK;
}
