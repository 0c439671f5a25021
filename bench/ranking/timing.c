/* How well the entries of one ranking keep to their budget. */
#include "ranking/ranking.h"

#include <math.h>
#include <stdlib.h>

/* Shares of the budget. A time between the first two is as near as whole iterations and a noisy
 * clock allow. Past the third it buys an unfair lead, and the entry gets no place. */
static const double UNDER_BUDGET = 0.8, OVER_BUDGET = 1.15, WELL_OVER_BUDGET = 1.3;

/* The median of fewer runs may be noise, which only ever adds time. */
enum { TELLING_RUNS = 6 };

const char *timing_name(budget_timing timing) {
    return (const char *const[]){"", "under", "within", "over", "well over"}[timing];
}

/* The machine may be faster or slower than it was during the fits. The runs took turns, so each
 * entry's time, over the share of the budget that its fit found, says what the budget is now. */
static double present_budget(list standings, bool calibrated) {
    list times = {.memory = standings.memory};
    FOR_EACH(const standing, each, standings) {
        const run_record *record = each->entry->record;
        const solver_entry *timed = each->entry->budgeted;
        const double time = calibrated ? timed->step_ms_ratio : timed->step_ms.value;
        const double unfitted = calibrated ? NAN : record->budget_ms;
        *LIST_NEW(&times, double) = record->fit.share > 0 ? time / record->fit.share : unfitted;
    }
    return statistics_median_at(times, 0).value;
}

/* `fair_share` allows for the machine's present speed and for other programs. */
static bool is_unfair(const solver_entry *entry, double fair_share) {
    const double least = fair_share * entry->step_ms.low / entry->step_ms.value;
    const bool may_be_noise = entry->runs < TELLING_RUNS && least <= WELL_OVER_BUDGET &&
                              !(entry->record->fit.share > WELL_OVER_BUDGET);
    return fair_share > WELL_OVER_BUDGET && !may_be_noise;
}

static budget_timing verdict(const solver_entry *entry, double share, double fair_share) {
    const char *outcome = entry->record->fit.outcome;
    if (isnan(share))
        return TIMING_UNKNOWN;
    if (share > WELL_OVER_BUDGET && is_unfair(entry, fair_share))
        return TIMING_WELL_OVER;
    if (share > OVER_BUDGET || (share > 1 && same_text(outcome, "over")))
        return TIMING_OVER;
    if (share < UNDER_BUDGET || (share < 1 && same_text(outcome, "under")))
        return TIMING_UNDER;
    return TIMING_WITHIN;
}

/* A share is the time shown over the budget shown. Calibrated times only save an entry's place. */
void ranking_judge_times(ranking *self) {
    const double present = present_budget(self->standings, false);
    const double calibrated = present_budget(self->standings, true);
    const double stated = strtod(self->keys.budget, NULL); /* "0.2 ms", or "time of si" */
    self->budget_ms = stated > 0 ? stated : present;
    FOR_EACH(standing, each, self->standings) {
        const solver_entry *timed = each->entry->budgeted;
        double fair_share = timed->step_ms_ratio / calibrated;
        if (isnan(fair_share))
            fair_share = timed->step_ms.value / present;
        each->budget_share = timed->step_ms.value / self->budget_ms;
        each->timing = verdict(each->entry, each->budget_share, fair_share);
        each->blames_machine = each->budget_share > WELL_OVER_BUDGET && each->timing == TIMING_OVER;
    }
}
