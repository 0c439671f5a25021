/* The input describes a sound HDF5 file, since libhdf5 is not under test. Each line is a dataset,
 * with its name, its type, its number of columns and its values:
 *
 *     /fclib_local/vectors/q f64 1 -0.5 0.25
 *
 * The type `link` makes a soft link. The input's length chooses the solver and the precision. */
#include "common/memory.h"
#include "exercise.h"
#include "formats/hdf5_file.h"
#include "formats/problem_file.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 512 };

static hid_t type_named(const char *name) {
    const struct {
        const char *name;
        hid_t type;
    } types[] = {{"f32", H5T_IEEE_F32BE}, {"i32", H5T_STD_I32LE}, {"i64", H5T_STD_I64BE},
                 {"u64", H5T_STD_U64LE},  {"i8", H5T_STD_I8LE},   {"long", H5T_NATIVE_LDOUBLE}};
    for (size_t i = 0; i < CLAB_COUNT_OF(types); i++)
        if (strcmp(name, types[i].name) == 0)
            return types[i].type;
    return H5T_IEEE_F64LE;
}

static size_t read_values(char *text, double values[MOST_VALUES]) {
    size_t count = 0;
    for (char *end = NULL; count < MOST_VALUES; count++, text = end) {
        values[count] = strtod(text, &end);
        if (end == text)
            break;
    }
    return count;
}

/* What libhdf5 refuses, such as a name that comes twice, is left out. */
static void add_dataset(const hdf5_output *file, char *line) {
    const char *name = strsep(&line, " ");
    const char *type = strsep(&line, " ");
    if (!line)
        return;
    if (strcmp(type, "link") == 0) {
        (void)H5Lcreate_soft("/", file->file, name, file->link_properties, H5P_DEFAULT);
        return;
    }
    double values[MOST_VALUES];
    const size_t columns = strtoull(line, &line, 10) % MOST_VALUES;
    const hsize_t extent[2] = {read_values(line, values) / clab_max_size(columns, 1), columns};
    const hid_t space = H5Screate_simple(columns == 1 ? 1 : 2, extent, NULL);
    const hid_t set = H5Dcreate2(file->file, name, type_named(type), space, file->link_properties,
                                 file->dataset_properties, H5P_DEFAULT);
    (void)H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    (void)H5Dclose(set);
    (void)H5Sclose(space);
}

static clab_status write_container(char *text, const char *path, clab_error *error) {
    const hdf5_output file = hdf5_create();
    while (text)
        add_dataset(&file, strsep(&text, "\n"));
    const clab_status status = hdf5_save(&file, path, error);
    hdf5_discard(&file);
    return status;
}

static void require_same_when_written(const clab_problem *problem) {
    const size_t points = clab_problem_point_count(problem);
    clab_problem *again = NULL;
    REQUIRE(problem_file_write("again.h5", problem, "", NULL, NULL) == CLAB_OK);
    REQUIRE(problem_file_read("again.h5", &again, NULL) == CLAB_OK);
    REQUIRE(clab_problem_point_count(again) == points);
    REQUIRE(!memcmp(clab_problem_q(again), clab_problem_q(problem),
                    (size_t)clab_problem_dimension(problem) * points * sizeof(double)));
    clab_problem_destroy(again);
}

clab_status fuzz_problem(char *text, size_t size, clab_error *error) {
    clab_problem *problem = NULL;
    CLAB_TRY(write_container(text, "problem.h5", error));
    CLAB_TRY(problem_file_read("problem.h5", &problem, error));
    const clab_solver_config solver = exercise_some_solver(size / 2);
    exercise_problem(problem, &solver, size % 2 ? CLAB_F64 : CLAB_F32);
    require_same_when_written(problem);
    clab_problem_destroy(problem);
    return CLAB_OK;
}
