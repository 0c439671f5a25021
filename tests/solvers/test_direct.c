/* direct against formulas and a dense solve, and on the scenes that are hard for sweeps. */
#include "common/vec2.h"
#include "direct/analysis.h"
#include "direct/ordering.h"
#include "dynamics/simulation.h"

#include <stdlib.h>

static const double GRAVITY = 10;

/* A scene while it is built, and then its world. */
typedef struct rig {
    clab_scene *scene;
    clab_registry *registry;
    clab_world *world;
    const clab_bodies *bodies;
    double dt;
    double gap, gain; /* the largest so far: m, and J/kg */
    double first_energy;
} rig;

static rig open_rig(void) {
    rig self = {.dt = DT};
    assert_ok(clab_scene_create(&self.scene, &error));
    assert_ok(clab_registry_create(&self.registry, &error));
    return self;
}

static void close_rig(const rig *self) {
    clab_world_destroy(self->world);
    clab_registry_destroy(self->registry);
    clab_scene_destroy(self->scene);
}

/* Unless it is solid, it meets only what is. */
static int32_t add_body(const rig *self, clab_body_def body, clab_shape_def shape, bool solid) {
    assert_ok(clab_scene_add_body(self->scene, &body, &shape, 1, &error));
    assert_ok(clab_scene_set_filter(self->scene, clab_scene_shape_count(self->scene) - 1,
                                    (clab_filter){1, UINT64_MAX, solid ? 0 : -1}, &error));
    return (int32_t)clab_scene_body_count(self->scene) - 1;
}

static int32_t add_post(const rig *self, clab_vec2 at) {
    return add_body(self, (clab_body_def){CLAB_BODY_STATIC, .position = at}, clab_box(0.2, 0.2),
                    false);
}

static int32_t add_weight(const rig *self, clab_vec2 at, double radius, double mass) {
    return add_body(self, (clab_body_def){.position = at},
                    with_density(clab_circle(radius), mass / (M_PI * radius * radius)), false);
}

/* Of 1 kg for each metre. */
static int32_t add_bar(const rig *self, clab_vec2 from, clab_vec2 to) {
    const clab_vec2 span = vec2_sub(to, from);
    const clab_body_def body = {.position = vec2_scale(0.5, vec2_add(from, to)),
                                .angle = atan2(span.y, span.x)};
    return add_body(self, body, with_density(clab_box(vec2_length(span), 0.25), 4), false);
}

static clab_vec2 anchor_of(const rig *self, int32_t index, clab_vec2 at) {
    const clab_body *body = clab_scene_body(self->scene, (size_t)index);
    const clab_pose pose = {body->center, cos(body->angle), sin(body->angle)};
    return pose_unrotate(&pose, vec2_sub(at, body->center));
}

static const clab_joint PIN = {.type = CLAB_JOINT_REVOLUTE}, WELD = {.type = CLAB_JOINT_WELD};

static void join_apart(const rig *self, clab_joint joint, int32_t a, clab_vec2 at_a, int32_t b,
                       clab_vec2 at_b) {
    joint.size = sizeof joint;
    joint.body_a = a;
    joint.body_b = b;
    joint.anchor_a = anchor_of(self, a, at_a);
    joint.anchor_b = anchor_of(self, b, at_b);
    joint.axis = vec2_length(joint.axis) > 0 ? joint.axis : (clab_vec2){1, 0};
    joint.reference_angle = clab_scene_body(self->scene, (size_t)b)->angle -
                            clab_scene_body(self->scene, (size_t)a)->angle;
    assert_ok(clab_scene_add_joint(self->scene, &joint, &error));
}

static void join(const rig *self, clab_joint joint, int32_t a, int32_t b, clab_vec2 at) {
    join_apart(self, joint, a, at, b, at);
}

/* Bars of 1 m from `*end` on, each `gap` from the last. Returns the last, and leaves its end. */
static int32_t add_chain(const rig *self, clab_joint joint, int32_t last, clab_vec2 *end,
                         clab_vec2 direction, int count, double gap) {
    for (int i = 0; i < count; i++) {
        const clab_vec2 from = vec2_add(*end, vec2_scale(gap, direction));
        const int32_t bar = add_bar(self, from, vec2_add(from, direction));
        join_apart(self, joint, last, *end, bar, from);
        *end = vec2_add(from, direction);
        last = bar;
    }
    return last;
}

