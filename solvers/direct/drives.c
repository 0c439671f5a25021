#include "direct/drives.h"

#include <math.h>

/* A drive that was released this often in a step stays with the sweeps, so that none cycles. */
enum { MOST_RELEASES = 2 };

/* A motor's impulse is at its bound from this share of it, which allows for rounding. */
#define SATURATED (1 - 1e-9)

static int coordinate_of(const clab_coupling *c, int drive) {
    return drive == CLAB_MOTOR ? motor_coordinate(c) : driven_coordinate(c);
}

static double most_impulse(const clab_mechanism *self, const clab_coupling *c) {
    return self->h * c->definition->motor_max;
}

/* A limit may use up its room. What it is past already, the closing of gaps takes out. */
static double limit_target(const clab_mechanism *self, const clab_coupling *c, int side) {
    const clab_coordinate *row = &c->coordinates[driven_coordinate(c)];
    return -side * maximum(side * (row->start - limit_at(c, side)), 0) / self->h - row->arc;
}

static double spring_target(const clab_coupling *c) {
    return c->spring_target - c->coordinates[driven_coordinate(c)].arc;
}

void clab_drives_aim(const clab_mechanism *self, clab_coupling *c) {
    for (int k = 0; k < CLAB_COORDINATES; k++) {
        if (c->owners[k] < CLAB_SPRING)
            continue;
        clab_coordinate *row = &c->coordinates[k];
        row->compliance = c->owners[k] == CLAB_SPRING ? c->spring_compliance : 0;
        row->target = c->owners[k] == CLAB_SPRING  ? spring_target(c)
                      : c->owners[k] == CLAB_MOTOR ? c->definition->motor_speed
                                                   : limit_target(self, c, c->limit_side);
    }
}

static void give_row(clab_mechanism *self, clab_coupling *c, int coordinate, int owner) {
    c->owners[coordinate] = (int8_t)owner;
    if (owner != CLAB_NO_OWNER)
        clab_drives_aim(self, c);
    self->stale = self->disturbed = true;
}

/* A limit takes the row from a motor, and either from a spring. */
static void hold_if_within(clab_mechanism *self, clab_coupling *c, int drive) {
    const int coordinate = coordinate_of(c, drive);
    const double impulse = c->impulses[drive];
    const bool within =
        drive == CLAB_MOTOR ? absolute(impulse) < SATURATED * most_impulse(self, c) : impulse != 0;
    if (!within || c->owners[coordinate] >= drive ||
        c->releases[drive - CLAB_MOTOR] >= MOST_RELEASES)
        return;
    if (drive == CLAB_LIMIT_STOP)
        c->limit_side = impulse > 0 ? 1 : -1;
    give_row(self, c, coordinate, drive);
}

/* p = -h (k (s + h v) + c v), as a row. */
static void begin_spring(clab_mechanism *self, clab_coupling *c, double response) {
    const clab_joint *joint = c->definition;
    const double w = 2 * M_PI * joint->hertz, divisor = 2 * joint->damping + self->h * w;
    const double rest = c->features & CLAB_SPANS ? 0 : joint->rest;
    c->spring_compliance = response / maximum(self->h * w * divisor, TINY);
    c->spring_target =
        -w / maximum(divisor, TINY) * (c->coordinates[driven_coordinate(c)].start - rest);
    give_row(self, c, driven_coordinate(c), CLAB_SPRING);
}

void clab_drives_begin(clab_mechanism *self, clab_coupling *c) {
    const double response = coupling_response(self, c, driven_coordinate(c));
    const double most = most_impulse(self, c);
    c->releases[0] = c->releases[1] = 0;
    c->impulses[CLAB_MOTOR] = clamp(c->impulses[CLAB_MOTOR], -most, most);
    if ((c->features & CLAB_HAS_SPRING) && response > 0)
        begin_spring(self, c, response);
    if ((c->features & CLAB_HAS_MOTOR) && coupling_response(self, c, motor_coordinate(c)) > 0)
        hold_if_within(self, c, CLAB_MOTOR);
    if ((c->features & CLAB_HAS_LIMITS) && response > 0)
        hold_if_within(self, c, CLAB_LIMIT_STOP);
}

