#include "shared/momentum.h"

typedef struct job {
    const clab_body_graph *graph;
    const clab_bodies *bodies;
    clab_velocity *changes;
} job;

/* Sums over an island, about its first body. */
typedef struct totals {
    double mass, inertia, angular;
    clab_vec2 moment, linear;
} totals;

static clab_vec2 arm_between(const clab_bodies *bodies, int32_t from, int32_t to) {
    return (clab_vec2){bodies->x[to] - bodies->x[from], bodies->y[to] - bodies->y[from]};
}

static totals totals_of(const job *self, const int32_t *island, int32_t count) {
    totals sum = {0};
    for (int32_t i = 0; i < count; i++) {
        const double mass = 1 / self->bodies->inverse_mass[island[i]];
        const double inertia = 1 / self->bodies->inverse_inertia[island[i]];
        const clab_vec2 arm = arm_between(self->bodies, island[0], island[i]);
        const clab_velocity change = self->changes[island[i]];
        sum.mass += mass;
        sum.moment = vec2_add(sum.moment, vec2_scale(mass, arm));
        sum.inertia += inertia + mass * vec2_dot(arm, arm);
        sum.linear = vec2_add(sum.linear, vec2_scale(mass, change.linear));
        sum.angular += inertia * change.angular + mass * vec2_cross(arm, change.linear);
    }
    return sum;
}

static void restore_island(const job *self, const int32_t *island, int32_t count) {
    const totals sum = totals_of(self, island, count);
    const clab_vec2 centre = vec2_scale(1 / sum.mass, sum.moment);
    const clab_vec2 drift = vec2_scale(1 / sum.mass, sum.linear);
    /* A body that cannot turn takes up any torque, so the angular momentum is not kept. */
    const double spin = isinf(sum.inertia) ? 0
                                           : (sum.angular - vec2_cross(centre, sum.linear)) /
                                                 (sum.inertia - vec2_dot(centre, sum.moment));
    for (int32_t i = 0; i < count; i++) {
        const clab_vec2 arm = vec2_sub(arm_between(self->bodies, island[0], island[i]), centre);
        clab_velocity *change = &self->changes[island[i]];
        change->linear.x -= drift.x - spin * arm.y;
        change->linear.y -= drift.y + spin * arm.x;
        change->angular -= spin;
    }
}

static void restore_islands(void *context, size_t begin, size_t end) {
    const job *self = context;
    const int32_t *first = self->graph->first_loose;
    for (size_t i = begin; i < end; i++)
        restore_island(self, self->graph->loose_bodies + first[i], first[i + 1] - first[i]);
}

void clab_restore_momentum(const clab_body_graph *graph, clab_step *step, clab_velocity *changes) {
    enum { GRAIN = 256 };
    job self = {graph, clab_step_bodies(step), changes};
    clab_step_parallel_for(step, 0, graph->loose_count, GRAIN, restore_islands, &self);
}
