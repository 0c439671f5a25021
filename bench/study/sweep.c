/* The items of a list, and the combinations of a sweep. */
#include "common/parameters.h"
#include "study/entries.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST_SPEC = 1000 }; /* bytes; with its swept values it then fits a plain_text */

size_t list_length(yaml_field field) {
    if (!field.value)
        return 0;
    return field.value->kind == YAML_LIST ? field.value->count : 1;
}

yaml_field list_item(yaml_field field, size_t index) {
    return field.value->kind == YAML_LIST ? (yaml_field){field.name, field.value->items[index]}
                                          : field;
}

clab_status list_check(yaml_field field, clab_error *error) {
    if (field.value && list_length(field) == 0)
        return YAML_FAIL(field.value, error, "the list of %s is empty", field.name);
    if (list_length(field) > STUDY_MOST_ENTRIES)
        return YAML_FAIL(field.value, error, "the list of %s is past the limit of %d entries",
                         field.name, STUDY_MOST_ENTRIES);
    return CLAB_OK;
}

clab_status read_parameter(yaml_field field, const clab_parameter *parameter, double *value,
                           clab_error *error) {
    if (!field.value)
        return CLAB_OK;
    CLAB_TRY(yaml_expect(field, YAML_TEXT, error));
    const char *text = field.value->text;
    /* YAML reads [0,05] as 0 and 05. */
    if (parameter->type == CLAB_PARAMETER_REAL && text[0] == '0' && isdigit((unsigned char)text[1]))
        return YAML_FAIL(field.value, error,
                         "%s: stray '%.40s'; if it follows a decimal comma, write a point",
                         field.name, text);
    return yaml_locate(field.value, clab_parameter_parse(parameter, text, value, error), error);
}

/* A file's name, such as a=b.yaml, does not. */
static bool continues_spec(const char *text) {
    const size_t name = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_- ");
    const char *dot = strrchr(text, '.');
    return name > 0 && text[name] == '=' && !(dot && isalpha((unsigned char)dot[1]));
}

clab_status list_next_spec(yaml_field field, size_t *index, plain_text *spec, clab_error *error) {
    const yaml_value *entry = list_item(field, (*index)++).value;
    yaml_field name = {field.name, entry};
    if (entry->kind == YAML_MAP)
        name = yaml_peek_field(entry, "name");
    if (!name.value)
        return YAML_FAIL(entry, error,
                         "this entry of %s needs a 'name'; in a spec such as stack:10, no space "
                         "may follow the colon",
                         field.name);
    CLAB_TRY(yaml_expect(name, YAML_TEXT, error));
    *spec = plain_format("%s", name.value->text);
    while (entry->kind == YAML_TEXT && strchr(spec->text, ':') && *index < list_length(field) &&
           continues_spec(list_item(field, *index).value->text))
        *spec = plain_format("%s,%s", spec->text, list_item(field, (*index)++).value->text);
    if (strlen(spec->text) > LONGEST_SPEC)
        return YAML_FAIL(entry, error, "this name is past the limit of %d bytes", LONGEST_SPEC);
    return CLAB_OK;
}

clab_status list_refuse_stray_digits(const yaml_value *entry, clab_error *error) {
    if (entry->text[0] && entry->text[strspn(entry->text, "0123456789")] == '\0')
        return YAML_FAIL(entry, error, "stray ',%.40s'; if that is a decimal comma, write a point",
                         entry->text);
    return CLAB_OK;
}

static clab_status count_values(sweep *self, size_t parameter, clab_error *error) {
    const yaml_field values = self->values[parameter];
    CLAB_TRY(list_check(values, error));
    for (size_t i = 0; i < list_length(values); i++) {
        double unused = 0;
        CLAB_TRY(read_parameter(list_item(values, i), &self->table[parameter], &unused, error));
    }
    self->count *= values.value ? list_length(values) : 1;
    if (self->count > STUDY_MOST_ENTRIES)
        return YAML_FAIL(values.value, error, "this sweep is past the limit of %d entries",
                         STUDY_MOST_ENTRIES);
    return CLAB_OK;
}

clab_status sweep_read(sweep *self, const yaml_value *entry, const char *const *own_keys,
                       const clab_parameter *table, size_t table_size, clab_error *error) {
    *self = (sweep){.table = table, .table_size = table_size, .count = 1};
    if (entry->kind != YAML_MAP)
        return CLAB_OK;
    const char *keys[SWEEP_MOST_OWN_KEYS + CLAB_MAX_PARAMETERS + 1] = {NULL};
    yaml_field fields[SWEEP_MOST_OWN_KEYS + CLAB_MAX_PARAMETERS];
    size_t own = 0;
    for (; own_keys[own]; own++)
        keys[own] = own_keys[own];
    for (size_t i = 0; i < table_size; i++)
        keys[own + i] = table[i].name;
    CLAB_TRY(yaml_get_fields((yaml_field){"an entry", entry}, keys, fields, error));
    memcpy(self->own, fields, own * sizeof *fields);
    memcpy(self->values, fields + own, table_size * sizeof *fields);
    for (size_t i = 0; i < table_size; i++)
        CLAB_TRY(count_values(self, i, error));
    return CLAB_OK;
}

/* The last parameter changes fastest. */
plain_text sweep_extend(const sweep *self, size_t combination, sweep_part part, const char *spec,
                        char joint) {
    plain_text extended = plain_format("%s", spec);
    size_t stride = self->count;
    for (size_t i = 0; i < self->table_size; i++) {
        const size_t length = list_length(self->values[i]);
        stride /= length > 0 ? length : 1;
        if (length == 0 || (length > 1) != (part == SWEEP_VARIED))
            continue;
        double value = 0;
        (void)read_parameter(list_item(self->values[i], combination / stride % length),
                             &self->table[i], &value, NULL);
        extended = plain_format("%s%c%s=%s", extended.text, joint, self->table[i].name,
                                space_value_text(&self->table[i], value).text);
        joint = ',';
    }
    return extended;
}

plain_text sweep_respell(const sweep *self, const char *name, const char *parameters,
                         double given[CLAB_MAX_PARAMETERS]) {
    space_given(self->table, self->table_size, parameters, given);
    const bool first_unnamed = parameters[strcspn(parameters, "=,")] != '=';
    plain_text spec = plain_format("%s", name);
    char joint = ':';
    for (size_t i = 0; i < self->table_size; i++) {
        if (isnan(given[i]))
            continue;
        const plain_text value = space_value_text(&self->table[i], given[i]);
        spec = i == 0 && first_unnamed
                   ? plain_format("%s:%s", spec.text, value.text)
                   : plain_format("%s%c%s=%s", spec.text, joint, self->table[i].name, value.text);
        joint = ',';
    }
    return spec;
}
