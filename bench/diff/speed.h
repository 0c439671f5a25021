/* How far the step times of one solver moved, and how noisy they are. docs/diff.md has the method.
 */
#ifndef CLAB_DIFF_SPEED_H
#define CLAB_DIFF_SPEED_H

#include "diff/evidence.h"

/* Adds an estimate for each of the solver's cases whose times can be compared. */
void speed_examine(list cases, evidence *found);

#endif
