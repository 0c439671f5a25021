/* Sequential impulses, after roodni's article on 2D collision response and its demo,
 * https://roodni.github.io/rigidbody/.
 *
 * Bodies move by explicit Euler before contacts are found. Then each iteration visits each point
 * and solves its normal and friction impulse together, exactly, for the target u:
 *
 *     vn' = vn + Wn ln + Wnt lt        vt' = vt + Wnt ln + Wt lt
 *
 * It sticks, with vn' = u and vt' = 0, unless that takes |lt| > mu ln. Then it slides, with
 * lt = +-mu ln. friction=split is the textbook's two scalar solves instead. */
#include "frozen/operator.h"

#include <contactlab/kit/point.h>
#include <contactlab/kit/rigid.h>

enum { FRICTION = RIGID_PARAMETER_COUNT, JOINT_PUSH };
enum { COUPLED, SPLIT };

KERNEL rigid_block *block_at(const group *g, size_t block) {
    return (rigid_block *)g->blocks + block;
}

KERNEL void prepare(const group *g, size_t block) {
    rigid_block *self = block_at(g, block);
    lanes targets[2];
    self->point_count = load_rigid(g, block, &self->manifold, targets);
    for (int k = 0; k < self->point_count; k++) {
        self->points[k] = prepare_point(&self->manifold, k, targets[k]);
        if (g->values[FRICTION] == SPLIT) {
            const response w = response_at(&self->manifold, k);
            self->points[k].mass =
                (response){reciprocal(w.normal), reciprocal(w.tangent), splat(0)};
        }
    }
}

KERNEL void warm_start(const group *g, size_t block) {
    apply_impulses(g, block, &block_at(g, block)->manifold, g->velocities);
}

/* Here a point's mass holds the reciprocals of W's diagonal. */
KERNEL void solve_split(motion *v, manifold *m, int point, const rigid_point *p) {
    const axes old = m->impulses[point];
    const lanes miss = p->target - velocity_at(v, m, point).normal;
    const lanes normal = maximum(old.normal + p->mass.normal * miss, splat(0));
    push_normal(v, m, point, normal - old.normal);

    const lanes bound = m->friction * normal;
    const lanes slip = velocity_at(v, m, point).tangent;
    const lanes tangent = clamp(old.tangent - p->mass.tangent * slip, -bound, bound);
    push_tangent(v, m, point, tangent - old.tangent);
    m->impulses[point] = (axes){normal, tangent};
}

typedef void point_function(motion *v, manifold *m, int point, const rigid_point *p);

KERNEL void solve_block(const group *g, size_t block, point_function *solve_point) {
    rigid_block *self = block_at(g, block);
    motion v = begin_motion(g, block, &self->manifold, g->velocities);
    solve_point(&v, &self->manifold, 0, &self->points[0]);
    if (self->point_count == 2)
        solve_point(&v, &self->manifold, 1, &self->points[1]);
    end_motion(g, block, &self->manifold, &v, g->velocities);
}

KERNEL void iterate_coupled(const group *g, size_t block) {
    solve_block(g, block, solve_coupled);
}

KERNEL void iterate_split(const group *g, size_t block) {
    solve_block(g, block, solve_split);
}

KERNEL void store(const group *g, size_t block) {
    store_impulses(g, block, block_at(g, block)->manifold.impulses);
}

static clab_status solve_group(const clab_crew *crew) {
    group g, joints;
    CLAB_TRY(open_group(&g, crew, sizeof(rigid_block), 0));
    load_bodies(&g, 0, load_body);
    for_each_block(&g, prepare);
    CLAB_TRY(start_rigid_joints(&g, &joints, sizeof(joint_block)));

    mark(&g, CLAB_PART_WARM_START);
    if (g.values[WARM_START] != 0)
        sweep(&g, warm_start);

    mark(&g, CLAB_PART_SWEEPS);
    for (int done = 0; iterate_again(&g, done, store); done++) {
        sweep_joints(&g, iterate_joint);
        if (g.values[FRICTION] == SPLIT)
            sweep(&g, iterate_split);
        else
            sweep(&g, iterate_coupled);
    }
    finish_rigid(&g, store);
    return CLAB_OK;
}

SOLVER_KERNEL(clab_si, solve_group);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {
    RIGID_PARAMETERS(30),
    [FRICTION] = {"friction", CLAB_PARAMETER_CHOICE, COUPLED, 0, 0,
                  "solve a point's two impulses together, or one after the other", "coupled|split"},
    [JOINT_PUSH] = JOINT_PUSH_PARAMETER,
};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    TUNE_KEEP,
    {"friction", COUPLED, SPLIT, CLAB_SCALE_LINEAR},
    TUNE_JOINT_PUSH,
};

static clab_status solve_matrix(const double *values, clab_solve *solve, clab_error *error) {
    const clab_sweeping how = {values[FRICTION] == SPLIT ? CLAB_RULE_ROWS : CLAB_RULE_COUPLED, 1,
                               values[WARM_START] != 0, 0};
    return clab_operator_solve(solve, how, NULL, values, error);
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    const clab_method method = {
        SOLVER_VARIANTS(clab_si),
        .solve_matrix = solve_matrix,
    };
    needs->joint_push = setup->values[JOINT_PUSH];
    return create_rigid(setup, method, needs, state, error);
}

const clab_solver clab_solver_si = {
    .name = "si",
    .summary = "sequential impulses with warm start and coupled friction",
    RIGID_DESCRIPTOR(parameters, create),
    .capabilities = CLAB_TAKES_JOINTS | CLAB_TAKES_3D,
    TUNING("iterations", tunables),
};

const clab_solver clab_solver_si_cold = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "si-cold",
    .summary = "sequential impulses that start every step from zero",
    .base = &clab_solver_si,
    .preset = "warm_start=false",
};

#endif
