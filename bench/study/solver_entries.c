#include "common/text.h"
#include "instrumentation.h"
#include "plugins/peers.h"
#include "study/entries.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { KEY_NAME, KEY_LABEL, KEY_FIT, KEY_OPTIONAL, KEY_VARY, LONGEST_LABEL = 200 };
static const char *const KEYS[] = {"name", "label", "fit", "optional", "vary", NULL};

typedef struct entry {
    study *study;
    clab_registry *registry;
    list *solvers;
    const yaml_value *value;
    clab_solver_config config; /* without the parameters that are keys */
    plain_text fixed;          /* the spec without the parameters that vary */
    sweep sweep;
} entry;

static clab_status choose_fit(const entry *self, const double *given, int *fitted,
                              clab_error *error) {
    const clab_solver *solver = self->config.solver;
    const yaml_value *asked = self->sweep.own[KEY_FIT].value;
    const int work = clab_solver_work(solver);
    /* If the entry gives the work, it stays as it is. */
    *fitted = !asked && work != CLAB_NO_PARAMETER && isnan(given[work]) ? work : CLAB_NO_PARAMETER;
    if (!asked || strcasecmp(asked->text, "none") == 0)
        return CLAB_OK;
    size_t index = 0;
    CLAB_TRY(clab_find_name("parameter to fit", asked->text, space_parameter_name_at, solver,
                            &index, error));
    if (solver->parameters[index].type != CLAB_PARAMETER_INTEGER)
        return CLAB_FAIL(error, CLAB_INVALID, "%s cannot be fitted: it is no whole number",
                         asked->text);
    if (!isnan(given[index]))
        return CLAB_FAIL(error, CLAB_INVALID, "%s is both given and fitted", asked->text);
    *fitted = (int)index;
    return CLAB_OK;
}

/* With `fit: none` a solver stays as it is, to stand beside the tuned ones. */
static clab_status choose_tuning(const entry *self, const char *spec, study_solver *solver,
                                 clab_error *error) {
    const yaml_field ranges = self->sweep.own[KEY_VARY];
    solver->tuned = self->study->tunes &&
                    !(self->sweep.own[KEY_FIT].value && solver->fitted == CLAB_NO_PARAMETER);
    if (ranges.value && !solver->tuned)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "vary needs a solver that is tuned, under tune: true");
    solver->space = space_of(self->registry, &solver->config, spec);
    space_set_work(&solver->space, solver->fitted);
    for (size_t i = 0; i < list_length(ranges); i++) {
        CLAB_TRY(yaml_expect(list_item(ranges, i), YAML_TEXT, error));
        CLAB_TRY(space_vary(&solver->space, list_item(ranges, i).value->text, error));
    }
    return CLAB_OK;
}

static clab_status append(list *solvers, const study_solver *solver, clab_error *error) {
    FOR_EACH(const study_solver, earlier, *solvers)
        if (same_text(earlier->label, solver->label))
            return CLAB_FAIL(error, CLAB_INVALID,
                             "'%s' is listed twice; give each a label of its own", solver->label);
    if (solvers->count == STUDY_MOST_ENTRIES)
        return CLAB_FAIL(error, CLAB_LIMIT, "the solvers are past the limit of %d entries",
                         STUDY_MOST_ENTRIES);
    *LIST_NEW(solvers, study_solver) = *solver;
    return CLAB_OK;
}

static char joint_after(const char *spec) {
    return space_parameters_of(spec)[0] ? ',' : ':';
}

static clab_status add_solver(entry *self, size_t combination, clab_error *error) {
    const sweep *swept = &self->sweep;
    const plain_text spec = sweep_extend(swept, combination, SWEEP_VARIED, self->fixed.text,
                                         joint_after(self->fixed.text));
    study_solver solver = {0};
    CLAB_TRY(clab_registry_find_solver(self->registry, spec.text, &solver.config, error));
    double given[CLAB_MAX_PARAMETERS];
    const char *name = solver.config.name;
    plain_text family = sweep_respell(swept, name, space_parameters_of(self->fixed.text), given);
    plain_text label = sweep_respell(swept, name, space_parameters_of(spec.text), given);
    if (swept->own[KEY_LABEL].value) {
        family = plain_line(swept->own[KEY_LABEL].value->text);
        label = sweep_extend(swept, combination, SWEEP_VARIED, family.text, ' ');
    }
    solver.family = arena_format(self->study->memory, "%s", family.text);
    solver.label = arena_format(self->study->memory, "%s", label.text);
    CLAB_TRY(choose_fit(self, given, &solver.fitted, error));
    CLAB_TRY(choose_tuning(self, spec.text, &solver, error));
    return append(self->solvers, &solver, error);
}

static clab_status add_solvers(entry *self, const char *spec, clab_error *error) {
    const clab_solver *solver = self->config.solver;
    CLAB_TRY(sweep_read(&self->sweep, self->value, KEYS, solver->parameters,
                        solver->parameter_count, error));
    const yaml_field label = self->sweep.own[KEY_LABEL];
    CLAB_TRY(yaml_expect(label, YAML_TEXT, error));
    CLAB_TRY(yaml_expect(self->sweep.own[KEY_FIT], YAML_TEXT, error));
    if (label.value && strlen(label.value->text) > LONGEST_LABEL)
        return YAML_FAIL(label.value, error, "the label is past the limit of %d bytes",
                         LONGEST_LABEL);
    self->fixed = sweep_extend(&self->sweep, 0, SWEEP_FIXED, spec, joint_after(spec));
    for (size_t i = 0; i < self->sweep.count; i++)
        CLAB_TRY(yaml_locate(self->value, add_solver(self, i, error), error));
    return CLAB_OK;
}

/* A solver that this build lacks is CLAB_UNSUPPORTED, unlike a misspelt one. */
static clab_status read_entry(entry *self, const char *spec, uint64_t capabilities,
                              clab_error *error) {
    bool optional = false;
    CLAB_TRY(yaml_get_boolean(yaml_peek_field(self->value, "optional"), &optional, error));
    const clab_status found = peers_find_solver(self->registry, spec, &self->config, error);
    if (found == CLAB_UNSUPPORTED && optional) {
        arena *memory = self->study->memory;
        *LIST_NEW(&self->study->skipped, study_skipped) =
            (study_skipped){arena_format(memory, "%s", plain_line(spec).text),
                            arena_format(memory, "%s", plain_line(error->message).text)};
        return CLAB_OK;
    }
    CLAB_TRY(yaml_locate(self->value, found, error));
    CLAB_TRY(
        yaml_locate(self->value, clab_solver_require(&self->config, capabilities, error), error));
    return add_solvers(self, spec, error);
}

clab_status entries_read_solvers(study *self, yaml_field field, clab_registry *registry,
                                 uint64_t capabilities, list *solvers, clab_error *error) {
    CLAB_TRY(list_check(field, error));
    for (size_t i = 0; i < list_length(field);) {
        entry next = {.study = self,
                      .registry = registry,
                      .solvers = solvers,
                      .value = list_item(field, i).value};
        plain_text spec;
        CLAB_TRY(list_refuse_stray_digits(next.value, error));
        CLAB_TRY(list_next_spec(field, &i, &spec, error));
        CLAB_TRY(read_entry(&next, spec.text, capabilities, error));
    }
    return CLAB_OK;
}
