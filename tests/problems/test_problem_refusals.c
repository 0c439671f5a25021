/* Bad problem files. */
#include "problems/files.h"
#include "solvers/linkages.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCAL "/fclib_local/"
#define GLOBAL "/fclib_global/"
#define OURS "/contactlab/"

static void refused(clab_status status, const char *cause) {
    clab_problem *problem = NULL;
    assert_refused(problem_file_read(PROBLEM, &problem, &error), status, cause);
    assert_null(problem);
    assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE | H5F_OBJ_DATASET), 0);
}

static void local_columns(void) {
    const example made = make_example(3, 1);
    write_local(&made, COLUMNS);
}

static void global_triplets(void) {
    const example made = make_example(3, 1);
    write_global(&made, TRIPLETS);
}

/* Bodies 0 to 3 are the ground and three boxes. The pairs are 1-2, 2-3 and 0-1, of two points. */
static void frozen_stack(void) {
    clab_problem_destroy(write_frozen((setup){.scene = "stack:3"}, 5, false));
}

typedef struct flaw {
    const char *name;
    size_t index;
    double value;
    const char *cause;
} flaw;

static void refuse_each(void (*write)(void), const flaw *flaws, size_t count) {
    for (const flaw *at = flaws; at < flaws + count; at++) {
        write();
        set(at->name, at->index, at->value);
        refused(CLAB_INVALID, at->cause);
    }
}

TEST(a_wrong_number_in_the_local_form_is_named) {
    static const flaw flaws[] = {
        {LOCAL "W/m", 0, 2e9, "is 2000000000 by 6, but the vectors need 6 by 6"},
        {LOCAL "W/n", 0, -6, "is 6 by -6"},
        {LOCAL "W/nz", 0, -3, "names no storage"},
        {LOCAL "W/nz", 0, 20, "W/p has length 7, but needs 20"},
        {LOCAL "W/nzmax", 0, 3, "nzmax is 3"},
        {LOCAL "W/p", 0, 1, "start at 0"},
        {LOCAL "W/p", 2, 1e6, "never fall"},
        {LOCAL "W/p", ROWS, 2e9, "2000000000 entries"},
        {LOCAL "W/i", 3, ROWS, "the index 6, outside 0 to 5"},
        {LOCAL "W/i", 3, -1, "the index -1"},
        {LOCAL "W/x", 3, INFINITY, "entry 3 of /fclib_local/W/x is not finite"},
        {LOCAL "W/x", 11, -1e6, "diagonal of W is not positive at contact 0"},
        {LOCAL "vectors/q", 1, NAN, "q is not finite"},
        {LOCAL "vectors/mu", 1, -0.1, "friction of contact 1 is negative"},
    };
    refuse_each(local_columns, flaws, CLAB_COUNT_OF(flaws));
}

TEST(a_wrong_number_in_the_global_form_is_named) {
    static const flaw flaws[] = {
        {GLOBAL "M/x", 0, 7, "M is not symmetric"},
        {GLOBAL "M/x", 5, -1e6, "M is not positive definite"},
        {GLOBAL "M/p", 0, FREEDOMS, "the index 9"},
        {GLOBAL "H/p", 0, ROWS, "the index 6"},
        {GLOBAL "H/n", 0, 4, "H is 9 by 4"},
        {GLOBAL "vectors/f", 0, NAN, "f is not finite"},
    };
    refuse_each(global_triplets, flaws, CLAB_COUNT_OF(flaws));
}

