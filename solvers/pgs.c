/* Projected Gauss-Seidel on the assembled complementarity problem, with over-relaxation.
 *
 * It assembles W = J M^-1 J^T and q = J v - u, and sweeps the rows:
 *
 *     l_i <- project(l_i - omega (W l + q)_i / W_ii)
 *
 * with normal rows onto [0, inf) and friction rows onto +-mu ln. Velocities change once, at the
 * end. The step and the targets u are those of si.
 *
 * Joints are not in the matrix. Their rows are swept on the bodies' velocities, before the
 * contacts', and what they change goes into q. */
#include "frozen/operator.h"
#include "shared/delassus.h"
#include <contactlab/kit/rigid.h>

enum { OMEGA = RIGID_PARAMETER_COUNT, TOLERANCE, JOINT_PUSH };

/* With joints, a table of each body: its velocity with the contacts' impulses too. */
enum { WITH_CONTACTS, TABLES };

typedef struct pgs_block {
    lanes own[ROWS][ROWS];
    lanes q[ROWS];
    lanes step[ROWS]; /* omega / W_ii */
    manifold manifold;
    lanes targets[2];
    int point_count;
} pgs_block;

/* Of one thread. */
typedef struct pgs_work {
    delassus matrix;
    lanes largest_change; /* of a row's velocity by its own update, in this sweep */
} pgs_work;

KERNEL pgs_block *block_at(const group *g, size_t block) {
    return (pgs_block *)g->blocks + block;
}

KERNEL const delassus *matrix_of(const group *g) {
    return &((const pgs_work *)g->own)->matrix;
}

KERNEL void find_q(const group *g, size_t block) {
    pgs_block *self = block_at(g, block);
    const motion v = begin_motion(g, block, &self->manifold, g->velocities);
    for (size_t k = 0; k < 2; k++) {
        const axes velocity = velocity_at(&v, &self->manifold, (int)k);
        self->q[2 * k] = velocity.normal - self->targets[k];
        self->q[2 * k + 1] = velocity.tangent;
    }
}

KERNEL void prepare(const group *g, size_t block) {
    pgs_block *self = block_at(g, block);
    self->point_count = load_rigid(g, block, &self->manifold, self->targets);
    find_q(g, block);
    publish_block(matrix_of(g), block, &self->manifold);
}

KERNEL void assemble(const group *g, size_t block) {
    pgs_block *self = block_at(g, block);
    assemble_block(matrix_of(g), g, block, self->own);
    for (int i = 0; i < ROWS; i++)
        self->step[i] = (real)g->values[OMEGA] * reciprocal(self->own[i][i]);
}

KERNEL void iterate_rows(const group *g, size_t block, int rows) {
    pgs_block *self = block_at(g, block);
    pgs_work *work = g->own;
    axes *impulses = self->manifold.impulses;
    lanes l[ROWS] = {impulses[0].normal, impulses[0].tangent, impulses[1].normal,
                     impulses[1].tangent};
    lanes sums[ROWS] = {self->q[0], self->q[1], self->q[2], self->q[3]};
    add_neighbours(&work->matrix, block, rows, sums);
#pragma GCC unroll 4
    for (int i = 0; i < rows; i++) {
        const lanes *w = self->own[i];
        const lanes velocity =
            sums[i] + ((w[0] * l[0] + w[1] * l[1]) + (w[2] * l[2] + w[3] * l[3]));
        const lanes trial = l[i] - self->step[i] * velocity;
        const lanes bound = self->manifold.friction * l[i - i % 2];
        const lanes projected = i % 2 ? clamp(trial, -bound, bound) : maximum(trial, splat(0));
        work->largest_change = maximum(absolute(projected - l[i]) * w[i], work->largest_change);
        l[i] = projected;
    }
    impulses[0] = (axes){l[0], l[1]};
    impulses[1] = (axes){l[2], l[3]};
    set_impulses(&work->matrix, block, impulses);
}

KERNEL void iterate(const group *g, size_t block) {
    if (block_at(g, block)->point_count == 2)
        iterate_rows(g, block, 4);
    else
        iterate_rows(g, block, 2);
}

KERNEL void copy_velocities(const group *g, size_t at) {
    ((lanes *)table_of(g, WITH_CONTACTS))[at] = ((const lanes *)g->velocities)[at];
}

KERNEL void add_contacts(const group *g, size_t block) {
    apply_impulses(g, block, &block_at(g, block)->manifold, table_of(g, WITH_CONTACTS));
}