static double energy_of(const rig *self) {
    const clab_bodies *b = self->bodies;
    double energy = 0, mass = 0;
    for (size_t i = 0; i < b->count; i++) {
        const clab_body *body = clab_scene_body(self->scene, i);
        mass += body->mass;
        energy += body->mass * (0.5 * (b->vx[i] * b->vx[i] + b->vy[i] * b->vy[i]) -
                                clab_scene_gravity(self->scene).y * b->y[i]) +
                  0.5 * body->inertia * b->omega[i] * b->omega[i];
    }
    return energy / mass;
}

static clab_status try_world(rig *self, const char *spec, clab_execution execution,
                             clab_error *error) {
    clab_solver_config config;
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    options.execution = execution;
    CLAB_TRY(clab_registry_find_solver(self->registry, spec, &config, error));
    CLAB_TRY(clab_world_create(self->scene, &config, &options, &self->world, error));
    self->bodies = clab_world_bodies(self->world);
    self->first_energy = energy_of(self);
    return CLAB_OK;
}

static void make_world(rig *self, const char *spec) {
    assert_ok(try_world(self, spec, (clab_execution){1, CLAB_F32, CLAB_ISA_AUTO}, &error));
}

static clab_vec2 point_of(const rig *self, int32_t body, clab_vec2 anchor) {
    const clab_bodies *b = self->bodies;
    const clab_pose pose = {{b->x[body], b->y[body]}, cos(b->angle[body]), sin(b->angle[body])};
    return pose_transform(&pose, anchor);
}

/* Of pins, welds and ropes. */
static double gap_now(const rig *self) {
    double largest = 0;
    for (size_t i = 0; i < clab_scene_joint_count(self->scene); i++) {
        const clab_joint *joint = clab_scene_joint(self->scene, i);
        const double apart = vec2_length(vec2_sub(point_of(self, joint->body_b, joint->anchor_b),
                                                  point_of(self, joint->body_a, joint->anchor_a)));
        if (joint->type != CLAB_JOINT_PRISMATIC && joint->type != CLAB_JOINT_WHEEL)
            largest = fmax(largest, apart - joint->length);
    }
    return largest;
}

static void run(rig *self, int steps) {
    if (!self->world)
        make_world(self, "direct");
    for (int i = 0; i < steps; i++) {
        assert_ok(clab_world_step(self->world, self->dt, &error));
        self->gap = fmax(self->gap, gap_now(self));
        self->gain = fmax(self->gain, energy_of(self) - self->first_energy);
    }
}

static double force_in(const rig *self, size_t joint, int row) {
    const clab_joint_rows *rows = NULL;
    assert_ok(clab_world_joints(self->world, &rows, &error));
    return rows->impulse[rows->first_row[joint] + row] / self->dt;
}

static const clab_vec2 ORIGIN = {0, 0}, RIGHT = {1, 0}, DOWN = {0, -1};

enum { NODES = 30, MOST_ROWS = 3 * NODES };

typedef struct random_matrix {
    double dense[MOST_ROWS][MOST_ROWS], least[MOST_ROWS], blocks[MOST_ROWS * MOST_ROWS];
    int32_t nodes[NODES], starts[NODES + 1];
    bool joined[NODES][NODES];
} random_matrix;

/* Its diagonal dominates, and is negative at every fifth node. */
static void fill_matrix(random_matrix *m, const clab_factor *factor, clab_random *random) {
    const int n = factor->size;
    for (int a = 0; a < NODES * n; a++)
        for (int b = 0; b < NODES * n; b++) {
            const int i = m->nodes[a / n] * n + a % n, k = m->nodes[b / n] * n + b % n;
            if (i < k || !(a / n == b / n || m->joined[a / n][b / n]))
                continue;
            const double sign = a / n % 5 ? 1 : -1;
            m->least[i] = 1e-13 * sign;
            m->dense[i][k] = m->dense[k][i] =
                i == k ? 100 * sign : clab_random_below(random, 2000) / 1000.0 - 1;
            m->blocks[(clab_factor_find(factor, i / n, k / n) * n + i % n) * n + k % n] =
                m->dense[i][k];
        }
}

