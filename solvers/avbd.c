/* Augmented vertex block descent, after Chris Giles, Elie Diaz and Cem Yuksel, "Augmented Vertex
 * Block Descent" (ACM Transactions on Graphics 44(4), 2025).
 *
 * A step is implicit Euler as a minimisation, with the contacts as an augmented Lagrangian. They
 * are linearised once a step, so we divide the paper's positions by dt. The unknown d is what the
 * contacts add to a body's velocity, a multiplier l is an impulse, and a penalty k is a mass: the
 * paper's stiffness times dt^2. With the error C = J (v + a dt + d) - u of each row:
 *
 *     p = clamp(l - k C)                                to p >= 0, or to the friction bound
 *     d += (M + sum k J^T J)^-1 (sum J^T p - M d)       for each body in turn
 *     l = p;  k += beta m |C| dt unless p is clamped    for each row, of mass m
 *
 * In the matrix a clamped row has the least stiffness with which no step overshoots: the whole of k
 * for a normal row, as in the authors' demo, and k p / (l - k C) for a friction row.
 *
 * The rest is ours. Penalties are measured in the contact's mass, grow by a limited factor, and go
 * back to the least when the load is gone. The target u has a bounce in it. And a loose island is
 * one last block, which restores its momentum. */
#include "avbd/joints.h"
#include "shared/body_order.h"
#include "shared/momentum.h"
#include <contactlab/kit/manifold.h>
#include <contactlab/kit/target.h>
#include <contactlab/kit/tunables.h>

enum { ITERATIONS, PENALTY, BETA, MAX_GROWTH, ALPHA, GAMMA, SLOP, MAX_PUSH, MARGIN, KEEP };

/* The group's velocities are v + a dt. This table is d. */
enum { CHANGES, TABLES };

/* A point's carry is two quads. The first is its multipliers and penalties; between steps the
 * multipliers are forces, which suit any next dt. The second is C at d = 0 for this step's ranks,
 * then its approach (see target.h) and how far it has slipped while it should have stuck. */
enum { CARRY_DUAL = 0, CARRY_MEMORY = 4, POINT_CARRY = 8, PAIR_CARRY = 2 * POINT_CARRY };

/* In contact masses. Beyond it f32 loses a body's own mass beside the penalty. */
#define STIFFEST ((real)1e6)

typedef struct avbd {
    void *host;
    const clab_system *system; /* of the running step */
    clab_body_order order;
    clab_velocity *changes; /* d of each body */
} avbd;

/* A group's part of the order. */
typedef struct avbd_work {
    const avbd *solver;
    size_t first_stage, end_stage, first_rank;
    struct rank *ranks;
    group joint_ranks; /* as blocks of joints, from the first_joint_rank on */
    size_t first_joint_rank;
    real dt;
    real recovery; /* 1 - alpha */
} avbd_work;

typedef struct dual {
    axes multiplier, penalty;
} dual;

typedef struct avbd_point {
    axes free_error; /* C at d = 0 */
    axes mass;       /* 0 where there is no point */
    lanes approach, slip;
} avbd_point;

typedef struct avbd_block {
    manifold manifold;
    avbd_point points[2];
    int point_count;
} avbd_block;

/* A rank of the order: a contact of each body of a batch, turned so that this body is body b. */
typedef struct rank {
    lanes2 normal;
    lanes friction;
    arms arms[2];
    axes free_errors[2];
    int point_count;
} rank;

KERNEL avbd_block *block_at(const group *g, size_t block) {
    return (avbd_block *)g->blocks + block;
}

KERNEL const avbd_work *work_of(const group *g) {
    return g->own;
}

KERNEL const int32_t *rank_run(const group *g, size_t index, size_t run) {
    return work_of(g)->solver->order.ranks + (index * CLAB_RANK_RUNS + run) * LANES;
}

KERNEL rank *rank_at(const group *g, size_t index) {
    return work_of(g)->ranks + (index - work_of(g)->first_rank);
}

