/* Substepping with soft contacts, after Erin Catto's "Soft Step" (Solver2D, 2024; Box2D 3).
 *
 * Contacts are found once a step. Each substep of length h adds gravity and the last substep's
 * impulses, sweeps the contacts once, and moves the bodies. A contact is a damped spring of angular
 * frequency w and damping ratio z, integrated implicitly. With s its separation and m its mass:
 *
 *     l <- max(0, c (l - m (vn + b s)))     b = w / (2 z + h w)
 *                                           c = k / (1 + k),  k = h w (2 z + h w)
 *
 * Relaxing is a second sweep, rigid and without b, that takes the speed of pushing out away again.
 *
 * A substep can take back only its own impulse, so some of that speed would last. A finishing sweep
 * therefore works on the sums of the step's impulses. Where a point was pushed and now parts, it
 * lowers them until the point stops, or raises them until it bounces as its restitution asks.
 *
 * A gap is as soft as an overlap. Three more things differ from the published form. Arms stay fixed
 * through the step, so the impulses that a substep repeats are the change of velocity of the one
 * before: warm starting is a pass over bodies, not contacts. A manifold has one friction row, since
 * its two points slide along one line. And only the last substep needs relax.
 *
 * Settling is our addition, and off by default. A manifold's springs lengthen at a rate
 * proportional to its overlap: integral control, which takes the sag out of a resting stack. */
#include <contactlab/kit/shifts.h>
#include <contactlab/kit/soft_joints.h>
#include <contactlab/kit/tunables.h>

#include <math.h>

enum {
    SUBSTEPS,
    HERTZ,
    DAMPING,
    RELAX,
    RELAXED_SUBSTEPS,
    MAX_PUSH,
    MARGIN,
    BOUNCE_SPEED,
    SETTLE,
    KEEP,
    JOINT_HERTZ,
    JOINT_DAMPING
};

/* Tables of each body: its velocity when the substep began, and its move since the step began. */
enum { STARTS, SHIFTS, TABLES };

/* Smooth modes grow once h w exceeds 1, which is at 0.159 of the substep rate. */
#define HIGHEST_FREQUENCY 0.15

/* Joints relax in every substep, and can be as stiff as Box2D lets them be. */
#define HIGHEST_JOINT_FREQUENCY 0.25

/* m/s. A point that parts more slowly is left alone, so that a resting block skips work. */
#define RESTING_SPEED ((real)1e-3)

/* Two points that nearly coincide have one row between them. This share of its diagonal is left
 * to the other, which is well above the rounding of f32. */
#define LEAST_PIVOT ((real)1e-4)

typedef struct spring {
    real rate;  /* b */
    real scale; /* c */
} spring;

/* All that the sweeps read of a block. They are as quick as the cache that holds these, so the rest
 * lies apart. The friction row is the first point's tangent. */
typedef struct soft_block {
    manifold manifold;
    lanes separations[2], masses[2], friction_mass;
    lanes normal_sums[2], friction_sum;
} soft_block;

typedef struct block_extras {
    lanes offset;      /* if it settles: by which that has lengthened the springs */
    lanes rebounds[2]; /* if the block bounces: the target velocity of a bounce, or 0 */
} block_extras;

typedef struct block_traits {
    bool two_points, bounces;
} block_traits;

enum { BLOCK_BYTES = sizeof(soft_block) + sizeof(block_extras) + sizeof(block_traits) };

typedef struct soft_work {
    real h, inverse_h, max_push, bounce_speed, settle;
    spring between_bodies, at_wall;
    block_extras *extras;
    block_traits *traits;
    size_t substep;
    bool relaxes; /* this substep does */
} soft_work;

KERNEL soft_block *block_at(const group *g, size_t block) {
    return (soft_block *)g->blocks + block;
}

