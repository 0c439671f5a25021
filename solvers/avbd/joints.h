/* The joints of avbd.c, in its units. As in the paper they are not linearised: each update finds
 * their errors and Jacobians at the poses that the bodies would now end the step in. Locks, motors
 * and limits have multipliers and growing penalties. A spring has neither, only its own stiffness.
 */
#ifndef CLAB_AVBD_JOINTS_H
#define CLAB_AVBD_JOINTS_H

#include <contactlab/kit/joint_law.h>

/* A joint carries six multipliers, as forces between steps, and six penalties. */
enum { CARRY_MULTIPLIERS = 0, CARRY_PENALTIES = 8, JOINT_CARRY = 16 };

typedef struct avbd_joints {
    real dt, inverse_dt, alpha;
    const row *changes; /* d */
} avbd_joints;

typedef struct avbd_joint {
    joint_block joint;                 /* its impulses are the multipliers */
    both free_moves;                   /* of the bodies, at d = 0 */
    triple start;                      /* the coordinates when the step began */
    lanes masses[CLAB_JOINT_IMPULSES]; /* 0 for a row that is not there */
} avbd_joint;

/* Of each row: its error C and penalty k, and l - k C before and after it is clamped. */
typedef struct joint_pushes {
    lanes errors[CLAB_JOINT_IMPULSES], penalties[CLAB_JOINT_IMPULSES];
    lanes wanted[CLAB_JOINT_IMPULSES], impulses[CLAB_JOINT_IMPULSES];
} joint_pushes;

KERNEL avbd_joint *avbd_joint_at(const group *joints, size_t block) {
    return (avbd_joint *)joint_at(joints, block);
}

KERNEL real *joint_carry_of(const group *joints, int part) {
    return (real *)joints->system->joint_carry + part;
}

/* From the world's arrays, since a rank has no ghosts to give a kinematic body's velocity. */
KERNEL quad free_move(const group *joints, size_t block, bool of_b) {
    const clab_bodies *bodies = joints->system->bodies;
    const double dt = joints->system->dt;
    quad move = {splat(0), splat(0), splat(0), splat(0)};
    for (size_t lane = 0; lane < LANES; lane++) {
        const clab_edge *edge = &joints->system->joints[slots_of(joints, block)[lane]];
        const int32_t body = of_b ? edge->body_b : edge->body_a;
        LANE(move.x, lane) = (real)(dt * (bodies->vx[body] + dt * bodies->ax[body]));
        LANE(move.y, lane) = (real)(dt * (bodies->vy[body] + dt * bodies->ay[body]));
        LANE(move.z, lane) = (real)(dt * (bodies->omega[body] + dt * bodies->alpha[body]));
    }
    return move;
}

static void load_avbd_joint(const group *joints, size_t block) {
    avbd_joint *self = avbd_joint_at(joints, block);
    joint_block *joint = &self->joint;
    load_joint(joints, block, (real)joints->system->dt);
    const unsigned features = joint->features;
    linearize_joint(joint, &joint->found, features);
    self->free_moves = (both){free_move(joints, block, false), free_move(joints, block, true)};
    self->start = joint->frame.position;

    clear_joint_impulses(self->masses);
    const lanes linear = mass_of(joint->inverse_mass_a + joint->inverse_mass_b);
    self->masses[CLAB_ALONG] = features ? only(joint->locks[CLAB_ALONG], linear) : linear;
    self->masses[CLAB_ACROSS] = features ? only(joint->locks[CLAB_ACROSS], linear) : linear;
    if (features & CLAB_LOCKS_ANGLE)
        self->masses[CLAB_ANGLE] = only(joint->locks[CLAB_ANGLE], joint->turning_mass);
    if (features & CLAB_HAS_DRIVES) {
        const joint_drives *d = &joint->drives;
        self->masses[CLAB_MOTOR] = only(lanes_with(joints, block, CLAB_HAS_MOTOR), d->motor_mass);
        self->masses[CLAB_LIMIT_STOP] = only(lanes_with(joints, block, CLAB_HAS_LIMITS), d->mass);
    }
}