TEST(a_wrong_number_in_our_group_is_named) {
    static const flaw flaws[] = {
        {OURS "dt", 0, 0, "must be positive"},
        {OURS "warm_impulses", 0, NAN, "not finite"},
        {OURS "body_order", 0, 0, "each dynamic body once"},
        {OURS "body_order", 0, -1, "each dynamic body once"},
        {OURS "bodies", 10, 1, "impossible mass"},
        {OURS "bodies", 11 + 9, 2, "disagree with W"},
        {OURS "bodies", 11 + 4, 2, "disagree with q"},
        {OURS "pairs", 0, 4, "the body 4"},
        {OURS "pairs", 0, 2, "to itself"},
        {OURS "pairs", 2, -1, "the shape -1"},
        {OURS "pairs", 4, 25, "the colour 25"},
        {OURS "pairs", 6 + 4, 0, "another of its colour"},
        {OURS "pairs", 4, 5, "out of the order"},
        {OURS "pairs", 5, 0, "the point count 0"},
        {OURS "pairs", 5, 1, "counts 5 points"},
        {OURS "manifolds", 0, 1, "not of length 1"},
        {OURS "manifolds", 2, 2, "restitution"},
        {OURS "points", 0, 3, "anchors"},
        {OURS "points", 5, 1, "disagree with q at contact 0"},
        {LOCAL "vectors/mu", 1, 0.1, "two values of mu"},
    };
    refuse_each(frozen_stack, flaws, CLAB_COUNT_OF(flaws));
}

static void mixed_local(void) {
    const example made = make_example(3, 1);
    write_mixed_local(&made, 1, 3, COLUMNS);
}

static void mixed_global(void) {
    const example made = make_example(3, 1);
    write_mixed_global(&made, 1, 3, COLUMNS);
}

TEST(a_fault_in_the_bilateral_rows_is_named) {
    static const flaw local[] = {
        {LOCAL "V/n", 0, 2, "V is 2 by 2, but the vectors need 2 by 3"},
        {LOCAL "R/m", 0, 4, "R is 4 by 3"},
        {LOCAL "R/x", 5, -1e6, "diagonal of R is not positive at bilateral row 0"},
        {LOCAL "vectors/s", 2, NAN, "s is not finite"},
    };
    static const flaw global[] = {{GLOBAL "G/n", 0, 2, "G is 9 by 2"},
                                  {GLOBAL "vectors/b", 0, NAN, "b is not finite"}};
    refuse_each(mixed_local, local, CLAB_COUNT_OF(local));
    refuse_each(mixed_global, global, CLAB_COUNT_OF(global));
    static const char *const parts[] = {LOCAL "V", LOCAL "R", LOCAL "vectors/s", GLOBAL "G",
                                        GLOBAL "vectors/b"};
    for (size_t i = 0; i < CLAB_COUNT_OF(parts); i++) {
        (i < 3 ? mixed_local : mixed_global)();
        remove_entry(parts[i]);
        refused(CLAB_INVALID, "is missing");
    }
}

/* Its first step has four contact points. Joint 0 has a motor and two limits, which come next. */
static void frozen_machine(void) {
    clab_problem_destroy(write_frozen((setup){.build = build_machine}, 0, false));
}

TEST(joints_that_are_unsound_or_disagree_with_the_problem_are_named) {
    static const flaw flaws[] = {
        {OURS "joints", 0, 5, "joint 0: the type, 5, is out of range"},
        {OURS "joints", 4 + 2, 8, "joint 1: the body, 8,"},
        {OURS "joints", 2, 1, "to itself"},
        {OURS "joints", 3, 0, "joints 6 limits and motors, but mu has 12"},
        {OURS "joints", 4, CLAB_JOINT_REVOLUTE, "counts 8 bilateral rows"},
        {OURS "joint_settings", 0, 0.3, "disagrees with W, V or R"},
        {OURS "joint_settings", 8, 1, "limits are crossed"},
        {OURS "joint_settings", 9, 0.6, "joint 0 disagrees with q"},
        {OURS "joint_settings", 11, 0.4, "joint 0 disagrees with q"},
        {OURS "joint_settings", 2 * 15 + 4, 1, "joint 2: its axis is not of length 1"},
        {OURS "joint_push", 0, 2, "from 0 to 1"},
        {OURS "bodies", 11 + 2, 1e300, "past the limits"},
        {LOCAL "vectors/mu", 4, 0.5, "joint 0 disagrees with mu"},
        {LOCAL "vectors/s", 2, 7, "joint 1 disagrees with s"},
        {LOCAL "V/x", 0, 7, "disagrees with W, V or R"},
        {LOCAL "R/x", 1, 7, "joint 0 disagrees with W, V or R"},
    };
    refuse_each(frozen_machine, flaws, CLAB_COUNT_OF(flaws));
    frozen_machine();
    set(OURS "joint_settings", 2 * 15 + 12, -1);
    refused(CLAB_LIMIT, "joint 2: the spring's hertz");
    frozen_machine();
    remove_entry(OURS "joint_settings");
    refused(CLAB_INVALID, "joint_settings is missing");
}

