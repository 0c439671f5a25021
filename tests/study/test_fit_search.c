/* The search of a fit, on costs that are formulas. */
#include "common/random.h"
#include "testing.h"
#include "tune/fit.h"

typedef struct line {
    double fixed, each, most_work;
} line;

static const fit_range WORK = {.least = 1, .most = 1e6, .start = 30};

static clab_status cost_on_line(void *context, double value, double *share, clab_error *error) {
    (void)error;
    const line *cost = context;
    *share = cost->fixed + cost->each * fmin(value, cost->most_work);
    return CLAB_OK;
}

static fit_search search_on(line cost) {
    fit_search search;
    assert_int_equal(fit_find(&WORK, cost_on_line, &cost, &search, NULL), CLAB_OK);
    return search;
}

static void a_linear_cost_ends_within_five_percent_or_one_unit_of_the_budget(void **state) {
    (void)state;
    clab_random random = {1};
    for (int i = 0; i < 2000; i++) {
        const double fixed = clab_random_uniform(&random, 0, 0.9);
        const double exact = pow(10, clab_random_uniform(&random, 0, 4));
        const line cost = {fixed, (1 - fixed) / exact, INFINITY};
        const fit_search search = search_on(cost);
        const double share = fixed + cost.each * search.trials[search.chosen].value;
        assert_string_equal(search.outcome, "within");
        assert_true(share <= 1.05);
        assert_true(share >= 0.95 || share + cost.each > 1.05);
    }
}

static void a_solver_that_is_too_slow_at_its_least_work_is_over(void **state) {
    (void)state;
    const fit_search search = search_on((line){2, 0.01, INFINITY});
    assert_string_equal(search.outcome, "over");
    assert_true(search.trials[search.chosen].value == WORK.least);
}

static void a_solver_that_stops_early_is_under(void **state) {
    (void)state;
    const fit_search search = search_on((line){0.1, 0.01, 20});
    assert_string_equal(search.outcome, "under");
    assert_true(search.trials[search.chosen].value == WORK.most);
}

static void the_work_of_a_solver_with_a_tolerance_stops_growing_when_its_time_does(void **state) {
    (void)state;
    fit_range range = WORK;
    range.saturates = true;
    line cost = {0.1, 0.01, 20};
    fit_search search;
    assert_int_equal(fit_find(&range, cost_on_line, &cost, &search, NULL), CLAB_OK);
    assert_string_equal(search.outcome, "under");
    assert_int_equal(search.count, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_linear_cost_ends_within_five_percent_or_one_unit_of_the_budget),
        cmocka_unit_test(a_solver_that_is_too_slow_at_its_least_work_is_over),
        cmocka_unit_test(a_solver_that_stops_early_is_under),
        cmocka_unit_test(the_work_of_a_solver_with_a_tolerance_stops_growing_when_its_time_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
