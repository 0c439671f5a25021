/* Chains: one-sided, and smooth at their joints. Ground runs from right to left. */
#include "narrowphases.h"
#include "samples.h"

#include "common/memory.h"
#include "common/random.h"
#include "common/rotation.h"
#include "common/vec2.h"

static const clab_vec2 LYING[] = {{-0.4, 0}, {0.4, 0}};
static const clab_vec2 UPRIGHT[] = {{0, -0.15}, {0, 0.15}};
static const clab_body_def FIXED = {.type = CLAB_BODY_STATIC};
static const char *const SOLVERS[] = {"soft", "si", "si:margin=0.05"};

enum { SLIDERS = 5, SETUPS = 2 * 2 * CLAB_COUNT_OF(SOLVERS) };

/* Each reaches 0.25 m below its centre, and has no friction. */
static clab_shape_def slider(int which) {
    clab_shape_def shapes[SLIDERS] = {clab_box(1, 0.5), clab_capsule(LYING, 0.25),
                                      clab_circle(0.25), clab_rounded(clab_box(0.8, 0.3), 0.1),
                                      clab_capsule(UPRIGHT, 0.1)};
    shapes[which].friction = 0;
    return shapes[which];
}

static clab_world *world_in_setup(void **state, const clab_scene *scene, size_t setup) {
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    options.narrowphase = narrowphase_at(state, setup % 2);
    options.execution.precision = setup / 2 % 2 ? CLAB_F64 : CLAB_F32;
    return world_of(state, scene, SOLVERS[setup / 4], &options);
}

static clab_scene *slide_on(const clab_vec2 *points, size_t count, int which, double x,
                            double speed) {
    clab_scene *scene = empty_scene();
    add_to(scene, FIXED, clab_chain(points, count));
    add_to(scene, (clab_body_def){.position = {x, 0.249}, .velocity = {speed, 0}}, slider(which));
    if (which == SLIDERS - 1) {
        clab_body_traits upright = CLAB_BODY_TRAITS_DEFAULTS;
        upright.fixed_rotation = true;
        assert_ok(clab_scene_set_traits(scene, 1, &upright, &error));
    }
    return scene;
}

static void assert_glides(void **state, const clab_vec2 *points, size_t count, double x,
                          double speed, int steps) {
    for (size_t i = 0; i < SLIDERS * SETUPS; i++) {
        clab_scene *scene = slide_on(points, count, (int)(i % SLIDERS), x, speed);
        clab_world *world = world_in_setup(state, scene, i / SLIDERS);
        const clab_bodies *bodies = clab_world_bodies(world);
        for (int step = 0; step < steps; step++) {
            take_steps(world, 1);
            if (fabs(bodies->vx[1] - speed) > 2e-3 || fabs(bodies->y[1] - 0.2475) > 0.004)
                fail_msg("slider %zu, setup %zu, step %d: speed %g, height %g", i % SLIDERS,
                         i / SLIDERS, step, bodies->vx[1], bodies->y[1]);
        }
        clab_world_destroy(world);
        clab_scene_destroy(scene);
    }
}

/* The heights make joints that are convex or concave by a rounding error. */
TEST(nothing_hops_or_catches_on_flat_joints) {
    enum { POINTS = 61 };
    clab_vec2 points[POINTS];
    for (int rough = 0; rough < 2; rough++) {
        for (int i = 0; i < POINTS; i++)
            points[i] = (clab_vec2){9 - 0.3 * i, 1e-7 * rough * (i * i % 5)};
        assert_glides(state, points, POINTS, -6, 5, 120);
        assert_glides(state, points, POINTS, 6, -1, 120);
        assert_glides(state, points, POINTS, 0, 0, 60);
    }
}

TEST(what_overhangs_a_convex_joint_slides_back_freely) {
    static const double DROPS[] = {0.01, 0.3, 1, 100};
    for (size_t i = 0; i < CLAB_COUNT_OF(DROPS); i++) {
        const clab_vec2 points[] = {{21, -DROPS[i]}, {20, 0}, {0, 0}, {-1, -DROPS[i]}};
        assert_glides(state, points, 4, 0.2, 3, 30);
        assert_glides(state, points, 4, 19.8, -3, 30);
    }
}

/* An arc of 20 m radius in links of 0.4 m: a hill if `bend` is 1, and a valley if it is -1. Each
 * joint is a slight impact, as on a solid polygon, but a catch would take far more in one step. */
static void assert_follows_arc(void **state, double bend) {
    enum { POINTS = 82 };
    clab_vec2 points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        const double angle = 0.02 * (0.5 * (POINTS - 1) - i);
        points[i] = (clab_vec2){20 * sin(angle), 20 * bend * (cos(angle) - cos(0.01))};
    }
    for (size_t i = 0; i < SLIDERS * SETUPS; i++) {
        clab_scene *scene = slide_on(points, POINTS, (int)(i % SLIDERS), 0, i % 2 ? 4 : -4);
        clab_world *world = world_in_setup(state, scene, i / SLIDERS);
        const clab_bodies *bodies = clab_world_bodies(world);
        double before = 10.49; /* J/kg */
        for (int step = 0; step < 70; step++) {
            take_steps(world, 1);
            const double height = bend * (hypot(bodies->x[1], bodies->y[1] + 20 * bend) - 20);
            const double energy =
                0.5 * pow(hypot(bodies->vx[1], bodies->vy[1]), 2) + 10 * bodies->y[1];
            if (fabs(height - 0.25) > 0.012 || fabs(energy - before) > 0.08)
                fail_msg("slider %zu, setup %zu, step %d: energy %g, height %g", i % SLIDERS,
                         i / SLIDERS, step, energy, height);
            before = energy;
        }
        clab_world_destroy(world);
        clab_scene_destroy(scene);
    }
}

