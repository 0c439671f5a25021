/* soft against formulas and against the published method, written out plainly. */
#include "dynamics/simulation.h"

#include <stdio.h>

enum { SUBSTEPS = 4, MOST_BODIES = 32, MOST_POINTS = 256 };
static const double HERTZ = 30, DAMPING = 10;

typedef struct plain {
    const clab_bodies *bodies;
    const clab_contacts *contacts;
    double h, shifts[MOST_BODIES][3], sums[MOST_POINTS];
} plain;

/* The normal row of point p of manifold i, at body a (side 0) or body b. */
static int row_of(const plain *self, size_t i, int p, int side, double row[3]) {
    const clab_contacts *c = self->contacts;
    const double sign = side ? 1 : -1;
    row[0] = sign * c->normal_x[i];
    row[1] = sign * c->normal_y[i];
    row[2] = (side ? c->anchor_bx : c->anchor_ax)[p] * row[1] -
             (side ? c->anchor_by : c->anchor_ay)[p] * row[0];
    return (side ? c->body_b : c->body_a)[i];
}

static void apply(const plain *self, size_t i, int p, double impulse) {
    const clab_bodies *b = self->bodies;
    for (int side = 0; side < 2; side++) {
        double row[3];
        const int body = row_of(self, i, p, side, row);
        b->vx[body] += b->inverse_mass[body] * row[0] * impulse;
        b->vy[body] += b->inverse_mass[body] * row[1] * impulse;
        b->omega[body] += b->inverse_inertia[body] * row[2] * impulse;
    }
}

typedef struct point_state {
    double velocity, response, separation, hertz;
} point_state;

static point_state state_of(const plain *self, size_t i, int p) {
    const clab_bodies *b = self->bodies;
    point_state at = {.separation = -self->contacts->depth[p], .hertz = HERTZ};
    for (int side = 0; side < 2; side++) {
        double row[3];
        const int body = row_of(self, i, p, side, row);
        const double *shift = self->shifts[body];
        at.velocity += row[0] * b->vx[body] + row[1] * b->vy[body] + row[2] * b->omega[body];
        at.separation += row[0] * shift[0] + row[1] * shift[1] + row[2] * shift[2];
        at.response += b->inverse_mass[body] + b->inverse_inertia[body] * row[2] * row[2];
        at.hertz *= b->inverse_mass[body] == 0 ? 2 : 1;
    }
    return at;
}

static void solve_point(const plain *self, size_t i, int p, bool relaxing) {
    const point_state at = state_of(self, i, p);
    const double w = 2 * M_PI * at.hertz, a1 = 2 * DAMPING + self->h * w, a2 = self->h * w * a1;
    const double leak = relaxing ? 0 : 1 / (1 + a2);
    const double push = relaxing ? 0 : fmax(w / a1 * at.separation, -3);
    const double bias = at.separation > 0 ? at.separation / self->h : push;
    double *impulse = &self->contacts->normal_impulse[p];
    const double change =
        fmax(-(1 - leak) * (at.velocity + bias) / at.response - leak * *impulse, -*impulse);
    *impulse += change;
    apply(self, i, p, change);
}

enum { WARM_START, SOLVE, RELAX };

static void sweep(const plain *self, int pass) {
    const clab_contacts *c = self->contacts;
    for (size_t i = 0; i < c->count; i++) {
        for (int p = c->first_point[i]; p < c->first_point[i + 1]; p++) {
            if (pass == WARM_START)
                apply(self, i, p, c->normal_impulse[p]);
            else
                solve_point(self, i, p, pass == RELAX);
        }
    }
}

static void move(plain *self) {
    const clab_bodies *b = self->bodies;
    for (size_t i = 0; i < b->count; i++) {
        double *const poses[3] = {&b->x[i], &b->y[i], &b->angle[i]};
        const double velocities[3] = {b->vx[i], b->vy[i], b->omega[i]};
        for (int axis = 0; axis < 3; axis++) {
            self->shifts[i][axis] += self->h * velocities[axis];
            *poses[axis] += self->h * velocities[axis];
        }
    }
}

