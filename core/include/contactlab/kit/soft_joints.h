/* Joints for a solver with substeps, such as soft. Their locks and limits are damped springs.
 *
 * Unlike a contact's, a joint's arms follow its bodies from substep to substep, and it relaxes in
 * every substep. That is Box2D 3's scheme, and gives its gaps. */
#ifndef CONTACTLAB_KIT_SOFT_JOINTS_H
#define CONTACTLAB_KIT_SOFT_JOINTS_H

#include <contactlab/kit/joint_law.h>

/* A joint carries the forces of the last substep, as two quads. */
enum { JOINT_CARRY = 8 };

typedef struct soft_joints {
    real h;
    joint_rule rule;
    const row *shifts;
    row *starts;
} soft_joints;

KERNEL real *joint_carry_of(const group *joints) {
    return (real *)joints->system->joint_carry;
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

KERNEL void solve_with(const group *joints, size_t block, unsigned features) {
    both v = gather_both(joints, block, joints->velocities);
    solve_joint(joint_at(joints, block), &v, &((const soft_joints *)joints->own)->rule, features);
    scatter_both(joints, block, joints->velocities, v);
}

/* The next substep repeats each body's change of velocity since `starts`. Moving the start makes
 * that the impulses along the new arms, not the old. */
KERNEL void relax_with(const group *joints, size_t block, unsigned features) {
    joint_block *self = joint_at(joints, block);
    const soft_joints *work = joints->own;
    const wrench before = whole_wrench(self, features);
    const joint_pose pose = joint_moved(self, gather_both(joints, block, work->shifts), features);
    linearize_joint(self, &pose, features);
    if (work->starts)
        apply_to_table(joints, block, wrench_less(before, whole_wrench(self, features)),
                       work->starts);

    both v = gather_both(joints, block, joints->velocities);
    solve_joint(self, &v, &(joint_rule){work->rule.inverse_h, 0, 1}, features);
    add_to_sums(self, features);
    scatter_both(joints, block, joints->velocities, v);
}

/* Pins are the commonest, and hinges next. The compiler makes code for each. */
KERNEL void by_features(const group *joints, size_t block,
                        void (*function)(const group *, size_t, unsigned)) {
    const unsigned features = joint_at(joints, block)->features;
    if (features == 0)
        function(joints, block, 0);
    else if (features == (CLAB_HAS_MOTOR | CLAB_HAS_LIMITS))
        function(joints, block, CLAB_HAS_MOTOR | CLAB_HAS_LIMITS);
    else
        function(joints, block, features);
}

KERNEL void solve_joint_block(const group *joints, size_t block) {
    by_features(joints, block, solve_with);
}

KERNEL void relax_joint_block(const group *joints, size_t block) {
    by_features(joints, block, relax_with);
}

/* These work on copies, which the compiler knows that no store to a table changes. */
static void solve_joints(group joints) {
    soft_joints work = *(const soft_joints *)joints.own;
    joints.own = &work;
    sweep(&joints, solve_joint_block);
}

static void relax_joints(group joints, bool last) {
    soft_joints work = *(const soft_joints *)joints.own;
    work.starts = last ? NULL : work.starts;
    joints.own = &work;
    sweep(&joints, relax_joint_block);
}

static void store_joint(const group *joints, size_t block) {
    joint_block *self = joint_at(joints, block);
    store_joint_impulses(joints, block, joint_sums(self));
    scatter_six(joints, block, joint_carry_of(joints), JOINT_CARRY,
                ((const soft_joints *)joints->own)->rule.inverse_h, self->impulses);
}

#endif
