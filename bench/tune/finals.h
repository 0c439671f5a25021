/* The end of a tuning: the best few settings are timed in turns and tried on further seeds, and the
 * winner is judged on seeds that had no part in choosing it. */
#ifndef CLAB_TUNE_FINALS_H
#define CLAB_TUNE_FINALS_H

#include "tune/search.h"

/* `earlier` is a setting that met the target in an earlier round, or NULL. */
clab_status finals_hold(const search *from, const tuned *earlier, tuning *result,
                        clab_error *error);

#endif
