/* Typed parameters. A constant table declares them; help, parsing and validation follow from it.
 * Values are doubles in the order of the table. The locale changes nothing. */
#ifndef CONTACTLAB_PARAMETER_H
#define CONTACTLAB_PARAMETER_H

#include <contactlab/status.h>
#include <stddef.h>

enum { CLAB_MAX_PARAMETERS = 32 };

typedef enum clab_parameter_type {
    CLAB_PARAMETER_REAL,
    CLAB_PARAMETER_INTEGER,
    CLAB_PARAMETER_BOOLEAN, /* 0 or 1 */
    CLAB_PARAMETER_CHOICE   /* the index of the choice */
} clab_parameter_type;

typedef struct clab_parameter {
    const char *name;
    clab_parameter_type type;
    double default_value;
    double minimum, maximum; /* inclusive; for reals and integers */
    const char *help;        /* one line, with the unit */
    const char *choices;     /* "first|second|third" for a choice, else NULL */
} clab_parameter;

typedef enum clab_scale {
    CLAB_SCALE_LINEAR,
    CLAB_SCALE_LOG /* from a `low` of 0, it is zero and the three decades under `high` */
} clab_scale;

/* A parameter that `tune` may search, and the part of its range that is worth searching. */
typedef struct clab_tunable {
    const char *parameter; /* its name */
    double low, high;      /* inclusive; 0 and 1 for a boolean, and indices for a choice */
    clab_scale scale;
} clab_tunable;

#endif