/* By iterating, where the solver eliminates. */
static void finish_manifold(plain *self, size_t i) {
    const int first = self->contacts->first_point[i], end = self->contacts->first_point[i + 1];
    bool hit[2] = {false, false}, parts = false;
    for (int p = first; p < end; p++) {
        hit[p - first] = self->sums[p] > 0;
        parts |= hit[p - first] && state_of(self, i, p).velocity > 1e-3;
    }
    for (int turn = 0; parts && turn < 4000; turn++) {
        const int p = first + turn % 2;
        if (!hit[turn % 2])
            continue;
        const point_state at = state_of(self, i, p);
        const double change = fmax(-at.velocity / at.response, -self->sums[p]);
        self->sums[p] += change;
        apply(self, i, p, change);
    }
}

/* Without friction, and with a substep's impulses in the contacts. */
static clab_status step_plainly(void *state, clab_step *step, clab_error *error) {
    (void)state;
    plain self = {.bodies = clab_step_bodies(step), .h = clab_step_dt(step) / SUBSTEPS};
    CLAB_TRY(clab_step_contacts(step, &self.contacts, error));
    for (int substep = 0; substep < SUBSTEPS; substep++) {
        for (size_t i = 0; i < self.bodies->count; i++)
            self.bodies->vy[i] += self.h * self.bodies->ay[i];
        sweep(&self, WARM_START);
        sweep(&self, SOLVE);
        move(&self);
        sweep(&self, RELAX);
        for (size_t p = 0; p < self.contacts->point_count; p++)
            self.sums[p] += self.contacts->normal_impulse[p];
    }
    for (size_t i = 0; i < self.contacts->count; i++)
        finish_manifold(&self, i);
    return CLAB_OK;
}

static void build_slippery_heap(scene_builder *builder) {
    clab_shape_def shapes[] = {clab_box(40, 2), clab_box(1, 0.6), clab_circle(0.35)};
    for (size_t i = 0; i < CLAB_COUNT_OF(shapes); i++)
        shapes[i].friction = 0;
    builder_add_static(builder, 0, -1, shapes[0]);
    for (int i = 0; i < 12; i++)
        builder_add_dynamic(builder, 0.97 * (i % 3) + 0.043 * i, 0.33 + 0.21 * i,
                            shapes[1 + i % 2]);
}

TEST(it_is_the_published_method_and_a_finishing_sweep) {
    static const clab_solver published = {CLAB_INTERFACE_VERSION, sizeof(clab_solver), "published",
                                          "for comparison", .step = step_plainly};
    setup wanted = {.build = build_slippery_heap,
                    .solver = "soft:hertz=30,damping=10,relaxed_substeps=4,margin=0,keep=0",
                    .precision = CLAB_F64};
    simulation ours = start(wanted);
    wanted.plug_in = &published;
    wanted.solver = "published";
    simulation theirs = start(wanted);
    advance(&ours, 30);
    advance(&theirs, 30);
    assert_true(contacts_of(&ours)->count >= 6);
    for (size_t i = 0; i < ours.bodies->count; i++) {
        assert_near(ours.bodies->x[i], theirs.bodies->x[i], 1e-9);
        assert_near(ours.bodies->y[i], theirs.bodies->y[i], 1e-9);
        assert_near(ours.bodies->omega[i], theirs.bodies->omega[i], 1e-7);
    }
    finish(&ours);
    finish(&theirs);
}

static void build_resting_ball(scene_builder *builder) {
    builder_add_static(builder, 0, -1, clab_box(10, 2));
    builder_add_dynamic(builder, 0, 0.5, clab_circle(0.5));
}

static double sag_of(const char *solver) {
    simulation run =
        start((setup){.build = build_resting_ball, .solver = solver, .precision = CLAB_F64});
    advance(&run, 900);
    const double sag = 0.5 - run.bodies->y[1];
    finish(&run);
    return sag;
}

static double spring_sag(double hertz) {
    return 10 / pow(2 * M_PI * 2 * hertz, 2);
}

TEST(a_ball_sags_as_on_a_spring_of_that_frequency) {
    assert_near(sag_of("soft:hertz=5,relax=false"), spring_sag(5), 1e-9);
    assert_near(sag_of("soft:hertz=20,relax=false,substeps=9,damping=2"), spring_sag(20), 1e-9);
}