KERNEL spring spring_of(double hertz, double damping, double h) {
    const double w = 2 * M_PI * hertz;
    const double k = h * w * (2 * damping + h * w);
    return (spring){(real)(w / (2 * damping + h * w)), (real)(k / (1 + k))};
}

/* A contact with a wall is twice as fast, so that a heavy heap does not press bodies through. */
KERNEL soft_work work_of(const group *g) {
    const double *values = g->values;
    const double h = g->system->dt / values[SUBSTEPS];
    const double highest = HIGHEST_FREQUENCY / h;
    const double hertz = values[HERTZ] < highest ? values[HERTZ] : highest;
    block_extras *extras = (block_extras *)block_at(g, g->block_count);
    return (soft_work){(real)h,
                       (real)(1 / h),
                       (real)values[MAX_PUSH],
                       (real)values[BOUNCE_SPEED],
                       (real)(values[SETTLE] * g->system->dt),
                       spring_of(hertz, values[DAMPING], h),
                       spring_of(2 * hertz, values[DAMPING], h),
                       extras,
                       (block_traits *)(extras + g->block_count),
                       0,
                       false};
}

KERNEL soft_joints joint_work_of(const group *g) {
    const double h = g->system->dt / g->values[SUBSTEPS];
    const double hertz = fmin(g->values[JOINT_HERTZ], HIGHEST_JOINT_FREQUENCY / h);
    const spring own = spring_of(hertz, g->values[JOINT_DAMPING], h);
    return (soft_joints){
        (real)h, {(real)(1 / h), own.rate, own.scale}, table_of(g, SHIFTS), table_of(g, STARTS)};
}

KERNEL void load(const group *g, size_t local, size_t body) {
    const real h = ((const soft_work *)g->own)->h;
    load_body(g, local, body);
    table_of(g, STARTS)[local] = g->velocities[local];
    table_of(g, SHIFTS)[local] = (row){0};
    add_acceleration(g, body, h, &g->velocities[local]);
}

/* A point carries the forces of the last substep, which suit any next dt. With settling it also
 * carries its manifold's offset, and a spare real to fill a quad. */
typedef struct carried {
    axes forces[2];
    lanes offset; /* by which settling has lengthened the springs */
} carried;

KERNEL carried load_carried(const group *g, size_t block) {
    const real *carry = (const real *)g->system->point_carry;
    if (g->values[SETTLE] == 0) {
        const quad both_points = gather(carry, 4, slots_of(g, block), 1);
        return (carried){{{both_points.x, both_points.y}, {both_points.z, both_points.w}},
                         splat(0)};
    }
    const quad first = gather(carry, 8, slots_of(g, block), 1);
    const quad second = gather(carry + 4, 8, slots_of(g, block), 1);
    return (carried){{{first.x, first.y}, {second.x, second.y}}, maximum(first.z, second.z)};
}

KERNEL void store_carried(const group *g, size_t block, const axes forces[2]) {
    real *carry = (real *)g->system->point_carry;
    if (g->values[SETTLE] == 0) {
        scatter_by_slot(
            g, block, carry, 4,
            (quad){forces[0].normal, forces[0].tangent, forces[1].normal, forces[1].tangent});
        return;
    }
    const lanes offset = ((const soft_work *)g->own)->extras[block].offset;
    for (size_t k = 0; k < 2; k++)
        scatter_by_slot(g, block, carry + 4 * k, 8,
                        (quad){forces[k].normal, forces[k].tangent, offset, splat(0)});
}

KERNEL void prepare_bounces(const group *g, size_t block, const manifold_details *details) {
    soft_block *self = block_at(g, block);
    const soft_work *work = g->own;
    const motion v = begin_motion(g, block, &self->manifold, table_of(g, STARTS));
    for (int k = 0; k < 2; k++) {
        const lanes approach = velocity_at(&v, &self->manifold, k).normal;
        work->extras[block].rebounds[k] =
            only(approach < -work->bounce_speed, -details->restitution * approach);
    }
}

