/* Projected Jacobi with mass splitting, after Tonge, Benevolenski and Voroshilov, "Mass splitting
 * for jitter-free parallel rigid body simulation", 2012.
 *
 * A body with n manifolds is split into n parts, each with 1/n of its mass and all its velocity.
 * An iteration solves every manifold on its own two parts, as si would, and then gives each body
 * the mean velocity of its parts. That mean is what the new impulses do to the whole body. The step
 * and the targets are those of si. */
#include "frozen/operator.h"
#include "shared/splitting.h"
#include <contactlab/kit/rigid.h>

enum { OLD_VELOCITIES = SPLIT_MASSES, TABLES }; /* the masses are used up by then */

typedef struct jacobi_block {
    rigid_block parts; /* holds the impulses */
    manifold whole;
} jacobi_block;

KERNEL jacobi_block *block_at(const group *g, size_t block) {
    return (jacobi_block *)g->blocks + block;
}

KERNEL void prepare(const group *g, size_t block) {
    jacobi_block *self = block_at(g, block);
    lanes targets[2];
    self->parts.point_count = load_rigid(g, block, &self->whole, targets);
    for (int k = 0; k < 2; k++)
        self->parts.points[k].target = targets[k];
}

KERNEL void warm_start(const group *g, size_t block) {
    claim_masses(g, block, &block_at(g, block)->whole);
    apply_impulses(g, block, &block_at(g, block)->whole, g->velocities);
}

KERNEL void split(const group *g, size_t block) {
    rigid_block *parts = &block_at(g, block)->parts;
    parts->manifold = split_manifold(g, block, block_at(g, block)->whole);
    for (int k = 0; k < parts->point_count; k++)
        parts->points[k] = prepare_point(&parts->manifold, k, parts->points[k].target);
}

KERNEL void remember_velocities(const group *g, size_t vector) {
    ((lanes *)table_of(g, OLD_VELOCITIES))[vector] = ((const lanes *)g->velocities)[vector];
}

KERNEL void solve_on_parts(jacobi_block *self, motion *parts, motion *whole, int point) {
    manifold *m = &self->parts.manifold;
    const axes old = m->impulses[point];
    solve_coupled(parts, m, point, &self->parts.points[point]);
    push(whole, &self->whole, point, axes_less(m->impulses[point], old));
}

/* The colours only fix the order in which a body's impulses are added. */
KERNEL void iterate(const group *g, size_t block) {
    jacobi_block *self = block_at(g, block);
    motion parts = begin_motion(g, block, &self->whole, table_of(g, OLD_VELOCITIES));
    motion whole = begin_motion(g, block, &self->whole, g->velocities);
    solve_on_parts(self, &parts, &whole, 0);
    if (self->parts.point_count == 2)
        solve_on_parts(self, &parts, &whole, 1);
    end_motion(g, block, &self->whole, &whole, g->velocities);
}

KERNEL void store(const group *g, size_t block) {
    store_impulses(g, block, block_at(g, block)->parts.manifold.impulses);
}

static clab_status solve_group(const clab_crew *crew) {
    group g;
    CLAB_TRY(open_group(&g, crew, sizeof(jacobi_block), TABLES));
    load_bodies(&g, TABLES, load_unsplit_body);
    for_each_block(&g, prepare);

    mark(&g, CLAB_PART_WARM_START);
    sweep(&g, warm_start);
    for_each_block(&g, split);

    mark(&g, CLAB_PART_SWEEPS);
    for (int done = 0; iterate_again(&g, done, store); done++) {
        for_each_vector(&g, remember_velocities);
        sweep(&g, iterate);
    }
    finish_rigid(&g, store);
    return CLAB_OK;
}

SOLVER_KERNEL(clab_jacobi, solve_group);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {RIGID_PARAMETERS(60)};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    TUNE_KEEP,
};

/* Solving with n times a point's block of W is solving for 1/n of its velocity. */
static void iterate_on_matrix(clab_operator *w, const double *values) {
    (void)values;
    const size_t rows = w->problem->dimension;
    double *velocities = clab_operator_vector(w, 0), *shares = clab_operator_vector(w, 1);
    for (size_t i = 0; i < w->rows; i++)
        shares[i] = 1 / clab_split_count(w, i / rows);
    while (clab_operator_continue(w, w->state)) {
        w->kernel->multiply(w, w->state, w->problem->q, velocities);
        for (size_t i = 0; i < w->rows; i++)
            velocities[i] *= shares[i];
        w->kernel->relax(w, velocities);
    }
}

static clab_status solve_matrix(const double *values, clab_solve *solve, clab_error *error) {
    const clab_sweeping how = {CLAB_RULE_COUPLED, 1, values[WARM_START] != 0, 2};
    return clab_operator_solve(solve, how, iterate_on_matrix, values, error);
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    const clab_method method = {
        SOLVER_VARIANTS(clab_jacobi),
        .solve_matrix = solve_matrix,
    };
    return create_rigid(setup, method, needs, state, error);
}

const clab_solver clab_solver_jacobi = {
    .name = "jacobi",
    .summary = "projected Jacobi with mass splitting",
    RIGID_DESCRIPTOR(parameters, create),
    .capabilities = CLAB_TAKES_3D,
    .why_no_joints = "it splits masses among contact points only. si is its Gauss-Seidel form",
    TUNING("iterations", tunables),
};

#endif