TEST(the_frequency_stops_short_of_instability) {
    assert_near(sag_of("soft:hertz=1000,relax=false"), spring_sag(0.15 * 240), 1e-9);
}

TEST(settling_takes_the_sag_away) {
    assert_near(sag_of("soft:hertz=5,relax=false,settle=1"), 0, 1e-6 * spring_sag(5));
}

TEST(settling_does_not_set_a_column_swaying) {
    simulation run = start((setup){.scene = "stack:15", .solver = "soft-stiff", .nudged = true});
    advance(&run, 3600);
    assert_near(run.bodies->x[15], 0.01, 0.005);
    assert_near(run.bodies->y[15], 14.5, 0.001);
    finish(&run);
}

/* Over a step, the impulses on a body and its weight are its change of momentum. */
TEST(impulses_are_summed_over_the_substeps_and_the_bounce) {
    simulation run = start((setup){.scene = "bounce", .solver = "soft", .precision = CLAB_F64});
    double largest = 0;
    for (int step = 0; step < 120; step++) {
        const double before = run.bodies->vy[1];
        advance(&run, 1);
        const clab_contacts *c = contacts_of(&run);
        const double impulse = c->point_count ? c->normal_impulse[0] : 0;
        assert_near(run.bodies->vy[1] - before, run.bodies->inverse_mass[1] * impulse - 10 * DT,
                    1e-9);
        largest = fmax(largest, run.bodies->inverse_mass[1] * impulse);
    }
    assert_between(largest, 5, 20);
    finish(&run);
}

/* Compares the kept depths with those of a world that finds them anew at the same poses. */
TEST(a_kept_manifold_has_the_depths_of_a_new_one) {
    simulation kept = start(
        (setup){.scene = "stack:2", .solver = "si:keep=0.01,margin=0.02", .precision = CLAB_F64});
    simulation fresh =
        start((setup){.scene = "stack:2", .solver = "si:margin=0.02", .precision = CLAB_F64});
    int times_kept = 0;
    for (int turn = 0; turn < 20; turn++) {
        simulation *both[2] = {&kept, &fresh};
        for (int i = 0; i < 2; i++) {
            both[i]->bodies->y[2] -= 5e-4;
            both[i]->bodies->angle[1] += 2e-4;
            both[i]->bodies->angle[2] += 5e-4;
            assert_ok(clab_world_collide(both[i]->world, &error));
        }
        const clab_contacts *ours = contacts_of(&kept);
        const clab_contacts *theirs = contacts_of(&fresh);
        assert_int_equal(ours->point_count, 4);
        for (size_t p = 0; p < ours->point_count; p++) {
            assert_near(ours->depth[p], theirs->depth[p], 5e-5);
            times_kept += ours->anchor_bx[p] != theirs->anchor_bx[p];
        }
    }
    assert_between(times_kept, 40, 76);
    finish(&kept);
    finish(&fresh);
}

enum { MISSILES = 60 };

/* Each has a wall of its own, whose face is at x = 0. The distances vary the depth of the hit. */
static void build_dead_missiles(scene_builder *builder) {
    const clab_shape_def shapes[] = {clab_circle(0.5), clab_box(1, 1), clab_box(1, 0.25),
                                     clab_box(1, 4)};
    builder_set_gravity(builder, (clab_vec2){0, 0});
    for (int i = 0; i < MISSILES; i++) {
        builder_add_static(builder, 2, 20 * i, clab_box(4, 10));
        builder_add(
            builder,
            (clab_body_def){.position = {-1 - 0.037 * i, 20 * i}, .velocity = {2 + 0.4 * i, 0}},
            shapes[i % 4]);
    }
}

/* Tilted boxes at rest, with a corner up to 0.3 m deep in a wall. */
static void build_buried_corners(scene_builder *builder) {
    builder_set_gravity(builder, (clab_vec2){0, 0});
    for (int i = 0; i < MISSILES; i++) {
        builder_add_static(builder, 2, 20 * i, clab_box(4, 10));
        builder_add(builder, (clab_body_def){.position = {-0.4, 20 * i}, .angle = 0.025 * i},
                    clab_box(1, 1));
    }
}