KERNEL real *carry_of(const group *g, int point, int part) {
    return (real *)g->system->point_carry + (ptrdiff_t)point * POINT_CARRY + part;
}

KERNEL dual load_dual(const group *g, const int32_t *slots, int point) {
    const quad kept = gather(carry_of(g, point, CARRY_DUAL), PAIR_CARRY, slots, 1);
    return (dual){{kept.x, kept.y}, {kept.z, kept.w}};
}

static void store_dual(const group *g, size_t block, int point, const dual *d) {
    scatter_by_slot(
        g, block, carry_of(g, point, CARRY_DUAL), PAIR_CARRY,
        (quad){d->multiplier.normal, d->multiplier.tangent, d->penalty.normal, d->penalty.tangent});
}

static void store_memory(const group *g, size_t block, int point) {
    const avbd_point *p = &block_at(g, block)->points[point];
    scatter_by_slot(g, block, carry_of(g, point, CARRY_MEMORY), PAIR_CARRY,
                    (quad){p->free_error.normal, p->free_error.tangent, p->approach, p->slip});
}

/* The first guess: a body's carry is the share of its acceleration that contacts last held back. */
KERNEL void load(const group *g, size_t local, size_t body) {
    const clab_bodies *bodies = g->system->bodies;
    load_body(g, local, body);
    const row gain = {g->properties[local][2], g->properties[local][3], 0, 0};
    g->velocities[local] += gain + (row){0, 0, (real)(bodies->alpha[body] * g->system->dt), 0};
    table_of(g, CHANGES)[local] = -(real)((const double *)bodies->carry)[body] * gain;
}

/* A step takes back the share 1 - alpha of an overlap, and may close the whole of a gap. */
KERNEL lanes target_of(const group *g, target_point point) {
    const target_rule rule = {1 / work_of(g)->dt, 0, (real)g->values[MAX_PUSH], true};
    const lanes excess = maximum(point.depth - (real)g->values[SLOP], splat(0));
    point.depth = minimum(point.depth, work_of(g)->recovery * excess);
    return target_velocity(&rule, point);
}

KERNEL lanes starting_penalty(const group *g, lanes last, lanes mass) {
    return clamp((real)g->values[GAMMA] * last, (real)g->values[PENALTY] * mass, STIFFEST * mass);
}

/* A stiff point that bears no load would only drag its bodies towards their first guess. */
KERNEL dual warm_start(const group *g, dual last, axes mass) {
    const mask loaded = (last.multiplier.normal > 0) & (mass.normal > 0);
    const real kept = (real)(g->values[ALPHA] * g->values[GAMMA] * g->system->dt);
    return (dual){
        {only(loaded, kept * last.multiplier.normal), only(loaded, kept * last.multiplier.tangent)},
        {starting_penalty(g, only(loaded, last.penalty.normal), mass.normal),
         starting_penalty(g, only(loaded, last.penalty.tangent), mass.tangent)}};
}

KERNEL void prepare_point(const group *g, size_t block, const manifold_details *details, int k) {
    const avbd_work *work = work_of(g);
    const manifold *m = &block_at(g, block)->manifold;
    const dual last = load_dual(g, slots_of(g, block), k);
    const quad memory = gather(carry_of(g, k, CARRY_MEMORY), PAIR_CARRY, slots_of(g, block), 1);
    const motion v = begin_motion(g, block, m, g->velocities);
    const axes velocity = velocity_at(&v, m, k);
    const target_point point = {details->depths[k], details->restitution, velocity.normal,
                                details->gain, only(last.multiplier.normal > 0, memory.z)};
    const axes target = {target_of(g, point), -work->recovery / work->dt * memory.w};

    const mask there = is_point(details->depths[k]);
    const response w = response_at(m, k);
    const axes mass = {only(there, reciprocal(w.normal)), only(there, reciprocal(w.tangent))};
    const axes free_error = {only(there, velocity.normal - target.normal),
                             only(there, velocity.tangent - target.tangent)};
    block_at(g, block)->points[k] =
        (avbd_point){free_error, mass, next_approach(point, target.normal), memory.w};
    store_memory(g, block, k);
    const dual first = warm_start(g, last, mass);
    store_dual(g, block, k, &first);
}