TEST(a_slight_edit_of_w_or_q_is_not_hidden_by_the_bodies) {
    frozen_stack();
    add_to(LOCAL "W/x", 5, 1e-9);
    refused(CLAB_INVALID, "disagree with W");
    frozen_stack();
    add_to(LOCAL "vectors/q", 5, 1e-9);
    refused(CLAB_INVALID, "disagree with q at contact 2");
}

TEST(a_missing_part_is_named) {
    static const char *const names[] = {LOCAL "spacedim", LOCAL "W",      LOCAL "W/x",
                                        LOCAL "vectors",  OURS "version", OURS "bodies",
                                        OURS "pairs",     OURS "points"};
    for (size_t i = 0; i < CLAB_COUNT_OF(names); i++) {
        char cause[64];
        snprintf(cause, sizeof cause, "%s is missing", names[i]);
        frozen_stack();
        remove_entry(names[i]);
        refused(CLAB_INVALID, cause);
    }
    remove_entry("/fclib_local");
    remove_entry("/fclib_global");
    refused(CLAB_INVALID, "neither");
}

TEST(a_wrong_length_or_type_is_refused_before_it_is_read) {
    const double zeros[ROWS] = {0};
    const struct {
        const char *name;
        hid_t type;
        const double *values;
        size_t count;
        clab_status status;
        const char *cause;
    } cases[] = {
        {LOCAL "vectors/q", H5T_IEEE_F64LE, zeros, 5, CLAB_INVALID, "length 5, but needs 12"},
        {LOCAL "W/x", H5T_IEEE_F64LE, zeros, 5, CLAB_INVALID, "x has length 5"},
        {LOCAL "W/m", H5T_IEEE_F64LE, zeros, 1, CLAB_INVALID, "must hold integers"},
        {LOCAL "vectors/q", H5T_C_S1, NULL, ROWS, CLAB_INVALID, "does not hold numbers"},
        {LOCAL "vectors/mu", H5T_IEEE_F64LE, NULL, 0, CLAB_INVALID, "no contacts"},
        {LOCAL "vectors/mu", H5T_IEEE_F64LE, NULL, 9000000, CLAB_INVALID, "does not hold"},
        {LOCAL "vectors/mu", H5T_IEEE_F64LE, NULL, 1000000000000, CLAB_LIMIT, "limit"},
        {OURS "points", H5T_IEEE_F64LE, zeros, ROWS, CLAB_INVALID, "must be a table"},
        {OURS "version", H5T_STD_I32LE, &(double){2}, 1, CLAB_UNSUPPORTED, "version 2"},
        {LOCAL "spacedim", H5T_STD_I32LE, &(double){3}, 1, CLAB_INVALID, "3D"},
        {LOCAL "spacedim", H5T_STD_I32LE, &(double){4}, 1, CLAB_INVALID, "must be 2 or 3"},
        {LOCAL "V/m", H5T_STD_I32LE, zeros, 1, CLAB_INVALID, "bilateral"},
    };
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++) {
        frozen_stack();
        put(cases[i].name, cases[i].type, cases[i].values, cases[i].count);
        refused(cases[i].status, cases[i].cause);
    }
    global_triplets();
    put(GLOBAL "G/m", H5T_STD_I32LE, zeros, 1);
    refused(CLAB_INVALID, "bilateral");
}

