#include "metrics/metrics.h"

#include "common/memory.h"
#include "metrics/meters.h"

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

/* Squared moves (m^2) and turns (rad^2), summed over the dynamic bodies and some steps. */
typedef struct motion_sums {
    double moves, turns;
    long steps;
} motion_sums;

/* The arrays are indexed by body. */
struct metrics {
    metrics_plan plan;
    long steps_done;
    size_t count, dynamic_count;
    bool *dynamic;
    placement *start, *latest;
    clab_vec2 *window_start;
    motion_sums last_step, window;
    stride longest;     /* of the last step, over all bodies */
    double peak_square; /* m^2; of the farthest that a dynamic body has been from its start */
    joint_meter joints;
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
    self->count = start->count;
    CLAB_TRY(CLAB_ALLOCATE(self->dynamic, self->count, error));
    CLAB_TRY(CLAB_ALLOCATE(self->start, self->count, error));
    CLAB_TRY(CLAB_ALLOCATE(self->latest, self->count, error));
    CLAB_TRY(CLAB_ALLOCATE(self->window_start, self->count, error));
    for (size_t i = 0; i < self->count; i++) {
        self->dynamic[i] = is_dynamic(scene, i);
        self->dynamic_count += self->dynamic[i];
        self->start[i] = self->latest[i] = placement_of(start, i);
    }
    CLAB_TRY(escape_create(&self->escape, scene, self->start, error));
    CLAB_TRY(joints_create(&self->joints, scene, start, error));
    CLAB_TRY(energy_create(&self->energy, scene, error));
    energy_observe(&self->energy, start, self->start, self->joints.springs, self->plan.dt);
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
    clab_free(self->dynamic);
    clab_free(self->start);
    clab_free(self->latest);
    clab_free(self->window_start);
    joints_destroy(&self->joints);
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

static void advance(metrics *self, const clab_bodies *bodies, bool in_window) {
    if (in_window && self->window.steps == 0)
        for (size_t i = 0; i < self->count; i++)
            self->window_start[i] = self->latest[i].center;
    motion_sums sums = {0, 0, 1};
    stride longest = {0, 0};
    for (size_t i = 0; i < self->count; i++) {
        const placement now = placement_of(bodies, i);
        const clab_vec2 move = vec2_sub(now.center, self->latest[i].center);
        const double turn = now.angle - self->latest[i].angle;
        self->latest[i] = now;
        longest.move = greater(longest.move, taxicab_length(move));
        longest.turn = greater(longest.turn, fabs(turn));
        if (self->dynamic[i]) {
            const clab_vec2 drift = vec2_sub(now.center, self->start[i].center);
            self->peak_square = greater(vec2_dot(drift, drift), self->peak_square);
            sums.moves += vec2_dot(move, move);
            sums.turns += turn * turn;
        }
    }
    self->last_step = sums;
    self->longest = longest;
    if (in_window) {
        self->window.moves += sums.moves;
        self->window.turns += sums.turns;
        self->window.steps++;
    }
}

static clab_status add_overlap(void *context, size_t a, size_t b, double overlap) {
    (void)a, (void)b;
    overlap_sums *sums = context;
    if (overlap > LEAST_OVERLAP) {
        sums->pairs++;
        sums->total += overlap;
        sums->deepest = greater(sums->deepest, overlap);
    }
    return CLAB_OK;
}

clab_status metrics_observe(metrics *self, const clab_bodies *bodies, double time,
                            clab_error *error) {
    const metrics_plan *plan = &self->plan;
    const long steps_left = plan->steps - ++self->steps_done;
    const long window = window_length(plan->steps);
    CLAB_TRY(escape_observe(&self->escape, self->latest, bodies, error));
    advance(self, bodies, steps_left < window);
    joints_observe(&self->joints, bodies);
    energy_observe(&self->energy, bodies, self->start, self->joints.springs, plan->dt);
    if (isnan(self->collapse_time) &&
        collapse_has_happened(&self->collapse, self->latest, self->longest))
        self->collapse_time = time;
    if (steps_left >= window || steps_left % sample_spacing(window) != 0)
        return CLAB_OK;
    self->overlaps.samples++;
    return touching_search(plan->scene, self->latest, &self->tree, add_overlap, &self->overlaps);
}

static drift_figures drift_of(const metrics *self) {
    if (self->dynamic_count == 0)
        return (drift_figures){NAN, NAN, NAN, NAN};
    const clab_vec2 gravity = clab_scene_gravity(self->plan.scene);
    const double strength = hypot(gravity.x, gravity.y);
    const clab_vec2 down = {gravity.x / strength, gravity.y / strength};
    drift_figures drift = {0, 0, 0, 0};
    for (size_t i = 0; i < self->count; i++) {
        if (!self->dynamic[i])
            continue;
        const clab_vec2 move = vec2_sub(self->latest[i].center, self->start[i].center);
        drift.max = greater(vec2_dot(move, move), drift.max);
        drift.sag = greater(vec2_dot(move, down), drift.sag);
        drift.lateral = greater(fabs(vec2_cross(move, down)), drift.lateral);
        drift.tilt = greater(fabs(self->latest[i].angle - self->start[i].angle), drift.tilt);
    }
    drift.max = sqrt(drift.max);
    if (strength == 0)
        drift.sag = drift.lateral = NAN;
    return drift;
}

static double root_mean(double sum, double count) {
    return count > 0 ? sqrt(sum / count) : NAN;
}

static jitter_figures jitter_of(const metrics *self, motion_sums sums) {
    const double samples = (double)self->dynamic_count * (double)sums.steps;
    return (jitter_figures){root_mean(sums.moves, samples) / self->plan.dt,
                            root_mean(sums.turns, samples) / self->plan.dt};
}

static double creep_of(const metrics *self) {
    if (self->window.steps == 0)
        return NAN;
    double sum = 0;
    for (size_t i = 0; i < self->count; i++) {
        const clab_vec2 move = vec2_sub(self->latest[i].center, self->window_start[i]);
        sum += self->dynamic[i] ? vec2_dot(move, move) : 0;
    }
    return root_mean(sum, (double)self->dynamic_count) /
           ((double)self->window.steps * self->plan.dt);
}

metrics_instant metrics_now(const metrics *self) {
    return (metrics_instant){
        .drift = drift_of(self),
        .jitter = jitter_of(self, self->last_step),
        .energy = self->energy.latest,
    };
}

metrics_summary metrics_summarise(const metrics *self) {
    const overlap_sums *overlaps = &self->overlaps;
    const bool sampled = overlaps->samples > 0 && self->dynamic_count > 0;
    const double mean_overlap = overlaps->total / (double)clab_max_size(overlaps->pairs, 1);
    return (metrics_summary){
        .collapse_time = self->collapse_time,
        .drift_peak = self->dynamic_count > 0 ? sqrt(self->peak_square) : NAN,
        .drift = drift_of(self),
        .creep = creep_of(self),
        .jitter = jitter_of(self, self->window),
        .penetration_max = sampled ? overlaps->deepest : NAN,
        .penetration_mean = sampled ? mean_overlap : NAN,
        .escaped = self->escape.escaped,
        .energy_gain = self->plan.loaded ? NAN : energy_gain(&self->energy),
        .energy_change = self->plan.loaded ? NAN : energy_change(&self->energy),
        .joints = joints_summarise(&self->joints),
    };
}