KERNEL void prepare_rows(soft_block *self, const manifold_details *details) {
    manifold *m = &self->manifold;
    const lanes second = only(is_point(details->depths[1]), splat((real)0.5));
    m->arms[0].a.tangent += second * (m->arms[1].a.tangent - m->arms[0].a.tangent);
    m->arms[0].b.tangent += second * (m->arms[1].b.tangent - m->arms[0].b.tangent);
    self->friction_mass = reciprocal(response_at(m, 0).tangent);
    self->friction_sum = splat(0);
    for (int k = 0; k < 2; k++) {
        self->masses[k] = reciprocal(response_at(m, k).normal);
        self->normal_sums[k] = splat(0);
    }
}

/* One offset for both points: were each to settle alone, they would feed a column's sway. */
KERNEL lanes settled_offset(const soft_work *work, const manifold_details *details, lanes last) {
    const lanes *depths = details->depths;
    const lanes depth = depths[0] + only(is_point(depths[1]), (real)0.5 * (depths[1] - depths[0]));
    return maximum(last + work->settle * depth, splat(0));
}

/* Also the first substep's warm start. */
KERNEL void prepare(const group *g, size_t block) {
    soft_block *self = block_at(g, block);
    const soft_work *work = g->own;
    manifold *m = &self->manifold;
    const manifold_details details = load_manifold(g, block, m);
    prepare_rows(self, &details);
    work->traits[block] = (block_traits){details.point_count == 2, any(details.restitution > 0)};
    if (work->traits[block].bounces)
        prepare_bounces(g, block, &details);

    const carried last = load_carried(g, block);
    const lanes offset = settled_offset(work, &details, last.offset);
    if (g->values[SETTLE] > 0)
        work->extras[block].offset = offset;
    for (int k = 0; k < 2; k++) {
        self->separations[k] = -details.depths[k] - offset;
        m->impulses[k].normal = work->h * last.forces[k].normal;
    }
    m->impulses[0].tangent = work->h * (last.forces[0].tangent + last.forces[1].tangent);
    motion v = begin_motion(g, block, m, g->velocities);
    push(&v, m, 0, m->impulses[0]);
    push_normal(&v, m, 1, m->impulses[1].normal);
    end_motion(g, block, m, &v, g->velocities);
}

KERNEL lanes by_partner(const manifold *m, real between_bodies, real at_wall) {
    const mask wall = minimum(m->inverse_mass_a, m->inverse_mass_b) == 0;
    return choose(wall, splat(at_wall), splat(between_bodies));
}

KERNEL void find_separations(const group *g, size_t block, bool relaxing, lanes separations[2]) {
    const soft_block *self = block_at(g, block);
    for (int k = 0; k < 2; k++)
        separations[k] = self->separations[k];
    if (!relaxing && ((const soft_work *)g->own)->substep == 0) /* nothing has moved yet */
        return;
    const motion shift = begin_motion(g, block, &self->manifold, table_of(g, SHIFTS));
    for (int k = 0; k < 2; k++)
        separations[k] += velocity_at(&shift, &self->manifold, k).normal;
}

/* Across a gap the bias lets the gap close within the substep. */
KERNEL void find_biases(const manifold *m, const soft_work *work, const lanes separations[2],
                        bool relaxing, lanes biases[2]) {
    const lanes rate = by_partner(m, work->between_bodies.rate, work->at_wall.rate);
    for (int k = 0; k < 2; k++) {
        const lanes push =
            relaxing ? splat(0) : maximum(rate * separations[k], splat(-work->max_push));
        biases[k] = maximum(separations[k] * work->inverse_h, push);
    }
}

KERNEL void solve_normal(soft_block *self, motion *v, int point, lanes bias, lanes scale) {
    manifold *m = &self->manifold;
    const lanes old = m->impulses[point].normal;
    const lanes rigid = old - self->masses[point] * (velocity_at(v, m, point).normal + bias);
    const lanes impulse = maximum(scale * rigid, splat(0));
    m->impulses[point].normal = impulse;
    push_normal(v, m, point, impulse - old);
}

