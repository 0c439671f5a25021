/* The steps to freeze of one simulation. */
#ifndef CLAB_RUN_STEP_RANGE_H
#define CLAB_RUN_STEP_RANGE_H

#include <contactlab/status.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct step_range {
    long first, last, stride;
    bool is_range; /* as it was written, though it may hold one step */
} step_range;

/* Of STEP, FIRST:LAST or FIRST:LAST:STRIDE. A message calls it `name`. */
clab_status step_range_parse(const char *name, const char *text, step_range *range,
                             clab_error *error);

static inline size_t step_range_count(step_range range) {
    return (size_t)((range.last - range.first) / range.stride + 1);
}

#endif
