/* A tuned study asks which solver serves all its scenes best, so they are ranked as one, too. */
#ifndef CLAB_RANKING_SETS_H
#define CLAB_RANKING_SETS_H

#include "results/run_record.h"

/* A record for each solver, budget, seed and repeat, which stands for all the scenes: it has the
 * worst of their errors, the first mishap, and the times of the slowest. There is none for fewer
 * than two scenes. */
list sets_merge(list records);

#endif