static void check_random_matrix(int size, int edges, clab_random *random) {
    static random_matrix m;
    memset(&m, 0, sizeof m);
    clab_ordering ordering = {1e9, .most_products = 1e9};
    assert_ok(clab_ordering_start(&ordering, NODES, &error));
    for (int i = 0; i < edges; i++) {
        const int32_t a = (int32_t)clab_random_below(random, NODES);
        const int32_t b = (a + 1 + (int32_t)clab_random_below(random, NODES - 1)) % NODES;
        m.joined[a][b] = m.joined[b][a] = true;
        assert_ok(clab_ordering_join(&ordering, a, b, &error));
    }
    assert_ok(clab_ordering_finish(&ordering, m.nodes, m.starts, &error));
    const clab_factor factor = {size, NODES, m.starts, ordering.rows, m.blocks, m.least};
    fill_matrix(&m, &factor, random);
    double values[MOST_ROWS] = {0};
    for (int i = 0; i < NODES * size; i++)
        for (int k = 0; k < NODES * size; k++)
            values[i] += m.dense[i][k] * sin(k);
    clab_factor_compute(&factor);
    clab_factor_solve(&factor, values);
    for (int i = 0; i < NODES * size; i++)
        assert_near(values[i], sin(i), 1e-12);
    clab_ordering_destroy(&ordering);
}

TEST(the_factors_invert_random_sparse_matrices) {
    clab_random random = {1};
    for (int edges = 0; edges < 300; edges += 7)
        check_random_matrix(2 + edges % 2, edges, &random);
}

/* A wheel on a post, with chains of two bars around it. */
static rig open_hub(int spokes) {
    rig self = open_rig();
    const int32_t post = add_post(&self, ORIGIN), hub = add_weight(&self, ORIGIN, 1, 50);
    join(&self, PIN, post, hub, ORIGIN);
    for (int i = 0; i < spokes; i++) {
        clab_vec2 end = {cos(i), sin(i)};
        add_chain(&self, i % 3 ? PIN : WELD, hub, &end, end, 2, 0);
    }
    return self;
}

static int32_t blocks_of(const rig *self) {
    clab_mechanisms all = {0};
    assert_ok(clab_mechanisms_create(&all, self->scene, 1e9, &error));
    const int32_t blocks = all.items->factor.starts[all.items->factor.node_count];
    clab_mechanisms_destroy(&all);
    close_rig(self);
    return blocks;
}

TEST(a_chain_and_a_hub_have_no_fill) {
    const rig chain = open_rig();
    clab_vec2 end = ORIGIN;
    add_chain(&chain, PIN, add_post(&chain, ORIGIN), &end, RIGHT, 10000, 0);
    assert_int_equal(blocks_of(&chain), 2 * 10000 - 1);
    const rig hub = open_hub(5000);
    assert_int_equal(blocks_of(&hub), 2 * (2 * 5000 + 2) - 1);
}

static void add_row(const clab_joint_rows *rows, size_t joint, int32_t row, double *dense) {
    for (int side = 0; side < 2; side++) {
        double *at = dense + (ptrdiff_t)3 * (side ? rows->body_b : rows->body_a)[joint];
        at[0] = (2 * side - 1) * rows->direction_x[row];
        at[1] = (2 * side - 1) * rows->direction_y[row];
        at[2] = side ? rows->lever_b[row] : -rows->lever_a[row];
    }
}

enum { MOST_FREEDOMS = 3 * 32 };

static double inner(const clab_bodies *bodies, const double *a, const double *b) {
    double sum = 0;
    for (size_t i = 0; i < 3 * bodies->count; i++)
        sum += a[i] * b[i] * (i % 3 == 2 ? bodies->inverse_inertia : bodies->inverse_mass)[i / 3];
    return sum;
}