/* One degree of freedom under every contact makes W dense. */
TEST(a_global_form_whose_w_would_be_too_large_is_refused) {
    enum { COLUMNS_OF_H = 12000 };
    static double zeros[COLUMNS_OF_H], indices[COLUMNS_OF_H];
    for (int i = 0; i < COLUMNS_OF_H; i++)
        indices[i] = i;
    global_triplets();
    put(GLOBAL "vectors/mu", H5T_IEEE_F64LE, zeros, COLUMNS_OF_H / 2);
    put(GLOBAL "vectors/w", H5T_IEEE_F64LE, zeros, COLUMNS_OF_H);
    put(GLOBAL "H/i", H5T_STD_I32LE, zeros, COLUMNS_OF_H);
    put(GLOBAL "H/p", H5T_STD_I32LE, indices, COLUMNS_OF_H);
    put(GLOBAL "H/x", H5T_IEEE_F64LE, indices, COLUMNS_OF_H);
    set(GLOBAL "H/n", 0, COLUMNS_OF_H);
    set(GLOBAL "H/nz", 0, COLUMNS_OF_H);
    set(GLOBAL "H/nzmax", 0, COLUMNS_OF_H);
    refused(CLAB_LIMIT, "store the problem in the local form");
}

TEST(a_link_to_another_file_is_not_followed) {
    local_columns();
    assert_int_equal(rename(PROBLEM, "other.hdf5"), 0);
    local_columns();
    remove_entry(LOCAL "W");
    const hid_t file = open_file();
    H5Lcreate_external("other.hdf5", LOCAL "W", file, LOCAL "W", H5P_DEFAULT, H5P_DEFAULT);
    H5Fclose(file);
    refused(CLAB_INVALID, "W is a link");
}

TEST(numbers_stored_in_another_file_are_not_read) {
    for (int is_virtual = 0; is_virtual < 2; is_virtual++) {
        local_columns();
        remove_entry(LOCAL "vectors/q");
        const hid_t file = open_file();
        const hid_t space = H5Screate_simple(1, &(hsize_t){ROWS}, NULL);
        const hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
        if (is_virtual)
            H5Pset_virtual(properties, space, "other.hdf5", "/q", space);
        else
            H5Pset_external(properties, "other.bin", 0, ROWS * sizeof(double));
        H5Dclose(H5Dcreate2(file, LOCAL "vectors/q", H5T_IEEE_F64LE, space, H5P_DEFAULT, properties,
                            H5P_DEFAULT));
        H5Pclose(properties);
        H5Sclose(space);
        H5Fclose(file);
        refused(CLAB_INVALID, "stored in other files");
    }
}

TEST(a_file_cut_short_anywhere_is_refused) {
    frozen_stack();
    struct stat whole;
    assert_int_equal(stat(PROBLEM, &whole), 0);
    for (off_t size = whole.st_size - 1; size > 100; size -= 997) {
        assert_int_equal(truncate(PROBLEM, size), 0);
        refused(CLAB_INVALID, "truncated");
    }
}

TEST(what_is_no_hdf5_file_is_refused) {
    refused(CLAB_IO, "No such file");
    assert_int_equal(mkfifo(PROBLEM, 0600), 0);
    refused(CLAB_INVALID, "not a regular file");
    assert_int_equal(unlink(PROBLEM), 0);
    scratch_write(PROBLEM, "format: 1");
    refused(CLAB_INVALID, "not an HDF5 file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_wrong_number_in_the_local_form_is_named),
        scratch_test(a_wrong_number_in_the_global_form_is_named),
        scratch_test(a_wrong_number_in_our_group_is_named),
        scratch_test(a_fault_in_the_bilateral_rows_is_named),
        scratch_test(joints_that_are_unsound_or_disagree_with_the_problem_are_named),
        scratch_test(a_slight_edit_of_w_or_q_is_not_hidden_by_the_bodies),
        scratch_test(a_missing_part_is_named),
        scratch_test(a_wrong_length_or_type_is_refused_before_it_is_read),
        scratch_test(a_global_form_whose_w_would_be_too_large_is_refused),
        scratch_test(a_link_to_another_file_is_not_followed),
        scratch_test(numbers_stored_in_another_file_are_not_read),
        scratch_test(a_file_cut_short_anywhere_is_refused),
        scratch_test(what_is_no_hdf5_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
