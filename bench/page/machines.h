/* Times from unlike machines are never pooled, so records are parted by machine before all else. */
#ifndef CLAB_PAGE_MACHINES_H
#define CLAB_PAGE_MACHINES_H

#include "results/results.h"

/* A new array with an object for each machine and instruction set: `machine` (its number, from 1),
 * cpu, cores, compiler, flags and isa, and its records in `runs` and `solves`. */
json_t *machines_split(const results *set);

#endif
