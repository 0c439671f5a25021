#include "support/ledger.h"

#include <math.h>

static const double EFFICIENCY = 0.5;   /* what a further thread is taken to save, of its time */
static const double MOST_CREDIT = 0.03; /* s; covers the hiccups of a quiet machine */
static const double MOST_DEBT = 0.002;  /* s; less than a slice of the scheduler */
static const double LONGEST_REST = 1;   /* s; a stopped process loses any time */

/* The rest is 16 times the debt at first, and at last 64 times. */
enum { FIRST_DOUBLINGS = 4, MOST_DOUBLINGS = 6 };

void clab_ledger_enter(clab_ledger *ledger, clab_region region) {
    const double gain =
        EFFICIENCY * (region.threads - 1) * (region.end - region.begin - region.lost);
    ledger->balance = fmin(ledger->balance + gain - region.lost, MOST_CREDIT);
    if (ledger->balance == MOST_CREDIT)
        ledger->defaults = 0;
    if (ledger->balance > -MOST_DEBT)
        return;
    const double rest = ldexp(-ledger->balance, FIRST_DOUBLINGS + ledger->defaults);
    ledger->alone_until = region.end + fmin(rest, LONGEST_REST);
    ledger->defaults += FIRST_DOUBLINGS + ledger->defaults < MOST_DOUBLINGS;
    ledger->balance = 0;
}
