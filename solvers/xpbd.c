/* Extended position-based dynamics with substeps, after Macklin et al., "Small Steps in Physics
 * Simulation" (2019), and Müller et al., "Detailed Rigid Body Simulation with Extended Position
 * Based Dynamics" (2020).
 *
 * Contacts are found once a step. Each substep of length h predicts the poses, and projects each
 * point once, with no warm start. For a separation C < 0 and a compliance a, the impulse is
 *
 *     l = -C / (h (W + a / h^2)).
 *
 * Static friction takes a point's slip back likewise, up to mu l. A sweep over the velocities then
 * takes the speed of pushing out away again, and applies restitution and dynamic friction.
 *
 * The papers derive a velocity from two poses, which cancels in f32. Here a body's velocity stands
 * for its move in this substep over h, so that a projection changes both, and all else is measured
 * from where the step began. Slip is remembered for as long as a point lasts, not for one substep:
 * what a single sweep leaves of it would add up to creep.
 *
 * A joint is projected at the predicted poses, before the contacts, its locked rows together. */
#include "shared/anchors.h"
#include <contactlab/kit/joint_law.h>
#include <contactlab/kit/shifts.h>
#include <contactlab/kit/tunables.h>

enum { SUBSTEPS, COMPLIANCE, MAX_PUSH, MARGIN, BOUNCE_SPEED, KEEP };

/* Tables of each body: its velocity when the substep began, what a substep adds to that, and its
 * move since the step began. */
enum { STARTS, GAINS, SHIFTS, TABLES };

/* m. The rounding of a depth on a shape some 100 m long. A box rests on an overlap of about g h^2,
 * which is no larger, so this much noise would lift it off and let it slip. */
#define DEPTH_ROUNDING ((real)BY_PRECISION(2e-5, 0))

typedef struct xpbd_work {
    real h, inverse_h, bounce_speed;
    real softness; /* a / h^2 */
    real release;  /* m; how much of a pardoned overlap a substep pushes out */
} xpbd_work;

typedef struct xpbd_point {
    axes offset;    /* separation and slip, less the move since the step began */
    lanes pardoned; /* overlap that the point was found with, and does not resist yet */
    axes mass, sum;
} xpbd_point;

/* The manifold's arms and impulses are those of the running substep. */
typedef struct xpbd_block {
    manifold manifold;
    anchors anchors;
    xpbd_point points[2];
    lanes restitution;
    int point_count;
    bool bounces;
} xpbd_block;

KERNEL xpbd_block *block_at(const group *g, size_t block) {
    return (xpbd_block *)g->blocks + block;
}

KERNEL xpbd_work work_of(const group *g) {
    const double h = g->system->dt / g->values[SUBSTEPS];
    return (xpbd_work){(real)h, (real)(1 / h), (real)g->values[BOUNCE_SPEED],
                       (real)(g->values[COMPLIANCE] / (h * h)), (real)(g->values[MAX_PUSH] * h)};
}

KERNEL void load(const group *g, size_t local, size_t body) {
    load_body(g, local, body);
    table_of(g, GAINS)[local] = table_of(g, SHIFTS)[local] = (row){0};
    add_acceleration(g, body, ((const xpbd_work *)g->own)->h, &table_of(g, GAINS)[local]);
}

/* A point carries the overlap that it resisted, and its slip. Any further overlap arose unseen,
 * and to take it out in one substep would blow a pile apart. */
KERNEL xpbd_point resume_point(lanes found, axes carried) {
    const lanes doubt = minimum(carried.normal, splat(DEPTH_ROUNDING));
    const lanes depth = clamp(carried.normal, found - doubt, found + doubt);
    return (xpbd_point){.offset = {-depth, carried.tangent},
                        .pardoned = maximum(depth - carried.normal, splat(0))};
}

