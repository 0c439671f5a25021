#include "common/random.h"
#include "metrics/shape_queries.h"
#include "puppets.h"

static double overlap_of(clab_shape_def a, double x, double y, clab_shape_def b) {
    puppets show = puppets_create();
    puppets_add(&show, CLAB_BODY_STATIC, 0, 0, a);
    puppets_add(&show, CLAB_BODY_DYNAMIC, x, y, b);
    puppets_start(&show, 1);
    puppets_step(&show);
    return puppets_finish(&show).penetration_max;
}

TEST(known_pairs_overlap_by_known_depths) {
    const clab_vec2 corners[] = {{0, 0}, {4, 0}, {0, 4}};
    const clab_shape_def square = clab_box(2, 2);
    assert_near(overlap_of(square, 0, 1.9, square), 0.1, 1e-12);
    assert_near(overlap_of(square, 0, 2, square), 0, 0);
    assert_near(overlap_of(square, 1, 1, clab_circle(1)), 1, 1e-12);
    assert_near(overlap_of(square, 1.3, 1.4, clab_circle(1)), 0.5, 1e-12);
    assert_near(overlap_of(square, 1.8, 1.8, clab_circle(1)), 0, 0);
    assert_near(overlap_of(clab_circle(0.5), 0, 0, clab_circle(0.5)), 1, 1e-12);
    assert_near(overlap_of(clab_polygon(corners, 3), 1.2, 1.2, clab_box(0.2, 0.2)), 1.272792, 1e-6);
}

static clab_shape_def random_shape(clab_random *random, double size, clab_vec2 *vertices) {
    const uint32_t corners = 2 + clab_random_below(random, 5);
    const double squash = clab_random_uniform(random, 0.1, 1);
    for (uint32_t i = 0; i < corners; i++) {
        const double angle = 2 * M_PI * (i + clab_random_uniform(random, 0, 0.4)) / corners;
        vertices[i] = (clab_vec2){size * cos(angle), size * squash * sin(angle)};
    }
    return corners == 2 ? clab_circle(size) : clab_polygon(vertices, corners);
}

/* A fifth of the bodies are static or kinematic, and each has one or two shapes. */
static puppets random_heap(uint64_t seed, int count, double spread) {
    clab_random random = {seed};
    puppets show = puppets_create();
    for (int i = 0; i < count; i++) {
        clab_vec2 vertices[2][CLAB_MAX_VERTICES];
        const double size = i % 97 == 50 ? spread : clab_random_uniform(&random, 0.05, 1);
        clab_shape_def shapes[2];
        for (int k = 0; k < 2; k++)
            shapes[k] = random_shape(&random, size, vertices[k]);
        shapes[1].offset.x = size;
        clab_body_def body = {.type =
                                  i % 10 < 8 ? CLAB_BODY_DYNAMIC : (clab_body_type)(i % 10 - 7)};
        body.position.x = i == 200 ? 1e8 : clab_random_uniform(&random, 0, spread);
        body.position.y = clab_random_uniform(&random, 0, spread);
        body.angle = clab_random_uniform(&random, -7, 7);
        puppets_add_body(&show, body, shapes, 1 + (size_t)(i % 3 == 2));
    }
    puppets_start(&show, 1);
    return show;
}

static clab_pose pose_of(const puppets *show, const clab_shape *shape) {
    return placement_pose(placement_of(&show->bodies, (size_t)shape->body));
}

static double extent_in_world(const puppets *show, const clab_shape *shape, clab_vec2 direction) {
    const clab_pose pose = pose_of(show, shape);
    double extent = vec2_dot(pose_transform(&pose, shape->center), direction);
    for (int i = 0; i < shape->vertex_count; i++)
        extent = fmax(extent, vec2_dot(pose_transform(&pose, shape->vertices[i]), direction));
    return shape->vertex_count ? extent : extent + shape->radius;
}

