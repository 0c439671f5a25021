#include "study/settings.h"

#include "common/memory.h"
#include "common/parameters.h"
#include "common/text.h"
#include "run/conditions.h"
#include "study/sweep.h"
#include "tune/tuning.h"

#include <string.h>

#define WHOLE(name, fallback, minimum, maximum)                                                    \
    { name, CLAB_PARAMETER_INTEGER, fallback, minimum, maximum, NULL, NULL }
#define REAL(name, fallback, minimum, maximum)                                                     \
    { name, CLAB_PARAMETER_REAL, fallback, minimum, maximum, NULL, NULL }

static const clab_parameter SETTINGS[] = {
    [SETTING_THREADS] = WHOLE("threads", 1, 1, CLAB_MAX_THREADS),
    [SETTING_DT] = REAL("dt", 1.0 / 60, LEAST_DT, MOST_DT),
    [SETTING_PRECISION] = {"precision", CLAB_PARAMETER_CHOICE, CLAB_F32, 0, 0, NULL, "f32|f64"},
    [SETTING_SEED] = WHOLE("seeds", 1, 0, UINT32_MAX),
    [SETTING_SEED_COUNT] = WHOLE("seeds", 1, 1, STUDY_MOST_ENTRIES),
    [SETTING_REPEATS] = WHOLE("repeats", 1, 1, STUDY_MOST_ENTRIES),
    [SETTING_STEPS] = WHOLE("steps", 600, 1, MOST_STEPS),
    [SETTING_DURATION] = REAL("duration", 0, LEAST_DT, MOST_STEPS),
    [SETTING_TRIALS] = WHOLE("trials", TUNING_USUAL_TRIALS, 1, TUNING_MOST_TRIALS),
    [SETTING_SEARCH_SEED] = WHOLE("seed", 1, 0, UINT32_MAX),
    [SETTING_SECONDS] = REAL("seconds", 600, 1e-3, 1e7),
    [SETTING_MEMORY] = REAL("memory_mb", 0, 1, 1e9), /* 0 stands for most of the machine's */
    [SETTING_AT] = WHOLE("at", 30, 1, MOST_STEPS),
    [SETTING_TOLERANCE] = REAL("tolerance", 1e-8, 0, MOST_TOLERANCE),
    [SETTING_MAX_ITERATIONS] = WHOLE("max_iterations", 10000, 1, MOST_ITERATIONS),
};

clab_status setting_read(yaml_field field, setting which, double *value, clab_error *error) {
    *value = SETTINGS[which].default_value;
    return read_parameter(field, &SETTINGS[which], value, error);
}

static clab_status fail_repeated(yaml_field item, clab_error *error) {
    return YAML_FAIL(item.value, error, "%s: %.80s is listed twice", item.name, item.value->text);
}

clab_status setting_read_list(yaml_field list, setting which, study_numbers *numbers,
                              clab_error *error) {
    CLAB_TRY(list_check(list, error));
    numbers->count = list.value ? list_length(list) : 1;
    CLAB_TRY(CLAB_ALLOCATE(numbers->items, numbers->count, error));
    numbers->items[0] = SETTINGS[which].default_value;
    /* Backwards, so that in [0,01] the decimal comma gets the blame, and not the 0. */
    for (size_t i = list_length(list); i-- > 0;) {
        CLAB_TRY(setting_read(list_item(list, i), which, &numbers->items[i], error));
        for (size_t later = i + 1; later < numbers->count; later++)
            if (numbers->items[later] == numbers->items[i])
                return fail_repeated(list_item(list, later), error);
    }
    return CLAB_OK;
}

clab_status setting_read_seeds(yaml_field field, study_numbers *seeds, clab_error *error) {
    if (field.value && field.value->kind == YAML_LIST)
        return setting_read_list(field, SETTING_SEED, seeds, error);
    double count = 0;
    CLAB_TRY(setting_read(field, SETTING_SEED_COUNT, &count, error));
    CLAB_TRY(CLAB_ALLOCATE(seeds->items, (size_t)count, error));
    for (; seeds->count < (size_t)count; seeds->count++)
        seeds->items[seeds->count] = (double)seeds->count + 1;
    return CLAB_OK;
}

static plain_text name_of(const step_budget *time, const char *text) {
    char number[CLAB_NUMBER_SIZE];
    if (time->ms > 0)
        return plain_format("%s ms", clab_format_number(time->ms, number));
    const clab_solver *solver = time->reference.solver;
    const sweep table = {.table = solver->parameters, .table_size = solver->parameter_count};
    const char *colon = strchr(text, ':');
    double given[CLAB_MAX_PARAMETERS];
    return plain_format(
        "time of %s",
        sweep_respell(&table, time->reference.name, colon ? colon + 1 : "", given).text);
}

clab_status setting_read_budgets(study *self, yaml_field list, clab_registry *registry,
                                 clab_error *error) {
    CLAB_TRY(list_check(list, error));
    CLAB_TRY(CLAB_ALLOCATE(self->budgets.items, list_length(list) + 1, error));
    for (size_t i = 0; i < list_length(list);) {
        const yaml_field item = list_item(list, i);
        study_budget *budget = &self->budgets.items[self->budgets.count++];
        plain_text text;
        CLAB_TRY(yaml_expect(item, YAML_TEXT, error));
        CLAB_TRY(list_next_spec(list, &i, &text, error));
        CLAB_TRY(
            yaml_locate(item.value, budget_read(text.text, registry, &budget->time, error), error));
        budget->name = study_keep(self, name_of(&budget->time, text.text).text);
        for (const study_budget *earlier = self->budgets.items; earlier < budget; earlier++)
            if (strcmp(earlier->name, budget->name) == 0)
                return fail_repeated(item, error);
    }
    return CLAB_OK;
}
