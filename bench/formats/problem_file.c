#include "formats/problem_file.h"

#include "common/memory.h"
#include "formats/fclib_global.h"
#include "formats/problem_extras.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool starts_as_hdf5(const char *path) {
    static const char SIGNATURE[] = "\211HDF\r\n\032\n";
    struct stat found;
    /* Reading from a pipe would take its bytes from the scene reader. */
    FILE *stream = stat(path, &found) == 0 && S_ISREG(found.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream)
        return false;
    char start[sizeof SIGNATURE] = "";
    const size_t length = fread(start, 1, sizeof start - 1, stream);
    (void)fclose(stream);
    return length > 0 && strcmp(start, SIGNATURE) == 0;
}

bool problem_file_named_by(const char *path) {
    const char *extension = strrchr(path, '.');
    if (extension && (strcasecmp(extension, ".hdf5") == 0 || strcasecmp(extension, ".h5") == 0))
        return true;
    return starts_as_hdf5(path);
}

static clab_status read_local(hdf5_input *file, size_t rows, cs_dl **delassus, double *q,
                              clab_error *error) {
    const double *stored = NULL;
    CLAB_TRY(hdf5_read_reals(file, "/fclib_local/vectors/q", hdf5_vector(rows), &stored, error));
    memcpy(q, stored, rows * sizeof *q);
    return fclib_matrix_read(file, "/fclib_local/W", rows, rows, delassus, error);
}

typedef struct form {
    const char *group, *dimension, *friction;
    const char *bilateral[3]; /* the parts that only such constraints have */
    clab_status (*read)(hdf5_input *file, size_t rows, cs_dl **delassus, double *q,
                        clab_error *error);
} form;

static const form LOCAL = {"/fclib_local",
                           "/fclib_local/spacedim",
                           "/fclib_local/vectors/mu",
                           {"/fclib_local/V", "/fclib_local/R", "/fclib_local/vectors/s"},
                           read_local};
static const form GLOBAL = {"/fclib_global",
                            "/fclib_global/spacedim",
                            "/fclib_global/vectors/mu",
                            {"/fclib_global/G", "/fclib_global/vectors/b"},
                            fclib_global_reduce};

static clab_status check_kind(hdf5_input *file, const form *kind, clab_error *error) {
    if (!hdf5_has(file, kind->group))
        return CLAB_FAIL(error, CLAB_INVALID, "it has neither %s nor %s", LOCAL.group,
                         GLOBAL.group);
    int64_t dimension = 0;
    CLAB_TRY(hdf5_read_integer(file, kind->dimension, &dimension, error));
    if (dimension != 2)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "it is a %" PRId64 "D problem (%s), and only 2D ones can be solved",
                         dimension, kind->dimension);
    for (size_t i = 0; i < CLAB_COUNT_OF(kind->bilateral) && kind->bilateral[i]; i++)
        if (hdf5_has(file, kind->bilateral[i]))
            return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                             "it has bilateral constraints (%s), and only contacts can be solved",
                             kind->bilateral[i]);
    return CLAB_OK;
}

typedef struct reading {
    hdf5_input file;
    double *q;
    cs_dl *delassus;
    fclib_blocks blocks;
    clab_problem *problem;
} reading;

static clab_status read_problem(reading *self, const char *path, clab_error *error) {
    hdf5_input *file = &self->file;
    CLAB_TRY(hdf5_open(file, path, error));
    const form *kind = hdf5_has(file, LOCAL.group) ? &LOCAL : &GLOBAL;
    CLAB_TRY(check_kind(file, kind, error));
    size_t points = 0;
    const double *friction = NULL;
    CLAB_TRY(hdf5_count_rows(file, kind->friction, 1, &points, error));
    if (points == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "it has no contacts: %s is empty", kind->friction);
    CLAB_TRY(hdf5_read_reals(file, kind->friction, hdf5_vector(points), &friction, error));
    CLAB_TRY(CLAB_ALLOCATE(self->q, 2 * points, error));
    CLAB_TRY(kind->read(file, 2 * points, &self->delassus, self->q, error));
    CLAB_TRY(fclib_matrix_to_blocks(self->delassus, &self->blocks, error));
    const double *warm = NULL;
    CLAB_TRY(problem_extras_read_warm(file, points, &warm, error));
    const clab_matrix matrix = {points, self->blocks.first_block, self->blocks.columns,
                                self->blocks.blocks};
    CLAB_TRY(clab_problem_create(&matrix, self->q, friction, warm, &self->problem, error));
    return problem_extras_read_factors(file, self->problem, error);
}

clab_status problem_file_read(const char *path, clab_problem **problem, clab_error *error) {
    reading self = {0};
    const clab_status status = read_problem(&self, path, error);
    hdf5_close(&self.file);
    clab_free(self.q);
    cs_dl_spfree(self.delassus);
    fclib_blocks_release(&self.blocks);
    if (status == CLAB_OK) {
        *problem = self.problem;
        return CLAB_OK;
    }
    clab_problem_destroy(self.problem);
    clab_error_prefix(error, "cannot read the problem in '%s'", path);
    return status;
}

static clab_status write_local(hdf5_output *file, const clab_problem *problem, const char *title,
                               clab_error *error) {
    const size_t points = clab_problem_point_count(problem);
    if (points == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "a problem without contacts cannot be written");
    hdf5_write_integer(file, LOCAL.dimension, 2);
    hdf5_write_reals(file, LOCAL.friction, hdf5_vector(points), clab_problem_friction(problem));
    hdf5_write_reals(file, "/fclib_local/vectors/q", hdf5_vector(2 * points),
                     clab_problem_q(problem));
    hdf5_write_text(file, "/fclib_local/info/title", title);
    hdf5_write_text(file, "/fclib_local/info/description", "Written by contactlab");
    hdf5_write_text(file, "/fclib_local/info/math_info", "");
    return fclib_matrix_write(file, "/fclib_local/W", problem, error);
}

static clab_status write_solution(hdf5_output *file, const clab_problem *problem,
                                  const double *impulses, clab_error *error) {
    const hdf5_shape shape = hdf5_vector(2 * clab_problem_point_count(problem));
    double *velocities = NULL;
    CLAB_TRY(CLAB_ALLOCATE(velocities, shape.rows, error));
    const clab_status status = clab_problem_velocities(problem, impulses, velocities, error);
    hdf5_write_reals(file, "/solution/r", shape, impulses);
    hdf5_write_reals(file, "/solution/u", shape, velocities);
    clab_free(velocities);
    return status;
}

static clab_status write_problem(hdf5_output *file, const clab_problem *problem, const char *title,
                                 const double *impulses, clab_error *error) {
    CLAB_TRY(write_local(file, problem, title, error));
    CLAB_TRY(problem_extras_write(file, problem, error));
    return impulses ? write_solution(file, problem, impulses, error) : CLAB_OK;
}

clab_status problem_file_write(const char *path, const clab_problem *problem, const char *title,
                               const double *impulses, clab_error *error) {
    hdf5_output file = hdf5_create();
    clab_status status = write_problem(&file, problem, title, impulses, error);
    if (status == CLAB_OK)
        status = hdf5_save(&file, path, error);
    hdf5_discard(&file);
    return status;
}
