/* A study's lists of scenes and of solvers. An entry is a spec, or a map whose lists are swept. */
#ifndef CLAB_STUDY_ENTRIES_H
#define CLAB_STUDY_ENTRIES_H

#include "formats/yaml_value.h"
#include "study/study.h"

enum { SWEEP_MOST_OWN_KEYS = 5 };

/* A single value counts as a list of one, and a key that was not given as an empty list. */
size_t list_length(yaml_field field);
yaml_field list_item(yaml_field field, size_t index);

/* Fails for an empty list, and for one that is too long. */
clab_status list_check(yaml_field field, clab_error *error);

/* Reads one value by the rules of a parameter. It leaves `value` alone if none was given. */
clab_status read_parameter(yaml_field field, const clab_parameter *parameter, double *value,
                           clab_error *error);

/* The spec of the list's entry at *index, which it moves to the next entry. YAML cuts
 * [si:iterations=4,slop=0] at the comma, and this joins it again. */
clab_status list_next_spec(yaml_field field, size_t *index, plain_text *spec, clab_error *error);

/* In a list of names, a number is the rest of a spec such as [pgs:omega=1,5]. */
clab_status list_refuse_stray_digits(const yaml_value *entry, clab_error *error);

typedef struct sweep {
    const clab_parameter *table;
    size_t table_size;
    yaml_field own[SWEEP_MOST_OWN_KEYS]; /* the keys that are not parameters */
    yaml_field values[CLAB_MAX_PARAMETERS];
    size_t count; /* of combinations */
} sweep;

/* `own_keys` end with NULL. An entry that is not a map has one combination, of nothing. */
clab_status sweep_read(sweep *self, const yaml_value *entry, const char *const *own_keys,
                       const clab_parameter *table, size_t table_size, clab_error *error);

typedef enum sweep_part { SWEEP_FIXED, SWEEP_VARIED } sweep_part;

/* Adds "name=value" to a spec for that part of a combination, after `joint` or after commas. */
plain_text sweep_extend(const sweep *self, size_t combination, sweep_part part, const char *spec,
                        char joint);

/* Parameters that have been checked, in one spelling: "Iterations = 1e1" is "iterations=10".
 * `given` gets the value of each that is named, and NaN for the others. */
plain_text sweep_respell(const sweep *self, const char *name, const char *parameters,
                         double given[CLAB_MAX_PARAMETERS]);

/* With `problems`, an entry may be a problem file too. */
clab_status entries_read_scenes(study *self, yaml_field field, bool problems, list *scenes,
                                clab_error *error);

/* Each solver must have these capabilities. */
clab_status entries_read_solvers(study *self, yaml_field field, clab_registry *registry,
                                 uint64_t capabilities, list *solvers, clab_error *error);

#endif
