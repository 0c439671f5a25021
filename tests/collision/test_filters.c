/* Filters and joints keep pairs out of the contact cache. */
#include "narrowphases.h"

#include "common/random.h"

static size_t contacts_in(void **state, const clab_scene *scene) {
    clab_world *world = world_of(state, scene, "si", NULL);
    const clab_contacts *contacts = NULL;
    assert_ok(clab_world_collide(world, &error));
    assert_ok(clab_world_contacts(world, &contacts, &error));
    const size_t count = contacts->count;
    clab_world_destroy(world);
    return count;
}

/* All in one place. */
static clab_scene *heap_of(size_t count, clab_filter filter) {
    static const clab_vec2 ENDS[] = {{0, 0}, {1, 0}};
    clab_scene *scene = empty_scene();
    for (size_t i = 0; i < count; i++) {
        add_to(scene, (clab_body_def){.angle = 1e-3 * (double)i}, clab_capsule(ENDS, 0.1));
        assert_ok(clab_scene_set_filter(scene, i, filter, &error));
    }
    return scene;
}

/* Neighbours in the tree share their filters, so whole nodes are skipped. */
TEST(exactly_the_pairs_that_may_collide_make_contacts) {
    enum { COUNT = 300, RUN = 20 };
    clab_scene *scene = heap_of(COUNT, (clab_filter)CLAB_FILTER_DEFAULTS);
    clab_random random = {7};
    clab_filter filter = CLAB_FILTER_DEFAULTS;
    for (size_t i = 0; i < COUNT; i++) {
        if (i % RUN == 0) {
            filter.category = 1U << clab_random_below(&random, 3);
            filter.mask = clab_random_below(&random, 8);
            filter.group = (int32_t)clab_random_below(&random, 5) - 2;
        }
        assert_ok(clab_scene_set_filter(scene, i, filter, &error));
    }
    size_t expected = 0;
    for (size_t i = 0; i < COUNT; i++)
        for (size_t j = 0; j < i; j++)
            expected += clab_scene_collides(scene, i, j);
    assert_in_range(expected, 1, COUNT * COUNT / 3);
    assert_int_equal(contacts_in(state, scene), expected);
    clab_scene_destroy(scene);
}

TEST(joined_bodies_collide_only_if_their_joint_says_so) {
    for (int collide = 0; collide < 2; collide++) {
        clab_scene *scene = heap_of(3, (clab_filter)CLAB_FILTER_DEFAULTS);
        clab_joint joint = CLAB_JOINT_DEFAULTS;
        joint.body_b = 2;
        joint.collide = collide;
        assert_ok(clab_scene_add_joint(scene, &joint, &error));
        assert_int_equal(contacts_in(state, scene), 2 + collide);
        clab_scene_destroy(scene);
    }
}

TEST(shapes_that_filters_keep_apart_are_no_crowd) {
    const clab_filter filters[] = {{1, UINT64_MAX, -1}, {2, 1, 0}};
    for (int i = 0; i < 2; i++) {
        clab_scene *scene = heap_of(50000, filters[i]);
        add_to(scene, (clab_body_def){.type = CLAB_BODY_STATIC}, clab_circle(0.2));
        assert_int_equal(contacts_in(state, scene), 50000);
        clab_scene_destroy(scene);
    }
}

TEST(shapes_of_different_groups_are_a_crowd) {
    clab_scene *scene = heap_of(50000, (clab_filter)CLAB_FILTER_DEFAULTS);
    for (int32_t i = 0; i < 50000; i++)
        assert_ok(clab_scene_set_filter(scene, (size_t)i, (clab_filter){1, 1, -1 - i}, &error));
    clab_solver_config solver;
    clab_world *world = NULL;
    assert_ok(clab_registry_find_solver(*state, "si", &solver, &error));
    assert_refused(clab_world_create(scene, &solver, NULL, &world, &error), CLAB_LIMIT,
                   "too many shapes lie in one place");
    clab_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_the_pairs_that_may_collide_make_contacts),
        cmocka_unit_test(joined_bodies_collide_only_if_their_joint_says_so),
        cmocka_unit_test(shapes_that_filters_keep_apart_are_no_crowd),
        cmocka_unit_test(shapes_of_different_groups_are_a_crowd),
    };
    return cmocka_run_group_tests(tests, create_registry, destroy_registry);
}