static void take_out(const clab_bodies *bodies, double *momentum, const double *row) {
    const double share = inner(bodies, momentum, row) / inner(bodies, row, row);
    for (size_t i = 0; i < 3 * bodies->count; i++)
        momentum[i] -= share * row[i];
}

/* Gram and Schmidt's process takes every row out of the momentum that gravity gives. */
static void check_first_step(rig *self) {
    static double dense[MOST_FREEDOMS][MOST_FREEDOMS];
    double momentum[MOST_FREEDOMS] = {0};
    memset(dense, 0, sizeof dense);
    self->dt = 1e-4;
    make_world(self, "direct");
    const clab_bodies *bodies = self->bodies;
    const clab_joint_rows *rows = NULL;
    assert_ok(clab_world_joints(self->world, &rows, &error));
    for (size_t i = 0; i < bodies->count; i++)
        momentum[3 * i + 1] = -GRAVITY * clab_scene_body(self->scene, i)->mass;
    for (size_t joint = 0; joint < rows->joint_count; joint++)
        for (int32_t row = rows->first_row[joint]; row < rows->first_row[joint + 1]; row++) {
            add_row(rows, joint, row, dense[row]);
            for (int32_t earlier = 0; earlier < row; earlier++)
                take_out(bodies, dense[row], dense[earlier]);
            take_out(bodies, momentum, dense[row]);
        }
    run(self, 1);
    for (size_t i = 0; i < bodies->count; i++) {
        assert_near(bodies->vx[i] / self->dt, bodies->inverse_mass[i] * momentum[3 * i], 1e-4);
        assert_near(bodies->vy[i] / self->dt, bodies->inverse_mass[i] * momentum[3 * i + 1], 1e-4);
        assert_near(bodies->omega[i] / self->dt, bodies->inverse_inertia[i] * momentum[3 * i + 2],
                    1e-4);
    }
    close_rig(self);
}

TEST(a_step_from_rest_is_that_of_a_dense_solve) {
    rig hub = open_hub(12), loop = open_rig();
    check_first_step(&hub);
    clab_vec2 end = ORIGIN;
    int32_t last = add_post(&loop, ORIGIN);
    for (int i = 0; i < 8; i++) {
        const clab_joint joint = {.type = (clab_joint_type)(i % 4), .axis = {cos(i), sin(i)}};
        last = add_chain(&loop, joint, last, &end, (clab_vec2){cos(0.7 * i), sin(0.7 * i)}, 1, 0);
    }
    join_apart(&loop, (clab_joint){.type = CLAB_JOINT_DISTANCE, .length = vec2_length(end)}, 0,
               ORIGIN, last, end);
    check_first_step(&loop);
}

TEST(each_joint_of_a_hanging_chain_bears_what_is_below_it_from_the_first_step) {
    rig self = open_rig();
    clab_vec2 end = ORIGIN;
    add_chain(&self, PIN, add_post(&self, ORIGIN), &end, DOWN, 100, 0);
    run(&self, 1);
    for (int i = 0; i < 100; i++)
        assert_near(force_in(&self, (size_t)i, 1), GRAVITY * (100 - i), 1e-3);
    close_rig(&self);
}

static rig open_wrecking_ball(int links, double ratio, double gap) {
    rig self = open_rig();
    clab_vec2 end = ORIGIN;
    const int32_t last = add_chain(&self, PIN, add_post(&self, ORIGIN), &end, RIGHT, links, gap);
    join(&self, PIN, last, add_weight(&self, (clab_vec2){end.x + 2, 0}, 2, ratio), end);
    return self;
}

TEST(a_heavy_ball_neither_stretches_its_chain_nor_gains_energy) {
    for (int i = 0; i < 12; i++) {
        const int links = i % 2 ? 40 : 10;
        rig self = open_wrecking_ball(links, pow(1000, i % 3), 0);
        self.dt = i < 6 ? DT : DT / 4;
        run(&self, 600);
        assert_between(self.gap, 0, 1e-4);
        assert_between(self.gain, 0, 0.02 * GRAVITY * links); /* while a free end whips */
        assert_between(energy_of(&self) - self.first_energy, -0.3 * GRAVITY * links, 1);
        close_rig(&self);
    }
}

