/* The settings of one solver that a search may try. */
#ifndef CLAB_TUNE_SPACE_H
#define CLAB_TUNE_SPACE_H

#include "base/plain_text.h"
#include "instrumentation.h"

#include <contactlab/registry.h>

typedef struct dimension {
    int parameter;
    double low, high;
    clab_scale scale;
} dimension;

typedef struct tune_space {
    clab_solver_config start;
    double given[CLAB_MAX_PARAMETERS]; /* by the spec, and so fixed; NaN for the others */
    dimension work;                    /* its parameter is CLAB_NO_PARAMETER if none is free */
    bool work_is_cap; /* the solver stops at a tolerance: less work may well take longer, by failing
                       */
    bool work_varied; /* the user gave its range */
    dimension dimensions[CLAB_MAX_PARAMETERS];
    size_t count;
    bool varied[CLAB_MAX_PARAMETERS]; /* the user gave this parameter's range */
} tune_space;

/* All that the solver declares, but for what `spec` gives. What a preset sets stays too, apart from
 * the work, or it would become its base. `config` is what the registry made of the spec. */
tune_space space_of(const clab_registry *registry, const clab_solver_config *config,
                    const char *spec);

/* Makes this parameter the work, or with CLAB_NO_PARAMETER none. */
void space_set_work(tune_space *self, int parameter);

/* Frees a parameter, from "NAME=LOW:HIGH". CLAB_UNSUPPORTED says that the solver has none such. */
clab_status space_vary(tune_space *self, const char *text, clab_error *error);

/* Unless the scenes demand joints, a parameter whose name begins with "joint_" can change nothing,
 * and is left alone if the user did not ask for it. */
void space_suit_scenes(tune_space *self, uint64_t demands);

/* A dimension's values lie along a line from 0 to 1. Those between its ends are rounded to about
 * two digits, so that a spec is fit to be pasted. */
double space_value(const tune_space *self, const dimension *along, double place);
double space_place(const dimension *along, double value);

/* Whether it is a boolean or a choice, whose values have no order. */
bool space_is_nominal(const tune_space *self, const dimension *along);

/* Whether the setting has moved to an end of the dimension, beyond which the parameter could go. */
bool space_on_edge(const tune_space *self, const dimension *along,
                   const clab_solver_config *setting);

/* Whether two settings have the same solver and values. The second may be all zeros. */
bool space_same(const clab_solver_config *a, const clab_solver_config *b);

/* A clab_name_at over the parameters of a clab_solver. */
const char *space_parameter_name_at(const void *solver, size_t index);

plain_text space_spec(const clab_solver_config *setting);

/* A parameter's value as it would be typed. */
plain_text space_value_text(const clab_parameter *parameter, double value);

/* What follows the colon of a spec; empty if it has none. */
const char *space_parameters_of(const char *spec);

/* Of parameters that have been checked: the value of each that is named, and NaN for the others. */
void space_given(const clab_parameter *table, size_t count, const char *parameters,
                 double given[CLAB_MAX_PARAMETERS]);

#endif
