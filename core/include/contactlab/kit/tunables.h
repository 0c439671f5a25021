/* What `tune` searches in several solvers. They share the ranges, so that none gets a wider one.
 * A range ends where a value stops being a setting that anyone would ship: no push-out at all, or
 * a margin as wide as a small body. */
#ifndef CONTACTLAB_KIT_TUNABLES_H
#define CONTACTLAB_KIT_TUNABLES_H

#include <contactlab/kit/carve.h>
#include <contactlab/parameter.h>

/* clang-format off */
#define TUNE_SLOP     {"slop", 0, 0.02, CLAB_SCALE_LOG}
#define TUNE_MAX_PUSH {"max_push", 0.1, 10, CLAB_SCALE_LOG}
#define TUNE_MARGIN   {"margin", 0, 0.05, CLAB_SCALE_LOG}
#define TUNE_KEEP     {"keep", 0, 0.1, CLAB_SCALE_LOG}
#define TUNE_JOINT_PUSH {"joint_push", 0.02, 1, CLAB_SCALE_LOG}
#define TUNE_TARGETS  TUNE_SLOP, TUNE_MAX_PUSH, TUNE_MARGIN

#define KEEP_PARAMETER(metres)                                                                     \
    {"keep", CLAB_PARAMETER_REAL, metres, 0, 1e3,                                                  \
     "keep a manifold until its bodies have moved this far, m; 0 never does", NULL}

/* The end of a descriptor. */
#define TUNING(work_name, table)                                                                   \
    .work = (work_name), .tunables = (table), .tunable_count = CLAB_COUNT_OF(table)
/* clang-format on */

#endif