TEST(a_stretched_chain_closes_and_gains_no_speed) {
    rig self = open_wrecking_ball(20, 1000, 0.3);
    assert_ok(clab_scene_set_gravity(self.scene, ORIGIN, &error));
    run(&self, 9);
    assert_near(gap_now(&self), 0.3 - 9 * DT, 1e-4);
    run(&self, 10);
    assert_between(gap_now(&self), 0, 1e-5);
    assert_between(self.gain, 0, 1e-9);
    close_rig(&self);
}

static rig open_taut_chain(int links, double lacking) {
    rig self = open_rig();
    clab_vec2 end = ORIGIN;
    const int32_t last = add_chain(&self, PIN, add_post(&self, ORIGIN), &end, RIGHT, links, 0);
    const clab_vec2 wall = {end.x + lacking, 0};
    join_apart(&self, PIN, last, end, add_post(&self, wall), wall);
    return self;
}

TEST(a_chain_that_is_taut_or_too_short_between_two_walls_stays_calm) {
    for (int i = 0; i < 2; i++) {
        rig self = open_taut_chain(20, 0.5 * i);
        run(&self, 300);
        assert_between(gap_now(&self), 0, i ? 0.5 : 1e-4);
        assert_between(self.gain, 0, 0.2);
        assert_near(self.bodies->y[10], 0, 0.05);
        close_rig(&self);
    }
}

TEST(a_welded_beam_does_not_sag) {
    rig self = open_rig();
    clab_vec2 end = ORIGIN;
    const int32_t tip = add_chain(&self, WELD, add_post(&self, ORIGIN), &end, RIGHT, 100, 0);
    run(&self, 100);
    assert_near(self.bodies->y[tip], 0, 1e-4);
    assert_near(force_in(&self, 0, 2), GRAVITY * 100 * 50, 0.1);
    close_rig(&self);
}

/* A bar hangs from parallel ones, of which two would do. Its mass makes up for theirs. */
static rig open_parallelogram(int cranks) {
    rig self = open_rig();
    const clab_vec2 crank = {sin(1), -cos(1)};
    const int32_t post = add_post(&self, ORIGIN);
    const int32_t bar = add_weight(&self, (clab_vec2){crank.x + 1, crank.y}, 1, 2 * cranks);
    for (int i = 0; i < cranks; i++) {
        clab_vec2 end = {2.0 * i / (cranks - 1), 0};
        const int32_t last = add_chain(&self, PIN, post, &end, crank, 1, 0);
        join(&self, PIN, last, bar, end);
    }
    return self;
}

TEST(redundant_joints_change_no_motion_and_bear_no_strange_forces) {
    rig plain = open_parallelogram(2), redundant = open_parallelogram(5);
    run(&plain, 600);
    run(&redundant, 600);
    assert_near(redundant.bodies->x[1], plain.bodies->x[1], 1e-3);
    assert_near(energy_of(&redundant), redundant.first_energy, 0.2);
    for (size_t joint = 0; joint < 10; joint++)
        assert_near(force_in(&redundant, joint, 1), 0, 150);
    close_rig(&plain);
    close_rig(&redundant);
}

static rig open_net(int side) {
    rig self = open_rig();
    for (int i = 0; i < side * side; i++) {
        const int column = i / side, row = i % side;
        const clab_vec2 at = {column, -row};
        if (row == 0 && abs(column - side / 2) < 2)
            add_post(&self, at);
        else
            add_weight(&self, at, 0.4, 1);
        if (row > 0)
            join(&self, PIN, i - 1, i, (clab_vec2){at.x, at.y + 0.5});
        if (column > 0 && !(row == 0 && (column == side / 2 || column == side / 2 + 1)))
            join(&self, PIN, i - side, i, (clab_vec2){at.x - 0.5, at.y});
    }
    return self;
}

TEST(a_net_holds_unless_its_factor_is_too_large) {
    rig self = open_net(20);
    assert_refused(try_world(&self, "direct:max_factor=0.005",
                             (clab_execution){1, CLAB_F32, CLAB_ISA_AUTO}, &error),
                   CLAB_LIMIT, "too large for direct");
    run(&self, 30);
    assert_between(self.gap, 0, 1e-6);
    close_rig(&self);
}