static void prepare(const group *g, size_t block) {
    avbd_block *self = block_at(g, block);
    const manifold_details details = load_manifold(g, block, &self->manifold);
    self->point_count = details.point_count;
    for (int k = 0; k < 2; k++)
        prepare_point(g, block, &details, k);
}

KERNEL mask sides_of(const group *g, size_t index) {
    lanes sides = splat(0);
    for (size_t lane = 0; lane < LANES; lane++)
        LANE(sides, lane) = (real)rank_run(g, index, CLAB_RANK_SIDES)[lane];
    return sides > 0;
}

/* Exchanging the bodies reverses both axes, and leaves errors and impulses as they are. */
KERNEL arms arms_from_side(mask is_b, arms r) {
    return (arms){{choose(is_b, r.a.normal, -r.b.normal), choose(is_b, r.a.tangent, -r.b.tangent)},
                  {choose(is_b, r.b.normal, -r.a.normal), choose(is_b, r.b.tangent, -r.a.tangent)}};
}

static void prepare_rank(const group *g, size_t index) {
    const real *rows = g->system->contact_rows;
    const int32_t *slots = rank_run(g, index, CLAB_RANK_SLOTS);
    const quad frame = gather(rows + CLAB_ROW_NORMAL, CLAB_ROW_SIZE, slots, 1);
    const quad points = gather(rows + CLAB_ROW_ANCHORS, CLAB_ROW_SIZE, slots, 1);
    const quad rest = gather(rows + CLAB_ROW_DEPTHS, CLAB_ROW_SIZE, slots, 1);
    const lanes2 normal = {frame.x, frame.y};
    const lanes2 anchors[2] = {{points.x, points.y}, {points.z, points.w}};
    const mask is_b = sides_of(g, index);
    rank *self = rank_at(g, index);
    self->normal = choose2(is_b, normal, negate2(normal));
    self->friction = rest.z;
    self->point_count = 1 + any(is_point(rest.y));
    for (int k = 0; k < self->point_count; k++) {
        const quad memory = gather(carry_of(g, k, CARRY_MEMORY), PAIR_CARRY, slots, 1);
        self->free_errors[k] = (axes){memory.x, memory.y};
        self->arms[k] =
            arms_from_side(is_b, arms_of(normal, (lanes2){frame.z, frame.w}, anchors[k]));
    }
}

/* One row of a point: l - k C, and p. */
typedef struct row_push {
    lanes wanted, impulse;
} row_push;

KERNEL row_push push_normally(dual d, axes error) {
    const lanes wanted = d.multiplier.normal - d.penalty.normal * error.normal;
    return (row_push){wanted, maximum(wanted, splat(0))};
}

KERNEL row_push push_sideways(dual d, axes error, lanes bound) {
    const lanes wanted = d.multiplier.tangent - d.penalty.tangent * error.tangent;
    return (row_push){wanted, clamp(wanted, -bound, bound)};
}

KERNEL mask is_unclamped(row_push p) {
    return p.impulse == p.wanted;
}

KERNEL lanes friction_stiffness(row_push p, lanes penalty) {
    const lanes share = absolute(p.impulse) * reciprocal(absolute(p.wanted));
    return choose(is_unclamped(p), penalty, share * penalty);
}

/* A body's Newton system: a symmetric matrix over x, y and the angle, and its right-hand side. */
typedef struct newton {
    lanes xx, xy, yy, xa, ya, aa;
    lanes x, y, a;
} newton;

KERNEL void add_row(newton *s, lanes2 axis, lanes arm, lanes impulse, lanes stiffness) {
    const lanes2 stiff = scale2(stiffness, axis);
    s->xx += stiff.x * axis.x;
    s->xy += stiff.x * axis.y;
    s->yy += stiff.y * axis.y;
    s->xa += stiff.x * arm;
    s->ya += stiff.y * arm;
    s->aa += stiffness * arm * arm;
    s->x += impulse * axis.x;
    s->y += impulse * axis.y;
    s->a += impulse * arm;
}

