#include "common/parameters.h"

#include "common/memory.h"
#include "common/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_ITEM = 256,    /* bytes of one "name=value" */
    LONGEST_CHOICES = 1024 /* bytes of one parameter's "first|second|third" */
};

/* Names that follow each other, each with its terminator. An empty one ends the list. */
typedef struct choice_list {
    char names[LONGEST_CHOICES + 1];
} choice_list;

/* A table, and the values read for it so far. */
typedef struct reading {
    const clab_parameter *table;
    size_t count;
    double values[CLAB_MAX_PARAMETERS];
    bool given[CLAB_MAX_PARAMETERS];
} reading;

static choice_list choices_of(const clab_parameter *parameter) {
    choice_list list = {""};
    (void)snprintf(list.names, LONGEST_CHOICES, "%s", parameter->choices ? parameter->choices : "");
    for (char *bar = strchr(list.names, '|'); bar; bar = strchr(bar + 1, '|'))
        *bar = '\0';
    return list;
}

static const char *choice_at(const void *list, size_t index) {
    const char *name = ((const choice_list *)list)->names;
    for (size_t i = 0; i < index && *name; i++)
        name += strlen(name) + 1;
    return *name ? name : NULL;
}

static const char *parameter_name_at(const void *list, size_t index) {
    const reading *read = list;
    return index < read->count ? read->table[index].name : NULL;
}

static clab_status parse_real(const clab_parameter *parameter, const char *text, double *value,
                              clab_error *error) {
    CLAB_TRY(clab_parse_number(text, value, error));
    if (*value >= parameter->minimum && *value <= parameter->maximum)
        return CLAB_OK;
    char minimum[CLAB_NUMBER_SIZE];
    char maximum[CLAB_NUMBER_SIZE];
    return CLAB_FAIL(error, CLAB_INVALID, "%.80s is out of range: it must be from %s to %s", text,
                     clab_format_number(parameter->minimum, minimum),
                     clab_format_number(parameter->maximum, maximum));
}

static clab_status parse_integer(const clab_parameter *parameter, const char *text, double *value,
                                 clab_error *error) {
    CLAB_TRY(parse_real(parameter, text, value, error));
    if (*value != floor(*value))
        return CLAB_FAIL(error, CLAB_INVALID, "%.80s is not a whole number", text);
    return CLAB_OK;
}

static clab_status parse_boolean(const clab_parameter *parameter, const char *text, double *value,
                                 clab_error *error) {
    (void)parameter;
    bool truth = false;
    CLAB_TRY(clab_parse_boolean(text, &truth, error));
    *value = truth;
    return CLAB_OK;
}

static clab_status parse_choice(const clab_parameter *parameter, const char *text, double *value,
                                clab_error *error) {
    const choice_list choices = choices_of(parameter);
    size_t index = 0;
    CLAB_TRY(clab_find_name("choice", text, choice_at, &choices, &index, error));
    *value = (double)index;
    return CLAB_OK;
}

static clab_status (*const PARSERS[])(const clab_parameter *, const char *, double *,
                                      clab_error *) = {
    [CLAB_PARAMETER_REAL] = parse_real,
    [CLAB_PARAMETER_INTEGER] = parse_integer,
    [CLAB_PARAMETER_BOOLEAN] = parse_boolean,
    [CLAB_PARAMETER_CHOICE] = parse_choice,
};

void clab_parameters_default(const clab_parameter *table, size_t count, double *values) {
    for (size_t i = 0; i < count; i++)
        values[i] = table[i].default_value;
}

clab_status clab_parameter_parse(const clab_parameter *parameter, const char *text, double *value,
                                 clab_error *error) {
    if ((size_t)parameter->type >= CLAB_COUNT_OF(PARSERS))
        return CLAB_FAIL(error, CLAB_INVALID, "%s: its type is unknown", parameter->name);
    if (!*text)
        return CLAB_FAIL(error, CLAB_INVALID, "%s: the value is missing", parameter->name);
    double parsed = 0;
    const clab_status status = PARSERS[parameter->type](parameter, text, &parsed, error);
    if (status == CLAB_OK)
        *value = parsed;
    else
        clab_error_prefix(error, "%s", parameter->name);
    return status;
}

