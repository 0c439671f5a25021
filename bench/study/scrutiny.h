/* What a study finds out about a run's setting, beyond the run itself, so that its ranking is fair.
 */
#ifndef CLAB_STUDY_SCRUTINY_H
#define CLAB_STUDY_SCRUTINY_H

#include "study/store.h"
#include "study/tasks.h"

/* Sets the record's `failed_cases`. Each setting is checked once, and that is stored. */
clab_status scrutiny_check(const store *folder, const isolation *limits, const study_task *task,
                           json_t *record, clab_error *error);

/* Sets the record's `neighbours`: the same run with a little less work, and a little more. */
clab_status scrutiny_try_neighbours(const isolation *limits, const study_task *task, json_t *record,
                                    clab_error *error);

#endif
