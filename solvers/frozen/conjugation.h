/* Fletcher and Reeves' rule, as nncg.c describes it. */
#ifndef CLAB_FROZEN_CONJUGATION_H
#define CLAB_FROZEN_CONJUGATION_H

#include <contactlab/kit/lanes.h>

/* What to do between two sweeps. It starts as zeros. */
typedef struct conjugation {
    double size; /* |d|^2 */
    real beta;
    real fresh; /* the share of d in the new direction: 0 in a restart, and otherwise 1 */
} conjugation;

KERNEL conjugation conjugate(conjugation last, double size) {
    if (last.size == 0)
        return (conjugation){size, 0, 1};
    return size <= last.size ? (conjugation){size, (real)(size / last.size), 1}
                             : (conjugation){size, 0, 0};
}

#endif
