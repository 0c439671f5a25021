#include "testing.h"

#include "common/random.h"
#include "common/rotation.h"

static void assert_matches_libm(double angle) {
    const clab_pose pose = clab_pose_at(0, 0, angle);
    assert_near((double)(pose.sine - sinl(angle)), 0, 3e-16);
    assert_near((double)(pose.cosine - cosl(angle)), 0, 3e-16);
}

TEST(no_turn_is_exact) {
    const clab_pose pose = clab_pose_at(0, 0, 0);
    assert_true(pose.cosine == 1 && pose.sine == 0);
}

TEST(sine_and_cosine_match_libm_up_to_a_million_radians) {
    clab_random random = {1};
    for (int i = 0; i < 100000; i++)
        assert_matches_libm(clab_random_uniform(&random, -1, 1) * pow(10, i % 10 - 3));
}

TEST(the_seams_between_octants_are_as_accurate) {
    for (int octant = -64; octant <= 64; octant++) {
        assert_matches_libm(nextafter(octant * M_PI_4, -INFINITY));
        assert_matches_libm(octant * M_PI_4);
        assert_matches_libm(nextafter(octant * M_PI_4, INFINITY));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_turn_is_exact),
        cmocka_unit_test(sine_and_cosine_match_libm_up_to_a_million_radians),
        cmocka_unit_test(the_seams_between_octants_are_as_accurate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