TEST(nothing_hops_or_catches_on_a_hill) {
    assert_follows_arc(state, 1);
}

TEST(nothing_hops_or_catches_in_a_valley) {
    assert_follows_arc(state, -1);
}

TEST(a_body_passes_from_behind_and_lands_on_the_front) {
    const clab_vec2 points[] = {{3, 0}, {0, 0}, {-3, 0}};
    for (size_t i = 0; i < (SLIDERS - 1) * SETUPS; i++) {
        clab_scene *scene = empty_scene();
        add_to(scene, FIXED, clab_chain(points, 3));
        add_to(scene, (clab_body_def){.position = {0, -0.5}, .velocity = {0, 5}},
               slider((int)(i % (SLIDERS - 1))));
        clab_world *world = world_in_setup(state, scene, i / (SLIDERS - 1));
        take_steps(world, 150);
        assert_near(clab_world_bodies(world)->y[1], 0.25, 0.015);
        clab_world_destroy(world);
        clab_scene_destroy(scene);
    }
}

static double deepest(const clab_manifold *manifold) {
    if (manifold->point_count == 0)
        return -INFINITY;
    return fmax(manifold->points[0].depth, manifold->points[manifold->point_count - 1].depth);
}

/* Shape 0 is a polygon, and the next six are a loop around it. */
static void assert_loop_is_polygon(const clab_narrowphase *narrowphase, const clab_scene *scene,
                                   clab_shape_pair pair) {
    const reference_contact expected = reference_collide(&pair);
    const double depth = 0.01;
    pair.pose_b.position =
        vec2_add(pair.pose_b.position, vec2_scale(expected.depth - depth, expected.normal));
    const double least = reference_collide(&pair).depth;
    double most = -INFINITY;
    for (size_t link = 1; link <= 6; link++) {
        clab_manifold manifold;
        pair.a = clab_scene_shape(scene, link);
        narrowphase->collide(&pair, 1, 0, &manifold);
        most = fmax(most, deepest(&manifold));
    }
    assert_between(most, least - 1e-9, 1.5 * depth);
}

TEST(a_convex_loop_is_as_deep_in_a_shape_as_brute_force_finds_its_polygon) {
    const clab_vec2 ring[] = {{2, 0}, {1.9, 0.6}, {1.5, 1.2}, {-1, 1}, {-2, -0.5}, {0, -2}, {2, 0}};
    const clab_shape_def both[] = {clab_polygon(ring, 7), clab_chain(ring, 7)};
    clab_scene *scene = empty_scene();
    assert_ok(clab_scene_add_body(scene, &FIXED, both, 2, &error));
    for (int which = 0; which < SLIDERS; which++)
        add_to(scene, (clab_body_def){0}, slider(which));
    clab_random random = {1};
    for (size_t i = 0; i < 20000; i++) {
        const double bearing = clab_random_uniform(&random, -M_PI, M_PI);
        const clab_shape_pair pair = {
            clab_scene_shape(scene, 0), clab_scene_shape(scene, 7 + i % SLIDERS),
            clab_pose_at(0, 0, 0),
            clab_pose_at(3 * cos(bearing), 3 * sin(bearing), clab_random_uniform(&random, 0, 7))};
        assert_loop_is_polygon(narrowphase_at(state, i % 2), scene, pair);
    }
    clab_scene_destroy(scene);
}

TEST(a_heap_stays_in_a_loop_with_the_same_bits_on_every_instruction_set) {
    const clab_vec2 bowl[] = {{3, 9}, {3, 1}, {1, 0}, {0, 0.3}, {-1, 0}, {-3, 0}, {-3, 9}, {3, 9}};
    clab_scene *scene = empty_scene();
    add_to(scene, FIXED, clab_chain(bowl, CLAB_COUNT_OF(bowl)));
    for (int i = 0; i < 36; i++) {
        const int row = i / 4;
        add_to(scene, (clab_body_def){.position = {1.4 * (i % 4) - 2.1, 1.5 + 0.6 * row}},
               slider(i % SLIDERS));
    }
    uint64_t baseline = 0;
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    for (clab_isa isa = CLAB_ISA_BASELINE; clab_isa_name(isa); isa++) {
        if (!clab_isa_available(isa))
            continue;
        options.execution.isa = isa;
        clab_world *world = world_of(state, scene, "soft", &options);
        take_steps(world, 300);
        for (size_t body = 1; body <= 36; body++)
            assert_between(clab_world_bodies(world)->y[body], 0.05, 9);
        baseline = isa == CLAB_ISA_BASELINE ? clab_world_hash(world) : baseline;
        assert_int_equal(clab_world_hash(world), baseline);
        clab_world_destroy(world);
    }
    clab_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_hops_or_catches_on_flat_joints),
        cmocka_unit_test(what_overhangs_a_convex_joint_slides_back_freely),
        cmocka_unit_test(nothing_hops_or_catches_on_a_hill),
        cmocka_unit_test(nothing_hops_or_catches_in_a_valley),
        cmocka_unit_test(a_body_passes_from_behind_and_lands_on_the_front),
        cmocka_unit_test(a_convex_loop_is_as_deep_in_a_shape_as_brute_force_finds_its_polygon),
        cmocka_unit_test(a_heap_stays_in_a_loop_with_the_same_bits_on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, create_registry, destroy_registry);
}
