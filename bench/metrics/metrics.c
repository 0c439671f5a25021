#include "metrics/metrics.h"

#include "common/memory.h"
#include "metrics/collapse.h"
#include "metrics/energy.h"
#include "metrics/escape.h"
#include "metrics/motion.h"
#include "metrics/touching.h"

enum {
    WINDOW_DIVISOR = 5, /* the window is the last fifth */
    MAX_OVERLAP_SAMPLES = 10,
    MIN_SAMPLE_SPACING = 5 /* steps; a sample costs about as much as a few of them */
};

/* m. Less is the rounding of shapes that touch exactly, and would dilute the mean. */
#define LEAST_OVERLAP 1e-9

typedef struct overlap_sums {
    long samples;
    size_t pairs;
    double total, deepest; /* m */
} overlap_sums;

struct metrics {
    metrics_plan plan;
    long steps_done;
    motion_meter motion;
    energy_meter energy;
    escape_meter escape;
    collapse_meter collapse;
    double collapse_time;
    box_tree tree;
    overlap_sums overlaps;
};

static clab_status create_meters(metrics *self, const clab_bodies *start, clab_error *error) {
    const clab_scene *scene = self->plan.scene;
    CLAB_TRY(box_tree_create(&self->tree, clab_scene_shape_count(scene), error));
    if (self->plan.stands)
        CLAB_TRY(collapse_create(&self->collapse, scene, &self->tree, error));
    CLAB_TRY(motion_create(&self->motion, scene, start, error));
    CLAB_TRY(escape_create(&self->escape, scene, self->motion.start, error));
    CLAB_TRY(energy_create(&self->energy, scene, error));
    energy_observe(&self->energy, start, self->motion.start, self->plan.dt);
    return CLAB_OK;
}

clab_status metrics_create(const metrics_plan *plan, const clab_bodies *start, metrics **created,
                           clab_error *error) {
    metrics *self = NULL;
    CLAB_TRY(CLAB_ALLOCATE(self, 1, error));
    self->plan = *plan;
    self->collapse_time = NAN;
    const clab_status status = create_meters(self, start, error);
    if (status == CLAB_OK)
        *created = self;
    else
        metrics_destroy(self);
    return status;
}

void metrics_destroy(metrics *self) {
    if (!self)
        return;
    motion_destroy(&self->motion);
    energy_destroy(&self->energy);
    escape_destroy(&self->escape);
    collapse_destroy(&self->collapse);
    box_tree_destroy(&self->tree);
    clab_free(self);
}

static long window_length(long steps) {
    return steps < WINDOW_DIVISOR ? 1 : steps / WINDOW_DIVISOR;
}

/* It is odd, so that contacts that flicker on every other step are seen in both states. */
static long sample_spacing(long window) {
    const long spacing = (window + MAX_OVERLAP_SAMPLES - 1) / MAX_OVERLAP_SAMPLES;
    return (spacing < MIN_SAMPLE_SPACING ? MIN_SAMPLE_SPACING : spacing) | 1;
}

static clab_status add_overlap(void *context, size_t a, size_t b, double overlap,
                               clab_error *error) {
    (void)a, (void)b, (void)error;
    overlap_sums *sums = context;
    if (overlap > LEAST_OVERLAP) {
        sums->pairs++;
        sums->total += overlap;
        sums->deepest = greater(sums->deepest, overlap);
    }
    return CLAB_OK;
}

static clab_status sample_overlaps(metrics *self, clab_error *error) {
    self->overlaps.samples++;
    return touching_search(self->plan.scene, self->motion.latest, &self->tree, add_overlap,
                           &self->overlaps, error);
}

clab_status metrics_observe(metrics *self, const clab_bodies *bodies, double time,
                            clab_error *error) {
    const metrics_plan *plan = &self->plan;
    const long steps_left = plan->steps - ++self->steps_done;
    const long window = window_length(plan->steps);
    CLAB_TRY(escape_observe(&self->escape, self->motion.latest, bodies, error));
    motion_observe(&self->motion, bodies, steps_left < window);
    energy_observe(&self->energy, bodies, self->motion.start, plan->dt);
    if (isnan(self->collapse_time) &&
        collapse_has_happened(&self->collapse, self->motion.latest, self->motion.longest))
        self->collapse_time = time;
    if (steps_left < window && steps_left % sample_spacing(window) == 0)
        return sample_overlaps(self, error);
    return CLAB_OK;
}

metrics_instant metrics_now(const metrics *self) {
    return (metrics_instant){
        .drift = motion_drift(&self->motion, clab_scene_gravity(self->plan.scene)),
        .jitter = motion_jitter(&self->motion, self->motion.last_step, self->plan.dt),
        .energy = self->energy.latest,
    };
}

metrics_summary metrics_summarise(const metrics *self) {
    const overlap_sums *overlaps = &self->overlaps;
    const bool sampled = overlaps->samples > 0 && self->motion.dynamic_count > 0;
    const double mean_overlap = overlaps->total / (double)clab_max_size(overlaps->pairs, 1);
    return (metrics_summary){
        .collapse_time = self->collapse_time,
        .drift_peak = motion_peak_drift(&self->motion),
        .drift = motion_drift(&self->motion, clab_scene_gravity(self->plan.scene)),
        .creep = motion_creep(&self->motion, self->plan.dt),
        .jitter = motion_jitter(&self->motion, self->motion.window, self->plan.dt),
        .penetration_max = sampled ? overlaps->deepest : NAN,
        .penetration_mean = sampled ? mean_overlap : NAN,
        .escaped = self->escape.escaped,
        .energy_gain = self->plan.loaded ? NAN : energy_gain(&self->energy),
        .energy_change = self->plan.loaded ? NAN : energy_change(&self->energy),
    };
}
