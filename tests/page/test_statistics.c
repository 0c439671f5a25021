#include "testing.h"

#include "common/memory.h"
#include "ranking/statistics.h"

/* From SciPy 1.10: k = binom.ppf(0.025, n, 0.5), and 1 - 2 binom.cdf(k - 1, n, 0.5). */
TEST(the_interval_of_a_median_is_the_binomial_one) {
    static const struct {
        size_t count, rank;
        double confidence;
    } CASES[] = {{6, 1, 0.96875},
                 {9, 2, 0.9609375},
                 {20, 6, 0.9586105346679688},
                 {100, 40, 0.9647997997822951},
                 {5000, 2431, 0.9506841418958285}};
    static double values[5000];
    for (size_t i = 0; i < CLAB_COUNT_OF(CASES); i++) {
        const size_t count = CASES[i].count;
        for (size_t k = 0; k < count; k++)
            values[k] = (double)(count - k);
        const estimate median = statistics_median(values, count);
        assert_near(median.value, 0.5 * (double)(count + 1), 0);
        assert_near(median.low, (double)CASES[i].rank, 0);
        assert_near(median.high, (double)(count + 1 - CASES[i].rank), 0);
        assert_near(median.confidence, CASES[i].confidence, 1e-9);
    }
}

/* The range misses the median only if all samples fall on one side of it. */
TEST(few_samples_give_their_range_and_its_true_confidence) {
    for (size_t count = 1; count <= 5; count++) {
        double values[] = {1, 2, 3, 4, 5};
        const estimate median = statistics_median(values, count);
        assert_near(median.low, 1, 0);
        assert_near(median.high, (double)count, 0);
        assert_near(median.confidence, 1 - 2 * pow(0.5, (double)count), 1e-12);
    }
    assert_true(isnan(statistics_median(NULL, 0).value));
}

TEST(infinite_samples_move_a_median_and_half_of_them_carry_it_away) {
    double values[] = {INFINITY, 1, 2, INFINITY};
    const estimate of_three = statistics_median(values, 3);
    assert_near(of_three.value, 2, 0);
    assert_true(isinf(of_three.high));
    assert_true(isinf(statistics_median(values, 4).value));
}

/* From SciPy 1.10: binomtest(k, n).proportion_ci(method="wilson"). */
TEST(the_interval_of_a_share_is_wilsons) {
    static const struct {
        size_t successes, count;
        double low, high;
    } CASES[] = {{0, 3, 0, 0.5614970317550454},
                 {3, 3, 0.4385029682449546, 1},
                 {10, 20, 0.2992980081982124, 0.7007019918017876},
                 {19, 20, 0.763868806553258, 0.9911185511992047},
                 {81, 263, 0.2552885198782742, 0.36620957698280004}};
    for (size_t i = 0; i < CLAB_COUNT_OF(CASES); i++) {
        const estimate share = statistics_share(CASES[i].successes, CASES[i].count);
        assert_near(share.low, CASES[i].low, 1e-12);
        assert_near(share.high, CASES[i].high, 1e-12);
    }
    assert_true(isnan(statistics_share(0, 0).value));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_of_a_median_is_the_binomial_one),
        cmocka_unit_test(few_samples_give_their_range_and_its_true_confidence),
        cmocka_unit_test(infinite_samples_move_a_median_and_half_of_them_carry_it_away),
        cmocka_unit_test(the_interval_of_a_share_is_wilsons)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
