/* Sequential impulses with nonlinear Gauss-Seidel position correction, after Erin Catto's
 * Box2D 2.4.
 *
 * A step adds gravity, iterates on the velocities with targets that push no overlap out, and moves
 * the bodies. Position sweeps then find each point's separation s and arms anew, and move its two
 * bodies apart by the share `baumgarte` of -(s + slop). They leave the velocities alone, so they
 * add no kinetic energy. They take the whole of a joint's error out.
 *
 * The block solve gives a manifold's two normal impulses at once. With K their 2x2 piece of W, and
 * `need` what each point lacks of its target with both impulses taken back, they minimise
 *
 *     l.K l / 2 - l.need,    l >= 0.
 *
 * That is K^-1 need if it is not negative, and otherwise the better of the two points alone. */
#include "frozen/operator.h"
#include "shared/anchors.h"
#include <contactlab/kit/point.h>
#include <contactlab/kit/rigid.h>
#include <contactlab/kit/shifts.h>

enum {
    BLOCK = RIGID_PARAMETER_COUNT,
    POSITION_ITERATIONS,
    BAUMGARTE,
    MOST_CORRECTION_SPEED /* no parameter: `create` moves max_push here, away from the targets */
};

/* A table of each body: its move since the step began. */
enum { SHIFTS, TABLES };

/* Of K, estimated as its larger diagonal entry squared over its determinant. Past this, two points
 * are nearly one, and K^-1 would magnify the rounding of f32; they are then solved in turn. */
#define WORST_CONDITION 1000

typedef struct ngs_block {
    manifold manifold;
    lanes targets[2];
    axes masses[2];
    lanes diagonal[2], coupling, inverse_determinant; /* of K */
    mask paired;
    int point_count;
    bool any_paired;
    anchors anchors;
    lanes excess[2]; /* the depth beyond the slop, before the bodies moved */
} ngs_block;

KERNEL ngs_block *block_at(const group *g, size_t block) {
    return (ngs_block *)g->blocks + block;
}

/* A frozen problem's velocities have their gravity already. */
KERNEL void load(const group *g, size_t local, size_t body) {
    load_body(g, local, body);
    if (!g->system->frozen)
        add_acceleration(g, body, (real)g->system->dt, &g->velocities[local]);
}

/* Of K, as a sum of positive terms: the difference cancels in float. */
KERNEL lanes determinant(const manifold *m) {
    const arms *r = m->arms;
    const lanes span_a = r[0].a.normal - r[1].a.normal;
    const lanes span_b = r[0].b.normal - r[1].b.normal;
    const lanes cross = r[0].a.normal * r[1].b.normal - r[1].a.normal * r[0].b.normal;
    return (m->inverse_mass_a + m->inverse_mass_b) * turning(m, span_a, span_b, span_a, span_b) +
           (m->inverse_inertia_a * cross) * (m->inverse_inertia_b * cross);
}

KERNEL void prepare_pair(ngs_block *self, bool wanted) {
    const manifold *m = &self->manifold;
    const arms *r = m->arms;
    const lanes size = determinant(m);
    const lanes largest = maximum(self->diagonal[0], self->diagonal[1]);
    self->coupling = m->inverse_mass_a + m->inverse_mass_b +
                     turning(m, r[0].a.normal, r[0].b.normal, r[1].a.normal, r[1].b.normal);
    self->inverse_determinant = reciprocal(size);
    self->paired =
        is_point(self->targets[1]) & (size > TINY) & (largest * largest < WORST_CONDITION * size);
    self->any_paired = wanted && any(self->paired);
}

KERNEL void prepare(const group *g, size_t block) {
    ngs_block *self = block_at(g, block);
    self->point_count = load_rigid(g, block, &self->manifold, self->targets);
    for (int k = 0; k < 2; k++) {
        const response w = response_at(&self->manifold, k);
        self->diagonal[k] = w.normal;
        self->masses[k] = (axes){reciprocal(w.normal), reciprocal(w.tangent)};
    }
    prepare_pair(self, g->values[BLOCK] != 0);
}

KERNEL void warm_start(const group *g, size_t block) {
    apply_impulses(g, block, &block_at(g, block)->manifold, g->velocities);
}

KERNEL void solve_friction(ngs_block *self, motion *v, int point) {
    manifold *m = &self->manifold;
    const axes old = m->impulses[point];
    const lanes bound = m->friction * old.normal;
    const lanes slip = velocity_at(v, m, point).tangent;
    m->impulses[point].tangent =
        clamp(old.tangent - self->masses[point].tangent * slip, -bound, bound);
    push_tangent(v, m, point, m->impulses[point].tangent - old.tangent);
}

/* A value of each point. */
typedef struct pair {
    lanes first, second;
} pair;

