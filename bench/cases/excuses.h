/* The limits that honest methods have. Each function takes a failed trial, and gives the reason if
 * its limit explains the failure, or else NULL. None knows a solver's name: it reads the margin, or
 * runs the case again with the limit eased. An excused failure is still measured and shown. */
#ifndef CLAB_CASES_EXCUSES_H
#define CLAB_CASES_EXCUSES_H

#include "cases/cases.h"

/* It passes with much more work, or with that and much shorter steps. */
const char *excuse_little_work(const case_trial *failed);

/* It passes with a wheel so large that a step, or a kept manifold, covers little of a swing. */
const char *excuse_fixed_arms(const case_trial *failed);

/* It passes when the overlap is shallow, or with much more work. */
const char *excuse_push_out(const case_trial *failed);

/* It has a margin, of at most WIDEST_MARGIN. At the seam, passing with much more work will do too.
 */
const char *excuse_margin_at_corner(const case_trial *failed);
const char *excuse_margin_at_seam(const case_trial *failed);

#endif
