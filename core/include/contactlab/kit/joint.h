/* A block of joints as constraints, of any types: their Jacobians and masses, and what an impulse
 * does to their bodies. kit/joint_frame.h has their geometry, and joint_law.h their update.
 *
 * The locked coordinates of a joint are one block of up to three rows, held as L D L^T. A
 * coordinate that is not locked has a pivot of 0, and so takes no impulse. Each drive is a row of
 * its own. */
#ifndef CONTACTLAB_KIT_JOINT_H
#define CONTACTLAB_KIT_JOINT_H

#include <contactlab/kit/joint_frame.h>
#include <contactlab/kit/manifold.h>
#include <contactlab/kit/turn.h>

/* The locked angle keeps this share of its diagonal, which is well above the rounding of f32. */
#define LEAST_ANGLE_PIVOT ((real)BY_PRECISION(1e-6, 1e-14))

/* For a step or substep of h. */
typedef struct joint_drives {
    lanes lower, upper, speed, most_impulse, rest;
    lanes spring_rate, spring_scale; /* b and c, as in soft.c */
    lanes mass, motor_mass;          /* of the spring and the limits, and of the motor */
    mask along, motor_along;         /* where they act along the axis, and not on the angle */
} joint_drives;

/* What a pin needs comes first. */
typedef struct joint_block {
    unsigned features; /* of all its lanes together */
    lanes inverse_mass_a, inverse_mass_b, inverse_inertia_a, inverse_inertia_b;
    joint_pose found; /* at the start of the step */
    joint_frame frame;
    lanes along_in_across;
    triple pivots; /* their reciprocals */
    lanes impulses[CLAB_JOINT_IMPULSES];
    lanes along_in_angle, across_in_angle;
    mask locks[3];
    lanes turning_mass; /* of the angle alone */
    joint_drives drives;
} joint_block;

enum { JOINT_SCRATCH = 3 };

/* Gives `g` its joints, if it has any: `joints` is then `g` with their blocks in place of the
 * contacts'. Such a block begins with a joint_block. For the whole crew. */
KERNEL clab_status open_joints(group *g, group *joints, size_t block_bytes, void *own) {
    const clab_schedule *schedule = &g->plan->sets[CLAB_JOINT_SET];
    if (schedule->block_count == 0)
        return CLAB_OK;
    *joints = *g;
    joints->schedule = schedule;
    joints->indices = schedule->blocks;
    joints->block_count = (size_t)schedule->block_count;
    joints->block_bytes = block_bytes;
    joints->own = own;
    joints->swept_bytes = joints->block_count * block_bytes + g->body_count * sizeof(row);
    g->joints = joints;
    return clab_crew_scratch(g->crew, JOINT_SCRATCH, joints->block_count * block_bytes,
                             &joints->blocks);
}

/* The loops of group.h over a group's joints. The function gets the group of the joints. */
KERNEL void sweep_joints(const group *g, block_function *function) {
    if (g->joints)
        sweep(g->joints, function);
}

KERNEL void for_each_joint_block(const group *g, block_function *function) {
    if (g->joints)
        for_each_block(g->joints, function);
}

KERNEL joint_block *joint_at(const group *joints, size_t block) {
    return (joint_block *)(void *)((unsigned char *)joints->blocks + block * joints->block_bytes);
}

KERNEL quad gather_joint_field(const group *joints, size_t block, int field) {
    return gather((const real *)joints->system->joint_rows + field, CLAB_JOINT_SIZE,
                  slots_of(joints, block), 1);
}

KERNEL mask lanes_with(const group *joints, size_t block, unsigned feature) {
    lanes has = splat(0);
    for (size_t lane = 0; lane < LANES && (joint_at(joints, block)->features & feature); lane++)
        LANE(has, lane) =
            (joints->system->joints[slots_of(joints, block)[lane]].features & feature) != 0;
    return has > 0;
}

/* 0 for a row that can move neither body. */
KERNEL lanes mass_of(lanes response_of_row) {
    return only(response_of_row > 0, reciprocal(response_of_row));
}