KERNEL pair choose_pair(mask where, pair yes, pair no) {
    return (pair){choose(where, yes.first, no.first), choose(where, yes.second, no.second)};
}

KERNEL lanes solve_alone(const ngs_block *self, int point, lanes old, lanes miss) {
    return maximum(old + self->masses[point].normal * miss, splat(0));
}

KERNEL pair solve_in_turn(const ngs_block *self, pair old, pair miss) {
    const lanes first = solve_alone(self, 0, old.first, miss.first);
    const lanes left = miss.second - self->coupling * (first - old.first);
    return (pair){first, solve_alone(self, 1, old.second, left)};
}

/* A point alone lowers the objective by Kii l^2 / 2. */
KERNEL pair solve_together(const ngs_block *self, pair old, pair miss) {
    const lanes *diagonal = self->diagonal;
    const lanes coupling = self->coupling;
    const lanes scale = self->inverse_determinant;
    const pair inside = {old.first + scale * (diagonal[1] * miss.first - coupling * miss.second),
                         old.second + scale * (diagonal[0] * miss.second - coupling * miss.first)};
    const lanes first = solve_alone(self, 0, old.first, miss.first + coupling * old.second);
    const lanes second = solve_alone(self, 1, old.second, miss.second + coupling * old.first);
    const pair alone = choose_pair(diagonal[0] * first * first >= diagonal[1] * second * second,
                                   (pair){first, splat(0)}, (pair){splat(0), second});
    return choose_pair(minimum(inside.first, inside.second) >= 0, inside, alone);
}

KERNEL lanes miss_at(const ngs_block *self, const motion *v, int point) {
    return self->targets[point] - velocity_at(v, &self->manifold, point).normal;
}

KERNEL void set_normal(manifold *m, motion *v, int point, lanes impulse) {
    push_normal(v, m, point, impulse - m->impulses[point].normal);
    m->impulses[point].normal = impulse;
}

KERNEL void solve_two_normals(ngs_block *self, motion *v) {
    manifold *m = &self->manifold;
    const pair old = {m->impulses[0].normal, m->impulses[1].normal};
    const pair miss = {miss_at(self, v, 0), miss_at(self, v, 1)};
    pair impulses = solve_in_turn(self, old, miss);
    if (self->any_paired)
        impulses = choose_pair(self->paired, solve_together(self, old, miss), impulses);
    set_normal(m, v, 0, impulses.first);
    set_normal(m, v, 1, impulses.second);
}

/* Friction goes first, so that an iteration ends on what matters more. */
KERNEL void iterate(const group *g, size_t block) {
    ngs_block *self = block_at(g, block);
    manifold *m = &self->manifold;
    motion v = begin_motion(g, block, m, g->velocities);
    solve_friction(self, &v, 0);
    if (self->point_count == 2) {
        solve_friction(self, &v, 1);
        solve_two_normals(self, &v);
    } else {
        set_normal(m, &v, 0, solve_alone(self, 0, m->impulses[0].normal, miss_at(self, &v, 0)));
    }
    end_motion(g, block, m, &v, g->velocities);
}

KERNEL void store(const group *g, size_t block) {
    store_impulses(g, block, block_at(g, block)->manifold.impulses);
}

KERNEL void integrate(const group *g, size_t at) {
    ((lanes *)table_of(g, SHIFTS))[at] = (real)g->system->dt * ((lanes *)g->velocities)[at];
}

KERNEL void store_and_anchor(const group *g, size_t block) {
    ngs_block *self = block_at(g, block);
    store(g, block);
    const quad depths = gather_field(g, block, CLAB_ROW_DEPTHS);
    self->excess[0] = depths.x - (real)g->values[SLOP];
    self->excess[1] = depths.y - (real)g->values[SLOP];
    self->anchors = anchors_of(g, block, &self->manifold);
}

KERNEL void correct(const group *g, size_t block) {
    ngs_block *self = block_at(g, block);
    manifold *m = &self->manifold;
    const real *longest = g->own;
    motion shift = begin_motion(g, block, m, table_of(g, SHIFTS));
    for (int k = 0; k < self->point_count; k++) {
        const lanes excess = self->excess[k] - follow_point(&self->anchors, &shift, m, k).normal;
        const lanes move = clamp((real)g->values[BAUMGARTE] * excess, splat(0), splat(*longest));
        push_normal(&shift, m, k, move * reciprocal(response_at(m, k).normal));
    }
    end_motion(g, block, m, &shift, table_of(g, SHIFTS));
}

