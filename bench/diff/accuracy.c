/* Changes of outcome and accuracy. docs/diff.md has the method. */
#include "common/memory.h"
#include "common/random.h"
#include "diff/evidence.h"

#include <float.h>
#include <math.h>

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

static bool unconverged(const run_record *record) {
    return record_is_solve(record) && same_text(record->status, "ok") && !record->converged;
}

static outcome outcome_of(const run_record *record) {
    if (same_text(record->status, "collapsed") || unconverged(record))
        return SPOILT;
    if (record_finished(record))
        return SOUND; /* escapes are judged by their number */
    return same_text(record->status, "diverged") ? DIVERGED : FAILED;
}

static uint64_t hash_states(const void *item, size_t unused) {
    (void)unused;
    const seed_pair *pair = item;
    const char *before = pair->of[OLD]->state_hash, *after = pair->of[NEW]->state_hash;
    return before[0] && after[0] ? clab_hash_text(clab_hash_text(0, before), after)
                                 : list_hash_number(pair->of[OLD], RECORD_AT(keys.seed));
}

/* Such as "collapsed 2/3": the seeds that were no better than `level`, named after the first. */
static const char *describe_outcomes(list pairs, int side, outcome level) {
    const run_record *named = ((const seed_pair *)pairs.items[0])->of[side];
    FOR_EACH(const seed_pair, pair, pairs)
        if (outcome_of(named) < level && outcome_of(pair->of[side]) >= level)
            named = pair->of[side];
    size_t alike = 0;
    FOR_EACH(const seed_pair, pair, pairs)
        alike += outcome_of(pair->of[side]) == outcome_of(named);
    return arena_format(pairs.memory, "%s %zu/%zu",
                        unconverged(named) ? "unconverged" : named->status, alike, pairs.count);
}

/* 1 if clearly more seeds are at `level` or worse than before, -1 if fewer, and otherwise 0. */
static int outcome_trend(list pairs, outcome level) {
    double net = 0, flips = 0, reached[SIDES] = {0, 0};
    FOR_EACH(const seed_pair, pair, pairs) {
        if (level < FAILED && pair_refit(pair) != 0)
            continue;
        const int before = outcome_of(pair->of[OLD]) >= level;
        const int after = outcome_of(pair->of[NEW]) >= level;
        reached[OLD] += before;
        reached[NEW] += after;
        net += after - before;
        flips += after != before;
    }
    const bool first_or_last = level >= DIVERGED && (reached[OLD] == 0 || reached[NEW] == 0);
    const bool clear = level == FAILED || first_or_last || 2 * fabs(net) > (double)pairs.count ||
                       fabs(net) > FLIP_DEVIATIONS * sqrt(flips);
    return clear ? (net > 0) - (net < 0) : 0;
}

static void examine_outcomes(const diff_case *subject, list pairs, evidence *found) {
    for (outcome level = FAILED; level > SOUND; level--) {
        const int trend = outcome_trend(pairs, level);
        if (trend != 0) {
            *LIST_NEW(&found->changes, diff_change) = (diff_change){
                subject,
                "status",
                trend > 0 ? "worse" : "better",
                {NAN, NAN},
                {describe_outcomes(pairs, OLD, level), describe_outcomes(pairs, NEW, level)},
                false};
            return;
        }
    }
}

static double value_of(const run_record *record, const figure *wanted) {
    if (same_text(wanted->key, "iterations"))
        return record->iterations;
    /* Below the tolerance, a residual tells only where the last iteration happened to land. */
    return record->converged ? NAN : fabs(record_figure(record, wanted->key));
}

typedef struct tally {
    figure_noise leeway;
    double seeds, refit;
    double sums[SIDES], squares[SIDES]; /* of the logarithms */
    bool differs;
} tally;

/* A fallen heap's figures say nothing about a standing one's. */
static void add_pair(tally *self, const seed_pair *pair, const figure *wanted) {
    const double values[SIDES] = {value_of(pair->of[OLD], wanted), value_of(pair->of[NEW], wanted)};
    if (!record_finished(pair->of[OLD]) || outcome_of(pair->of[OLD]) != outcome_of(pair->of[NEW]) ||
        !(values[OLD] >= 0 && values[NEW] >= 0))
        return;
    for (int side = 0; side < SIDES; side++) {
        const double logarithm = log(values[side] + self->leeway.floor);
        self->sums[side] += logarithm;
        self->squares[side] += logarithm * logarithm;
    }
    self->seeds++;
    self->refit += pair_refit(pair);
    self->differs |= pair_differs(pair);
}

/* A seed that fell in one set only is left out of the figures, so it does not count here. */
static bool in_motion(const void *pair) {
    const run_record *record = ((const seed_pair *)pair)->of[NEW];
    return (outcome_of(record) == SPOILT && pair_same_status(pair)) ||
           (record->state_hash[0] && !record->stands);
}

/* Less work explains any loss, and more work any gain. */
static double beyond_refit(double shift, double refit) {
    if (refit == 0)
        return shift;
    return shift * refit > 0 ? copysign(fmax(fabs(shift) - REFIT_ALLOWANCE, 0), shift) : 0;
}

static void examine_figure(const diff_case *subject, list pairs, const figure *wanted,
                           evidence *found) {
    tally all = {.leeway = list_find(pairs, in_motion) ? wanted->in_motion : wanted->at_rest};
    FOR_EACH(const seed_pair, pair, pairs)
        add_pair(&all, pair, wanted);
    if (!all.differs)
        return;
    shift_estimate made = {.subject = subject, .figure = wanted->key};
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
    evidence_add(found, made);
}

static const figure *judged_at(const diff_case *subject, size_t index) {
    if (!same_text(subject->keys.kind, "solve"))
        return figure_at(index);
    return index < CLAB_COUNT_OF(SOLVE_FIGURES) ? &SOLVE_FIGURES[index] : NULL;
}

/* Seeds that ended in the same states are one sample. */
void accuracy_examine(const diff_case *subject, evidence *found) {
    const list pairs = list_firsts(list_group(subject->pairs, hash_states, 0));
    examine_outcomes(subject, pairs, found);
    for (size_t i = 0; judged_at(subject, i); i++)
        if (judged_at(subject, i)->at_rest.spread > 0)
            examine_figure(subject, pairs, judged_at(subject, i), found);
}
