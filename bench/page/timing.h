/* How well the entries of one ranking keep to their budget. */
#ifndef CLAB_PAGE_TIMING_H
#define CLAB_PAGE_TIMING_H

#include <jansson.h>

/* Sets `budget_share` and `timing` in each row. Returns the budget in ms, at the speed that the
 * machine had during these runs; NaN without one. */
double timing_judge(const json_t *rows);

#endif