/* Planks on an arc, with a crate of this mass 1.5 m above the middle. */
static rig open_bridge(int planks, double crate) {
    rig self = open_rig();
    clab_vec2 end = ORIGIN, middle = ORIGIN;
    int32_t last = add_post(&self, ORIGIN);
    for (int i = 0; i < planks; i++) {
        const double slope = 0.8 * (i + 0.5) / planks - 0.4;
        last = add_chain(&self, PIN, last, &end, (clab_vec2){cos(slope), sin(slope)}, 1, 0);
        middle = i < planks / 2 ? end : middle;
    }
    join(&self, PIN, last, add_post(&self, end), end);
    add_body(&self, (clab_body_def){.position = {middle.x + 0.3, middle.y + 1.5}},
             with_density(clab_box(1, 1), crate), true);
    return self;
}

static double height_over_bridge(const rig *self) {
    const clab_bodies *b = self->bodies;
    double lowest = 0;
    for (size_t i = 0; i + 1 < b->count; i++)
        lowest = fmin(lowest, b->y[i]);
    return b->y[b->count - 1] - lowest;
}

TEST(a_bridge_bears_a_heavy_crate) {
    for (int i = 1; i <= 2; i++) {
        rig self = open_bridge(40, pow(10, i));
        run(&self, 600);
        assert_between(self.gap, 0, 1e-4);
        assert_between(height_over_bridge(&self), 0.5, 2);
        close_rig(&self);
    }
}

/* Weights of 1 kg on slack ropes, and a heavy one last. */
static rig open_ropes(int count, double mass, double slack) {
    rig self = open_rig();
    const clab_joint rope = {
        .type = CLAB_JOINT_DISTANCE, .limited = true, .length = 1 + slack, .upper = 1 + slack};
    add_post(&self, ORIGIN);
    for (int i = 1; i <= count; i++) {
        const clab_vec2 at = {0.6 * i, -0.8 * i}, last = {at.x - 0.6, at.y + 0.8};
        join_apart(&self, rope, i - 1, last, add_weight(&self, at, 0.2, i < count ? 1 : mass), at);
    }
    return self;
}

TEST(ropes_catch_a_heavy_weight) {
    rig self = open_ropes(10, 1e4, 0.1);
    run(&self, 600);
    assert_between(self.gap, 0, 0.01);
    assert_between(gap_now(&self), 0, 1e-4);
    assert_between(self.gain, 0, 1);
    close_rig(&self);
}

/* The load is 1000 kg at 5 m, on five bars of 1 kg. */
TEST(motors_hold_a_heavy_arm_up_to_their_most_torque) {
    const double needed = GRAVITY * (1000 * 5 + 5 * 2.5);
    for (int strong = 0; strong < 2; strong++) {
        rig self = open_rig();
        const clab_joint motor = {.motor_max = (strong ? 1.01 : 0.99) * needed};
        clab_vec2 end = ORIGIN;
        const int32_t last = add_chain(&self, motor, add_post(&self, ORIGIN), &end, RIGHT, 5, 0);
        const int32_t load = add_weight(&self, end, 0.1, 1000);
        join(&self, WELD, last, load, end);
        run(&self, 10);
        assert_near(force_in(&self, 0, 2), fmin(needed, motor.motor_max), 0.01);
        assert_near(self.bodies->vy[load], strong ? 0 : -0.01 * GRAVITY * 10 * DT, 1e-3);
        close_rig(&self);
    }
}

TEST(a_stiff_spring_sags_as_hookes_law_says) {
    rig self = open_rig();
    const clab_joint spring = {
        .type = CLAB_JOINT_PRISMATIC, .axis = DOWN, .hertz = 200, .damping = 1};
    add_post(&self, ORIGIN);
    join(&self, spring, 0, add_weight(&self, ORIGIN, 0.5, 1), ORIGIN);
    join(&self, PIN, 1, add_weight(&self, DOWN, 0.5, 9999), ORIGIN);
    run(&self, 900);
    assert_near(self.bodies->y[1], -1e4 * GRAVITY / pow(2 * M_PI * 200, 2), 1e-6);
    close_rig(&self);
}

