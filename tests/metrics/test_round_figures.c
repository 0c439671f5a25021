/* Penetration, escapes and collapse, with round shapes and filters. */
#include "common/memory.h"
#include "puppets.h"

enum { WALL, MOVER };

static const clab_vec2 ENDS[] = {{1, 0}, {-1, 0}}; /* as a chain, it faces up */

static puppets pair_of(clab_shape_def wall, clab_shape_def mover, clab_vec2 place) {
    puppets self = puppets_create();
    puppets_add(&self, CLAB_BODY_STATIC, 0, 0, wall);
    puppets_add(&self, CLAB_BODY_DYNAMIC, place.x, place.y, mover);
    return self;
}

static metrics_summary after_move(puppets *self, clab_vec2 to, double angle, int steps) {
    puppets_start(self, steps);
    const clab_vec2 from = clab_scene_body(self->scene, MOVER)->center;
    for (int step = 1; step <= steps; step++) {
        const double share = (double)step / steps;
        puppets_place(self, MOVER, from.x + share * (to.x - from.x),
                      from.y + share * (to.y - from.y), angle);
        puppets_step(self);
    }
    return puppets_finish(self);
}

TEST(round_shapes_overlap_by_the_shortest_move_that_parts_them) {
    const clab_shape_def capsule = clab_capsule(ENDS, 0.5);
    const clab_shape_def rounded = clab_rounded(clab_box(2, 2), 0.5);
    const struct {
        clab_shape_def wall, mover;
        clab_vec2 place;
        double angle, depth;
    } cases[] = {
        {capsule, capsule, {0.5, 0.9}, 0, 0.1},
        {capsule, capsule, {2.8, 0}, 0, 0.2},        /* along one line */
        {capsule, capsule, {0, 0.7}, M_PI / 2, 1.3}, /* their axes cross */
        {capsule, clab_circle(0.25), {1.3, 0.4}, 0, 0.25},
        {capsule, clab_circle(0.25), {1.7, 0}, 0, 0.05},
        {rounded, rounded, {2.48, 2.64}, 0, 0.2}, /* corner to corner */
        {rounded, clab_box(2, 2), {2.4, 2.4}, 0, 0},
        {rounded, clab_circle(0.25), {0, 0.8}, 0, 0.95},
        {clab_segment(ENDS), clab_box(1, 1), {0, -0.4}, 0, 0.1},
        {clab_segment(ENDS), capsule, {2.4, 0}, 0, 0.1},
        {clab_chain(ENDS, 2), clab_box(1, 1), {0, 0.4}, 0, 0.1},
        {clab_chain(ENDS, 2), clab_box(1, 1), {0, -0.4}, 0, 0}, /* behind it */
    };
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++) {
        puppets show = pair_of(cases[i].wall, cases[i].mover, cases[i].place);
        assert_near(after_move(&show, cases[i].place, cases[i].angle, 1).penetration_max,
                    cases[i].depth, 1e-12);
    }
}

TEST(a_body_escapes_through_a_round_shape_but_not_a_chain_from_behind) {
    const clab_shape_def rounded = clab_rounded(clab_box(2, 1), 0.5);
    const struct {
        clab_shape_def wall;
        clab_vec2 from, to;
        size_t escaped;
    } cases[] = {
        {clab_segment(ENDS), {0, 2}, {0.5, -2}, 1},
        {clab_segment(ENDS), {0, -2}, {0.5, 2}, 1},
        {clab_segment(ENDS), {1.1, 2}, {1.1, -2}, 0},
        {clab_chain(ENDS, 2), {0, 2}, {0.5, -2}, 1},
        {clab_chain(ENDS, 2), {0, -2}, {0.5, 2}, 0},
        {clab_capsule(ENDS, 0.5), {0, 2}, {0.5, -2}, 1},
        {clab_capsule(ENDS, 0.5), {3, 0}, {-3, 0}, 1},
        {clab_capsule(ENDS, 0.5), {1.45, 2}, {1.45, -2}, 0}, /* it grazes the end */
        {rounded, {0, 2}, {0, -2}, 1},
        {rounded, {0.3, 2}, {2.3, 0}, 0}, /* past the corner that is not there */
    };
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++) {
        for (int steps = 1; steps <= 100; steps *= 10) {
            puppets show = pair_of(cases[i].wall, clab_circle(0.1), cases[i].from);
            assert_int_equal(after_move(&show, cases[i].to, 0, steps).escaped, cases[i].escaped);
        }
    }
}

TEST(shapes_that_a_filter_keeps_apart_neither_overlap_nor_escape_nor_collapse) {
    for (uint64_t mask = 0; mask <= 1; mask++) {
        puppets show = pair_of(clab_box(2, 2), clab_box(1, 1), (clab_vec2){0, 1.5});
        show.plan.stands = true;
        assert_ok(clab_scene_set_filter(show.scene, MOVER, (clab_filter){1, mask, 0}, &error));
        const metrics_summary found = after_move(&show, (clab_vec2){0, -1.25}, 0, 1);
        assert_near(found.penetration_max, 0.25 * (double)mask, 1e-12);
        assert_int_equal(found.escaped, mask);
        assert_int_equal(!isnan(found.collapse_time), mask);
    }
}

TEST(on_a_short_segment_a_capsule_collapses_by_its_own_width) {
    for (int far = 0; far <= 1; far++) {
        puppets show = pair_of(clab_segment(ENDS), clab_capsule(ENDS, 0.5), (clab_vec2){0, 0.5});
        show.plan.stands = true;
        const metrics_summary found = after_move(&show, (clab_vec2){far ? 0.55 : 0.45, 0.5}, 0, 1);
        assert_int_equal(!isnan(found.collapse_time), far);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_shapes_overlap_by_the_shortest_move_that_parts_them),
        cmocka_unit_test(a_body_escapes_through_a_round_shape_but_not_a_chain_from_behind),
        cmocka_unit_test(shapes_that_a_filter_keeps_apart_neither_overlap_nor_escape_nor_collapse),
        cmocka_unit_test(on_a_short_segment_a_capsule_collapses_by_its_own_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