KERNEL void solve_friction(soft_block *self, motion *v) {
    manifold *m = &self->manifold;
    const lanes bound = m->friction * (m->impulses[0].normal + m->impulses[1].normal);
    const lanes old = m->impulses[0].tangent;
    const lanes impulse =
        clamp(old - self->friction_mass * velocity_at(v, m, 0).tangent, -bound, bound);
    m->impulses[0].tangent = impulse;
    push_tangent(v, m, 0, impulse - old);
}

KERNEL void add_to_contact_sums(soft_block *self) {
    self->normal_sums[0] += self->manifold.impulses[0].normal;
    self->normal_sums[1] += self->manifold.impulses[1].normal;
    self->friction_sum += self->manifold.impulses[0].tangent;
}

/* What a block has gathered before its rows are solved. */
typedef struct gathered {
    motion v;
    lanes biases[2];
} gathered;

KERNEL gathered gather_block(const group *g, size_t block, bool relaxing) {
    const manifold *m = &block_at(g, block)->manifold;
    lanes separations[2];
    find_separations(g, block, relaxing, separations);
    gathered own = {.v = begin_motion(g, block, m, g->velocities)};
    find_biases(m, g->own, separations, relaxing, own.biases);
    return own;
}

/* Gathers the `next` block, if there is one, while this one's rows wait for each other. A substep's
 * last sweep adds its impulses to the sums. */
KERNEL void solve_block(const group *g, size_t block, gathered own, gathered *next, bool relaxing) {
    const soft_work *work = g->own;
    soft_block *self = block_at(g, block);
    const lanes scale =
        relaxing ? splat(1)
                 : by_partner(&self->manifold, work->between_bodies.scale, work->at_wall.scale);
    lanes separations[2];
    solve_normal(self, &own.v, 0, own.biases[0], scale);
    if (!relaxing)
        prefetch_next_group(g, block, work->substep);
    if (next)
        find_separations(g, block + 1, relaxing, separations);
    if (work->traits[block].two_points)
        solve_normal(self, &own.v, 1, own.biases[1], scale);
    if (next)
        next->v = begin_motion(g, block + 1, &self[1].manifold, g->velocities);
    solve_friction(self, &own.v);
    if (next)
        find_biases(&self[1].manifold, work, separations, relaxing, next->biases);
    end_motion(g, block, &self->manifold, &own.v, g->velocities);
    if (relaxing || !work->relaxes)
        add_to_contact_sums(self);
}

KERNEL void solve_span(const group *shared, span blocks, bool relaxing) {
    const group g = *shared; /* a copy, which no scatter can alias */
    gathered next = gather_block(&g, blocks.begin, relaxing);
    for (size_t block = blocks.begin; block + 1 < blocks.end; block++)
        solve_block(&g, block, next, &next, relaxing);
    solve_block(&g, blocks.end - 1, next, NULL, relaxing);
}

KERNEL void solve(const group *g, span blocks) {
    solve_span(g, blocks, false);
}

KERNEL void relax(const group *g, span blocks) {
    solve_span(g, blocks, true);
}

/* A block in the finishing sweep. */
typedef struct finishing {
    soft_block *block;
    motion v;
    lanes rebounds[2];
} finishing;

KERNEL finishing begin_finishing(const group *g, size_t block) {
    const soft_work *work = g->own;
    soft_block *self = block_at(g, block);
    finishing f = {
        self, begin_motion(g, block, &self->manifold, g->velocities), {splat(0), splat(0)}};
    for (int k = 0; k < 2 && work->traits[block].bounces; k++)
        f.rebounds[k] = work->extras[block].rebounds[k];
    return f;
}

