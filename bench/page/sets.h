/* A tuned study asks which solver serves all its scenes best, so they are ranked as one, too. */
#ifndef CLAB_PAGE_SETS_H
#define CLAB_PAGE_SETS_H

#include <jansson.h>

/* A new array with a record for each solver, budget, seed and repeat, which stands for all the
 * scenes: it has the worst of their errors, the first mishap, and the times of the slowest.
 * `figures` has the key that each scene is ranked by, and gains the set's. It is empty for fewer
 * than two scenes. */
json_t *sets_merge(const json_t *records, json_t *figures);

#endif
