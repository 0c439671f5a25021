/* How far the outcome and the figures of accuracy of one case moved. docs/diff.md has the method.
 */
#ifndef CLAB_DIFF_ACCURACY_H
#define CLAB_DIFF_ACCURACY_H

#include "diff/evidence.h"

void accuracy_examine(const diff_case *subject, evidence *found);

#endif
