#include "diff/evidence.h"

#include "base/fields.h"
#include "common/memory.h"

#include <stdlib.h>
#include <string.h>

/* The chance of any false alarm in speed, and again in accuracy, if noise were normal. Its tails
 * are heavier, so this is well below what a user would put up with. */
#define FALSE_ALARM_CHANCE 0.01
#define PERCENT 100.0

typedef struct criterion {
    double deviations; /* that a shift must be from 0 */
    double least;      /* shift */
} criterion;

clab_status evidence_add(evidence *self, estimate added, clab_error *error) {
    if (!isfinite(added.shift) || !isfinite(added.variance + added.bias) || !(added.variance > 0))
        return CLAB_OK;
    CLAB_TRY(CLAB_RESERVE(self->estimates, self->count + 1, error));
    added.solver = self->solver;
    self->estimates[self->count++] = added;
    return CLAB_OK;
}

void evidence_release(evidence *self) {
    clab_free(self->estimates);
}

static json_t *add_change(evidence *self, const json_t *subject, const char *figure, json_t *before,
                          json_t *after, const char *verdict) {
    json_t *change = case_describe(subject);
    json_object_update_new(change,
                           json_pack("{ss so so sn ss sb}", "figure", figure, "old", before, "new",
                                     after, "percent", "verdict", verdict, "pooled", false));
    return json_array_append_new(self->changes, change) == 0 ? change : NULL;
}

void evidence_state(evidence *self, const json_t *subject, const char *figure, json_t *before,
                    json_t *after, const char *verdict) {
    add_change(self, subject, figure, before, after, verdict);
}

static void name_change(evidence *self, const estimate *found, bool pooled) {
    static const char *const verdicts[2][2] = {{"better", "worse"}, {"faster", "slower"}};
    const double *values = found->values;
    json_t *change =
        add_change(self, found->subject, found->figure, field_from_number(values[OLD]),
                   field_from_number(values[NEW]), verdicts[found->is_time][found->shift > 0]);
    json_object_set_new(change, "percent",
                        field_from_number(PERCENT * (values[NEW] / values[OLD] - 1)));
    json_object_set_new(change, "pooled", json_boolean(pooled));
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

static double limit_of(const estimate *self, criterion rule) {
    return fmax(rule.least, rule.deviations * sqrt(self->variance + self->bias * self->bias));
}

/* Weighted by precision. */
static estimate pool(const estimate *members, size_t count) {
    estimate pooled = {0};
    double weights = 0;
    for (size_t i = 0; i < count; i++) {
        const double weight = 1 / members[i].variance;
        pooled.shift += weight * members[i].shift;
        pooled.bias += weight * members[i].bias;
        weights += weight;
    }
    pooled.shift /= weights;
    pooled.bias /= weights;
    pooled.variance = 1 / weights;
    return pooled;
}

/* Returns the least shift that the pool could show. */
static double judge_pool(evidence *self, const estimate *members, size_t count, criterion rule) {
    const estimate pooled = pool(members, count);
    const double limit = limit_of(&pooled, rule);
    for (size_t i = 0; i < count; i++) {
        const estimate *member = &members[i];
        const bool alone = fabs(member->shift) > limit_of(member, rule);
        const bool with_others = fabs(pooled.shift) > limit && member->shift * pooled.shift > 0 &&
                                 fabs(member->shift) > rule.least;
        if (alone || with_others)
            name_change(self, member, !alone);
    }
    return limit;
}

static int compare_pools(const estimate *a, const estimate *b) {
    if (a->solver != b->solver)
        return a->solver < b->solver ? -1 : 1;
    return a->is_time != b->is_time ? b->is_time - a->is_time : strcmp(a->figure, b->figure);
}

static int compare_estimates(const void *first, const void *second) {
    const estimate *a = first;
    const estimate *b = second;
    const int order = compare_pools(a, b);
    return order ? order : strcmp(field_text(a->subject, "scene"), field_text(b->subject, "scene"));
}

static size_t pool_size(const evidence *self, size_t first) {
    size_t end = first + 1;
    while (end < self->count && compare_pools(&self->estimates[first], &self->estimates[end]) == 0)
        end++;
    return end - first;
}

static size_t count_tests(const evidence *self, bool of_times) {
    size_t tests = 0;
    for (size_t first = 0, size = 0; first < self->count; first += size) {
        size = pool_size(self, first);
        if (self->estimates[first].is_time == of_times)
            tests += size + (size > 1);
    }
    return tests;
}

double evidence_judge(evidence *self, double least) {
    if (self->count == 0)
        return NAN;
    qsort(self->estimates, self->count, sizeof *self->estimates, compare_estimates);
    const criterion rules[] = {{deviations_for(count_tests(self, false)), log1p(least)},
                               {deviations_for(count_tests(self, true)), log1p(least)}};
    double widest = NAN;
    for (size_t first = 0, size = 0; first < self->count; first += size) {
        size = pool_size(self, first);
        const estimate *members = &self->estimates[first];
        const double limit = judge_pool(self, members, size, rules[members->is_time]);
        if (members->is_time)
            widest = fmax(widest, limit);
    }
    return expm1(widest);
}
