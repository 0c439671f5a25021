/* Who won and who ties, in sentences. */
#ifndef CLAB_REPORT_VERDICTS_H
#define CLAB_REPORT_VERDICTS_H

#include "ranking/ranking.h"

plain_text verdict_of_ranking(const ranking *self);
plain_text verdict_of_overall(const overall_ranking *self);

/* Of rows that begin with their keys, and have an estimate of a time in ms at `offset`. It sorts
 * them. Empty if none has a time. */
plain_text verdict_of_times(list rows, size_t offset);

#endif
