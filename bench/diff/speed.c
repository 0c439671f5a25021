/* How far the step times of one solver moved, and how noisy they are. docs/diff.md has the method.
 * All times here are logarithms, so that noise and changes are shares. */
#include "base/quantile.h"
#include "diff/evidence.h"

/* Standard deviations, as measured on a shared virtual machine. */
#define USUAL_NOISE 0.04        /* of one run; assumed until the repeats say otherwise */
#define LEAST_NOISE 0.015       /* of one run, however well a few repeats happen to agree */
#define CHAOS_NOISE 0.04        /* of the work in a run that took another course */
#define CALIBRATED_BIAS 0.04    /* between two sets */
#define RAW_BIAS 0.2            /* likewise without calibration */
#define SLOPE_SPREAD 0.15       /* over solvers, of the power of the load that calibration leaves */
#define SCENE_SLOPE_SPREAD 0.07 /* likewise over the scenes of one solver */
#define STEEPEST_SLOPE 0.5      /* beyond any solver's: only an outlier gives more */

/* How many samples of noise an assumption is worth: the usual for a solver, and that for a case. */
#define USUAL_NOISE_WEIGHT 4.0
#define SOLVER_NOISE_WEIGHT 6.0

/* The upper quartile of |x| for a standard normal x. A median would miss a second mode. */
#define NOISE_QUANTILE 0.75
#define NORMAL_QUANTILE 1.15
/* The variance of a median of three or more over that of their mean, roughly. */
#define MEDIAN_INEFFICIENCY 1.35

typedef struct sample {
    double *values;
    size_t count;
} sample;

typedef struct examination {
    double slope, slope_variance; /* of calibrated time against load */
    sample noise;           /* sizes of differences that are due to noise, scaled to one run */
    sample repeats, shifts; /* room to work in */
} examination;

/* The repeats of one seed in one set. */
typedef struct timing {
    double time, load, unit_ms;
    double variance; /* of the time, over that of one run */
} timing;

/* Over the seeds of a case. */
typedef struct seed_sums {
    double old_ms, load_change, variance, chaos, refit;
    bool uncalibrated; /* some seed is */
} seed_sums;

/* A case, before its noise is known. */
typedef struct draft {
    shift_estimate estimate; /* its variance is that from chaos and load */
    double variance_in_runs; /* the rest, over that of one run */
    double noise_variance;   /* of one run, by this case's own samples */
    size_t noise_samples;
} draft;

static void push(sample *self, double value) {
    self->values[self->count++] = value;
}

static double median_variance(size_t count) {
    return (count > 2 ? MEDIAN_INEFFICIENCY : 1) / (double)count;
}

static double variance_of_noise(double *sizes, size_t count) {
    return count ? pow(quantile_of(sizes, count, NOISE_QUANTILE) / NORMAL_QUANTILE, 2) : 0;
}

static double blend(double assumed, double weight, double measured, size_t samples) {
    return (assumed * weight + measured * (double)samples) / (weight + (double)samples);
}

/* A heap that fell costs other work than one that stands. */
static bool comparable(const void *item) {
    const seed_pair *pair = item;
    for (int side = 0; side < SIDES; side++)
        FOR_EACH(const run_record, record, pair->repeats[side])
            if (!(record->step_ms_p50 > 0))
                return false;
    return record_finished(pair->of[OLD]) && pair_same_status(pair) &&
           !pair_on_unlike_machines(pair);
}

static double mean_log(list repeats, size_t offset) {
    double sum = 0;
    FOR_EACH(const run_record, record, repeats)
        sum += log(list_number(record, offset));
    return sum / (double)repeats.count;
}

static void add_moments(list repeats, double *squares, double *products) {
    const double mean_load = mean_log(repeats, RECORD_AT(calibration_ms_ratio));
    FOR_EACH(const run_record, record, repeats) {
        const double load = log(record->calibration_ms_ratio) - mean_load;
        *squares += load * load;
        *products += load * log(record->step_ms_ratio);
    }
}

/* Solvers feel a busy sibling thread more or less than the kernel does. This ridge regression
 * looks only among repeats, so that a change between the sets cannot pass for an effect of load. */
static void fit_slope(examination *self, list cases) {
    double squares = pow(USUAL_NOISE / SLOPE_SPREAD, 2);
    double products = 0;
    FOR_EACH(const diff_case, each, cases)
        FOR_EACH(const seed_pair, pair,
                 list_where(list_where(each->pairs, comparable), pair_calibrated))
            for (int side = 0; side < SIDES; side++)
                add_moments(pair->repeats[side], &squares, &products);
    self->slope = fmax(-STEEPEST_SLOPE, fmin(products / squares, STEEPEST_SLOPE));
    self->slope_variance = USUAL_NOISE * USUAL_NOISE / squares;
}

