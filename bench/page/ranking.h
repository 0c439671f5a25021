/* Who is best for the time. docs/reports.md has the rules and the keys. */
#ifndef CLAB_PAGE_RANKING_H
#define CLAB_PAGE_RANKING_H

#include <jansson.h>

/* A new array with a ranking for each scene, budget, machine and set of conditions. */
json_t *ranking_of_entries(const json_t *entries);

/* A new array that sums up the rankings of each machine and budget that has several. */
json_t *ranking_overall(const json_t *rankings);

/* A new array: for a few limits of time, the best entry of each family that stays within it.
 * The entries are in the order of their errors. */
json_t *ranking_within_times(const json_t *entries);

#endif