/* Friction's bound is that of the last dual update, so that the body's problem is convex. */
KERNEL void add_rank(const group *g, size_t index, quad own, newton *s) {
    const rank *self = rank_at(g, index);
    const quad other =
        gather((const real *)table_of(g, CHANGES), 1, rank_run(g, index, CLAB_RANK_OTHERS), 1);
    const lanes2 normal = self->normal;
    const lanes2 relative = unrotate2(normal, (lanes2){own.x - other.x, own.y - other.y});
    for (int k = 0; k < self->point_count; k++) {
        const arms r = self->arms[k];
        const axes start = self->free_errors[k];
        const axes error = {
            start.normal + (relative.x + (own.z * r.b.normal - other.z * r.a.normal)),
            start.tangent + (relative.y + (own.z * r.b.tangent - other.z * r.a.tangent))};
        const dual d = load_dual(g, rank_run(g, index, CLAB_RANK_SLOTS), k);
        const row_push rubbing = push_sideways(d, error, self->friction * d.multiplier.normal);
        add_row(s, normal, r.b.normal, push_normally(d, error).impulse, d.penalty.normal);
        add_row(s, (lanes2){-normal.y, normal.x}, r.b.tangent, rubbing.impulse,
                friction_stiffness(rubbing, d.penalty.tangent));
    }
}

/* A limit that bears nothing has no stiffness, or it would drag its joint. The last term is the
 * geometric stiffness, which the paper lumps on the diagonal. */
