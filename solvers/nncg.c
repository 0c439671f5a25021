/* Nonsmooth nonlinear conjugate gradient, after Silcowitz-Hansen, Niebe and Erleben, "A nonsmooth
 * nonlinear conjugate gradient method for interactive contact force problems", 2010.
 *
 * The change d that a sweep of si makes to the impulses r is taken for a negative gradient, and
 * Fletcher and Reeves' rule makes a direction p of it:
 *
 *     beta = |d|^2 / |d_last|^2        r <- r + beta p        p <- beta p + d
 *
 * If beta > 1 it restarts, with p = 0. An iterate is what a sweep leaves, so it lies in the
 * friction cones. The step and the targets are those of si. */
#include "frozen/operator.h"
#include "shared/conjugate.h"

enum { JOINT_PUSH = RIGID_PARAMETER_COUNT };

typedef struct nncg_joint {
    joint_block joint;
    axes changes[CLAB_JOINT_IMPULSES / 2], directions[CLAB_JOINT_IMPULSES / 2]; /* two rows each */
} nncg_joint;

static void reset_joint(const group *joints, size_t block) {
    nncg_joint *self = (nncg_joint *)joint_at(joints, block);
    for (size_t i = 0; i < CLAB_COUNT_OF(self->changes); i++)
        self->changes[i] = self->directions[i] = (axes){splat(0), splat(0)};
}

/* A joint's term of |d|^2 is the kinetic energy of its change, as a point's nearly is. */
static void iterate_conjugate_joint(const group *joints, size_t block) {
    nncg_joint *self = (nncg_joint *)joint_at(joints, block);
    const nncg_work *work = joints->own;
    joint_block *joint = &self->joint;
    lanes *p = joint->impulses;
    axes starts[CLAB_COUNT_OF(self->changes)];
    for (size_t i = 0; i < CLAB_COUNT_OF(starts); i++) {
        starts[i] = extrapolate(&work->rule, (axes){p[2 * i], p[2 * i + 1]}, self->changes[i],
                                &self->directions[i]);
        p[2 * i] = starts[i].normal;
        p[2 * i + 1] = starts[i].tangent;
    }
    const wrench before = whole_wrench(joint, joint->features);
    solve_rigid_joint(joints, block, joints->velocities);
    for (size_t i = 0; i < CLAB_COUNT_OF(starts); i++)
        self->changes[i] = axes_less((axes){p[2 * i], p[2 * i + 1]}, starts[i]);
    const wrench w = wrench_less(whole_wrench(joint, joint->features), before);
    work->size.terms[block] =
        (joint->inverse_mass_a + joint->inverse_mass_b) * dot2(w.linear, w.linear) +
        joint->inverse_inertia_a * w.angular_a * w.angular_a +
        joint->inverse_inertia_b * w.angular_b * w.angular_b;
}

static clab_status solve_group(const clab_crew *crew) {
    group g, joints;
    nncg_work work = {0}, joint_work = {0};
    CLAB_TRY(open_group(&g, crew, sizeof(nncg_block), TABLES));
    CLAB_TRY(open_total(&work.size, &g, 1));
    g.own = &work;
    load_bodies(&g, TABLES, load_resting_body);
    for_each_block(&g, prepare);
    CLAB_TRY(start_rigid_joints(&g, &joints, sizeof(nncg_joint)));
    if (g.joints) {
        CLAB_TRY(open_total(&joint_work.size, &joints, 2));
        joints.own = &joint_work;
        for_each_block(&joints, reset_joint);
    }

    mark(&g, CLAB_PART_WARM_START);
    if (g.values[WARM_START] != 0)
        sweep(&g, warm_start);

    mark(&g, CLAB_PART_SWEEPS);
    for (int done = 0; iterate_again(&g, done, store); done++) {
        for_each_vector(&g, extrapolate_velocities);
        sweep_joints(&g, iterate_conjugate_joint);
        sweep(&g, iterate);
        const double of_joints = g.joints ? add_up(&joint_work.size, &joints) : 0;
        joint_work.rule = work.rule = conjugate(work.rule, add_up(&work.size, &g) + of_joints);
    }
    finish_rigid(&g, store);
    return CLAB_OK;
}

SOLVER_KERNEL(clab_nncg, solve_group);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {RIGID_PARAMETERS(30), [JOINT_PUSH] =
                                                                      JOINT_PUSH_PARAMETER};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    TUNE_KEEP,
    TUNE_JOINT_PUSH,
};

static void iterate_on_matrix(clab_operator *w, const double *values) {
    (void)values;
    while (clab_operator_continue(w, w->state))
        w->kernel->accelerate(w);
}

/* In 3D the sweeps of pgs solve more problems than those of si, and sooner. */
static clab_status solve_matrix(const double *values, clab_solve *solve, clab_error *error) {
    const bool flat = clab_solve_problem(solve)->dimension == 2;
    const clab_sweeping how = {flat ? CLAB_RULE_COUPLED : CLAB_RULE_ROWS, 1,
                               values[WARM_START] != 0, 0};
    return clab_operator_solve(solve, how, iterate_on_matrix, values, error);
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    const clab_method method = {
        SOLVER_VARIANTS(clab_nncg),
        .solve_matrix = solve_matrix,
        .whole = true,
    };
    needs->joint_push = setup->values[JOINT_PUSH];
    return create_rigid(setup, method, needs, state, error);
}

const clab_solver clab_solver_nncg = {
    .name = "nncg",
    .summary = "nonsmooth nonlinear conjugate gradient over the sweeps of si",
    RIGID_DESCRIPTOR(parameters, create),
    .capabilities = CLAB_TAKES_JOINTS | CLAB_TAKES_3D,
    TUNING("iterations", tunables),
};

#endif
