/* The joints of a rigid solver, for a step and a frozen problem alike. They are linearised once.
 * Their targets take out the share `joint_push` of each error (Baumgarte, 1972).
 *
 * A warm start repeats that push too. In a mode that the sweeps hardly reach, such as the sag of a
 * long chain, the pushes add up and the mode grows. So a step's warm start leaves the same share
 * out. */
#ifndef CONTACTLAB_KIT_RIGID_JOINTS_H
#define CONTACTLAB_KIT_RIGID_JOINTS_H

#include <contactlab/kit/joint_law.h>
#include <contactlab/kit/rigid_parameters.h>

KERNEL joint_rule rigid_rule(const group *joints) {
    const double inverse_dt = 1 / joints->system->dt;
    return (joint_rule){(real)inverse_dt, (real)(joints->system->joint_push * inverse_dt), 1};
}

static inline void prepare_rigid_joint(const group *joints, size_t block) {
    joint_block *self = joint_at(joints, block);
    load_joint(joints, block, (real)joints->system->dt);
    linearize_joint(self, &self->found, self->features);
    const double kept = joints->system->frozen ? 1 : 1 - joints->system->joint_push;
    load_joint_impulses(joints, block, (real)(joints->values[WARM_START] * kept));
}

static inline void warm_start_joint(const group *joints, size_t block) {
    const joint_block *self = joint_at(joints, block);
    apply_to_table(joints, block, whole_wrench(self, self->features), joints->velocities);
}

/* On any table of velocities. */
KERNEL void solve_rigid_joint(const group *joints, size_t block, row *table) {
    joint_block *self = joint_at(joints, block);
    const joint_rule rule = rigid_rule(joints);
    both v = gather_both(joints, block, table);
    solve_joint(self, &v, &rule, self->features);
    scatter_both(joints, block, table, v);
}

static inline void iterate_joint(const group *joints, size_t block) {
    solve_rigid_joint(joints, block, joints->velocities);
}

static inline void store_rigid_joint(const group *joints, size_t block) {
    store_joint_impulses(joints, block, joint_at(joints, block)->impulses);
}

/* Opens, prepares and warm starts them. Call it once the contacts have their targets, which depend
 * on the velocities before any impulse. */
KERNEL clab_status start_rigid_joints(group *g, group *joints, size_t block_bytes) {
    CLAB_TRY(open_joints(g, joints, block_bytes, NULL));
    for_each_joint_block(g, prepare_rigid_joint);
    sweep_joints(g, warm_start_joint);
    return CLAB_OK;
}

#endif
