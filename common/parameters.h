/* Reads and writes the values of a parameter table as "name=value,name=value". */
#ifndef CLAB_COMMON_PARAMETERS_H
#define CLAB_COMMON_PARAMETERS_H

#include <contactlab/parameter.h>

void clab_parameters_default(const clab_parameter *table, size_t count, double *values);

/* Reads one value and checks its type and range. The error names the parameter. */
clab_status clab_parameter_parse(const clab_parameter *parameter, const char *text, double *value,
                                 clab_error *error);

/* Overwrites the values that `text` names; NULL names none. A leading value without a name is the
 * first parameter's, as in "100,shift=5". An unknown or repeated name is an error. */
clab_status clab_parameters_parse(const clab_parameter *table, size_t count, const char *text,
                                  double *values, clab_error *error);

/* Like snprintf, these return the whole length. The second writes "NAME:a=1,b=2", or "NAME". */
size_t clab_parameter_format(const clab_parameter *parameter, double value, char *text,
                             size_t capacity);
size_t clab_parameters_format(const char *name, const clab_parameter *table, size_t count,
                              const double *values, char *text, size_t capacity);

#endif