static void set_impulse(clab_mechanism *self, clab_coupling *c, int drive, double impulse) {
    if (impulse == c->impulses[drive])
        return;
    double change[CLAB_COORDINATES] = {0};
    change[coordinate_of(c, drive)] = impulse - c->impulses[drive];
    c->impulses[drive] = impulse;
    coupling_push(self, c, change);
    self->disturbed = true;
}

/* `unloaded` is the coordinate's velocity with the drive's own impulse taken back. */
static double swept_impulse(const clab_mechanism *self, const clab_coupling *c, int drive,
                            double unloaded, double response) {
    if (drive == CLAB_SPRING)
        return (spring_target(c) - unloaded) / (response + c->spring_compliance);
    if (drive == CLAB_MOTOR)
        return clamp((c->definition->motor_speed - unloaded) / response, -most_impulse(self, c),
                     most_impulse(self, c));
    return (maximum(limit_target(self, c, 1) - unloaded, 0) +
            minimum(limit_target(self, c, -1) - unloaded, 0)) /
           response;
}

KERNEL void sweep_drive(clab_mechanism *self, clab_coupling *c, int drive, unsigned feature) {
    const int coordinate = coordinate_of(c, drive);
    if (!(c->features & feature) || c->owners[coordinate] == drive)
        return;
    const double response = coupling_response(self, c, coordinate);
    if (!(response > 0))
        return;
    double v[CLAB_COORDINATES];
    coupling_velocity(self, c, v);
    const double unloaded = v[coordinate] - response * c->impulses[drive];
    set_impulse(self, c, drive, swept_impulse(self, c, drive, unloaded, response));
    if (drive != CLAB_SPRING)
        hold_if_within(self, c, drive);
}

void clab_drives_sweep(clab_mechanism *self) {
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++) {
        sweep_drive(self, c, CLAB_SPRING, CLAB_HAS_SPRING);
        sweep_drive(self, c, CLAB_MOTOR, CLAB_HAS_MOTOR);
        sweep_drive(self, c, CLAB_LIMIT_STOP, CLAB_HAS_LIMITS);
    }
}

/* Limits that coincide hold either way. */
static double bounded(const clab_mechanism *self, const clab_coupling *c, int drive,
                      double wanted) {
    if (drive == CLAB_MOTOR)
        return clamp(wanted, -most_impulse(self, c), most_impulse(self, c));
    return c->limit_side * wanted >= 0 || c->definition->lower == c->definition->upper ? wanted : 0;
}

static void release(clab_mechanism *self, clab_coupling *c, int coordinate) {
    const bool sprung = (c->features & CLAB_HAS_SPRING) && coordinate == driven_coordinate(c);
    c->releases[c->owners[coordinate] - CLAB_MOTOR]++;
    give_row(self, c, coordinate, sprung && !self->closing ? CLAB_SPRING : CLAB_NO_OWNER);
}

static bool release_those_past(clab_mechanism *self, bool others) {
    bool found = false;
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++) {
        for (int k = CLAB_ALONG; k <= CLAB_ANGLE; k += CLAB_ANGLE) {
            const int drive = (int)c->owners[k];
            if (drive < CLAB_MOTOR)
                continue;
            const double wanted =
                c->impulses[drive] + self->values[(ptrdiff_t)c->node * CLAB_COORDINATES + k];
            const double allowed = bounded(self, c, drive, wanted);
            if (allowed == wanted && !others)
                continue;
            if (!others)
                set_impulse(self, c, drive, allowed);
            release(self, c, k);
            found = true;
        }
    }
    return found;
}

bool clab_drives_release(clab_mechanism *self, bool all) {
    const bool found = release_those_past(self, false);
    if (found && all)
        release_those_past(self, true);
    return found;
}