/* How much faster a point parts than its bounce asks for. */
KERNEL lanes excess(const finishing *f, int point) {
    return velocity_at(&f->v, &f->block->manifold, point).normal - f->rebounds[point];
}

/* Only a point that took an impulse has hit. */
KERNEL mask is_unfinished(const finishing *f, int point) {
    return (f->block->normal_sums[point] > 0) &
           ((f->rebounds[point] > 0) | (excess(f, point) > RESTING_SPEED));
}

KERNEL void add_normal(soft_block *self, motion *v, int point, mask where, lanes wanted) {
    const lanes change = only(where, maximum(wanted, -self->normal_sums[point]));
    self->normal_sums[point] += change;
    push_normal(v, &self->manifold, point, change);
}

KERNEL void add_friction(soft_block *self, motion *v, mask where, lanes wanted) {
    const lanes bound = self->manifold.friction * (self->normal_sums[0] + self->normal_sums[1]);
    const lanes old = self->friction_sum;
    self->friction_sum = choose(where, clamp(old + wanted, -bound, bound), old);
    push_tangent(v, &self->manifold, 0, self->friction_sum - old);
}

/* The three rows of a manifold after Gaussian elimination: first of the second point's row, then of
 * the first's. A point that took no impulse has no share in the other rows. */
typedef struct eliminated {
    lanes second_in_first, second_in_friction, first_in_friction;
    lanes first_mass, friction_mass;
} eliminated;

KERNEL eliminated eliminate(const soft_block *self, const mask hit[2]) {
    const manifold *m = &self->manifold;
    const arms *r = m->arms;
    const response own = response_at(m, 0);
    const lanes linear = m->inverse_mass_a + m->inverse_mass_b;
    const axes second = {linear +
                             turning(m, r[0].a.normal, r[0].b.normal, r[1].a.normal, r[1].b.normal),
                         turning(m, r[0].a.tangent, r[0].b.tangent, r[1].a.normal, r[1].b.normal)};
    eliminated e;
    e.second_in_first = only(hit[1], second.normal * self->masses[1]);
    e.second_in_friction = only(hit[1], second.tangent * self->masses[1]);
    e.first_mass = reciprocal(
        maximum(own.normal - e.second_in_first * second.normal, LEAST_PIVOT * own.normal));
    const lanes cross = own.cross - e.second_in_first * second.tangent;
    e.first_in_friction = only(hit[0], cross * e.first_mass);
    e.friction_mass = reciprocal(maximum(
        own.tangent - e.second_in_friction * second.tangent - e.first_in_friction * cross, linear));
    return e;
}

KERNEL lanes first_excess(const finishing *f, const eliminated *e) {
    return excess(f, 0) - e->second_in_first * excess(f, 1);
}

/* Solves a manifold's rows together, since what a sweep leaves over would last. The first three
 * changes are exact unless one meets its bound, and the other two mend that. */
KERNEL void finish(const group *g, size_t block) {
    soft_block *self = block_at(g, block);
    const manifold *m = &self->manifold;
    finishing f = begin_finishing(g, block);
    const mask where = is_unfinished(&f, 0) | is_unfinished(&f, 1);
    if (!any(where))
        return;
    const mask hit[2] = {where & (self->normal_sums[0] > 0), where & (self->normal_sums[1] > 0)};
    const eliminated e = eliminate(self, hit);
    const lanes slip = velocity_at(&f.v, m, 0).tangent - e.second_in_friction * excess(&f, 1) -
                       e.first_in_friction * first_excess(&f, &e);
    add_friction(self, &f.v, where, -e.friction_mass * slip);
    add_normal(self, &f.v, 0, hit[0], -e.first_mass * first_excess(&f, &e));
    add_normal(self, &f.v, 1, hit[1], -self->masses[1] * excess(&f, 1));
    add_normal(self, &f.v, 0, hit[0], -self->masses[0] * excess(&f, 0));
    add_friction(self, &f.v, where, -self->friction_mass * velocity_at(&f.v, m, 0).tangent);
    end_motion(g, block, m, &f.v, g->velocities);
}

