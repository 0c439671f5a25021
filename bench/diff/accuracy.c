#include "diff/accuracy.h"

#include "base/fields.h"
#include "common/memory.h"
#include "metrics/figures.h"

#include <float.h>
#include <string.h>

/* How many seeds' worth of spread the assumed one counts for. */
#define ASSUMED_WEIGHT 1.0
/* More work does not always give better figures: the logarithm of what it may cost, about 3. */
#define REFIT_ALLOWANCE 1.1
/* Standard deviations of a fair coin, beyond which flips in one direction are no chance. */
#define FLIP_DEVIATIONS 3.0

/* What is judged of a frozen problem. Those of a stepped run are in the table of figures. */
static const figure SOLVE_FIGURES[] = {
    {.key = "iterations", .at_rest = {2, 0.07}, .in_motion = {2, 0.07}},
    {.key = "residual", .at_rest = {1e-9, 0.4}, .in_motion = {1e-9, 0.4}},
};

/* From best to worst. Rounding can tip a run into those before DIVERGED. */
typedef enum outcome { SOUND, SPOILT, DIVERGED, FAILED } outcome;

static bool is(const json_t *record, const char *key, const char *text) {
    return strcmp(field_text(record, key), text) == 0;
}

static bool unconverged(const json_t *record) {
    return is(record, "status", "ok") && json_is_false(json_object_get(record, "converged"));
}

static outcome outcome_of(const json_t *record) {
    if (is(record, "status", "collapsed") || unconverged(record))
        return SPOILT;
    if (is(record, "status", "ok") || is(record, "status", "escaped"))
        return SOUND; /* escapes are judged by their number */
    return is(record, "status", "diverged") ? DIVERGED : FAILED;
}

/* Seeds that ended in the same states are one sample. */
static json_t *distinct_pairs(const json_t *subject) {
    json_t *distinct = json_array();
    json_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(case_pairs(subject)); i++) {
        json_t *pair = json_array_get(case_pairs(subject), i);
        const char *before = field_text(pair_record(pair, OLD), "state_hash");
        const char *after = field_text(pair_record(pair, NEW), "state_hash");
        const plain_text states = plain_format("%s %s", before, after);
        if (!before[0] || !after[0] || !json_object_get(seen, states.text))
            json_array_append(distinct, pair);
        json_object_set(seen, states.text, json_true());
    }
    json_decref(seen);
    return distinct;
}

/* Such as "collapsed 2/3": the seeds that were no better than `level`, named after the first. */
static json_t *describe_outcomes(const json_t *pairs, int side, outcome level) {
    const json_t *named = NULL;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *record = pair_record(json_array_get(pairs, i), side);
        if (outcome_of(record) >= level && count++ == 0)
            named = record;
    }
    if (!named)
        named = pair_record(json_array_get(pairs, 0), side);
    size_t alike = 0;
    for (size_t i = 0; i < json_array_size(pairs); i++)
        alike += outcome_of(pair_record(json_array_get(pairs, i), side)) == outcome_of(named);
    return json_sprintf("%s %zu/%zu",
                        unconverged(named) ? "unconverged" : field_text(named, "status"), alike,
                        json_array_size(pairs));
}

/* 1 if clearly more seeds are at `level` or worse than before, -1 if fewer, and otherwise 0. */
static int outcome_trend(const json_t *pairs, outcome level) {
    double net = 0, flips = 0, reached[SIDES] = {0, 0};
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        if (level < FAILED && pair_refit(pair) != 0)
            continue;
        const int before = outcome_of(pair_record(pair, OLD)) >= level;
        const int after = outcome_of(pair_record(pair, NEW)) >= level;
        reached[OLD] += before;
        reached[NEW] += after;
        net += after - before;
        flips += after != before;
    }
    const bool first_or_last = level >= DIVERGED && (reached[OLD] == 0 || reached[NEW] == 0);
    const bool clear = level == FAILED || first_or_last ||
                       2 * fabs(net) > (double)json_array_size(pairs) ||
                       fabs(net) > FLIP_DEVIATIONS * sqrt(flips);
    return clear ? (net > 0) - (net < 0) : 0;
}

