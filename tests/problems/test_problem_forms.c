/* Files that others wrote. */
#include "problems/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

TEST(the_local_form_is_read_in_each_storage_with_repeats_summed) {
    example lopsided = make_example(3, 1);
    lopsided.delassus[1] += 1; /* so that a transpose would show */
    lopsided.delassus[4] = lopsided.delassus[5] = lopsided.delassus[ROWS + 4] = 0;
    for (storage kind = 0; kind <= TRIPLETS; kind++) {
        write_local(&lopsided, kind);
        assert_reads_as(&lopsided);
    }
}

TEST(the_global_form_is_read_in_each_storage_with_any_pattern_of_mass) {
    for (int block_size = 1; block_size <= FREEDOMS; block_size *= 3) {
        for (storage kind = 0; kind < STORAGES; kind++) {
            const example made = make_example(block_size, kind);
            write_global(&made, kind);
            assert_reads_as(&made);
        }
    }
}

TEST(bilateral_rows_are_read_in_both_forms_also_without_contacts) {
    static const int sizes[][2] = {{2, 1}, {1, 3}, {1, 4}, {0, 5}};
    const example made = make_example(3, 1);
    for (size_t i = 0; i < CLAB_COUNT_OF(sizes); i++) {
        for (storage kind = 0; kind <= TRIPLETS; kind++) {
            write_mixed_local(&made, sizes[i][0], sizes[i][1], kind);
            assert_reads_as_mixed(&made, sizes[i][0], sizes[i][1]);
            write_mixed_global(&made, sizes[i][0], sizes[i][1], kind);
            assert_reads_as_mixed(&made, sizes[i][0], sizes[i][1]);
        }
        clab_problem *problem = read_back();
        assert_ok(problem_file_write(PROBLEM, problem, "again", NULL, &error));
        assert_reads_as_mixed(&made, sizes[i][0], sizes[i][1]);
        clab_problem_destroy(problem);
    }
}

TEST(numbers_may_have_any_standard_type) {
    example made = make_example(3, 1);
    made.friction[1] = 0.25;
    write_local(&made, COLUMNS);
    put("/fclib_local/vectors/mu", H5T_IEEE_F32BE, made.friction, POINTS);
    put("/fclib_local/W/m", H5T_STD_U64BE, &(double){ROWS}, 1);
    assert_reads_as(&made);
}

TEST(a_problem_file_is_known_by_its_name_or_its_content) {
    const example made = make_example(3, 1);
    write_local(&made, COLUMNS);
    assert_int_equal(rename(PROBLEM, "plain"), 0);
    scratch_write("scene.yaml", "format: 1");
    assert_true(problem_file_named_by("plain") && problem_file_named_by("absent.H5"));
    assert_false(problem_file_named_by("scene.yaml") || problem_file_named_by("pyramid:10"));
}

static clab_status read_outside(const char *name, clab_problem **problem, clab_error *error) {
    const char *data = getenv("CLAB_TEST_DATA");
    char path[4096];
    snprintf(path, sizeof path, "%s/fclib/%s.hdf5", data ? data : "", name);
    if (access(path, R_OK) != 0) {
        print_message("%s is absent; CLAB_TEST_DATA names the folder of outside data\n", path);
        skip();
    }
    return problem_file_read(path, problem, error);
}

TEST(the_problems_of_siconos_are_read) {
    static const struct {
        const char *name;
        size_t points;
    } files[] = {{"slider_crank_2", 2}, {"siconos_11", 11},    {"siconos_89", 89},
                 {"siconos_376", 376},  {"granular_667", 667}, {"box_stacks_3d", 82}};
    clab_problem *problem = NULL;
    for (size_t i = 0; i < CLAB_COUNT_OF(files); i++) {
        assert_ok(read_outside(files[i].name, &problem, &error));
        assert_int_equal(clab_problem_point_count(problem), files[i].points);
        clab_problem_destroy(problem);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_local_form_is_read_in_each_storage_with_repeats_summed),
        scratch_test(the_global_form_is_read_in_each_storage_with_any_pattern_of_mass),
        scratch_test(bilateral_rows_are_read_in_both_forms_also_without_contacts),
        scratch_test(numbers_may_have_any_standard_type),
        scratch_test(a_problem_file_is_known_by_its_name_or_its_content),
        cmocka_unit_test(the_problems_of_siconos_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
