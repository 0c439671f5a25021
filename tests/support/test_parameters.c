#include "testing.h"

#include "common/memory.h"
#include "common/parameters.h"

enum { COUNT = 4 };

static const clab_parameter TABLE[COUNT] = {
    {"iterations", CLAB_PARAMETER_INTEGER, 30, 1, 1000, "sweeps", NULL},
    {"slop", CLAB_PARAMETER_REAL, 0.008, 0, 0.5, "m", NULL},
    {"warm_start", CLAB_PARAMETER_BOOLEAN, 1, 0, 0, "reuse impulses", NULL},
    {"order", CLAB_PARAMETER_CHOICE, 0, 0, 0, "of a sweep", "colored|sequential|shuffled"},
};
static const double DEFAULTS[COUNT] = {30, 0.008, 1, 0};
static const char DEFAULT_SPEC[] = "si:iterations=30,slop=0.008,warm_start=true,order=colored";

static void assert_reads_as(const char *text, const double expected[COUNT]) {
    double values[COUNT];
    clab_parameters_default(TABLE, COUNT, values);
    assert_ok(clab_parameters_parse(TABLE, COUNT, text, values, &error));
    assert_memory_equal(values, expected, sizeof values);
}

TEST(parameters_that_are_not_named_keep_their_defaults) {
    assert_reads_as(NULL, DEFAULTS);
    assert_reads_as("", DEFAULTS);
    assert_reads_as("order=shuffled", (double[]){30, 0.008, 1, 2});
}

TEST(every_type_is_read_in_any_order) {
    assert_reads_as("order=Sequential, warm-start = off,slop=1/4,iterations=1e3",
                    (double[]){1000, 0.25, 0, 1});
}

TEST(a_leading_value_is_the_first_parameter) {
    assert_reads_as("100,slop=0", (double[]){100, 0, 1, 0});
}

TEST(a_bad_spec_names_the_cause_and_changes_no_value) {
    static const char *const CASES[][2] = {
        {"slop=0,iteratons=3", "did you mean 'iterations'"},
        {"5,iterations=6", "'iterations' is given twice"},
        {"iterations=2.5", "iterations: 2.5 is not a whole number"},
        {"slop=0.6", "slop: 0.6 is out of range: it must be from 0 to 0.5"},
        {"iterations=0", "from 1 to 1000"},
        {"slop=0,008", "decimal point"},
        {"slop=nan", "slop: 'nan'"},
        {"slop=", "slop: the value is missing"},
        {"slop=0,", "expected name=value"},
        {"warm_start=maybe", "warm_start: 'maybe'"},
        {"order=coloured", "did you mean 'colored'"}};
    for (size_t i = 0; i < CLAB_COUNT_OF(CASES); i++) {
        double values[COUNT];
        clab_parameters_default(TABLE, COUNT, values);
        assert_refused(clab_parameters_parse(TABLE, COUNT, CASES[i][0], values, &error),
                       CLAB_INVALID, CASES[i][1]);
        assert_memory_equal(values, DEFAULTS, sizeof values);
    }
}

TEST(an_overlong_item_and_a_value_for_an_empty_table_are_refused) {
    char text[1000] = "";
    memset(text, '1', sizeof text - 1);
    double values[COUNT] = {0};
    assert_refused(clab_parameters_parse(TABLE, COUNT, text, values, &error), CLAB_INVALID,
                   "too long");
    assert_refused(clab_parameters_parse(NULL, 0, "5", values, &error), CLAB_INVALID,
                   "no parameters");
}

TEST(a_written_spec_reads_back_the_same) {
    const double values[COUNT] = {7, 1.0 / 3, 0, 2};
    char text[128];
    clab_parameters_format("si", TABLE, COUNT, values, text, sizeof text);
    assert_reads_as(text + strlen("si:"), values);
    clab_parameter_format(&TABLE[3], 1, text, sizeof text);
    assert_string_equal(text, "sequential");
    clab_parameters_format("plain", NULL, 0, NULL, text, sizeof text);
    assert_string_equal(text, "plain");
}

TEST(formatting_truncates_like_snprintf) {
    const size_t length = strlen(DEFAULT_SPEC);
    assert_int_equal(clab_parameters_format("si", TABLE, COUNT, DEFAULTS, NULL, 0), length);
    for (size_t capacity = 1; capacity <= sizeof DEFAULT_SPEC; capacity++) {
        char text[sizeof DEFAULT_SPEC];
        assert_int_equal(clab_parameters_format("si", TABLE, COUNT, DEFAULTS, text, capacity),
                         length);
        assert_int_equal(strlen(text), capacity - 1);
        assert_memory_equal(text, DEFAULT_SPEC, capacity - 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_that_are_not_named_keep_their_defaults),
        cmocka_unit_test(every_type_is_read_in_any_order),
        cmocka_unit_test(a_leading_value_is_the_first_parameter),
        cmocka_unit_test(a_bad_spec_names_the_cause_and_changes_no_value),
        cmocka_unit_test(an_overlong_item_and_a_value_for_an_empty_table_are_refused),
        cmocka_unit_test(a_written_spec_reads_back_the_same),
        cmocka_unit_test(formatting_truncates_like_snprintf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