KERNEL void move(const group *g, size_t at) {
    ((lanes *)table_of(g, SHIFTS))[at] +=
        ((const soft_work *)g->own)->h * ((lanes *)g->velocities)[at];
}

/* The last substep's change of velocity is gravity and its impulses, which the next starts from. */
KERNEL void accelerate(const group *g, size_t at) {
    lanes *start = (lanes *)table_of(g, STARTS) + at;
    const lanes velocity = ((lanes *)g->velocities)[at];
    ((lanes *)g->velocities)[at] = velocity + (velocity - *start);
    *start = velocity;
}

KERNEL void move_and_accelerate(const group *g, size_t at) {
    move(g, at);
    accelerate(g, at);
}

/* The points share the friction as they share the load. */
KERNEL void share_friction(lanes first, lanes second, lanes friction, axes impulses[2]) {
    const lanes of_second = friction * (second * reciprocal(first + second));
    impulses[0] = (axes){first, friction - of_second};
    impulses[1] = (axes){second, of_second};
}

KERNEL void store(const group *g, size_t block) {
    const soft_block *self = block_at(g, block);
    const real inverse_h = ((const soft_work *)g->own)->inverse_h;
    const axes *last = self->manifold.impulses;
    axes shares[2];
    share_friction(self->normal_sums[0], self->normal_sums[1], self->friction_sum, shares);
    store_impulses(g, block, shares);
    share_friction(last[0].normal * inverse_h, last[1].normal * inverse_h,
                   last[0].tangent * inverse_h, shares);
    store_carried(g, block, shares);
}

KERNEL void finish_and_store(const group *g, size_t block) {
    finish(g, block);
    store(g, block);
}

KERNEL void store_body(const group *g, size_t local, size_t body) {
    store_motion(g, local, body, SHIFTS);
}

KERNEL void take_substep(const group *g, bool last) {
    const bool relaxing = ((const soft_work *)g->own)->relaxes;
    if (g->joints)
        solve_joints(*g->joints);
    sweep_spans(g, solve);
    if (!relaxing && !g->joints && !last) {
        for_each_vector(g, move_and_accelerate);
        return;
    }
    for_each_vector(g, move);
    if (g->joints)
        relax_joints(*g->joints, last);
    if (relaxing)
        sweep_spans(g, relax);
    if (!last)
        for_each_vector(g, accelerate);
}

static clab_status solve_group(const clab_crew *crew) {
    group g, joints;
    CLAB_TRY(open_group(&g, crew, BLOCK_BYTES, TABLES));
    g.swept_bytes -= g.block_count * sizeof(block_extras);
    soft_joints joint_work = joint_work_of(&g);
    CLAB_TRY(open_joints(&g, &joints, sizeof(summing_joint), &joint_work));
    soft_work work = work_of(&g);
    g.own = &work;
    load_bodies(&g, TABLES, load);
    sweep_joints(&g, prepare_joint);
    sweep(&g, prepare);

    mark(&g, CLAB_PART_SWEEPS);
    const double relaxed = g.values[RELAX] * g.values[RELAXED_SUBSTEPS];
    for (int left = (int)g.values[SUBSTEPS]; left > 0; left--, work.substep++) {
        work.relaxes = left <= relaxed;
        take_substep(&g, left == 1);
    }

    mark(&g, CLAB_PART_STORE);
    sweep(&g, finish_and_store);
    for_each_joint_block(&g, store_joint);
    for_each_member(&g, store_body);
    return CLAB_OK;
}

