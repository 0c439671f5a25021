#include "formats/problem_file.h"

#include "common/memory.h"
#include "formats/fclib_matrix.h"
#include "instrumentation.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* The group /contactlab holds what a problem has beyond FCLIB's W, q and mu. */
enum { EXTRAS_VERSION = 1 };

static const char GROUP[] = "/contactlab";
static const char VERSION[] = "/contactlab/version";
static const char WARM_IMPULSES[] = "/contactlab/warm_impulses";
static const char DT[] = "/contactlab/dt";
static const char STEP[] = "/contactlab/step";
static const char BODIES[] = "/contactlab/bodies";
static const char BODY_ORDER[] = "/contactlab/body_order";
static const char PAIRS[] = "/contactlab/pairs";
static const char MANIFOLDS[] = "/contactlab/manifolds";
static const char POINTS[] = "/contactlab/points";

bool problem_file_named_by(const char *path) {
    const char *extension = strrchr(path, '.');
    if (extension && (strcasecmp(extension, ".hdf5") == 0 || strcasecmp(extension, ".h5") == 0))
        return true;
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

static clab_status read_local(hdf5_input *file, size_t rows, cs_dl **delassus, const double **q) {
    *q = hdf5_read_reals(file, "/fclib_local/vectors/q", hdf5_vector(rows));
    return fclib_matrix_read(file, "/fclib_local/W", rows, rows, delassus);
}

typedef struct form {
    const char *group, *dimension, *friction;
    const char *bilateral[3]; /* the parts that only such constraints have */
    clab_status (*read)(hdf5_input *file, size_t rows, cs_dl **delassus, const double **q);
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

static clab_status check_kind(hdf5_input *file, const form *kind) {
    if (!hdf5_has(file, kind->group))
        return CLAB_FAIL(file->error, CLAB_INVALID, "it has neither %s nor %s", LOCAL.group,
                         GLOBAL.group);
    const int64_t dimension = hdf5_read_integer(file, kind->dimension);
    CLAB_TRY(file->status);
    if (dimension != 2)
        return CLAB_FAIL(file->error, CLAB_UNSUPPORTED,
                         "it is a %" PRId64 "D problem (%s), and only 2D ones can be solved",
                         dimension, kind->dimension);
    for (size_t i = 0; i < CLAB_COUNT_OF(kind->bilateral) && kind->bilateral[i]; i++)
        if (hdf5_has(file, kind->bilateral[i]))
            return CLAB_FAIL(file->error, CLAB_UNSUPPORTED,
                             "it has bilateral constraints (%s), and only contacts can be solved",
                             kind->bilateral[i]);
    return CLAB_OK;
}

static clab_status read_warm(hdf5_input *file, size_t points, const double **warm) {
    const int64_t version = hdf5_read_integer(file, VERSION);
    CLAB_TRY(file->status);
    if (version != EXTRAS_VERSION)
        return CLAB_FAIL(file->error, CLAB_UNSUPPORTED,
                         "%s has version %" PRId64 ", but this program reads version %d", GROUP,
                         version, EXTRAS_VERSION);
    *warm = hdf5_read_reals(file, WARM_IMPULSES, hdf5_vector(2 * points));
    return file->status;
}

static clab_status read_factors(hdf5_input *file, clab_problem *problem) {
    const double *dt = hdf5_read_reals(file, DT, hdf5_vector(1));
    const int64_t step = hdf5_read_integer(file, STEP);
    CLAB_TRY(file->status);
    if (!(*dt > 0) || step < 0)
        return CLAB_FAIL(file->error, CLAB_INVALID, "%s must be positive, and %s not negative", DT,
                         STEP);
    const size_t bodies = hdf5_count_rows(file, BODIES, CLAB_BODY_COLUMNS);
    if (bodies > CLAB_MAX_BODIES)
        return CLAB_FAIL(file->error, CLAB_LIMIT, "%s has %zu bodies; the limit is %d", BODIES,
                         bodies, CLAB_MAX_BODIES);
    clab_factors self = {.dt = *dt, .step = (uint64_t)step, .body_count = bodies};
    self.bodies = hdf5_read_reals(file, BODIES, hdf5_table(bodies, CLAB_BODY_COLUMNS));
    self.dynamic_count = hdf5_count_rows(file, BODY_ORDER, 1);
    self.body_order = hdf5_read_integers(file, BODY_ORDER, hdf5_vector(self.dynamic_count));
    const size_t contacts = self.contact_count = hdf5_count_rows(file, PAIRS, CLAB_PAIR_COLUMNS);
    const size_t points = clab_problem_point_count(problem);
    self.pairs = hdf5_read_integers(file, PAIRS, hdf5_table(contacts, CLAB_PAIR_COLUMNS));
    self.manifolds = hdf5_read_reals(file, MANIFOLDS, hdf5_table(contacts, CLAB_MANIFOLD_COLUMNS));
    self.points = hdf5_read_reals(file, POINTS, hdf5_table(points, CLAB_POINT_COLUMNS));
    CLAB_TRY(file->status);
    const clab_status status = clab_problem_adopt_factors(problem, &self, file->error);
    if (status != CLAB_OK)
        clab_error_prefix(file->error, "%s", GROUP);
    return status;
}

static clab_status read_problem(hdf5_input *file, cs_dl **delassus, clab_problem **problem) {
    const form *kind = hdf5_has(file, LOCAL.group) ? &LOCAL : &GLOBAL;
    CLAB_TRY(check_kind(file, kind));
    const size_t points = hdf5_count_rows(file, kind->friction, 1);
    CLAB_TRY(file->status);
    if (points == 0)
        return CLAB_FAIL(file->error, CLAB_INVALID, "it has no contacts: %s is empty",
                         kind->friction);
    const double *friction = hdf5_read_reals(file, kind->friction, hdf5_vector(points));
    const double *q = NULL;
    const double *warm = NULL;
    CLAB_TRY(kind->read(file, 2 * points, delassus, &q));
    if (hdf5_has(file, GROUP))
        CLAB_TRY(read_warm(file, points, &warm));
    clab_matrix matrix;
    CLAB_TRY(fclib_matrix_to_blocks(file, *delassus, &matrix));
    CLAB_TRY(clab_problem_create(&matrix, q, friction, warm, problem, file->error));
    const bool has_bodies = hdf5_has(file, BODIES) || hdf5_has(file, PAIRS);
    return has_bodies ? read_factors(file, *problem) : CLAB_OK;
}

clab_status problem_file_read(const char *path, clab_problem **problem, clab_error *error) {
    hdf5_input file;
    cs_dl *delassus = NULL;
    clab_problem *made = NULL;
    clab_status status = hdf5_open(&file, path, error);
    if (status == CLAB_OK)
        status = read_problem(&file, &delassus, &made);
    hdf5_close(&file);
    cs_dl_spfree(delassus);
    if (status == CLAB_OK) {
        *problem = made;
        return CLAB_OK;
    }
    clab_problem_destroy(made);
    clab_error_prefix(error, "cannot read the problem in '%s'", path);
    return status;
}

static void write_factors(hdf5_output *file, const clab_factors *self, size_t points) {
    const size_t contacts = self->contact_count;
    hdf5_write_reals(file, DT, hdf5_vector(1), &self->dt);
    hdf5_write_integer(file, STEP, (int64_t)self->step);
    hdf5_write_reals(file, BODIES, hdf5_table(self->body_count, CLAB_BODY_COLUMNS), self->bodies);
    hdf5_write_integers(file, BODY_ORDER, hdf5_vector(self->dynamic_count), self->body_order);
    hdf5_write_integers(file, PAIRS, hdf5_table(contacts, CLAB_PAIR_COLUMNS), self->pairs);
    hdf5_write_reals(file, MANIFOLDS, hdf5_table(contacts, CLAB_MANIFOLD_COLUMNS), self->manifolds);
    hdf5_write_reals(file, POINTS, hdf5_table(points, CLAB_POINT_COLUMNS), self->points);
}

static clab_status write_problem(hdf5_output *file, const clab_problem *problem, const char *title,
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
    CLAB_TRY(fclib_matrix_write(file, "/fclib_local/W", problem, error));
    hdf5_write_integer(file, VERSION, EXTRAS_VERSION);
    hdf5_write_reals(file, WARM_IMPULSES, hdf5_vector(2 * points),
                     clab_problem_warm_impulses(problem));
    clab_factors factors;
    CLAB_TRY(clab_problem_factors(problem, &factors, error));
    if (factors.memory)
        write_factors(file, &factors, points);
    clab_free(factors.memory);
    return CLAB_OK;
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

clab_status problem_file_write(const char *path, const clab_problem *problem, const char *title,
                               const double *impulses, clab_error *error) {
    hdf5_output file = hdf5_create();
    clab_status status = write_problem(&file, problem, title, error);
    if (status == CLAB_OK && impulses)
        status = write_solution(&file, problem, impulses, error);
    if (status == CLAB_OK)
        status = hdf5_save(&file, path, error);
    hdf5_discard(&file);
    return status;
}
