/* Figures, numbers and conditions in words, the same on the page, in plots and on the terminal. */
#ifndef CLAB_PAGE_WORDING_H
#define CLAB_PAGE_WORDING_H

#include "plot/plot.h"

/* Three significant digits, with an exponent only where that is shorter. */
plain_text wording_number(double value);

/* A number, a text or a truth value; empty for anything else. */
plain_text wording_value(const json_t *value);

/* A record's key with its unit, as "drift_max (m)". */
plain_text wording_figure(const char *key);

/* Differences under this value of a figure are of no interest. */
double wording_figure_floor(const char *key);

/* The row's values under `keys`, as "sat, 2 threads". Nulls are left out. With `among`, an array,
 * so are the keys in which its rows do not differ. */
plain_text wording_conditions(const json_t *row, const char *const *keys, const json_t *among);

/* How long some runs were: "300 steps each" or, if their steps differ, "2 s each". */
plain_text wording_run_length(const json_t *rows);

/* Joins two texts with ", ", if neither is empty. */
plain_text wording_join(const char *first, const char *second);

/* "LOW to HIGH" for KEY_low and KEY_high of a row; empty if there is no interval. */
plain_text wording_interval(const json_t *row, const char *key);

/* Of an entry of a ranking: the places that it might have, as "tie: 1 to 3", or nothing. */
plain_text wording_tie(const json_t *entry);

/* What a reader must know of an entry of a ranking, such as "collapsed, over budget". */
plain_text wording_remarks(const json_t *entry);

#endif