static void fix_rotation(const rig *self, int32_t body) {
    clab_body_traits traits = CLAB_BODY_TRAITS_DEFAULTS;
    traits.fixed_rotation = true;
    assert_ok(clab_scene_set_traits(self->scene, (size_t)body, &traits, &error));
}

TEST(bodies_that_cannot_turn_do_not) {
    rig self = open_hub(12);
    for (int32_t body = 1; body < 6; body++)
        fix_rotation(&self, body);
    run(&self, 120);
    for (size_t body = 1; body < 6; body++)
        assert_near(self.bodies->angle[body], clab_scene_body(self.scene, body)->angle, 0);
    assert_between(self.gap, 0, 1e-4);
    close_rig(&self);
}

/* Chains with limits and friction fall on each other and on the ground. */
static rig open_heap(int chains) {
    rig self = open_rig();
    const clab_joint hinge = {.limited = true, .lower = -0.5, .upper = 0.3, .motor_max = 0.5};
    add_body(&self, (clab_body_def){CLAB_BODY_STATIC, .position = {0, -1}}, clab_box(4000, 2),
             true);
    for (int i = 0; i < chains; i++) {
        const int column = i / 2;
        clab_vec2 end = {6.0 * column, 0.3 + i % 2};
        const int32_t first = add_weight(&self, end, 0.2, 3);
        const int32_t last = add_chain(&self, hinge, first, &end, (clab_vec2){0.8, 0.6}, 5, 0);
        for (int32_t shape = first; shape <= last; shape++)
            assert_ok(clab_scene_set_filter(self.scene, (size_t)shape,
                                            (clab_filter){1, UINT64_MAX, -1 - i}, &error));
    }
    return self;
}

TEST(a_heap_has_the_same_bits_on_any_threads_and_lanes_and_after_a_restore) {
    static const clab_execution ways[] = {{1, CLAB_F32, CLAB_ISA_AUTO},
                                          {3, CLAB_F32, CLAB_ISA_BASELINE}};
    rig runs[] = {open_heap(300), open_heap(300)};
    for (size_t i = 0; i < 2; i++)
        assert_ok(try_world(&runs[i], "direct", ways[i], &error));
    run(&runs[0], 45);
    const snapshot saved = save(&(simulation){.world = runs[0].world});
    run(&runs[1], 3);
    restore(&(simulation){.world = runs[1].world}, saved);
    for (size_t i = 0; i < 2; i++)
        run(&runs[i], 20);
    assert_int_equal(clab_world_hash(runs[0].world), clab_world_hash(runs[1].world));
    assert_between(runs[0].gap, 0, 1e-4);
    free(saved.bytes);
    close_rig(&runs[0]);
    close_rig(&runs[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_factors_invert_random_sparse_matrices),
        cmocka_unit_test(a_chain_and_a_hub_have_no_fill),
        cmocka_unit_test(a_step_from_rest_is_that_of_a_dense_solve),
        cmocka_unit_test(each_joint_of_a_hanging_chain_bears_what_is_below_it_from_the_first_step),
        cmocka_unit_test(a_heavy_ball_neither_stretches_its_chain_nor_gains_energy),
        cmocka_unit_test(a_stretched_chain_closes_and_gains_no_speed),
        cmocka_unit_test(a_chain_that_is_taut_or_too_short_between_two_walls_stays_calm),
        cmocka_unit_test(a_welded_beam_does_not_sag),
        cmocka_unit_test(redundant_joints_change_no_motion_and_bear_no_strange_forces),
        cmocka_unit_test(a_net_holds_unless_its_factor_is_too_large),
        cmocka_unit_test(a_bridge_bears_a_heavy_crate),
        cmocka_unit_test(ropes_catch_a_heavy_weight),
        cmocka_unit_test(motors_hold_a_heavy_arm_up_to_their_most_torque),
        cmocka_unit_test(a_stiff_spring_sags_as_hookes_law_says),
        cmocka_unit_test(bodies_that_cannot_turn_do_not),
        cmocka_unit_test(a_heap_has_the_same_bits_on_any_threads_and_lanes_and_after_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