/* In a step of 1 s from rest, the velocity that takes an error out is the move. */
static void correct_joint(const group *joints, size_t block) {
    joint_block *self = joint_at(joints, block);
    const joint_rule at_once = {1, 1, 1};
    both shift = gather_both(joints, block, table_of(joints, SHIFTS)), move = {0};
    const joint_pose pose = joint_moved(self, shift, self->features);
    linearize_joint(self, &pose, self->features);
    clear_joint_impulses(self->impulses);
    if (self->features & CLAB_HAS_LIMITS)
        solve_limits(self, &move, &at_once, self->features);
    solve_locks(self, &move, &at_once, self->features);
    apply_wrench(self, &shift, whole_wrench(self, self->features));
    scatter_both(joints, block, table_of(joints, SHIFTS), shift);
}

KERNEL void store_body(const group *g, size_t local, size_t body) {
    store_motion(g, local, body, SHIFTS);
}

KERNEL void move_and_correct(const group *g) {
    for_each_block(g, store_and_anchor);
    for_each_joint_block(g, store_rigid_joint);
    for_each_vector(g, integrate);
    for (int done = 0; done < g->values[POSITION_ITERATIONS]; done++) {
        sweep(g, correct);
        sweep_joints(g, correct_joint);
    }
    mark(g, CLAB_PART_STORE);
    for_each_member(g, store_body);
}

/* m; of one point in one sweep. */
KERNEL real longest_correction(const group *g) {
    const double sweeps = g->values[POSITION_ITERATIONS];
    return sweeps > 0 ? (real)(g->values[MOST_CORRECTION_SPEED] * g->system->dt / sweeps) : 0;
}

static clab_status solve_group(const clab_crew *crew) {
    group g, joints;
    CLAB_TRY(open_group(&g, crew, sizeof(ngs_block), TABLES));
    real longest = longest_correction(&g);
    g.own = &longest;
    load_bodies(&g, TABLES, load);
    for_each_block(&g, prepare);
    CLAB_TRY(start_rigid_joints(&g, &joints, sizeof(joint_block)));

    mark(&g, CLAB_PART_WARM_START);
    if (g.values[WARM_START] != 0)
        sweep(&g, warm_start);

    mark(&g, CLAB_PART_SWEEPS);
    for (int done = 0; iterate_again(&g, done, store); done++) {
        sweep_joints(&g, iterate_joint);
        sweep(&g, iterate);
    }
    if (!g.system->frozen)
        move_and_correct(&g);
    return CLAB_OK;
}

SOLVER_KERNEL(clab_ngs, solve_group);

#if CLAB_PRIMARY_VARIANT

static const clab_parameter parameters[] = {
    RIGID_PARAMETERS_WITH(8, TARGET_PARAMETERS(0.005, 12, 0.02)),
    [BLOCK] = {"block", CLAB_PARAMETER_BOOLEAN, 1, 0, 1,
               "solve a manifold's two normal impulses together, exactly", NULL},
    [POSITION_ITERATIONS] = {"position_iterations", CLAB_PARAMETER_INTEGER, 3, 0, 1e6,
                             "sweeps of position correction in a step", NULL},
    [BAUMGARTE] = {"baumgarte", CLAB_PARAMETER_REAL, 0.2, 0, 1,
                   "share of an overlap that a position sweep takes out", NULL},
};

static const clab_tunable tunables[] = {
    TUNE_TARGETS,
    TUNE_KEEP,
    {"block", 0, 1, CLAB_SCALE_LINEAR},
    {"position_iterations", 1, 30, CLAB_SCALE_LOG},
    {"baumgarte", 0.05, 1, CLAB_SCALE_LOG},
};

/* A bare matrix has no manifolds, and so no pairs of points. */
static clab_status solve_matrix(const double *values, clab_solve *solve, clab_error *error) {
    const clab_sweeping how = {CLAB_RULE_ROWS, 1, values[WARM_START] != 0, 0};
    return clab_operator_solve(solve, how, NULL, values, error);
}

static clab_status create(const clab_solver_setup *setup, clab_solver_needs *needs, void **state,
                          clab_error *error) {
    const clab_method method = {
        SOLVER_VARIANTS(clab_ngs),
        .moves_bodies = true,
        .solve_matrix = solve_matrix,
    };
    /* The targets push nothing out, since the position sweeps do that. */
    double values[CLAB_MAX_PARAMETERS];
    memcpy(values, setup->values, sizeof values);
    values[MOST_CORRECTION_SPEED] = values[MAX_PUSH];
    values[MAX_PUSH] = 0;
    clab_solver_setup changed = *setup;
    changed.values = values;
    return create_rigid(&changed, method, needs, state, error);
}

const clab_solver clab_solver_ngs = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_solver),
    .name = "ngs",
    .summary = "velocity iterations, then nonlinear position correction",
    .parameters = parameters,
    .parameter_count = CLAB_COUNT_OF(parameters),
    .create = create,
    .destroy = clab_host_destroy,
    .step = clab_host_step,
    .solve = clab_host_solve,
    .capabilities = CLAB_TAKES_JOINTS | CLAB_TAKES_3D,
    TUNING("iterations", tunables),
};

#endif
