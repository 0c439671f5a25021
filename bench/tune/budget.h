/* The time that a solver is given for a step. */
#ifndef CLAB_TUNE_BUDGET_H
#define CLAB_TUNE_BUDGET_H

#include <contactlab/registry.h>

typedef struct step_budget {
    double ms; /* 0 if it is as long as a step of `reference` */
    clab_solver_config reference;
} step_budget;

/* Reads a time in ms, with or without the unit, or the spec of a solver. */
clab_status budget_read(const char *text, clab_registry *registry, step_budget *budget,
                        clab_error *error);

#endif