static timing time_repeats(examination *self, list repeats, bool calibrated) {
    sample *times = &self->repeats;
    times->count = 0;
    for (size_t i = 0; i < repeats.count; i++) {
        const run_record *record = repeats.items[i];
        push(times, calibrated ? log(record->step_ms_ratio) -
                                     self->slope * log(record->calibration_ms_ratio)
                               : log(record->step_ms_p50));
        if (i > 0)
            push(&self->noise, fabs(times->values[i] - times->values[i - 1]) / M_SQRT2);
    }
    timing found = {.time = quantile_of(times->values, times->count, 0.5),
                    .variance = median_variance(times->count)};
    if (calibrated) {
        found.load = mean_log(repeats, RECORD_AT(calibration_ms_ratio));
        found.unit_ms = mean_log(repeats, RECORD_AT(calibration_ms)) + self->slope * found.load;
    }
    return found;
}

/* A step's time is a + b * work, so other work explains any shift from none to its own. */
static double beyond_refit(double shift, double refit) {
    return shift - fmax(fmin(refit, 0), fmin(shift, fmax(refit, 0)));
}

/* Adds the seed's shift to self->shifts, and the rest to the sums. */
static void add_seed(examination *self, const seed_pair *pair, seed_sums *sums) {
    sample *shifts = &self->shifts;
    const bool calibrated = pair_calibrated(pair);
    const timing before = time_repeats(self, pair->repeats[OLD], calibrated);
    const timing after = time_repeats(self, pair->repeats[NEW], calibrated);
    const double shift = after.time - before.time;
    if (shifts->count > 0)
        push(&self->noise, fabs(shift - shifts->values[shifts->count - 1]) /
                               sqrt(2 * (before.variance + after.variance)));
    push(shifts, shift);
    sums->old_ms += before.time + before.unit_ms;
    sums->load_change += after.load - before.load;
    sums->variance += before.variance + after.variance;
    sums->chaos += pair_differs(pair) ? CHAOS_NOISE * CHAOS_NOISE : 0;
    sums->refit += pair_refit(pair);
    sums->uncalibrated |= !calibrated;
}

static draft draft_case(examination *self, const diff_case *subject) {
    const size_t first_noise = self->noise.count;
    sample *shifts = &self->shifts;
    shifts->count = 0;
    seed_sums sums = {0};
    FOR_EACH(const seed_pair, pair, list_where(subject->pairs, comparable))
        add_seed(self, pair, &sums);
    if (shifts->count == 0)
        return (draft){.estimate.shift = NAN};
    const double seeds = (double)shifts->count;
    const double shift = quantile_of(shifts->values, shifts->count, 0.5);
    const size_t samples = self->noise.count - first_noise;
    return (draft){
        .estimate = {.subject = subject,
                     .figure = "step_ms",
                     .is_time = true,
                     .values = {exp(sums.old_ms / seeds), exp(sums.old_ms / seeds + shift)},
                     .shift = beyond_refit(shift, sums.refit / seeds),
                     .variance = sums.chaos / seeds * median_variance(shifts->count) +
                                 pow(SCENE_SLOPE_SPREAD * sums.load_change / seeds, 2),
                     .bias = hypot(sums.uncalibrated ? RAW_BIAS : CALIBRATED_BIAS,
                                   sqrt(self->slope_variance) * sums.load_change / seeds)},
        .variance_in_runs = sums.variance / seeds * median_variance(shifts->count),
        .noise_variance = variance_of_noise(self->noise.values + first_noise, samples),
        .noise_samples = samples,
    };
}

/* No sample has more values than there are records. */
static sample new_sample(list cases) {
    size_t count = 0;
    FOR_EACH(const diff_case, each, cases)
        FOR_EACH(const seed_pair, pair, each->pairs)
            count += pair->repeats[OLD].count + pair->repeats[NEW].count;
    return (sample){arena_take(cases.memory, count * sizeof(double)), 0};
}

void speed_examine(list cases, evidence *found) {
    examination self = {
        .noise = new_sample(cases), .repeats = new_sample(cases), .shifts = new_sample(cases)};
    list drafts = {.memory = cases.memory};
    fit_slope(&self, cases);
    FOR_EACH(const diff_case, each, cases)
        *LIST_NEW(&drafts, draft) = draft_case(&self, each);
    const double of_solver =
        blend(USUAL_NOISE * USUAL_NOISE, USUAL_NOISE_WEIGHT,
              variance_of_noise(self.noise.values, self.noise.count), self.noise.count);
    FOR_EACH(draft, next, drafts) {
        const double of_case =
            blend(of_solver, SOLVER_NOISE_WEIGHT, next->noise_variance, next->noise_samples);
        next->estimate.variance +=
            next->variance_in_runs * fmax(of_case, LEAST_NOISE * LEAST_NOISE);
        evidence_add(found, next->estimate);
    }
}
