/* All times here are logarithms, so that noise and changes are shares. */
#include "diff/speed.h"

#include "base/fields.h"
#include "base/quantile.h"
#include "common/memory.h"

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
    estimate estimate;       /* its variance is that from chaos and load */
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
static bool comparable(const json_t *pair) {
    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < json_array_size(pair_repeats(pair, side)); i++)
            if (!(field_number(json_array_get(pair_repeats(pair, side), i), "step_ms_p50") > 0))
                return false;
    return results_finished(pair_record(pair, OLD)) && pair_agrees(pair, "status") &&
           pair_on_one_machine(pair);
}

static double log_field(const json_t *repeats, size_t index, const char *key) {
    return log(field_number(json_array_get(repeats, index), key));
}

static double mean_log(const json_t *repeats, const char *key) {
    double sum = 0;
    for (size_t i = 0; i < json_array_size(repeats); i++)
        sum += log_field(repeats, i, key);
    return sum / (double)json_array_size(repeats);
}

static void add_moments(const json_t *repeats, double *squares, double *products) {
    const double mean_load = mean_log(repeats, "calibration_ms_ratio");
    for (size_t i = 0; i < json_array_size(repeats); i++) {
        const double load = log_field(repeats, i, "calibration_ms_ratio") - mean_load;
        *squares += load * load;
        *products += load * log_field(repeats, i, "step_ms_ratio");
    }
}

/* Solvers feel a busy sibling thread more or less than the kernel does. This ridge regression
 * looks only among repeats, so that a change between the sets cannot pass for an effect of load. */
static void fit_slope(examination *self, const json_t *cases) {
    double squares = pow(USUAL_NOISE / SLOPE_SPREAD, 2);
    double products = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *pairs = case_pairs(json_array_get(cases, i));
        for (size_t k = 0; k < json_array_size(pairs); k++) {
            const json_t *pair = json_array_get(pairs, k);
            if (comparable(pair) && pair_calibrated(pair))
                for (int side = 0; side < SIDES; side++)
                    add_moments(pair_repeats(pair, side), &squares, &products);
        }
    }
    self->slope = fmax(-STEEPEST_SLOPE, fmin(products / squares, STEEPEST_SLOPE));
    self->slope_variance = USUAL_NOISE * USUAL_NOISE / squares;
}

static timing time_repeats(examination *self, const json_t *repeats, bool calibrated) {
    sample *times = &self->repeats;
    times->count = 0;
    for (size_t i = 0; i < json_array_size(repeats); i++) {
        push(times, calibrated ? log_field(repeats, i, "step_ms_ratio") -
                                     self->slope * log_field(repeats, i, "calibration_ms_ratio")
                               : log_field(repeats, i, "step_ms_p50"));
        if (i > 0)
            push(&self->noise, fabs(times->values[i] - times->values[i - 1]) / M_SQRT2);
    }
    timing found = {.time = quantile_of(times->values, times->count, 0.5),
                    .variance = median_variance(times->count)};
    if (calibrated) {
        found.load = mean_log(repeats, "calibration_ms_ratio");
        found.unit_ms = mean_log(repeats, "calibration_ms") + self->slope * found.load;
    }
    return found;
}

/* A step's time is a + b * work, so other work explains any shift from none to its own. */
static double beyond_refit(double shift, double refit) {
    return shift - fmax(fmin(refit, 0), fmin(shift, fmax(refit, 0)));
}

/* Adds the seed's shift to self->shifts, and the rest to the sums. */
static void add_seed(examination *self, const json_t *pair, seed_sums *sums) {
    sample *shifts = &self->shifts;
    const bool calibrated = pair_calibrated(pair);
    const timing before = time_repeats(self, pair_repeats(pair, OLD), calibrated);
    const timing after = time_repeats(self, pair_repeats(pair, NEW), calibrated);
    const double shift = after.time - before.time;
    if (shifts->count > 0)
        push(&self->noise, fabs(shift - shifts->values[shifts->count - 1]) /
                               sqrt(2 * (before.variance + after.variance)));
    push(shifts, shift);
    sums->old_ms += before.time + before.unit_ms;
    sums->load_change += after.load - before.load;
    sums->variance += before.variance + after.variance;
    sums->chaos += pair_identical(pair) ? 0 : CHAOS_NOISE * CHAOS_NOISE;
    sums->refit += pair_refit(pair);
    sums->uncalibrated |= !calibrated;
}

static draft draft_case(examination *self, const json_t *subject) {
    const size_t first_noise = self->noise.count;
    sample *shifts = &self->shifts;
    shifts->count = 0;
    seed_sums sums = {0};
    for (size_t i = 0; i < json_array_size(case_pairs(subject)); i++)
        if (comparable(json_array_get(case_pairs(subject), i)))
            add_seed(self, json_array_get(case_pairs(subject), i), &sums);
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

static clab_status examine(examination *self, const json_t *cases, draft *drafts, evidence *found,
                           clab_error *error) {
    fit_slope(self, cases);
    for (size_t i = 0; i < json_array_size(cases); i++)
        drafts[i] = draft_case(self, json_array_get(cases, i));
    const double of_solver =
        blend(USUAL_NOISE * USUAL_NOISE, USUAL_NOISE_WEIGHT,
              variance_of_noise(self->noise.values, self->noise.count), self->noise.count);
    for (draft *next = drafts; next < drafts + json_array_size(cases); next++) {
        const double of_case =
            blend(of_solver, SOLVER_NOISE_WEIGHT, next->noise_variance, next->noise_samples);
        next->estimate.variance +=
            next->variance_in_runs * fmax(of_case, LEAST_NOISE * LEAST_NOISE);
        CLAB_TRY(evidence_add(found, next->estimate, error));
    }
    return CLAB_OK;
}

static size_t count_records(const json_t *cases) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *pairs = case_pairs(json_array_get(cases, i));
        for (size_t k = 0; k < json_array_size(pairs); k++)
            for (int side = 0; side < SIDES; side++)
                count += json_array_size(pair_repeats(json_array_get(pairs, k), side));
    }
    return count;
}

clab_status speed_examine(const json_t *cases, evidence *found, clab_error *error) {
    /* No sample has more values than there are records. */
    const size_t room = count_records(cases);
    double *values = NULL;
    draft *drafts = NULL;
    CLAB_TRY(CLAB_ALLOCATE(values, 3 * room, error));
    clab_status status = CLAB_ALLOCATE(drafts, json_array_size(cases), error);
    examination self = {
        .noise = {values, 0}, .repeats = {values + room, 0}, .shifts = {values + 2 * room, 0}};
    if (status == CLAB_OK)
        status = examine(&self, cases, drafts, found, error);
    clab_free(drafts);
    clab_free(values);
    return status;
}
