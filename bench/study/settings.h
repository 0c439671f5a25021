/* Reading the numbers and lists of numbers in a study file. */
#ifndef CLAB_STUDY_SETTINGS_H
#define CLAB_STUDY_SETTINGS_H

#include "formats/yaml_value.h"
#include "study/study.h"

typedef enum setting {
    SETTING_THREADS,
    SETTING_DT,
    SETTING_PRECISION,
    SETTING_SEED,
    SETTING_SEED_COUNT,
    SETTING_REPEATS,
    SETTING_STEPS,
    SETTING_DURATION,
    SETTING_TRIALS,
    SETTING_SEARCH_SEED,
    SETTING_SECONDS,
    SETTING_MEMORY,
    SETTING_AT,
    SETTING_TOLERANCE,
    SETTING_MAX_ITERATIONS
} setting;

/* A key that was not given has the setting's default. */
clab_status setting_read(yaml_field field, setting which, double *value, clab_error *error);

/* One value or a list, without repeats. */
clab_status setting_read_list(yaml_field list, setting which, study_numbers *numbers,
                              clab_error *error);

/* A list of seeds, or their number. */
clab_status setting_read_seeds(yaml_field field, study_numbers *seeds, clab_error *error);

/* Times in ms, with or without the unit, and solvers whose step sets the time. */
clab_status setting_read_budgets(study *self, yaml_field list, clab_registry *registry,
                                 clab_error *error);

#endif
