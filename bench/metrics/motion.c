#include "metrics/motion.h"

#include "common/memory.h"

clab_status motion_create(motion_meter *self, const clab_scene *scene, const clab_bodies *start,
                          clab_error *error) {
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
    return CLAB_OK;
}

void motion_destroy(motion_meter *self) {
    clab_free(self->dynamic);
    clab_free(self->start);
    clab_free(self->latest);
    clab_free(self->window_start);
}

static void advance(motion_meter *self, const clab_bodies *bodies) {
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
}

void motion_observe(motion_meter *self, const clab_bodies *bodies, bool in_window) {
    if (in_window && self->window.steps == 0)
        for (size_t i = 0; i < self->count; i++)
            self->window_start[i] = self->latest[i].center;
    advance(self, bodies);
    if (in_window) {
        self->window.moves += self->last_step.moves;
        self->window.turns += self->last_step.turns;
        self->window.steps++;
    }
}

drift_figures motion_drift(const motion_meter *self, clab_vec2 gravity) {
    if (self->dynamic_count == 0)
        return (drift_figures){NAN, NAN, NAN, NAN};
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

double motion_peak_drift(const motion_meter *self) {
    return self->dynamic_count > 0 ? sqrt(self->peak_square) : NAN;
}

static double root_mean(double sum, double count) {
    return count > 0 ? sqrt(sum / count) : NAN;
}

jitter_figures motion_jitter(const motion_meter *self, motion_sums sums, double dt) {
    const double samples = (double)self->dynamic_count * (double)sums.steps;
    return (jitter_figures){root_mean(sums.moves, samples) / dt,
                            root_mean(sums.turns, samples) / dt};
}

double motion_creep(const motion_meter *self, double dt) {
    if (self->window.steps == 0)
        return NAN;
    double sum = 0;
    for (size_t i = 0; i < self->count; i++) {
        const clab_vec2 move = vec2_sub(self->latest[i].center, self->window_start[i]);
        sum += self->dynamic[i] ? vec2_dot(move, move) : 0;
    }
    return root_mean(sum, (double)self->dynamic_count) / ((double)self->window.steps * dt);
}