static void examine_outcomes(const json_t *subject, const json_t *pairs, evidence *found) {
    for (outcome level = FAILED; level > SOUND; level--) {
        const int trend = outcome_trend(pairs, level);
        if (trend != 0) {
            evidence_state(found, subject, "status", describe_outcomes(pairs, OLD, level),
                           describe_outcomes(pairs, NEW, level), trend > 0 ? "worse" : "better");
            return;
        }
    }
}

static double value_of(const json_t *record, const figure *wanted) {
    /* Below the tolerance, a residual tells only where the last iteration happened to land. */
    if (strcmp(wanted->key, "residual") == 0 && json_is_true(json_object_get(record, "converged")))
        return NAN;
    return fabs(field_number(record, wanted->key));
}

typedef struct tally {
    figure_noise leeway;
    double seeds, refit;
    double sums[SIDES], squares[SIDES]; /* of the logarithms */
    bool differs;
} tally;

/* A fallen heap's figures say nothing about a standing one's. */
static void add_pair(tally *self, const json_t *pair, const figure *wanted) {
    const json_t *before = pair_record(pair, OLD);
    const json_t *after = pair_record(pair, NEW);
    const double values[SIDES] = {value_of(before, wanted), value_of(after, wanted)};
    if (!results_finished(before) || outcome_of(before) != outcome_of(after) ||
        !(values[OLD] >= 0 && values[NEW] >= 0))
        return;
    for (int side = 0; side < SIDES; side++) {
        const double logarithm = log(values[side] + self->leeway.floor);
        self->sums[side] += logarithm;
        self->squares[side] += logarithm * logarithm;
    }
    self->seeds++;
    self->refit += pair_refit(pair);
    self->differs |= !pair_identical(pair);
}

/* A seed that fell in one set only is left out of the figures, so it does not count here. */
static bool at_rest(const json_t *pairs) {
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        const json_t *record = pair_record(pair, NEW);
        const bool fell = outcome_of(record) == SPOILT && pair_agrees(pair, "status");
        if (fell || json_is_false(json_object_get(record, "stands")))
            return false;
    }
    return true;
}

/* Less work explains any loss, and more work any gain. */
static double beyond_refit(double shift, double refit) {
    if (refit == 0)
        return shift;
    return shift * refit > 0 ? copysign(fmax(fabs(shift) - REFIT_ALLOWANCE, 0), shift) : 0;
}

static clab_status examine_figure(const json_t *subject, const json_t *pairs, const figure *wanted,
                                  evidence *found, clab_error *error) {
    tally all = {.leeway = at_rest(pairs) ? wanted->at_rest : wanted->in_motion};
    for (size_t i = 0; i < json_array_size(pairs); i++)
        add_pair(&all, json_array_get(pairs, i), wanted);
    if (!all.differs)
        return CLAB_OK;
    estimate made = {.subject = subject, .figure = wanted->key};
    double scatter = 0;
    for (int side = 0; side < SIDES; side++) {
        const double mean = all.sums[side] / all.seeds;
        const double value = exp(mean) - all.leeway.floor;
        made.values[side] = value > all.leeway.floor * FLT_EPSILON ? value : 0;
        scatter += all.squares[side] - all.sums[side] * mean;
    }
    const double assumed = all.leeway.spread;
    const double variance =
        (ASSUMED_WEIGHT * assumed * assumed + scatter) / (ASSUMED_WEIGHT + SIDES * (all.seeds - 1));
    made.shift = beyond_refit((all.sums[NEW] - all.sums[OLD]) / all.seeds, all.refit);
    made.variance = SIDES * variance / all.seeds;
    return evidence_add(found, made, error);
}

static const figure *judged_at(const json_t *subject, size_t index) {
    if (is(subject, "kind", "step"))
        return figure_at(index);
    return index < CLAB_COUNT_OF(SOLVE_FIGURES) ? &SOLVE_FIGURES[index] : NULL;
}

clab_status accuracy_examine(const json_t *subject, evidence *found, clab_error *error) {
    json_t *pairs = distinct_pairs(subject);
    examine_outcomes(subject, pairs, found);
    clab_status status = CLAB_OK;
    for (size_t i = 0; judged_at(subject, i) && status == CLAB_OK; i++)
        if (judged_at(subject, i)->at_rest.spread > 0)
            status = examine_figure(subject, pairs, judged_at(subject, i), found, error);
    json_decref(pairs);
    return status;
}