SOLVER_KERNEL(clab_soft, solve_group);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {
    [SUBSTEPS] = {"substeps", CLAB_PARAMETER_INTEGER, 4, 1, 1e4, "substeps in a step", NULL},
    [HERTZ] = {"hertz", CLAB_PARAMETER_REAL, 36, 1e-3, 1e9,
               "frequency of a contact, Hz; at most 0.15 of the substep rate is used", NULL},
    [DAMPING] = {"damping", CLAB_PARAMETER_REAL, 12, 0, 1e4, "damping ratio of a contact", NULL},
    [RELAX] = {"relax", CLAB_PARAMETER_BOOLEAN, 1, 0, 1,
               "take the speed of pushing out away again, with a second sweep", NULL},
    [RELAXED_SUBSTEPS] = {"relaxed_substeps", CLAB_PARAMETER_INTEGER, 1, 1, 1e4,
                          "how many of a step's last substeps relax", NULL},
    [MAX_PUSH] = {"max_push", CLAB_PARAMETER_REAL, 3, 0, 1e6, "greatest speed of pushing out, m/s",
                  NULL},
    [MARGIN] = {"margin", CLAB_PARAMETER_REAL, 0.02, 0, 1e3,
                "keep points across a gap this wide, m", NULL},
    [BOUNCE_SPEED] = {"bounce_speed", CLAB_PARAMETER_REAL, 1, 0, 1e6,
                      "slower impacts do not bounce, m/s", NULL},
    [SETTLE] = {"settle", CLAB_PARAMETER_REAL, 0, 0, 10,
                "rate at which a contact learns its load and gives up its overlap, 1/s", NULL},
    [KEEP] = KEEP_PARAMETER(0.05),
    [JOINT_HERTZ] = {"joint_hertz", CLAB_PARAMETER_REAL, 60, 1e-3, 1e9,
                     "frequency of a joint, Hz; at most 0.25 of the substep rate is used", NULL},
    [JOINT_DAMPING] = {"joint_damping", CLAB_PARAMETER_REAL, 2, 0, 1e4, "damping ratio of a joint",
                       NULL},
};

static const clab_tunable tunables[] = {
    {"hertz", 10, 5000, CLAB_SCALE_LOG},
    {"damping", 0.5, 100, CLAB_SCALE_LOG},
    {"relax", 0, 1, CLAB_SCALE_LINEAR},
    {"relaxed_substeps", 1, 16, CLAB_SCALE_LOG},
    {"settle", 0, 10, CLAB_SCALE_LOG},
    TUNE_MAX_PUSH,
    TUNE_MARGIN,
    TUNE_KEEP,
    {"joint_hertz", 10, 5000, CLAB_SCALE_LOG},
    {"joint_damping", 0.5, 100, CLAB_SCALE_LOG},
};

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    const clab_method method = {SOLVER_VARIANTS(clab_soft), .moves_bodies = true};
    needs->margin = setup->values[MARGIN];
    needs->keep = setup->values[KEEP];
    needs->keep_faces = true;
    needs->point_carry =
        (setup->values[SETTLE] > 0 ? 4 : 2) * clab_real_size(setup->execution.precision);
    needs->joint_carry = JOINT_CARRY * clab_real_size(setup->execution.precision);
    return clab_host_create(setup, &method, state, error);
}

const clab_solver clab_solver_soft = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "soft",
    .summary = "substeps with soft contacts and relaxing",
    .parameters = parameters,
    .parameter_count = CLAB_COUNT_OF(parameters),
    .create = create,
    .destroy = clab_host_destroy,
    .step = clab_host_step,
    .capabilities = CLAB_TAKES_JOINTS,
    TUNING("substeps", tunables),
};

const clab_solver clab_solver_soft_stiff = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "soft-stiff",
    .summary = "soft with settling: a 100-row pyramid sags, then ends within 5 cm",
    .base = &clab_solver_soft,
    .preset = "substeps=6,hertz=30,damping=30,relax=false,settle=0.8",
};

EXPORT_SOLVERS(&clab_solver_soft, &clab_solver_soft_stiff)

#endif