KERNEL void prepare(const group *g, size_t block) {
    xpbd_block *self = block_at(g, block);
    const manifold_details details = load_manifold(g, block, &self->manifold);
    const quad kept = gather((const real *)g->system->point_carry, 4, slots_of(g, block), 1);
    self->points[0] = resume_point(details.depths[0], (axes){kept.x, kept.y});
    self->points[1] = resume_point(details.depths[1], (axes){kept.z, kept.w});
    self->anchors = anchors_of(g, block, &self->manifold);
    self->restitution = details.restitution;
    self->point_count = details.point_count;
    self->bounces = any(details.restitution > 0);
}

KERNEL void predict(const group *g, size_t at) {
    lanes *velocity = (lanes *)g->velocities + at;
    ((lanes *)table_of(g, STARTS))[at] = *velocity;
    *velocity += ((const lanes *)table_of(g, GAINS))[at];
}

/* Separation and slip of a point, once its bodies have moved by `shift`. */
KERNEL axes error_at(xpbd_block *self, const motion *shift, int point) {
    const xpbd_point *p = &self->points[point];
    const axes move = follow_point(&self->anchors, shift, &self->manifold, point);
    return (axes){(p->offset.normal + p->pardoned) + move.normal, p->offset.tangent + move.tangent};
}

KERNEL axes begin_point(xpbd_block *self, const xpbd_work *work, const motion *shift, int point) {
    xpbd_point *p = &self->points[point];
    p->pardoned = maximum(p->pardoned - work->release, splat(0));
    const axes error = error_at(self, shift, point);
    const response w = response_at(&self->manifold, point);
    p->mass = (axes){reciprocal(w.normal + work->softness), reciprocal(w.tangent)};
    return error;
}

KERNEL void project_normal(xpbd_block *self, const xpbd_work *work, motion *v, int point,
                           lanes separation) {
    manifold *m = &self->manifold;
    const lanes closing = separation * work->inverse_h + velocity_at(v, m, point).normal;
    m->impulses[point].normal = self->points[point].mass.normal * maximum(-closing, splat(0));
    push_normal(v, m, point, m->impulses[point].normal);
}

/* Slip that friction cannot take back is for good, and the point forgets it. */
KERNEL void project_friction(xpbd_block *self, const xpbd_work *work, motion *v, int point,
                             lanes slip) {
    manifold *m = &self->manifold;
    xpbd_point *p = &self->points[point];
    const lanes sliding = slip * work->inverse_h + velocity_at(v, m, point).tangent;
    const lanes bound = m->friction * m->impulses[point].normal;
    const lanes sticking = -p->mass.tangent * sliding;
    const lanes impulse = clamp(sticking, -bound, bound);
    p->offset.tangent += work->h * response_at(m, point).tangent * (sticking - impulse);
    m->impulses[point].tangent = impulse;
    push_tangent(v, m, point, impulse);
}

KERNEL void project_points(const group *g, size_t block, int count) {
    xpbd_block *self = block_at(g, block);
    const manifold *m = &self->manifold;
    const motion shift = begin_motion(g, block, m, table_of(g, SHIFTS));
    motion v = begin_motion(g, block, m, g->velocities);
    axes errors[2];
    for (int k = 0; k < count; k++)
        errors[k] = begin_point(self, g->own, &shift, k);
    for (int k = 0; k < count; k++)
        project_normal(self, g->own, &v, k, errors[k].normal);
    for (int k = 0; k < count; k++)
        project_friction(self, g->own, &v, k, errors[k].tangent);
    end_motion(g, block, m, &v, g->velocities);
}

KERNEL void project(const group *g, size_t block) {
    if (block_at(g, block)->point_count == 2)
        project_points(g, block, 2);
    else
        project_points(g, block, 1);
}

KERNEL void move(const group *g, size_t at) {
    ((lanes *)table_of(g, SHIFTS))[at] +=
        ((const xpbd_work *)g->own)->h * ((lanes *)g->velocities)[at];
}