static void assert_all_stop_outside(void (*build)(scene_builder *builder), const char *solver) {
    simulation run = start((setup){.build = build, .solver = solver});
    advance(&run, 180);
    for (size_t i = 1; i < run.bodies->count; i += 2) {
        assert_between(hypot(run.bodies->vx[i], run.bodies->vy[i]), 0, 0.01);
        assert_between(run.bodies->x[i], -0.72, -0.499);
    }
    finish(&run);
}

TEST(deep_overlap_does_not_become_lasting_speed) {
    static const char *const solvers[] = {"soft", "soft:substeps=2", "soft:substeps=16",
                                          "soft:relaxed_substeps=1", "soft:relax=false"};
    for (size_t i = 0; i < CLAB_COUNT_OF(solvers); i++) {
        assert_all_stop_outside(build_dead_missiles, solvers[i]);
        assert_all_stop_outside(build_buried_corners, solvers[i]);
    }
}

TEST(a_dead_ball_does_not_rebound_from_any_height) {
    for (int height = 1; height <= 20; height++) {
        char scene[64];
        snprintf(scene, sizeof scene, "bounce:%d,restitution=0", height);
        simulation run = start((setup){.scene = scene, .solver = "soft"});
        const double resting = run.bodies->y[1] - height;
        bool has_landed = false;
        for (int step = 0; step < 240; step++) {
            advance(&run, 1);
            has_landed |= run.bodies->y[1] < resting;
            assert_true(!has_landed || run.bodies->y[1] < resting + 1e-4);
        }
        assert_near(run.bodies->y[1], resting, 1e-3);
        finish(&run);
    }
}

static bool column_stands(int draw, const char *solver) {
    char scene[32];
    snprintf(scene, sizeof scene, "column:%d", draw);
    simulation run = start((setup){.scene = scene, .solver = solver});
    const size_t top = run.bodies->count - 1;
    const double height = run.bodies->y[top];
    advance(&run, 600);
    const bool stands = run.bodies->y[top] > 0.8 * height;
    finish(&run);
    return stands;
}

/* Box2D 3 holds 181 of these. */
TEST(nine_in_ten_random_columns_stand_because_their_faces_are_kept) {
    int kept = 0, found_anew = 0;
    for (int draw = 1; draw <= 200; draw++) {
        kept += column_stands(draw, "soft");
        found_anew += column_stands(draw, "soft:keep=0");
    }
    assert_between(kept, 181, 200);
    assert_between(found_anew, 0, 150);
}

static void build_box_on_leaning_post(scene_builder *builder) {
    builder_add(
        builder,
        (clab_body_def){.type = CLAB_BODY_KINEMATIC, .position = {0, -10}, .angular_velocity = 0.1},
        clab_box(4, 20));
    builder_add_dynamic(builder, 0, 0.5, clab_box(1, 1));
}

/* To first order, the depth would be wrong by 0.16 m after 0.18 rad on an arm of 10 m. */
TEST(a_kept_face_has_its_true_depth_far_from_the_pivot) {
    simulation run = start((setup){.build = build_box_on_leaning_post, .solver = "soft"});
    advance(&run, 108);
    const double angle = run.bodies->angle[0];
    assert_near(contacts_of(&run)->normal_x[0], 0, 0.01);
    assert_near((run.bodies->y[1] + 10) * cos(angle) - run.bodies->x[1] * sin(angle), 10.5, 5e-3);
    finish(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_the_published_method_and_a_finishing_sweep),
        cmocka_unit_test(a_ball_sags_as_on_a_spring_of_that_frequency),
        cmocka_unit_test(the_frequency_stops_short_of_instability),
        cmocka_unit_test(settling_takes_the_sag_away),
        cmocka_unit_test(settling_does_not_set_a_column_swaying),
        cmocka_unit_test(impulses_are_summed_over_the_substeps_and_the_bounce),
        cmocka_unit_test(a_kept_manifold_has_the_depths_of_a_new_one),
        cmocka_unit_test(deep_overlap_does_not_become_lasting_speed),
        cmocka_unit_test(a_dead_ball_does_not_rebound_from_any_height),
        cmocka_unit_test(nine_in_ten_random_columns_stand_because_their_faces_are_kept),
        cmocka_unit_test(a_kept_face_has_its_true_depth_far_from_the_pivot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