static void add_joint_rank(const group *g, size_t index, const int32_t *bodies, newton *s) {
    const group *ranks = &work_of(g)->joint_ranks;
    const size_t block = index - work_of(g)->first_joint_rank;
    const joint_block *joint = joint_at(ranks, block);
    joint_pushes p;
    push_joint(ranks, block, &p);
    lanes *k = p.penalties;
    k[CLAB_MOTOR] =
        friction_stiffness((row_push){p.wanted[CLAB_MOTOR], p.impulses[CLAB_MOTOR]}, k[CLAB_MOTOR]);
    k[CLAB_LIMIT_STOP] =
        only((p.impulses[CLAB_LIMIT_STOP] != 0) | (joint->impulses[CLAB_LIMIT_STOP] != 0),
             k[CLAB_LIMIT_STOP]);
    const triple impulse = on_coordinates(joint, p.impulses, joint->features);
    const triple stiffness = on_coordinates(joint, k, joint->features);

    const int32_t *ends = run_of(ranks, block, CLAB_BLOCK_BODIES_B);
    real signs[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        signs[lane] = (real)(2 * (ends[lane] == bodies[lane]) - 1);
    lanes sign;
    memcpy(&sign, signs, sizeof sign);
    const lanes2 axis = scale2(sign, joint->frame.axis);
    const lanes2 lever =
        scale2(sign, choose2(sign > 0, joint->frame.lever_b, joint->frame.lever_a));
    add_row(s, axis, lever.x, impulse.along, stiffness.along);
    add_row(s, (lanes2){-axis.y, axis.x}, lever.y, impulse.across, stiffness.across);
    s->a += sign * impulse.angle;
    s->aa += stiffness.angle +
             work_of(g)->dt * absolute(impulse.along * lever.y - impulse.across * lever.x);
}

/* By L D L^T. No pivot is less than the body's own mass or inertia, except through rounding. */
KERNEL quad solve_newton(const newton *s, lanes mass, lanes inertia, mask turns) {
    const lanes first = 1 / s->xx;
    const lanes yx = s->xy * first;
    const lanes ax = s->xa * first;
    const lanes second = 1 / maximum(s->yy - yx * s->xy, mass);
    const lanes coupling = s->ya - ax * s->xy;
    const lanes ay = coupling * second;
    const lanes rest = s->y - yx * s->x;
    const lanes a = only(turns, (s->a - ax * s->x - ay * rest) /
                                    maximum(s->aa - ax * s->xa - ay * coupling, inertia));
    const lanes y = rest * second - ay * a;
    return (quad){s->x * first - yx * y - ax * a, y, a, splat(0)};
}

/* Adding 0 turns -0 into 0: which of them a lane gets depends on its batch's padding. */
static void descend(const group *g, size_t batch) {
    const clab_body_order *order = &work_of(g)->solver->order;
    const int32_t *bodies = order->bodies + batch * LANES;
    real *changes = (real *)table_of(g, CHANGES);
    const quad own = gather(changes, 1, bodies, 1);
    const quad inverses = gather((const real *)g->properties, 1, bodies, 1);
    const lanes mass = reciprocal(inverses.x);
    const lanes inertia = reciprocal(inverses.y);
    newton s = {.xx = mass, .yy = mass, .aa = inertia};
    s.x = -mass * own.x;
    s.y = -mass * own.y;
    s.a = -inertia * own.z;
    for (int32_t index = order->first_rank[batch]; index < order->first_rank[batch + 1]; index++)
        add_rank(g, (size_t)index, own, &s);
    for (int32_t index = order->first_joint_rank[batch]; index < order->first_joint_rank[batch + 1];
         index++)
        add_joint_rank(g, (size_t)index, bodies, &s);
    const quad step = solve_newton(&s, mass, inertia, inverses.y > 0);
    scatter(changes, 1, bodies,
            (quad){own.x + step.x + 0, own.y + step.y + 0, own.z + step.z + 0, splat(0)});
}

static void sweep_bodies(const group *g) {
    const avbd_work *work = work_of(g);
    const int32_t *first = work->solver->order.first_batch;
    for (size_t stage = work->first_stage; stage < work->end_stage; stage++) {
        visit(g, share_of(g->crew, (size_t)first[stage], (size_t)first[stage + 1]), descend);
        barrier(g->crew);
    }
}

KERNEL axes error_at(const avbd_block *self, const motion *changes, int point) {
    const axes change = velocity_at(changes, &self->manifold, point);
    const axes start = self->points[point].free_error;
    return (axes){start.normal + change.normal, start.tangent + change.tangent};
}

/* Without the limit an impact locks its bodies together before they have shared their momentum. */
KERNEL lanes stiffen(const group *g, row_push p, lanes penalty, lanes mass, lanes error) {
    const lanes more = minimum((real)(g->values[BETA] * g->system->dt) * absolute(error) * mass,
                               (real)g->values[MAX_GROWTH] * penalty);
    return minimum(penalty + only(is_unclamped(p), more), STIFFEST * mass);
}

static void update_duals(const group *g, size_t block) {
    const avbd_block *self = block_at(g, block);
    const motion changes = begin_motion(g, block, &self->manifold, table_of(g, CHANGES));
    for (int k = 0; k < self->point_count; k++) {
        const axes mass = self->points[k].mass;
        const axes error = error_at(self, &changes, k);
        const dual d = load_dual(g, slots_of(g, block), k);
        const row_push pressing = push_normally(d, error);
        const row_push rubbing =
            push_sideways(d, error, self->manifold.friction * pressing.impulse);
        store_dual(g, block, k,
                   &(dual){{pressing.impulse, rubbing.impulse},
                           {stiffen(g, pressing, d.penalty.normal, mass.normal, error.normal),
                            stiffen(g, rubbing, d.penalty.tangent, mass.tangent, error.tangent)}});
    }
}

static void prepare_joint(const group *joints, size_t block) {
    load_avbd_joint(joints, block);
    lanes multipliers[CLAB_JOINT_IMPULSES], penalties[CLAB_JOINT_IMPULSES];
    real *carried[] = {joint_carry_of(joints, CARRY_MULTIPLIERS),
                       joint_carry_of(joints, CARRY_PENALTIES)};
    const real kept = (real)(joints->values[ALPHA] * joints->values[GAMMA] * joints->system->dt);
    gather_six(joints, block, carried[0], JOINT_CARRY, kept, multipliers);
    gather_six(joints, block, carried[1], JOINT_CARRY, 1, penalties);
    for (int i = 0; i < CLAB_JOINT_IMPULSES; i++)
        penalties[i] =
            starting_penalty(joints, penalties[i], avbd_joint_at(joints, block)->masses[i]);
    scatter_six(joints, block, carried[0], JOINT_CARRY, 1, multipliers);
    scatter_six(joints, block, carried[1], JOINT_CARRY, 1, penalties);
}

static void update_joint_duals(const group *joints, size_t block) {
    joint_pushes p;
    push_joint(joints, block, &p);
    for (int i = 0; i < (joint_at(joints, block)->features ? CLAB_JOINT_IMPULSES : CLAB_ANGLE); i++)
        p.penalties[i] = stiffen(joints, (row_push){p.wanted[i], p.impulses[i]}, p.penalties[i],
                                 avbd_joint_at(joints, block)->masses[i], p.errors[i]);
    scatter_six(joints, block, joint_carry_of(joints, CARRY_MULTIPLIERS), JOINT_CARRY, 1,
                p.impulses);
    scatter_six(joints, block, joint_carry_of(joints, CARRY_PENALTIES), JOINT_CARRY, 1,
                p.penalties);
}

static void store_joint(const group *joints, size_t block) {
    real *multipliers = joint_carry_of(joints, CARRY_MULTIPLIERS);
    lanes impulses[CLAB_JOINT_IMPULSES];
    gather_six(joints, block, multipliers, JOINT_CARRY, 1, impulses);
    store_joint_impulses(joints, block, impulses);
    scatter_six(joints, block, multipliers, JOINT_CARRY, (real)(1 / joints->system->dt), impulses);
}

/* A point that sticks remembers its slip, where the authors' demo keeps its anchors. */
static void store(const group *g, size_t block) {
    const avbd_work *work = work_of(g);
    avbd_block *self = block_at(g, block);
    const motion changes = begin_motion(g, block, &self->manifold, table_of(g, CHANGES));
    axes impulses[2];
    for (int k = 0; k < 2; k++) {
        dual d = load_dual(g, slots_of(g, block), k);
        impulses[k] = (axes){d.multiplier.normal + 0, d.multiplier.tangent + 0};
        d.multiplier = (axes){impulses[k].normal / work->dt, impulses[k].tangent / work->dt};
        store_dual(g, block, k, &d);
        const mask sticks =
            absolute(impulses[k].tangent) < self->manifold.friction * impulses[k].normal;
        avbd_point *p = &self->points[k];
        p->slip = only(sticks, (1 - work->recovery) * p->slip +
                                   work->dt * error_at(self, &changes, k).tangent);
        store_memory(g, block, k);
    }
    store_impulses(g, block, impulses);
}

/* A body without contacts or joints is in no batch, and still has its first guess. */
KERNEL void store_change(const group *g, size_t local, size_t body) {
    const avbd *solver = work_of(g)->solver;
    const bool touches = clab_link_count(&solver->order.graph, (int32_t)body) > 0;
    const row change = touches ? table_of(g, CHANGES)[local] : (row){0};
    solver->changes[body] = (clab_velocity){{change[0], change[1]}, change[2]};
}

static clab_status open_work(const group *g, const avbd *solver, avbd_work *work, span *ranks) {
    const clab_body_order *order = &solver->order;
    const int32_t *stages = order->first_stage + g->plan->index;
    *ranks = (span){(size_t)order->first_rank[order->first_batch[stages[0]]],
                    (size_t)order->first_rank[order->first_batch[stages[1]]]};
    void *memory = NULL;
    CLAB_TRY(clab_crew_scratch(g->crew, 1, (ranks->end - ranks->begin) * sizeof(rank), &memory));
    *work = (avbd_work){solver,
                        (size_t)stages[0],
                        (size_t)stages[1],
                        ranks->begin,
                        memory,
                        .dt = (real)g->system->dt,
                        .recovery = (real)(1 - g->values[ALPHA])};
    return CLAB_OK;
}

/* A rank of joints has the runs of a block, and is loaded as one. */
static clab_status prepare_joint_ranks(const group *g, avbd_work *work) {
    const clab_body_order *order = &work->solver->order;
    group *ranks = &work->joint_ranks;
    work->first_joint_rank = (size_t)order->first_joint_rank[order->first_batch[work->first_stage]];
    *ranks = *g->joints;
    ranks->indices = order->joint_ranks + work->first_joint_rank * CLAB_BLOCK_RUNS * LANES;
    ranks->block_count = (size_t)order->first_joint_rank[order->first_batch[work->end_stage]] -
                         work->first_joint_rank;
    CLAB_TRY(
        clab_crew_scratch(g->crew, 2, ranks->block_count * sizeof(avbd_joint), &ranks->blocks));
    visit(ranks, share_of(g->crew, 0, ranks->block_count), load_avbd_joint);
    return CLAB_OK;
}

static clab_status solve_group(const clab_crew *crew) {
    const avbd *solver = crew->context;
    group g, joints;
    avbd_work work;
    span ranks;
    CLAB_TRY(open_group(&g, crew, sizeof(avbd_block), TABLES));
    CLAB_TRY(open_work(&g, solver, &work, &ranks));
    avbd_joints joint_work = {work.dt, 1 / work.dt, (real)g.values[ALPHA], table_of(&g, CHANGES)};
    CLAB_TRY(open_joints(&g, &joints, sizeof(avbd_joint), &joint_work));
    g.own = &work;
    load_bodies(&g, TABLES, load);
    for_each_block(&g, prepare);
    for_each_joint_block(&g, prepare_joint);
    if (g.joints)
        CLAB_TRY(prepare_joint_ranks(&g, &work));
    visit(&g, share_of(crew, ranks.begin, ranks.end), prepare_rank);
    barrier(crew);

    mark(&g, CLAB_PART_SWEEPS);
    for (int done = 0; done < g.values[ITERATIONS]; done++) {
        sweep_bodies(&g);
        for_each_block(&g, update_duals);
        for_each_joint_block(&g, update_joint_duals);
    }

    mark(&g, CLAB_PART_STORE);
    for_each_block(&g, store);
    for_each_joint_block(&g, store_joint);
    for_each_member(&g, store_change);
    return CLAB_OK;
}

SOLVER_KERNEL(clab_avbd, solve_group);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {
    [ITERATIONS] = {"iterations", CLAB_PARAMETER_INTEGER, 10, 1, 1e6, "iterations in a step", NULL},
    [PENALTY] = {"penalty", CLAB_PARAMETER_REAL, 1, 1e-6, STIFFEST,
                 "first and least stiffness of a contact, in its mass over dt squared", NULL},
    [BETA] = {"beta", CLAB_PARAMETER_REAL, 1000, 0, 1e9,
              "stiffness that an iteration adds for each metre of error, in the same unit", NULL},
    [MAX_GROWTH] = {"max_growth", CLAB_PARAMETER_REAL, 0.3, 0, 1e9,
                    "greatest share by which an iteration stiffens a contact", NULL},
    [ALPHA] = {"alpha", CLAB_PARAMETER_REAL, 0.95, 0, 1,
               "share of an overlap or a slip that a step leaves", NULL},
    [GAMMA] = {"gamma", CLAB_PARAMETER_REAL, 0.99, 0, 1,
               "share of its stiffness that a contact keeps for the next step", NULL},
    [SLOP] = {"slop", CLAB_PARAMETER_REAL, 0.0005, 0, 1e3, "overlap that is not pushed out, m",
              NULL},
    [MAX_PUSH] = {"max_push", CLAB_PARAMETER_REAL, 3, 0, 1e6, "greatest speed of pushing out, m/s",
                  NULL},
    [MARGIN] = {"margin", CLAB_PARAMETER_REAL, 0.02, 0, 1e3,
                "keep points across a gap this wide, m", NULL},
    [KEEP] = KEEP_PARAMETER(0),
};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    TUNE_KEEP,
    {"penalty", 0.1, 1e4, CLAB_SCALE_LOG},
    {"beta", 10, 1e7, CLAB_SCALE_LOG},
    {"max_growth", 0.03, 10, CLAB_SCALE_LOG},
    {"alpha", 0.5, 0.99, CLAB_SCALE_LINEAR},
    {"gamma", 0.9, 1, CLAB_SCALE_LINEAR},
};

