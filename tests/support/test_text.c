#include "testing.h"

#include "common/memory.h"
#include "common/random.h"
#include "common/text.h"

#include <locale.h>
#include <stdio.h>

static const char *const NAMES[] = {"si", "si-cold", "pgs", NULL};

static const char *name_at(const void *list, size_t index) {
    return ((const char *const *)list)[index];
}

static double parsed(const char *text) {
    double value = NAN;
    assert_ok(clab_parse_number(text, &value, &error));
    return value;
}

TEST(decimals_and_fractions_are_read_exactly) {
    assert_true(parsed("0.008") == 0.008);
    assert_true(parsed("-.5") == -0.5);
    assert_true(parsed("+3.") == 3);
    assert_true(parsed("1E-8") == 1e-8);
    assert_true(parsed("1/60") == 1.0 / 60);
    assert_true(parsed(" 1 / 2.5e1 ") == 0.04);
}

TEST(what_is_not_a_finite_number_is_refused_with_the_cause) {
    static const char *const CASES[][2] = {
        {"", "not a finite"},    {".", "not a finite"},    {"nan", "not a finite"},
        {"inf", "not a finite"}, {"0x10", "not a finite"}, {"1e", "not a finite"},
        {"2m", "not a finite"},  {"1/", "not a finite"},   {"1/2/3", "not a finite"},
        {"1/0", "zero"},         {"1e999", "too large"},   {"1/1e999", "too large"},
        {"0,5", "decimal point"}};
    for (size_t i = 0; i < CLAB_COUNT_OF(CASES); i++) {
        double value = 7;
        assert_refused(clab_parse_number(CASES[i][0], &value, &error), CLAB_INVALID, CASES[i][1]);
        assert_true(value == 7);
    }
}

TEST(numbers_are_written_short) {
    char text[CLAB_NUMBER_SIZE];
    assert_string_equal(clab_format_number(0.008, text), "0.008");
    assert_string_equal(clab_format_number(1e6, text), "1000000");
    assert_string_equal(clab_format_number(0.1 + 0.2, text), "0.30000000000000004");
}

TEST(every_written_number_reads_back_the_same) {
    clab_random random = {1};
    for (int i = 0; i < 20000; i++) {
        const int exponent = (int)clab_random_below(&random, 2090) - 1070;
        const double value = ldexp(clab_random_uniform(&random, -1, 1), exponent);
        char text[CLAB_NUMBER_SIZE];
        assert_true(parsed(clab_format_number(value, text)) == value);
    }
}

TEST(a_locale_with_a_decimal_comma_changes_nothing) {
    if (!setlocale(LC_NUMERIC, "comma")) {
        print_message("no locale with a decimal comma: install the package locales\n");
        skip();
    }
    char text[CLAB_NUMBER_SIZE];
    assert_true(parsed("0.25") == 0.25);
    assert_string_equal(clab_format_number(0.25, text), "0.25");
    clab_error error;
    clab_error_set(&error, CLAB_INVALID, "past %g", 0.25);
    clab_error_prefix(&error, "at %g", 0.5);
    assert_string_equal(error.message, "at 0.5: past 0.25");
    (void)snprintf(text, sizeof text, "%g", 0.25);
    assert_string_equal(text, "0,25");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

TEST(booleans_are_read_in_any_letter_case) {
    static const char *const WORDS[] = {"False", "TRUE", "no", "Yes", "OFF", "on", "0", "1"};
    bool value = true;
    for (size_t i = 0; i < CLAB_COUNT_OF(WORDS); i++) {
        assert_ok(clab_parse_boolean(WORDS[i], &value, &error));
        assert_int_equal(value, i % 2);
    }
    assert_refused(clab_parse_boolean("tru", &value, &error), CLAB_INVALID, "'tru'");
}

TEST(names_match_in_any_case_and_with_either_dash) {
    size_t index = 0;
    assert_ok(clab_find_name("solver", "SI_Cold", name_at, NAMES, &index, &error));
    assert_int_equal(index, 1);
}

TEST(a_misspelt_name_gets_the_nearest_one_and_the_list) {
    size_t index = 0;
    assert_refused(clab_find_name("solver", "psg", name_at, NAMES, &index, &error), CLAB_INVALID,
                   "unknown solver 'psg'; did you mean 'pgs'? (valid: si, si-cold, pgs)");
    assert_refused(clab_find_name("solver", "si", name_at, NAMES + 3, &index, &error), CLAB_INVALID,
                   "there are none");
}

TEST(a_part_of_a_name_gets_that_name_and_an_unrelated_word_only_the_list) {
    static const char *const WORDS[] = {"sat", "gjk-epa", "type", "position", NULL};
    static const char *const CASES[][2] = {{"GJK", "did you mean 'gjk-epa'"},
                                           {"epa", "did you mean 'gjk-epa'"},
                                           {"postoin", "did you mean 'position'"},
                                           {"mass", "'mass' (valid: sat, "},
                                           {"friction", "'friction' (valid: sat, "}};
    size_t index = 0;
    for (size_t i = 0; i < CLAB_COUNT_OF(CASES); i++)
        assert_refused(clab_find_name("key", CASES[i][0], name_at, WORDS, &index, &error),
                       CLAB_INVALID, CASES[i][1]);
}

TEST(a_long_list_of_names_is_left_out_of_the_message) {
    char name[400] = "";
    memset(name, 'x', sizeof name - 1);
    const char *const names[] = {"short", name + 1, NULL};
    size_t index = 0;
    clab_error error;
    assert_int_equal(clab_find_name("key", "shrt", name_at, names, &index, &error), CLAB_INVALID);
    assert_string_equal(error.message, "unknown key 'shrt'; did you mean 'short'?");
    assert_int_equal(clab_find_name("key", name, name_at, names, &index, &error), CLAB_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_and_fractions_are_read_exactly),
        cmocka_unit_test(what_is_not_a_finite_number_is_refused_with_the_cause),
        cmocka_unit_test(numbers_are_written_short),
        cmocka_unit_test(every_written_number_reads_back_the_same),
        cmocka_unit_test(a_locale_with_a_decimal_comma_changes_nothing),
        cmocka_unit_test(booleans_are_read_in_any_letter_case),
        cmocka_unit_test(names_match_in_any_case_and_with_either_dash),
        cmocka_unit_test(a_misspelt_name_gets_the_nearest_one_and_the_list),
        cmocka_unit_test(a_part_of_a_name_gets_that_name_and_an_unrelated_word_only_the_list),
        cmocka_unit_test(a_long_list_of_names_is_left_out_of_the_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