static char *trim(char *text) {
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        text[--length] = '\0';
    return text + strspn(text, " ");
}

static clab_status assign(reading *read, size_t index, const char *text, clab_error *error) {
    const clab_parameter *parameter = &read->table[index];
    if (read->given[index])
        return CLAB_FAIL(error, CLAB_INVALID, "parameter '%s' is given twice", parameter->name);
    read->given[index] = true;
    return clab_parameter_parse(parameter, text, &read->values[index], error);
}

static clab_status refuse_unnamed(const char *item, clab_error *error) {
    /* The comma of "slop=0,008" has split the number in two. */
    const bool after_decimal_comma = *item >= '0' && *item <= '9';
    return CLAB_FAIL(error, CLAB_INVALID, "expected name=value, not '%.80s'%s", item,
                     after_decimal_comma ? "; in a number, write a decimal point, not a comma"
                                         : "");
}

static clab_status read_item(reading *read, const char *text, size_t length, bool leading,
                             clab_error *error) {
    char item[LONGEST_ITEM] = "";
    if (length >= sizeof item)
        return CLAB_FAIL(error, CLAB_INVALID, "'%.40s...' is too long for a parameter", text);
    memcpy(item, text, length);
    char *equals = strchr(item, '=');
    if (!equals)
        return leading ? assign(read, 0, trim(item), error) : refuse_unnamed(trim(item), error);
    *equals = '\0';
    size_t index = 0;
    CLAB_TRY(clab_find_name("parameter", trim(item), parameter_name_at, read, &index, error));
    return assign(read, index, trim(equals + 1), error);
}

static clab_status read_items(reading *read, const char *text, clab_error *error) {
    for (const char *item = text;;) {
        const size_t length = strcspn(item, ",");
        CLAB_TRY(read_item(read, item, length, item == text, error));
        if (!item[length])
            return CLAB_OK;
        item += length + 1;
    }
}

clab_status clab_parameters_parse(const clab_parameter *table, size_t count, const char *text,
                                  double *values, clab_error *error) {
    if (!text || !*text)
        return CLAB_OK;
    if (count == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "it takes no parameters, but got '%.80s'", text);
    if (count > CLAB_MAX_PARAMETERS)
        return CLAB_FAIL(error, CLAB_LIMIT, "a table holds at most %d parameters",
                         CLAB_MAX_PARAMETERS);
    reading read = {.table = table, .count = count};
    memcpy(read.values, values, count * sizeof *values);
    CLAB_TRY(read_items(&read, text, error));
    memcpy(values, read.values, count * sizeof *values);
    return CLAB_OK;
}

/* Adds to a text that is `length` long, or would be if it had fitted. Returns the new length. */
static size_t append(char *text, size_t capacity, size_t length, const char *more) {
    if (length < capacity)
        (void)snprintf(text + length, capacity - length, "%s", more);
    return length + strlen(more);
}

static size_t append_value(char *text, size_t capacity, size_t length,
                           const clab_parameter *parameter, double value) {
    if (parameter->type == CLAB_PARAMETER_BOOLEAN)
        return append(text, capacity, length, value != 0 ? "true" : "false");
    if (parameter->type == CLAB_PARAMETER_CHOICE && value >= 0 && value < LONGEST_CHOICES) {
        const choice_list choices = choices_of(parameter);
        const char *choice = choice_at(&choices, (size_t)value);
        if (choice)
            return append(text, capacity, length, choice);
    }
    char number[CLAB_NUMBER_SIZE];
    return append(text, capacity, length, clab_format_number(value, number));
}

size_t clab_parameter_format(const clab_parameter *parameter, double value, char *text,
                             size_t capacity) {
    return append_value(text, capacity, 0, parameter, value);
}

size_t clab_parameters_format(const char *name, const clab_parameter *table, size_t count,
                              const double *values, char *text, size_t capacity) {
    size_t length = append(text, capacity, 0, name);
    for (size_t i = 0; i < count; i++) {
        length = append(text, capacity, length, i == 0 ? ":" : ",");
        length = append(text, capacity, length, table[i].name);
        length = append(text, capacity, length, "=");
        length = append_value(text, capacity, length, &table[i], values[i]);
    }
    return length;
}
