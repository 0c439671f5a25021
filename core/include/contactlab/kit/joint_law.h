/* One Gauss-Seidel update of a block of joints: the spring, the motor, the limits, and last the
 * locks, which matter most. A row of mass m, velocity v and error s becomes
 *
 *     l <- c (l - m (v + b s))
 *
 * as a contact does in soft.c, and is then held to its bounds. A spring has its own b and c. The
 * solver gives those of the locks and the limits: c = 1 is rigid, and b is how fast an error is
 * taken out. */
#ifndef CONTACTLAB_KIT_JOINT_LAW_H
#define CONTACTLAB_KIT_JOINT_LAW_H

#include <contactlab/kit/joint.h>

typedef struct joint_rule {
    real inverse_h;   /* a limit may be reached within h */
    real rate, scale; /* b and c */
} joint_rule;

KERNEL lanes on_drive(triple value, mask along, unsigned features) {
    return features & CLAB_FREE_ALONG ? choose(along, value.along, value.angle) : value.angle;
}

KERNEL lanes drive_velocity(const joint_block *self, const both *v, mask along, unsigned features) {
    return on_drive(joint_velocity(self, v, features), along, features);
}

KERNEL void set_drive(joint_block *self, both *v, int drive, mask along, lanes impulse,
                      unsigned features) {
    const lanes change = impulse - self->impulses[drive];
    self->impulses[drive] = impulse;
    if (features & CLAB_FREE_ALONG) {
        const triple shares = {only(along, change), splat(0), only(invert(along), change)};
        apply_wrench(self, v, wrench_of(self, shares, features));
    } else {
        v->a.z -= self->inverse_inertia_a * change;
        v->b.z += self->inverse_inertia_b * change;
    }
}

KERNEL void solve_spring(joint_block *self, both *v, unsigned features) {
    const joint_drives *d = &self->drives;
    const lanes stretch = on_drive(self->frame.position, d->along, features) - d->rest;
    const lanes miss = drive_velocity(self, v, d->along, features) + d->spring_rate * stretch;
    set_drive(self, v, CLAB_SPRING, d->along,
              d->spring_scale * (self->impulses[CLAB_SPRING] - d->mass * miss), features);
}

KERNEL void solve_motor(joint_block *self, both *v, unsigned features) {
    const joint_drives *d = &self->drives;
    const lanes miss = drive_velocity(self, v, d->motor_along, features) - d->speed;
    const lanes wanted = self->impulses[CLAB_MOTOR] - d->motor_mass * miss;
    set_drive(self, v, CLAB_MOTOR, d->motor_along, clamp(wanted, -d->most_impulse, d->most_impulse),
              features);
}

/* The impulse of one end, which is `room` away. `stopping` is that which would halt the joint. */
KERNEL lanes limit_impulse(const joint_rule *rule, lanes mass, lanes stopping, lanes room) {
    const lanes bias = maximum(room * rule->inverse_h, room * rule->rate);
    const lanes rigid = maximum(stopping - mass * bias, splat(0));
    return choose(room > 0, rigid, rule->scale * rigid);
}

/* The two ends share one impulse, since at most one of them pushes. */
KERNEL void solve_limits(joint_block *self, both *v, const joint_rule *rule, unsigned features) {
    const joint_drives *d = &self->drives;
    const lanes position = on_drive(self->frame.position, d->along, features);
    const lanes stopping =
        self->impulses[CLAB_LIMIT_STOP] - d->mass * drive_velocity(self, v, d->along, features);
    set_drive(self, v, CLAB_LIMIT_STOP, d->along,
              limit_impulse(rule, d->mass, stopping, position - d->lower) -
                  limit_impulse(rule, d->mass, -stopping, d->upper - position),
              features);
}

KERNEL lanes set_lock(joint_block *self, int coordinate, const joint_rule *rule, lanes excess) {
    const lanes old = self->impulses[coordinate];
    self->impulses[coordinate] = rule->scale * (old - excess);
    return self->impulses[coordinate] - old;
}

KERNEL void solve_locks(joint_block *self, both *v, const joint_rule *rule, unsigned features) {
    const triple speed = joint_velocity(self, v, features), error = self->frame.position;
    const triple miss = {speed.along + rule->rate * error.along,
                         speed.across + rule->rate * error.across,
                         speed.angle + rule->rate * error.angle};
    const triple excess = divide_by_locks(self, miss, features);
    const triple change = {
        set_lock(self, CLAB_ALONG, rule, excess.along),
        set_lock(self, CLAB_ACROSS, rule, excess.across),
        features & CLAB_LOCKS_ANGLE ? set_lock(self, CLAB_ANGLE, rule, excess.angle) : splat(0)};
    apply_wrench(self, v, wrench_of(self, change, features));
}

KERNEL void solve_joint(joint_block *self, both *v, const joint_rule *rule, unsigned features) {
    if (features & CLAB_HAS_SPRING)
        solve_spring(self, v, features);
    if (features & CLAB_HAS_MOTOR)
        solve_motor(self, v, features);
    if (features & CLAB_HAS_LIMITS)
        solve_limits(self, v, rule, features);
    solve_locks(self, v, rule, features);
}

/* A block for a solver with substeps, which reports the sum of their impulses. */
typedef struct summing_joint {
    joint_block joint;
    lanes sums[CLAB_JOINT_IMPULSES];
} summing_joint;

KERNEL lanes *joint_sums(joint_block *self) {
    return ((summing_joint *)self)->sums;
}

KERNEL void add_to_sums(joint_block *self, unsigned features) {
    for (int i = 0; i < (features ? CLAB_JOINT_IMPULSES : CLAB_ANGLE); i++)
        joint_sums(self)[i] += self->impulses[i];
}

#endif
