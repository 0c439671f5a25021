/* Copying the shards of a study into one folder. */
#ifndef CLAB_RESULTS_GATHERING_H
#define CLAB_RESULTS_GATHERING_H

#include "results/results.h"

/* Gives `out` what it lacks of the set: records and the files that they name, fits and inputs. If
 * `out` holds results already, it must have been the first of the set's folders. */
clab_status results_gather(const results *set, const char *const *folders, size_t count,
                           const char *out, clab_error *error);

#endif