KERNEL void find_rebounds(const group *g, size_t block, lanes rebounds[2]) {
    const xpbd_block *self = block_at(g, block);
    const real least = ((const xpbd_work *)g->own)->bounce_speed;
    const motion before = begin_motion(g, block, &self->manifold, table_of(g, STARTS));
    for (int k = 0; k < 2; k++) {
        const lanes approach = velocity_at(&before, &self->manifold, k).normal;
        rebounds[k] = only(approach < -least, -self->restitution * approach);
    }
}

/* Only a point that was projected has hit, and it can take back no more than it gave. */
KERNEL void settle_normal(xpbd_block *self, motion *v, int point, lanes rebound) {
    manifold *m = &self->manifold;
    xpbd_point *p = &self->points[point];
    const lanes old = m->impulses[point].normal;
    const lanes wanted = p->mass.normal * (rebound - velocity_at(v, m, point).normal);
    const lanes change = only(old > 0, maximum(wanted, -old));
    m->impulses[point].normal = old + change;
    p->sum.normal += old + change;
    push_normal(v, m, point, change);
}

KERNEL void settle_friction(xpbd_block *self, motion *v, int point) {
    const manifold *m = &self->manifold;
    xpbd_point *p = &self->points[point];
    const axes old = m->impulses[point];
    const lanes bound = m->friction * old.normal;
    const lanes impulse =
        clamp(old.tangent - p->mass.tangent * velocity_at(v, m, point).tangent, -bound, bound);
    p->sum.tangent += impulse;
    push_tangent(v, m, point, impulse - old.tangent);
}

KERNEL void settle(const group *g, size_t block) {
    xpbd_block *self = block_at(g, block);
    lanes rebounds[2] = {splat(0), splat(0)};
    if (self->bounces)
        find_rebounds(g, block, rebounds);
    motion v = begin_motion(g, block, &self->manifold, g->velocities);
    settle_normal(self, &v, 0, rebounds[0]);
    if (self->point_count == 2)
        settle_normal(self, &v, 1, rebounds[1]);
    settle_friction(self, &v, 0);
    if (self->point_count == 2)
        settle_friction(self, &v, 1);
    end_motion(g, block, &self->manifold, &v, g->velocities);
}

/* A point that is not there carries zeros, whether its block skipped it or not. */
KERNEL void store(const group *g, size_t block) {
    xpbd_block *self = block_at(g, block);
    const motion shift = begin_motion(g, block, &self->manifold, table_of(g, SHIFTS));
    axes carried[2];
    for (int k = 0; k < 2; k++) {
        const axes error = error_at(self, &shift, k);
        carried[k] = (axes){maximum(-error.normal, splat(0)),
                            only(is_point(-error.normal), error.tangent + 0)};
    }
    store_impulses(g, block, (const axes[]){self->points[0].sum, self->points[1].sum});
    scatter_by_slot(
        g, block, (real *)g->system->point_carry, 4,
        (quad){carried[0].normal, carried[0].tangent, carried[1].normal, carried[1].tangent});
}

KERNEL real substep_of(const group *g) {
    return (real)(g->system->dt / g->values[SUBSTEPS]);
}

static void prepare_joint(const group *joints, size_t block) {
    load_joint(joints, block, substep_of(joints));
    clear_joint_impulses(joint_sums(joint_at(joints, block)));
}

KERNEL quad predicted(quad shift, real h, quad v) {
    return (quad){shift.x + h * v.x, shift.y + h * v.y, shift.z + h * v.z, shift.w};
}