KERNEL void load_drives(const group *joints, size_t block, real h) {
    joint_block *self = joint_at(joints, block);
    const quad bounds = gather_joint_field(joints, block, CLAB_JOINT_BOUNDS);
    /* Padding has both limits at 0, and no mass to hold them with. */
    self->drives = (joint_drives){bounds.x,
                                  bounds.y,
                                  bounds.z,
                                  h * bounds.w,
                                  .mass = self->turning_mass,
                                  .motor_mass = self->turning_mass,
                                  .along = lanes_with(joints, block, CLAB_FREE_ALONG),
                                  .motor_along = lanes_with(joints, block, CLAB_MOTOR_ALONG)};
    if (!(self->features & CLAB_HAS_SPRING))
        return;
    const quad coil = gather_joint_field(joints, block, CLAB_JOINT_COIL);
    const lanes divisor = 2 * coil.y + h * coil.x;
    const lanes k = h * coil.x * divisor;
    self->drives.rest = coil.z;
    self->drives.spring_rate = coil.x * reciprocal(divisor);
    self->drives.spring_scale = k / (1 + k);
}

/* Six reals of each joint, as two quads: the impulses of its locks, and those of its drives. */
KERNEL void gather_six(const group *joints, size_t block, const real *table, size_t stride,
                       real factor, lanes values[CLAB_JOINT_IMPULSES]) {
    const lanes zero = splat(0);
    const quad locks = gather(table, stride, slots_of(joints, block), 1);
    const quad drives = joint_at(joints, block)->features & CLAB_HAS_DRIVES
                            ? gather(table + 4, stride, slots_of(joints, block), 1)
                            : (quad){zero, zero, zero, zero};
    const lanes found[] = {locks.x, locks.y, locks.z, drives.x, drives.y, drives.z};
    for (int i = 0; i < CLAB_JOINT_IMPULSES; i++)
        values[i] = factor * found[i];
}

/* Adding 0 turns -0 into 0: which of them a lane gets depends on the work that its block skipped.
 */
KERNEL void scatter_six(const group *joints, size_t block, real *table, size_t stride, real factor,
                        const lanes values[CLAB_JOINT_IMPULSES]) {
    const size_t quads = joint_at(joints, block)->features & CLAB_HAS_DRIVES ? 2 : 1;
    for (size_t i = 0; i < quads; i++, values += 3)
        scatter_by_slot(joints, block, table + 4 * i, stride,
                        (quad){factor * values[0] + 0, factor * values[1] + 0,
                               factor * values[2] + 0, splat(0)});
}

KERNEL void load_joint_impulses(const group *joints, size_t block, real share) {
    gather_six(joints, block, (const real *)joints->system->joint_rows + CLAB_JOINT_LOCKS,
               CLAB_JOINT_SIZE, share, joint_at(joints, block)->impulses);
}

KERNEL void store_joint_impulses(const group *joints, size_t block,
                                 const lanes impulses[CLAB_JOINT_IMPULSES]) {
    scatter_six(joints, block, (real *)joints->system->joint_rows + CLAB_JOINT_LOCKS,
                CLAB_JOINT_SIZE, 1, impulses);
}

KERNEL void clear_joint_impulses(lanes impulses[CLAB_JOINT_IMPULSES]) {
    for (int i = 0; i < CLAB_JOINT_IMPULSES; i++)
        impulses[i] = splat(0);
}