/* The definition: the least move, over all directions, that parts the two. */
static double overlap_by_search(const puppets *show, int directions) {
    double least = INFINITY;
    for (int i = 0; i < directions; i++) {
        const clab_vec2 along = {cos(2 * M_PI * i / directions), sin(2 * M_PI * i / directions)};
        least = fmin(least, extent_in_world(show, clab_scene_shape(show->scene, 0), along) +
                                extent_in_world(show, clab_scene_shape(show->scene, 1),
                                                vec2_scale(-1, along)));
    }
    return fmax(least, 0);
}

TEST(the_overlap_is_the_least_move_that_parts_two_shapes) {
    int overlapping = 0;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        puppets show = random_heap(seed, 2, 1.2);
        puppets_step(&show);
        const double searched = overlap_by_search(&show, 4000);
        assert_between(puppets_finish(&show).penetration_max, searched - 2e-3, searched + 1e-12);
        overlapping += searched > 0;
    }
    assert_in_range(overlapping, 100, 280);
}

static double overlap_if_it_counts(const puppets *show, size_t i, size_t j) {
    const clab_shape *a = clab_scene_shape(show->scene, i);
    const clab_shape *b = clab_scene_shape(show->scene, j);
    if (a->body == b->body ||
        !(is_dynamic(show->scene, (size_t)a->body) || is_dynamic(show->scene, (size_t)b->body)))
        return 0;
    const clab_pose pose_a = pose_of(show, a);
    const clab_pose pose_b = pose_of(show, b);
    return fmax(0, shapes_overlap(a, &pose_a, b, &pose_b));
}

TEST(the_search_finds_what_a_test_of_all_pairs_finds) {
    for (uint64_t seed = 1; seed <= 5; seed++) {
        puppets show = random_heap(seed, 500, 8.0 * (double)seed);
        double deepest = 0, total = 0, pairs = 0;
        for (size_t i = 0; i < clab_scene_shape_count(show.scene); i++)
            for (size_t j = 0; j < i; j++) {
                const double overlap = overlap_if_it_counts(&show, i, j);
                deepest = fmax(deepest, overlap);
                total += overlap;
                pairs += overlap > 0;
            }
        puppets_step(&show);
        const metrics_summary summary = puppets_finish(&show);
        assert_near(summary.penetration_max, deepest, 1e-10);
        assert_near(summary.penetration_mean, total / pairs, 1e-10);
    }
}

/* One box sinks into the ground as `depth_at` says; another touches it exactly. */
static metrics_summary sinking(double (*depth_at)(int step)) {
    puppets show = puppets_create();
    puppets_add(&show, CLAB_BODY_STATIC, 0, -1, clab_box(1e6, 2));
    puppets_add(&show, CLAB_BODY_DYNAMIC, 0, 0.5, clab_box(1, 1));
    puppets_add(&show, CLAB_BODY_DYNAMIC, 5, 0.5, clab_box(1, 1));
    puppets_start(&show, 600);
    for (int step = 1; step <= 600; step++) {
        show.bodies.y[1] = 0.5 - depth_at(step);
        puppets_step(&show);
    }
    return puppets_finish(&show);
}

static double deep_before_the_window_and_at_the_end(int step) {
    if (step <= 480)
        return 0.3;
    return step == 600 ? 0.11 : 0.01;
}

TEST(ten_samples_cover_the_window_and_end_on_the_last_step) {
    const metrics_summary summary = sinking(deep_before_the_window_and_at_the_end);
    assert_near(summary.penetration_max, 0.11, 1e-12);
    assert_near(summary.penetration_mean, 0.02, 1e-12);
}

static double deep_on_odd_steps(int step) {
    return 0.01 * (step % 2);
}

TEST(an_overlap_on_every_other_step_is_seen) {
    assert_near(sinking(deep_on_odd_steps).penetration_mean, 0.01, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_pairs_overlap_by_known_depths),
        cmocka_unit_test(the_overlap_is_the_least_move_that_parts_two_shapes),
        cmocka_unit_test(the_search_finds_what_a_test_of_all_pairs_finds),
        cmocka_unit_test(ten_samples_cover_the_window_and_end_on_the_last_step),
        cmocka_unit_test(an_overlap_on_every_other_step_is_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
