#include "diff/evidence.h"

#include "common/random.h"

#include <math.h>

/* The chance of any false alarm in speed, and again in accuracy, if noise were normal. Its tails
 * are heavier, so this is well below what a user would put up with. */
#define FALSE_ALARM_CHANCE 0.01

typedef struct criterion {
    double deviations; /* that a shift must be from 0 */
    double least;      /* shift */
} criterion;

void evidence_add(evidence *self, shift_estimate added) {
    added.solver = self->solver;
    if (isfinite(added.shift) && isfinite(added.variance + added.bias) && added.variance > 0)
        *LIST_NEW(&self->estimates, shift_estimate) = added;
}

static void name_change(evidence *self, const shift_estimate *found, bool pooled) {
    static const char *const verdicts[2][2] = {{"better", "worse"}, {"faster", "slower"}};
    *LIST_NEW(&self->changes, diff_change) =
        (diff_change){found->subject,
                      found->figure,
                      verdicts[found->is_time][found->shift > 0],
                      {found->values[OLD], found->values[NEW]},
                      .pooled = pooled};
}

/* Bonferroni's bound, by bisection on the two tails of the normal distribution. */
static double deviations_for(size_t tests) {
    enum { HALVINGS = 30, MOST_DEVIATIONS = 10 };
    double low = 0;
    double high = MOST_DEVIATIONS;
    for (int i = 0; i < HALVINGS; i++) {
        const double middle = (low + high) / 2;
        *(erfc(middle / M_SQRT2) * (double)tests > FALSE_ALARM_CHANCE ? &low : &high) = middle;
    }
    return high;
}

static double limit_of(const shift_estimate *self, criterion rule) {
    return fmax(rule.least, rule.deviations * sqrt(self->variance + self->bias * self->bias));
}

/* Weighted by precision. */
static shift_estimate pool(list members) {
    shift_estimate pooled = {0};
    double weights = 0;
    FOR_EACH(const shift_estimate, member, members) {
        pooled.shift += member->shift / member->variance;
        pooled.bias += member->bias / member->variance;
        weights += 1 / member->variance;
    }
    pooled.shift /= weights;
    pooled.bias /= weights;
    pooled.variance = 1 / weights;
    return pooled;
}

/* Returns the least shift that the pool could show. */
static double judge_pool(evidence *self, list members, criterion rule) {
    const shift_estimate pooled = pool(members);
    const double limit = limit_of(&pooled, rule);
    FOR_EACH(const shift_estimate, member, members) {
        const bool alone = fabs(member->shift) > limit_of(member, rule);
        const bool with_others = fabs(pooled.shift) > limit && member->shift * pooled.shift > 0 &&
                                 fabs(member->shift) > rule.least;
        if (alone || with_others)
            name_change(self, member, !alone);
    }
    return limit;
}

static uint64_t hash_pool(const void *item, size_t unused) {
    (void)unused;
    const shift_estimate *self = item;
    return clab_hash_text(clab_hash_word(0, self->solver), self->figure);
}

static bool is_of_times(const list *members) {
    return ((const shift_estimate *)members->items[0])->is_time;
}

double evidence_judge(evidence *self, double least) {
    const list pools = list_group(self->estimates, hash_pool, 0);
    size_t tests[2] = {0, 0};
    FOR_EACH(const list, members, pools)
        tests[is_of_times(members)] += members->count + (members->count > 1);
    double widest = NAN;
    FOR_EACH(const list, members, pools) {
        const criterion rule = {deviations_for(tests[is_of_times(members)]), log1p(least)};
        const double limit = judge_pool(self, *members, rule);
        widest = is_of_times(members) ? fmax(widest, limit) : widest;
    }
    return expm1(widest);
}