/* All but the impulses and the frame, for a step or substep of h. */
KERNEL void load_joint(const group *joints, size_t block, real h) {
    joint_block *self = joint_at(joints, block);
    unsigned features = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        features |= joints->system->joints[slots_of(joints, block)[lane]].features;
    self->features = features &= CLAB_JOINT_FEATURES;

    const both bodies = gather_both(joints, block, joints->properties);
    self->inverse_mass_a = bodies.a.x;
    self->inverse_mass_b = bodies.b.x;
    self->inverse_inertia_a = bodies.a.y;
    self->inverse_inertia_b = bodies.b.y;
    const quad ends = gather_joint_field(joints, block, CLAB_JOINT_ARMS);
    const quad gap = gather_joint_field(joints, block, CLAB_JOINT_GAP);
    self->found = (joint_pose){{ends.x, ends.y},
                               {ends.z, ends.w},
                               {gap.x, gap.y},
                               gap.z,
                               gap.w,
                               .axis = {splat(1), splat(0)}};
    if (features == 0)
        return;
    if (has_axis(features)) {
        const quad axis = gather_joint_field(joints, block, CLAB_JOINT_AXIS);
        self->found.axis = (lanes2){axis.x, axis.y};
        self->found.slides = lanes_with(joints, block, CLAB_SLIDES);
        self->found.spans = lanes_with(joints, block, CLAB_SPANS);
    }
    self->locks[CLAB_ALONG] = invert(lanes_with(joints, block, CLAB_FREE_ALONG));
    self->locks[CLAB_ACROSS] = invert(self->found.spans);
    self->locks[CLAB_ANGLE] =
        lanes_with(joints, block, CLAB_LOCKS_ANGLE) & (bodies.a.y + bodies.b.y > 0);
    self->turning_mass = mass_of(bodies.a.y + bodies.b.y);
    if (features & CLAB_HAS_DRIVES)
        load_drives(joints, block, h);
}

/* Where the joints are once their bodies have moved by `shift` since the step began. */
KERNEL joint_pose joint_moved(const joint_block *self, both shift, unsigned features) {
    joint_pose pose = self->found;
    const turn of_a = turn_of(shift.a.z);
    const lanes2 move_a = turn_move(of_a, pose.arm_a);
    const lanes2 move_b = turn_move(turn_of(shift.b.z), pose.arm_b);
    const lanes2 apart = {shift.b.x - shift.a.x, shift.b.y - shift.a.y};
    pose.arm_a = add2(pose.arm_a, move_a);
    pose.arm_b = add2(pose.arm_b, move_b);
    pose.gap = add2(pose.gap, add2(apart, sub2(move_b, move_a)));
    pose.angle += shift.b.z - shift.a.z;
    if (features & CLAB_SLIDES)
        pose.axis = choose2(pose.slides, add2(pose.axis, turn_move(of_a, pose.axis)), pose.axis);
    return pose;
}

/* Takes the Jacobian at a pose, and factorises W = J M^-1 J^T. `features` are the block's; where
 * they are a constant, the compiler drops what is not needed. */
KERNEL void linearize_joint(joint_block *self, const joint_pose *pose, unsigned features) {
    const joint_frame f = self->frame = frame_of(pose, features);
    const lanes2 spin_a = scale2(self->inverse_inertia_a, f.lever_a);
    const lanes2 spin_b = scale2(self->inverse_inertia_b, f.lever_b);
    const lanes linear = self->inverse_mass_a + self->inverse_mass_b;
    const lanes along = linear + (spin_a.x * f.lever_a.x + spin_b.x * f.lever_b.x);
    const lanes across = linear + (spin_a.y * f.lever_a.y + spin_b.y * f.lever_b.y);
    const lanes mixed = spin_a.x * f.lever_a.y + spin_b.x * f.lever_b.y;
    const lanes along_mass = reciprocal(along);
    self->pivots.along =
        has_axis(features) ? only(self->locks[CLAB_ALONG], along_mass) : along_mass;
    self->along_in_across = mixed * self->pivots.along;
    self->pivots.across = reciprocal(maximum(across - self->along_in_across * mixed, linear));
    if (has_axis(features))
        self->pivots.across = only(self->locks[CLAB_ACROSS], self->pivots.across);
    if (features & CLAB_FREE_ALONG) {
        self->drives.mass = choose(self->drives.along, along_mass, self->turning_mass);
        self->drives.motor_mass = choose(self->drives.motor_along, along_mass, self->turning_mass);
    }
    if (!(features & CLAB_LOCKS_ANGLE))
        return;
    const lanes2 turning_rows = add2(spin_a, spin_b);
    const lanes angle = self->inverse_inertia_a + self->inverse_inertia_b;
    const lanes shared = turning_rows.y - self->along_in_across * turning_rows.x;
    self->along_in_angle = turning_rows.x * self->pivots.along;
    self->across_in_angle = shared * self->pivots.across;
    const lanes left =
        angle - self->along_in_angle * turning_rows.x - self->across_in_angle * shared;
    self->pivots.angle =
        only(self->locks[CLAB_ANGLE], reciprocal(maximum(left, LEAST_ANGLE_PIVOT * angle)));
}

