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
#include "shared/conjugate.h"
#include "shared/slices.h"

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

#if CLAB_REAL_BITS == 64

static void iterate_slices(const slices *matrix, clab_solve *solve) {
    axes *changes = matrix->own;
    axes *directions = changes + matrix->count;
    conjugation rule = {0};
    while (slices_continue(matrix, solve)) {
        for (size_t at = 0; at < matrix->count; at++)
            matrix->impulses[at] =
                extrapolate(&rule, matrix->impulses[at], changes[at], &directions[at]);
        rule = conjugate(rule, sweep_slices(matrix, changes));
    }
}

static clab_status solve_matrix(const double *values, clab_solve *solve, clab_error *error) {
    slices matrix = {0};
    const clab_status status =
        open_slices(&matrix, solve, values[WARM_START] != 0, 2 * sizeof(axes), error);
    if (status == CLAB_OK)
        iterate_slices(&matrix, solve);
    close_slices(&matrix);
    return status;
}

#endif

typedef clab_matrix_solver *matrix_kernel;
CLAB_DECLARE_VARIANTS(matrix_kernel, clab_nncg_matrix);
const matrix_kernel CLAB_KERNEL(clab_nncg_matrix) = BY_PRECISION(NULL, solve_matrix);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {RIGID_PARAMETERS(30), [JOINT_PUSH] =
                                                                      JOINT_PUSH_PARAMETER};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    TUNE_KEEP,
    TUNE_JOINT_PUSH,
};

/* The kernel of a bare matrix is in double, whatever the precision. */
static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    static const matrix_kernel *const matrix_variants[] = CLAB_VARIANTS(clab_nncg_matrix);
    const size_t width = setup->execution.isa == CLAB_ISA_SCALAR ? 0 : setup->execution.isa;
    const clab_method method = {
        SOLVER_VARIANTS(clab_nncg),
        .solve_matrix = *matrix_variants[2 * width + 1],
        .whole = true,
    };
    needs->joint_push = setup->values[JOINT_PUSH];
    return create_rigid(setup, method, needs, state, error);
}

const clab_solver clab_solver_nncg = {
    .name = "nncg",
    .summary = "nonsmooth nonlinear conjugate gradient over the sweeps of si",
    RIGID_DESCRIPTOR(parameters, create),
    .capabilities = CLAB_TAKES_JOINTS,
    TUNING("iterations", tunables),
};

#endif
