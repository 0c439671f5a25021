/* How a record's run was made, in words. An engine has no narrowphase or instruction set of ours,
 * and may have another precision and fewer threads than the runs beside it. */
#ifndef CLAB_REPORT_RUN_CONDITIONS_H
#define CLAB_REPORT_RUN_CONDITIONS_H

#include "base/plain_text.h"

#include <jansson.h>

/* Adds ", " and a text field of the record, unless that is null. */
plain_text conditions_append(const char *text, const json_t *record, const char *key);

/* The record that stands for all: the first of our own solvers, if there is one. */
const json_t *conditions_typical(const json_t *records);

/* The label, then the precision and the threads where they are not those of `typical`. */
plain_text conditions_label(const json_t *record, const json_t *typical);

/* "1 thread" or "N threads". */
plain_text conditions_threads(const json_t *record);

#endif