static void destroy(void *state) {
    avbd *self = state;
    clab_host_destroy(self->host);
    clab_body_order_destroy(&self->order);
    clab_free(self->changes);
    clab_free(self);
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    const clab_method method = {SOLVER_VARIANTS(clab_avbd), .moves_bodies = true};
    needs->margin = setup->values[MARGIN];
    needs->keep = setup->values[KEEP];
    needs->point_carry = POINT_CARRY * clab_real_size(setup->execution.precision);
    needs->joint_carry = JOINT_CARRY * clab_real_size(setup->execution.precision);
    needs->body_carry = sizeof(double);
    avbd *self = NULL;
    CLAB_TRY(CLAB_ALLOCATE(self, 1, error));
    const clab_status status = clab_host_create(setup, &method, &self->host, error);
    if (status == CLAB_OK)
        *state = self;
    else
        destroy(self);
    return status;
}

/* The share of a body's gain of velocity that its contacts took away, from 0 to 1. */
static double held_share(lanes2 gain, clab_vec2 change) {
    const double held = -dot2(gain, (lanes2){change.x, change.y});
    return clamp(held * reciprocal(dot2(gain, gain)), 0, 1);
}

static void move_bodies(void *context, size_t begin, size_t end) {
    const avbd *self = context;
    const clab_system *system = self->system;
    const clab_bodies *bodies = system->bodies;
    const double dt = system->dt;
    for (size_t i = begin; i < end; i++) {
        const int32_t body = system->dynamic[i];
        const clab_velocity change = self->changes[body];
        const lanes2 gain = {bodies->ax[body] * dt, bodies->ay[body] * dt};
        ((double *)bodies->carry)[body] = held_share(gain, change.linear);
        bodies->vx[body] += gain.x + change.linear.x;
        bodies->vy[body] += gain.y + change.linear.y;
        bodies->omega[body] += bodies->alpha[body] * dt + change.angular;
        bodies->x[body] += bodies->vx[body] * dt;
        bodies->y[body] += bodies->vy[body] * dt;
        bodies->angle[body] += bodies->omega[body] * dt;
    }
}

static clab_status step(void *state, clab_step *running, clab_error *error) {
    enum { GRAIN = 2048 };
    avbd *self = state;
    CLAB_TRY(clab_host_plan(self->host, running, &self->system, error));
    CLAB_TRY(CLAB_RESERVE(self->changes, self->system->bodies->count, error));
    CLAB_TRY(clab_body_order_update(&self->order, self->host, self->system, error));
    CLAB_TRY(clab_host_run(self->host, self, error));
    clab_step_phase(running, CLAB_PHASE_INTEGRATE);
    clab_restore_momentum(&self->order.graph, running, self->changes);
    clab_step_parallel_for(running, 0, self->system->dynamic_count, GRAIN, move_bodies, self);
    return CLAB_OK;
}

const clab_solver clab_solver_avbd = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "avbd",
    .summary = "augmented vertex block descent: sweeps bodies, with growing penalties",
    .parameters = parameters,
    .parameter_count = CLAB_COUNT_OF(parameters),
    .create = create,
    .destroy = destroy,
    .step = step,
    .capabilities = CLAB_TAKES_JOINTS,
    TUNING("iterations", tunables),
};

#endif