static void iterate_beside_matrix(const group *joints, size_t block) {
    const joint_block *self = joint_at(joints, block);
    const wrench before = whole_wrench(self, self->features);
    solve_rigid_joint(joints, block, table_of(joints, WITH_CONTACTS));
    const wrench change = wrench_less(whole_wrench(self, self->features), before);
    apply_to_table(joints, block, change, joints->velocities);

    both alone = {0};
    apply_wrench(self, &alone, change);
    const triple speed = joint_velocity(self, &alone, self->features);
    lanes *largest = joints->own;
    *largest = maximum(maximum(absolute(speed.along), absolute(speed.across)),
                       maximum(absolute(speed.angle), *largest));
}

/* Returns the largest change of a velocity. */
static lanes iterate_joints(group g) {
    lanes largest = splat(0);
    group joints = *g.joints;
    joints.own = &largest;
    for_each_vector(&g, copy_velocities);
    visit_stages(&g, add_contacts, true);
    sweep(&joints, iterate_beside_matrix);
    for_each_block(&g, find_q);
    return largest;
}

KERNEL bool has_settled(const group *g, const pgs_work *work) {
    const real tolerance = (real)g->values[TOLERANCE];
    return tolerance > 0 && !g->system->frozen &&
           !clab_crew_any(g->crew, any(work->largest_change > tolerance));
}

KERNEL void update_velocities(const group *g, size_t block) {
    apply_impulses(g, block, &block_at(g, block)->manifold, g->velocities);
}

KERNEL void store(const group *g, size_t block) {
    store_impulses(g, block, block_at(g, block)->manifold.impulses);
}

static clab_status solve_group(const clab_crew *crew) {
    group g, joints;
    pgs_work work;
    CLAB_TRY(open_group(&g, crew, sizeof(pgs_block), TABLES));
    CLAB_TRY(open_delassus(&work.matrix, &g));
    g.swept_bytes = g.block_count * sizeof(pgs_block) + swept_matrix_bytes(&work.matrix, &g);
    g.own = &work;
    load_bodies(&g, 0, load_body);
    for_each_block(&g, prepare);
    for_each_block(&g, assemble);
    CLAB_TRY(start_rigid_joints(&g, &joints, sizeof(joint_block)));

    mark(&g, CLAB_PART_SWEEPS);
    for (int done = 0; iterate_again(&g, done, store); done++) {
        work.largest_change = g.joints ? iterate_joints(g) : splat(0);
        sweep(&g, iterate);
        if (has_settled(&g, &work))
            break;
    }
    mark(&g, CLAB_PART_STORE);
    sweep(&g, update_velocities);
    finish_rigid(&g, store);
    return CLAB_OK;
}

SOLVER_KERNEL(clab_pgs, solve_group);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {
    RIGID_PARAMETERS(30),
    [OMEGA] = {"omega", CLAB_PARAMETER_REAL, 1, 0.01, 1.99, "over-relaxation factor", NULL},
    [TOLERANCE] = {"tolerance", CLAB_PARAMETER_REAL, 0, 0, 1e6,
                   "end a step's sweeps once no row changes by more, m/s; 0 never does", NULL},
    [JOINT_PUSH] = JOINT_PUSH_PARAMETER,
};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    TUNE_KEEP,
    {"omega", 0.5, 1.9, CLAB_SCALE_LINEAR},
    TUNE_JOINT_PUSH,
};

static clab_status solve_matrix(const double *values, clab_solve *solve, clab_error *error) {
    const clab_sweeping how = {CLAB_RULE_ROWS, values[OMEGA], values[WARM_START] != 0, 0};
    return clab_operator_solve(solve, how, NULL, values, error);
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    const clab_method method = {
        SOLVER_VARIANTS(clab_pgs),
        .solve_matrix = solve_matrix,
        .whole = setup->values[TOLERANCE] > 0,
    };
    needs->joint_push = setup->values[JOINT_PUSH];
    return create_rigid(setup, method, needs, state, error);
}

const clab_solver clab_solver_pgs = {
    .name = "pgs",
    .summary = "projected Gauss-Seidel on the assembled LCP, with over-relaxation",
    RIGID_DESCRIPTOR(parameters, create),
    .capabilities = CLAB_TAKES_JOINTS | CLAB_TAKES_3D,
    TUNING("iterations", tunables),
};

#endif