KERNEL quad move_with(quad free, real dt, quad change) {
    return (quad){free.x + dt * change.x, free.y + dt * change.y, free.z + dt * change.z, free.w};
}

KERNEL void push_row(joint_pushes *p, const joint_block *joint, int at, lanes error) {
    p->errors[at] = error;
    p->impulses[at] = p->wanted[at] = joint->impulses[at] - p->penalties[at] * error;
}

/* Each end keeps the share alpha of what it was overstepped by. The one that pushes gives the
 * error. */
KERNEL void push_limits(joint_pushes *p, const avbd_joint *self, const avbd_joints *work, lanes now,
                        lanes start) {
    const joint_drives *d = &self->joint.drives;
    const lanes zero = splat(0);
    const lanes low =
        (now - d->lower - work->alpha * minimum(start - d->lower, zero)) * work->inverse_dt;
    const lanes high =
        (now - d->upper - work->alpha * maximum(start - d->upper, zero)) * work->inverse_dt;
    const mask at_lower =
        self->joint.impulses[CLAB_LIMIT_STOP] > p->penalties[CLAB_LIMIT_STOP] * low;
    push_row(p, &self->joint, CLAB_LIMIT_STOP, choose(at_lower, low, high));
    const lanes wanted = p->wanted[CLAB_LIMIT_STOP];
    p->impulses[CLAB_LIMIT_STOP] = choose(at_lower, wanted, minimum(wanted, zero));
}

KERNEL void push_drives(joint_pushes *p, const avbd_joint *self, const avbd_joints *work) {
    const joint_block *joint = &self->joint;
    const joint_drives *d = &joint->drives;
    const lanes now = on_drive(joint->frame.position, d->along, joint->features);
    const lanes start = on_drive(self->start, d->along, joint->features);
    p->penalties[CLAB_SPRING] = d->mass * d->spring_scale * reciprocal(1 - d->spring_scale);
    p->errors[CLAB_SPRING] = splat(0);
    p->impulses[CLAB_SPRING] = p->wanted[CLAB_SPRING] =
        -p->penalties[CLAB_SPRING] *
        ((now - start) * work->inverse_dt + d->spring_rate * (start - d->rest));

    const lanes driven = on_drive(joint->frame.position, d->motor_along, joint->features) -
                         on_drive(self->start, d->motor_along, joint->features);
    push_row(p, joint, CLAB_MOTOR, driven * work->inverse_dt - d->speed);
    p->impulses[CLAB_MOTOR] = clamp(p->wanted[CLAB_MOTOR], -d->most_impulse, d->most_impulse);
    push_limits(p, self, work, now, start);
}

/* At the present d. It leaves the joints' frame there, and their multipliers in the block. */
KERNEL void push_joint(const group *joints, size_t block, joint_pushes *p) {
    avbd_joint *self = avbd_joint_at(joints, block);
    joint_block *joint = &self->joint;
    const avbd_joints *work = joints->own;
    const both d = gather_both(joints, block, work->changes);
    const both moves = {move_with(self->free_moves.a, work->dt, d.a),
                        move_with(self->free_moves.b, work->dt, d.b)};
    const joint_pose pose = joint_moved(joint, moves, joint->features);
    joint->frame = frame_of(&pose, joint->features);

    gather_six(joints, block, joint_carry_of(joints, CARRY_MULTIPLIERS), JOINT_CARRY, 1,
               joint->impulses);
    gather_six(joints, block, joint_carry_of(joints, CARRY_PENALTIES), JOINT_CARRY, 1,
               p->penalties);
    const triple now = joint->frame.position, start = self->start;
    push_row(p, joint, CLAB_ALONG, (now.along - work->alpha * start.along) * work->inverse_dt);
    push_row(p, joint, CLAB_ACROSS, (now.across - work->alpha * start.across) * work->inverse_dt);
    push_row(p, joint, CLAB_ANGLE, (now.angle - work->alpha * start.angle) * work->inverse_dt);
    if (joint->features & CLAB_HAS_DRIVES)
        push_drives(p, self, work);
    else
        for (int at = CLAB_SPRING; at < CLAB_JOINT_IMPULSES; at++)
            push_row(p, joint, at, splat(0));
}

#endif
