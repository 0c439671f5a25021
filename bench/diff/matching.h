/* Matches the runs of two sets of results.
 *
 * A case is one solver on one scene under one set of conditions: an object with the keys of
 * case_keys, and `pairs`. A pair is one seed that both sets have: an object with the arrays of its
 * repeats under the names of side_names. */
#ifndef CLAB_DIFF_MATCHING_H
#define CLAB_DIFF_MATCHING_H

#include "results/results.h"

enum { OLD, NEW, SIDES };
extern const char *const side_names[SIDES];

/* It ends with NULL. Those from FIRST_CONDITION on are the conditions. */
extern const char *const case_keys[];
enum { FIRST_CONDITION = 5 };

typedef struct matching {
    json_t *cases;
    json_t *unmatched[SIDES]; /* the keys of a case, and the `seeds` that only this set has */
} matching;

matching matching_create(const results sets[SIDES]);
void matching_release(matching *self);

/* A new object with the keys of a case, from a case or a record. */
json_t *case_describe(const json_t *source);

static inline const json_t *case_pairs(const json_t *self) {
    return json_object_get(self, "pairs");
}

static inline const json_t *pair_repeats(const json_t *pair, int side) {
    return json_object_get(pair, side_names[side]);
}

/* The repeat that stands for all in what is not a time: the first that failed, or else the first.
 */
const json_t *pair_record(const json_t *pair, int side);

/* Whether those two records agree in a field. */
bool pair_agrees(const json_t *pair, const char *key);

/* Whether they ended in the same state. */
bool pair_identical(const json_t *pair);

/* Whether all repeats come from like machines. */
bool pair_on_one_machine(const json_t *pair);

/* Whether all repeats have calibrated times. */
bool pair_calibrated(const json_t *pair);

/* The logarithm of new over old work, if a budget was fitted; otherwise 0. */
double pair_refit(const json_t *pair);

#endif
