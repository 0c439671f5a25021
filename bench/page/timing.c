#include "page/timing.h"

#include "page/rows.h"

/* Shares of the budget. A time between the first two is as near as whole iterations and a noisy
 * clock allow. Past the third it buys an unfair lead, and the entry gets no place. */
static const double UNDER_BUDGET = 0.8, OVER_BUDGET = 1.15, WELL_OVER_BUDGET = 1.3;

/* The median of fewer runs may be noise, which only ever adds time. */
enum { TELLING_RUNS = 6 };

static const char *verdict(const json_t *row, double used) {
    const json_t *fit = json_object_get(row, "fit");
    const double least = used * field_number(row, "step_ms_low") / field_number(row, "step_ms");
    const bool may_be_noise = field_number(row, "runs") < TELLING_RUNS &&
                              least <= WELL_OVER_BUDGET &&
                              !(field_number(fit, "share") > WELL_OVER_BUDGET);
    if (isnan(used))
        return NULL;
    if (used > WELL_OVER_BUDGET && !may_be_noise)
        return "well over";
    if (used > OVER_BUDGET || (used > 1 && row_says(fit, "outcome", "over")))
        return "over";
    if (used < UNDER_BUDGET || (used < 1 && row_says(fit, "outcome", "under")))
        return "under";
    return "within";
}

/* The machine may be faster or slower than it was during the fits. The runs took turns, so each
 * entry's time, over the share of the budget that its fit found, says what the budget is now. */
static double present_budget(const json_t *rows, const char *time_key, const char *fallback_key) {
    json_t *estimates = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const double share = field_number(json_object_get(row, "fit"), "share");
        const double time =
            share > 0 ? field_number(row, time_key) / share : field_number(row, fallback_key);
        json_array_append_new(estimates, json_pack("{so}", "time", field_from_number(time)));
    }
    const double median = rows_median(estimates, "time").value;
    json_decref(estimates);
    return median;
}

/* Calibrated times, where there are any, leave out most of what other programs took. */
double timing_judge(const json_t *rows) {
    const double budget_ms = present_budget(rows, "budgeted_ms", "budget_ms");
    const double calibrated_budget = present_budget(rows, "budgeted_ratio", "");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        double used = field_number(row, "budgeted_ratio") / calibrated_budget;
        if (isnan(used))
            used = field_number(row, "budgeted_ms") / budget_ms;
        json_object_set_new(row, "budget_share", field_from_number(used));
        json_object_set_new(row, "timing", json_pack("s?", verdict(row, used)));
    }
    return budget_ms;
}