/* The law adds h v to an error, so that is first taken off the error at the predicted pose. */
static void project_joint(const group *joints, size_t block) {
    joint_block *self = joint_at(joints, block);
    const unsigned features = self->features;
    const real h = substep_of(joints);
    const joint_rule at_once = {1 / h, 1 / h, 1};
    const both shift = gather_both(joints, block, table_of(joints, SHIFTS));
    both v = gather_both(joints, block, joints->velocities);
    const joint_pose pose =
        joint_moved(self, (both){predicted(shift.a, h, v.a), predicted(shift.b, h, v.b)}, features);
    linearize_joint(self, &pose, features);
    const triple speed = joint_velocity(self, &v, features), at = self->frame.position;
    self->frame.position = (triple){at.along - h * speed.along, at.across - h * speed.across,
                                    at.angle - h * speed.angle};
    clear_joint_impulses(self->impulses);
    solve_joint(self, &v, &at_once, features);
    add_to_sums(self, features);
    scatter_both(joints, block, joints->velocities, v);
}

static void store_joint(const group *joints, size_t block) {
    store_joint_impulses(joints, block, joint_sums(joint_at(joints, block)));
}

KERNEL void store_body(const group *g, size_t local, size_t body) {
    store_motion(g, local, body, SHIFTS);
}

static clab_status solve_group(const clab_crew *crew) {
    group g, joints;
    CLAB_TRY(open_group(&g, crew, sizeof(xpbd_block), TABLES));
    CLAB_TRY(open_joints(&g, &joints, sizeof(summing_joint), NULL));
    xpbd_work work = work_of(&g);
    g.own = &work;
    load_bodies(&g, TABLES, load);
    for_each_block(&g, prepare);
    for_each_joint_block(&g, prepare_joint);

    mark(&g, CLAB_PART_SWEEPS);
    for (int done = 0; done < g.values[SUBSTEPS]; done++) {
        for_each_vector(&g, predict);
        sweep_joints(&g, project_joint);
        sweep(&g, project);
        for_each_vector(&g, move);
        sweep(&g, settle);
    }

    mark(&g, CLAB_PART_STORE);
    for_each_block(&g, store);
    for_each_joint_block(&g, store_joint);
    for_each_member(&g, store_body);
    return CLAB_OK;
}

SOLVER_KERNEL(clab_xpbd, solve_group);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {
    [SUBSTEPS] = {"substeps", CLAB_PARAMETER_INTEGER, 12, 1, 1e4, "substeps in a step", NULL},
    [COMPLIANCE] = {"compliance", CLAB_PARAMETER_REAL, 0, 0, 1e3,
                    "inverse stiffness of a point, m/N", NULL},
    [MAX_PUSH] = {"max_push", CLAB_PARAMETER_REAL, 3, 0, 1e6,
                  "greatest speed of pushing out the overlap that a point is found with, m/s",
                  NULL},
    [MARGIN] = {"margin", CLAB_PARAMETER_REAL, 0.02, 0, 1e3,
                "keep points across a gap this wide, m", NULL},
    [BOUNCE_SPEED] = {"bounce_speed", CLAB_PARAMETER_REAL, 1, 0, 1e6,
                      "slower impacts do not bounce, m/s", NULL},
    [KEEP] = KEEP_PARAMETER(0),
};

static const clab_tunable tunables[] = {
    {"compliance", 0, 1e-5, CLAB_SCALE_LOG},
    TUNE_MAX_PUSH,
    TUNE_MARGIN,
    TUNE_KEEP,
};

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    const clab_method method = {SOLVER_VARIANTS(clab_xpbd), .moves_bodies = true};
    needs->margin = setup->values[MARGIN];
    needs->keep = setup->values[KEEP];
    needs->point_carry = 2 * clab_real_size(setup->execution.precision);
    return clab_host_create(setup, &method, state, error);
}

const clab_solver clab_solver_xpbd = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "xpbd",
    .summary = "extended position-based dynamics with substeps",
    .parameters = parameters,
    .parameter_count = CLAB_COUNT_OF(parameters),
    .create = create,
    .destroy = clab_host_destroy,
    .step = clab_host_step,
    .capabilities = CLAB_TAKES_JOINTS,
    TUNING("substeps", tunables),
};

#endif
