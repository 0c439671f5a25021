/* The joints of soft.c. Their locks and limits are damped springs, as its contacts are.
 *
 * Unlike a contact's, a joint's arms follow its bodies from substep to substep. The bodies repeat
 * the last substep's impulses along the old arms, so a joint first applies the difference. */
#ifndef CLAB_SOFT_JOINTS_H
#define CLAB_SOFT_JOINTS_H

#include "shared/joint_law.h"

/* A joint carries the forces of the last substep, as two quads. */
enum { JOINT_CARRY = 8 };

typedef struct joint_pass {
    bool moved; /* the bodies have, since the last pass */
    bool relaxing, last;
} joint_pass;

typedef struct soft_joints {
    real h;
    joint_rule rule;
    const row *shifts;
    joint_pass pass; /* that is running */
} soft_joints;

KERNEL real *joint_carry_of(const group *joints) {
    return (real *)joints->system->joints->carry;
}

/* Also the first substep's warm start. */
static void prepare_joint(const group *joints, size_t block) {
    joint_block *self = joint_at(joints, block);
    const real h = ((const soft_joints *)joints->own)->h;
    load_joint(joints, block, h);
    linearize_joint(self, &self->found, self->features);
    gather_six(joints, block, joint_carry_of(joints), JOINT_CARRY, h, self->impulses);
    clear_joint_impulses(joint_sums(self));
    apply_to_table(joints, block, whole_wrench(self, self->features), joints->velocities);
}

KERNEL void pass_with(const group *joints, size_t block, joint_pass pass, unsigned features) {
    joint_block *self = joint_at(joints, block);
    const soft_joints *work = joints->own;
    both v = gather_both(joints, block, joints->velocities);
    if (pass.moved) {
        const wrench before = whole_wrench(self, features);
        const joint_pose pose =
            joint_moved(self, gather_both(joints, block, work->shifts), features);
        linearize_joint(self, &pose, features);
        apply_wrench(self, &v, wrench_less(whole_wrench(self, features), before));
    }
    const joint_rule rule = pass.relaxing ? (joint_rule){work->rule.inverse_h, 0, 1} : work->rule;
    solve_joint(self, &v, &rule, features);
    if (pass.last)
        add_to_sums(self, features);
    scatter_both(joints, block, joints->velocities, v);
}

/* Pins are the commonest, and have code of their own. */
KERNEL void pass_over_block(const group *joints, size_t block) {
    const joint_pass pass = ((const soft_joints *)joints->own)->pass;
    const unsigned features = joint_at(joints, block)->features;
    if (features == 0)
        pass_with(joints, block, pass, 0);
    else
        pass_with(joints, block, pass, features);
}

static void pass_over_joints(const group *joints, joint_pass pass) {
    soft_joints work = *(const soft_joints *)joints->own;
    group own = *joints;
    work.pass = pass;
    own.own = &work;
    sweep(&own, pass_over_block);
}

static void store_joint(const group *joints, size_t block) {
    joint_block *self = joint_at(joints, block);
    store_joint_impulses(joints, block, joint_sums(self));
    scatter_six(joints, block, joint_carry_of(joints), JOINT_CARRY,
                ((const soft_joints *)joints->own)->rule.inverse_h, self->impulses);
}

#endif
