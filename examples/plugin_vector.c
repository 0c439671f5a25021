/* A whole solver on the vector path: sequential impulses, with the bits and the speed of si.
 *
 *     contactlab-cc plugin_vector.c -o mine.so
 *     contactlab compare pyramid:20 --plugin mine.so --solver vector-si --solver si
 *
 * A block is one manifold in each lane. docs/vector.md explains the kit. */
#include <contactlab/kit/point.h>
#include <contactlab/kit/rigid.h>

KERNEL void prepare(const group *g, size_t block) {
    rigid_block *self = (rigid_block *)g->blocks + block;
    lanes targets[2];
    self->point_count = load_rigid(g, block, &self->manifold, targets);
    for (int k = 0; k < self->point_count; k++)
        self->points[k] = prepare_point(&self->manifold, k, targets[k]);
}

KERNEL void warm_start(const group *g, size_t block) {
    apply_impulses(g, block, &((rigid_block *)g->blocks)[block].manifold, g->velocities);
}

/* The method. A point's new impulse l brings its velocity v to the target u: l += W^-1 (u - v).
 * If that takes |lt| > mu ln it slides instead, and if it would have to pull it lets go. */
KERNEL void update(motion *bodies, manifold *m, int k, const rigid_point *p) {
    const axes l = m->impulses[k], v = velocity_at(bodies, m, k);
    const lanes mu = m->friction, miss = p->target - v.normal;
    const axes stick = {l.normal + (p->mass.normal * miss - p->mass.cross * v.tangent),
                        l.tangent + (p->mass.cross * miss - p->mass.tangent * v.tangent)};
    const lanes need = miss + (p->response_normal * l.normal + p->response_cross * l.tangent);
    const mask forward = stick.tangent > 0, slides = absolute(stick.tangent) > mu * stick.normal;
    const lanes slide = need * choose(forward, p->sliding_mass[0], p->sliding_mass[1]);
    m->impulses[k] =
        (axes){only(need > 0, choose(slides, slide, stick.normal)),
               only(need > 0, choose(slides, slide * choose(forward, mu, -mu), stick.tangent))};
    push(bodies, m, k, axes_less(m->impulses[k], l));
}

KERNEL void iterate(const group *g, size_t block) {
    rigid_block *self = (rigid_block *)g->blocks + block;
    motion bodies = begin_motion(g, block, &self->manifold, g->velocities);
    update(&bodies, &self->manifold, 0, &self->points[0]);
    if (self->point_count == 2)
        update(&bodies, &self->manifold, 1, &self->points[1]);
    end_motion(g, block, &self->manifold, &bodies, g->velocities);
}

KERNEL void store(const group *g, size_t block) {
    store_impulses(g, block, ((rigid_block *)g->blocks)[block].manifold.impulses);
}

static clab_status solve_group(const clab_crew *crew) {
    group g, joints;
    CLAB_TRY(open_group(&g, crew, sizeof(rigid_block), 0));
    load_bodies(&g, 0, load_body);
    for_each_block(&g, prepare);
    CLAB_TRY(start_rigid_joints(&g, &joints, sizeof(joint_block)));
    sweep(&g, warm_start);
    mark(&g, CLAB_PART_SWEEPS);
    for (int done = 0; iterate_again(&g, done, store); done++) {
        sweep_joints(&g, iterate_joint);
        sweep(&g, iterate);
    }
    finish_rigid(&g, store);
    return CLAB_OK;
}

SOLVER_KERNEL(vector_si, solve_group);

#if CLAB_PRIMARY_VARIANT /* the rest is compiled once */

enum { JOINT_PUSH = RIGID_PARAMETER_COUNT };
static const clab_parameter parameters[] = {RIGID_PARAMETERS(30), JOINT_PUSH_PARAMETER};
static const clab_tunable tunables[] = {TUNE_TARGETS, TUNE_KEEP, TUNE_JOINT_PUSH};

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    needs->joint_push = setup->values[JOINT_PUSH];
    return create_rigid(setup, (clab_method){SOLVER_VARIANTS(vector_si)}, needs, state, error);
}

static const clab_solver solver = {
    .name = "vector-si",
    .summary = "sequential impulses in vector lanes, as a plug-in",
    RIGID_DESCRIPTOR(parameters, create),
    .capabilities = CLAB_TAKES_JOINTS,
    TUNING("iterations", tunables),
};

EXPORT_SOLVERS(&solver)

#endif