/* W^-1 of the locked rows, times a value of each coordinate. */
KERNEL triple divide_by_locks(const joint_block *self, triple value, unsigned features) {
    const lanes across = value.across - self->along_in_across * value.along;
    triple result = {self->pivots.along * value.along, self->pivots.across * across, splat(0)};
    if (features & CLAB_LOCKS_ANGLE) {
        result.angle = self->pivots.angle * (value.angle - self->along_in_angle * value.along -
                                             self->across_in_angle * across);
        result.across -= self->across_in_angle * result.angle;
        result.along -= self->along_in_angle * result.angle;
    }
    result.along -= self->along_in_across * result.across;
    return result;
}

/* J v. */
KERNEL triple joint_velocity(const joint_block *self, const both *v, unsigned features) {
    const joint_frame *f = &self->frame;
    lanes2 apart = {v->b.x - v->a.x, v->b.y - v->a.y};
    apart = has_axis(features) ? unrotate2(f->axis, apart) : apart;
    apart = add2(apart, sub2(scale2(v->b.z, f->lever_b), scale2(v->a.z, f->lever_a)));
    return (triple){apart.x, apart.y, v->b.z - v->a.z};
}

/* J^T of an impulse on each coordinate: what body b gains, and body a loses. */
typedef struct wrench {
    lanes2 linear;
    lanes angular_a, angular_b;
} wrench;

KERNEL wrench wrench_of(const joint_block *self, triple impulse, unsigned features) {
    const joint_frame *f = &self->frame;
    const lanes2 own = {impulse.along, impulse.across};
    wrench w = {has_axis(features) ? rotate2(f->axis, own) : own, dot2(f->lever_a, own),
                dot2(f->lever_b, own)};
    if (features != 0) {
        w.angular_a += impulse.angle;
        w.angular_b += impulse.angle;
    }
    return w;
}

KERNEL wrench wrench_less(wrench a, wrench b) {
    return (wrench){sub2(a.linear, b.linear), a.angular_a - b.angular_a, a.angular_b - b.angular_b};
}

KERNEL void apply_wrench(const joint_block *self, both *v, wrench w) {
    v->a = (quad){v->a.x - self->inverse_mass_a * w.linear.x,
                  v->a.y - self->inverse_mass_a * w.linear.y,
                  v->a.z - self->inverse_inertia_a * w.angular_a, splat(0)};
    v->b = (quad){v->b.x + self->inverse_mass_b * w.linear.x,
                  v->b.y + self->inverse_mass_b * w.linear.y,
                  v->b.z + self->inverse_inertia_b * w.angular_b, splat(0)};
}

/* What a value of each of the six rows adds up to on the coordinates that they act on. */
KERNEL triple on_coordinates(const joint_block *self, const lanes values[CLAB_JOINT_IMPULSES],
                             unsigned features) {
    triple sum = {values[CLAB_ALONG], values[CLAB_ACROSS], values[CLAB_ANGLE]};
    if (features & CLAB_HAS_DRIVES) {
        const joint_drives *d = &self->drives;
        const lanes held = values[CLAB_SPRING] + values[CLAB_LIMIT_STOP],
                    driven = values[CLAB_MOTOR];
        sum.along += only(d->along, held) + only(d->motor_along, driven);
        sum.angle += only(invert(d->along), held) + only(invert(d->motor_along), driven);
    }
    return sum;
}

/* J^T of all six impulses. */
KERNEL wrench whole_wrench(const joint_block *self, unsigned features) {
    return wrench_of(self, on_coordinates(self, self->impulses, features), features);
}

/* table += M^-1 J^T w. */
KERNEL void apply_to_table(const group *joints, size_t block, wrench w, row *table) {
    both v = gather_both(joints, block, table);
    apply_wrench(joint_at(joints, block), &v, w);
    scatter_both(joints, block, table, v);
}

#endif
