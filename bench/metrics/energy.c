#include "metrics/energy.h"

#include "support/memory.h"

/* Zeros for a body that is not dynamic. */
typedef struct body_weight {
    double mass, inertia;
} body_weight;

static bool drives(const clab_body *body) {
    return body->type == CLAB_BODY_KINEMATIC &&
           (taxicab_length(body->velocity) > 0 || body->angular_velocity != 0);
}

clab_status energy_create(energy_meter *self, const clab_scene *scene, clab_error *error) {
    const size_t count = clab_scene_body_count(scene);
    CLAB_TRY(CLAB_ALLOCATE(self->weights, count, error));
    for (size_t i = 0; i < count; i++) {
        const clab_body *body = clab_scene_body(scene, i);
        self->weights[i] = (body_weight){body->mass, body->inertia};
        self->total_mass += body->mass;
        self->driven = self->driven || drives(body);
    }
    self->gravity = clab_scene_gravity(scene);
    for (int scheme = 0; scheme < ENERGY_SCHEMES; scheme++)
        self->lowest[scheme] = INFINITY;
    return CLAB_OK;
}

void energy_destroy(energy_meter *self) {
    clab_free(self->weights);
}

static void follow_schemes(energy_meter *self) {
    for (int scheme = 0; scheme < ENERGY_SCHEMES; scheme++) {
        const double s = (double)scheme / (ENERGY_SCHEMES - 1);
        const double kept = self->latest + (s - 0.5) * self->dt * self->power;
        self->lowest[scheme] = lesser(kept, self->lowest[scheme]);
        self->rise[scheme] = greater(kept - self->lowest[scheme], self->rise[scheme]);
    }
}

void energy_observe(energy_meter *self, const clab_bodies *bodies, const placement *start,
                    double dt) {
    const clab_vec2 gravity = self->gravity;
    double energy = 0;
    double power = 0;
    for (size_t i = 0; i < bodies->count; i++) {
        const body_weight weight = self->weights[i];
        const clab_vec2 velocity = {bodies->vx[i], bodies->vy[i]};
        const clab_vec2 move = vec2_sub(placement_of(bodies, i).center, start[i].center);
        energy += weight.mass * (0.5 * vec2_dot(velocity, velocity) - vec2_dot(gravity, move)) +
                  0.5 * weight.inertia * bodies->omega[i] * bodies->omega[i];
        power += weight.mass * vec2_dot(gravity, velocity);
    }
    self->latest = energy / self->total_mass;
    self->power = power / self->total_mass;
    if (self->dt == 0) {
        self->first = self->latest;
        self->first_power = self->power;
    }
    self->dt = dt;
    follow_schemes(self);
}

double energy_gain(const energy_meter *self) {
    if (self->driven || self->total_mass == 0)
        return NAN;
    double gain = INFINITY;
    for (int scheme = 0; scheme < ENERGY_SCHEMES; scheme++)
        gain = lesser(gain, self->rise[scheme]);
    return gain;
}

double energy_change(const energy_meter *self) {
    if (self->driven || self->total_mass == 0)
        return NAN;
    const double change = self->latest - self->first;
    const double allowance = 0.5 * self->dt * fabs(self->power - self->first_power);
    return fabs(change) > allowance ? change - copysign(allowance, change) : 0;
}
