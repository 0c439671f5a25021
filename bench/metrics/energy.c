/* A step x += (v + s g dt) dt, v += g dt changes the energy per kilogram E by (1/2 - s) g^2 dt^2,
 * but keeps H = E + (s - 1/2) dt g.v. Explicit Euler has s = 0, semi-implicit Euler s = 1, and
 * substeps lie between. Engines do not say which they use, so the meter follows H for a range of
 * s and reports the smallest gain. H equals E at rest, so no s can hide a lasting gain.
 * A spring counts as gravity does: its energy is in E, and its power stands beside g.v.
 *
 * A solver with a margin stops a body at the surface in one step, and bounces it in the next. So
 * where there is restitution, energy that bodies lose in one step and get back in the next was only
 * withheld, and does not lower the minimum that a gain counts from. */
#include "metrics/meters.h"

#include "common/memory.h"

/* Zeros for a body that is not dynamic. */
typedef struct body_weight {
    double mass, inertia, gravity_scale;
} body_weight;

/* J; sums over the bodies of what each may have lost or gained in a step, whatever the scheme. */
typedef struct energy_flow {
    double lost, gained;
} energy_flow;

static bool drives(const clab_body *body) {
    return body->type == CLAB_BODY_KINEMATIC &&
           (taxicab_length(body->velocity) > 0 || body->angular_velocity != 0);
}

/* One without a speed is friction, which only takes energy. */
static bool has_working_motor(const clab_joint *joint) {
    return joint->motor_max > 0 && joint->motor_speed != 0;
}

clab_status energy_create(energy_meter *self, const clab_scene *scene, clab_error *error) {
    const size_t count = clab_scene_body_count(scene);
    CLAB_TRY(CLAB_ALLOCATE(self->weights, count, error));
    for (size_t i = 0; i < count; i++) {
        const clab_body *body = clab_scene_body(scene, i);
        const clab_body_traits *traits = clab_scene_traits(scene, i);
        self->weights[i] = (body_weight){body->mass, traits->fixed_rotation ? 0 : body->inertia,
                                         traits->gravity_scale};
        self->total_mass += body->mass;
        self->driven = self->driven || drives(body);
    }
    for (size_t i = 0; i < clab_scene_joint_count(scene); i++)
        self->driven = self->driven || has_working_motor(clab_scene_joint(scene, i));
    self->gravity = clab_scene_gravity(scene);
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++)
        if (clab_scene_shape(scene, i)->restitution > 0)
            return CLAB_ALLOCATE(self->of_bodies, count, error);
    return CLAB_OK;
}

void energy_destroy(energy_meter *self) {
    clab_free(self->weights);
    clab_free(self->of_bodies);
}

static double kept_energy(const energy_meter *self, int scheme) {
    const double s = (double)scheme / (ENERGY_SCHEMES - 1);
    return self->latest + (s - 0.5) * self->dt * self->power;
}

static void start_schemes(energy_meter *self) {
    self->first = self->latest;
    self->first_power = self->power;
    for (int scheme = 0; scheme < ENERGY_SCHEMES; scheme++) {
        const double kept = kept_energy(self, scheme);
        self->schemes[scheme] = (energy_scheme){kept, kept, kept, 0};
    }
}

/* What was withheld fills a dip, and never raises the level. */
static void follow_schemes(energy_meter *self, double withheld) {
    for (int scheme = 0; scheme < ENERGY_SCHEMES; scheme++) {
        energy_scheme *h = &self->schemes[scheme];
        h->level = greater(h->latest, lesser(h->latest + withheld, h->level));
        h->lowest = lesser(h->level, h->lowest);
        h->latest = kept_energy(self, scheme);
        h->rise = greater(h->latest - h->lowest, h->rise);
    }
}

static energy_share energy_of(const energy_meter *self, const clab_bodies *bodies, size_t i,
                              const placement *start) {
    const body_weight weight = self->weights[i];
    const clab_vec2 gravity = vec2_scale(weight.gravity_scale, self->gravity);
    const clab_vec2 velocity = {bodies->vx[i], bodies->vy[i]};
    const clab_vec2 move = vec2_sub(placement_of(bodies, i).center, start[i].center);
    return (energy_share){weight.mass *
                                  (0.5 * vec2_dot(velocity, velocity) - vec2_dot(gravity, move)) +
                              0.5 * weight.inertia * bodies->omega[i] * bodies->omega[i],
                          weight.mass * vec2_dot(gravity, velocity)};
}

static void add_flow(energy_flow *flow, energy_share *last, energy_share now, double dt) {
    const double change = now.energy - last->energy;
    const double allowance = 0.5 * dt * fabs(now.power - last->power);
    flow->lost += greater(allowance - change, 0);
    flow->gained += greater(allowance + change, 0);
    *last = now;
}

void energy_observe(energy_meter *self, const clab_bodies *bodies, const placement *start,
                    energy_share springs, double dt) {
    const bool starting = self->dt == 0;
    energy_share total = springs;
    energy_flow flow = {0, 0};
    for (size_t i = 0; i < bodies->count; i++) {
        const energy_share own = energy_of(self, bodies, i, start);
        total.energy += own.energy;
        total.power += own.power;
        if (self->of_bodies)
            add_flow(&flow, &self->of_bodies[i], own, dt);
    }
    self->latest = total.energy / self->total_mass;
    self->power = total.power / self->total_mass;
    self->dt = dt;
    if (starting)
        start_schemes(self);
    else
        follow_schemes(self, lesser(self->lost, flow.gained / self->total_mass));
    self->lost = flow.lost / self->total_mass;
}

double energy_gain(const energy_meter *self) {
    if (self->driven || self->total_mass == 0)
        return NAN;
    double gain = INFINITY;
    for (int scheme = 0; scheme < ENERGY_SCHEMES; scheme++)
        gain = lesser(gain, self->schemes[scheme].rise);
    return gain;
}

double energy_change(const energy_meter *self) {
    if (self->driven || self->total_mass == 0)
        return NAN;
    const double change = self->latest - self->first;
    const double allowance = 0.5 * self->dt * fabs(self->power - self->first_power);
    return fabs(change) > allowance ? change - copysign(allowance, change) : 0;
}
