#include "formats/problem_file.h"

#include "common/memory.h"
#include "formats/fclib_matrix.h"
#include "instrumentation.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* The group /contactlab holds what a problem has beyond FCLIB's matrices and vectors. */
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
static const char JOINTS[] = "/contactlab/joints";
static const char JOINT_SETTINGS[] = "/contactlab/joint_settings";
static const char JOINT_PUSH[] = "/contactlab/joint_push";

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

/* The matrix of all rows is [W V; V^T R]. */
static clab_status read_mixed_matrix(hdf5_input *file, clab_mixed_size size, cs_dl **delassus) {
    const size_t first = 2 * size.contacts, rows = clab_mixed_rows(size);
    cs_dl *w = NULL, *v = NULL, *r = NULL;
    clab_status status = fclib_matrix_read(file, "/fclib_local/W", first, first, &w);
    if (status == CLAB_OK)
        status = fclib_matrix_read(file, "/fclib_local/V", first, size.equalities, &v);
    if (status == CLAB_OK)
        status = fclib_matrix_read(file, "/fclib_local/R", size.equalities, size.equalities, &r);
    const fclib_part parts[] = {
        {w, 0, 0, false}, {v, 0, first, false}, {v, first, 0, true}, {r, first, first, false}};
    if (status == CLAB_OK)
        status = fclib_matrix_join(parts, CLAB_COUNT_OF(parts), rows, rows, delassus, file->error);
    cs_dl_spfree(w);
    cs_dl_spfree(v);
    cs_dl_spfree(r);
    return status;
}

static clab_status read_local(hdf5_input *file, clab_mixed_size size, cs_dl **delassus,
                              const double **q) {
    const size_t rows = clab_mixed_rows(size);
    *q = fclib_vector_read(file, "/fclib_local/vectors/q", "/fclib_local/vectors/s", size);
    return size.equalities > 0 ? read_mixed_matrix(file, size, delassus)
                               : fclib_matrix_read(file, "/fclib_local/W", rows, rows, delassus);
}

typedef struct form {
    const char *group, *dimension, *friction;
    const char *bilateral[3]; /* the parts that only such rows have; the vector first */
    clab_status (*read)(hdf5_input *file, clab_mixed_size size, cs_dl **delassus, const double **q);
} form;

static const form LOCAL = {"/fclib_local",
                           "/fclib_local/spacedim",
                           "/fclib_local/vectors/mu",
                           {"/fclib_local/vectors/s", "/fclib_local/V", "/fclib_local/R"},
                           read_local};
static const form GLOBAL = {"/fclib_global",
                            "/fclib_global/spacedim",
                            "/fclib_global/vectors/mu",
                            {"/fclib_global/vectors/b", "/fclib_global/G"},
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
    return CLAB_OK;
}

/* One part of the bilateral rows calls for all, so that none is dropped in silence. */
static clab_status read_size(hdf5_input *file, const form *kind, clab_mixed_size *size) {
    const char *present = NULL;
    for (size_t i = 0; i < CLAB_COUNT_OF(kind->bilateral) && kind->bilateral[i]; i++)
        present = hdf5_has(file, kind->bilateral[i]) ? kind->bilateral[i] : present;
    size->contacts = hdf5_count_rows(file, kind->friction, 1);
    const bool counted = hdf5_has(file, kind->bilateral[0]);
    size->equalities = counted ? hdf5_count_rows(file, kind->bilateral[0], 1) : 0;
    CLAB_TRY(file->status);
    if (present && size->equalities == 0)
        return CLAB_FAIL(file->error, CLAB_INVALID, "it has bilateral rows (%s), but %s is %s",
                         present, kind->bilateral[0], counted ? "empty" : "missing");
    if (clab_mixed_rows(*size) == 0)
        return CLAB_FAIL(file->error, CLAB_INVALID, "it has no contacts: %s is empty",
                         kind->friction);
    return CLAB_OK;
}

static clab_status read_warm(hdf5_input *file, size_t rows, const double **warm) {
    const int64_t version = hdf5_read_integer(file, VERSION);
    CLAB_TRY(file->status);
    if (version != EXTRAS_VERSION)
        return CLAB_FAIL(file->error, CLAB_UNSUPPORTED,
                         "%s has version %" PRId64 ", but this program reads version %d", GROUP,
                         version, EXTRAS_VERSION);
    *warm = hdf5_read_reals(file, WARM_IMPULSES, hdf5_vector(rows));
    return file->status;
}

static void read_joints(hdf5_input *file, clab_factors *self) {
    const size_t count = self->joint_count = hdf5_count_rows(file, JOINTS, CLAB_JOINT_COLUMNS);
    self->joints = hdf5_read_integers(file, JOINTS, hdf5_table(count, CLAB_JOINT_COLUMNS));
    self->joint_settings =
        hdf5_read_reals(file, JOINT_SETTINGS, hdf5_table(count, CLAB_JOINT_SETTING_COLUMNS));
    const double *push = hdf5_read_reals(file, JOINT_PUSH, hdf5_vector(1));
    self->joint_push = push ? *push : 0;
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
    /* With joints, the last of the file's contacts may be limits and motors. */
    const bool jointed = hdf5_has(file, JOINTS);
    const size_t points = self.point_count = jointed
                                                 ? hdf5_count_rows(file, POINTS, CLAB_POINT_COLUMNS)
                                                 : clab_problem_contact_point_count(problem);
    self.pairs = hdf5_read_integers(file, PAIRS, hdf5_table(contacts, CLAB_PAIR_COLUMNS));
    self.manifolds = hdf5_read_reals(file, MANIFOLDS, hdf5_table(contacts, CLAB_MANIFOLD_COLUMNS));
    self.points = hdf5_read_reals(file, POINTS, hdf5_table(points, CLAB_POINT_COLUMNS));
    if (jointed)
        read_joints(file, &self);
    CLAB_TRY(file->status);
    const clab_status status = clab_problem_adopt_factors(problem, &self, file->error);
    if (status != CLAB_OK)
        clab_error_prefix(file->error, "%s", GROUP);
    return status;
}

static clab_status read_problem(hdf5_input *file, cs_dl **delassus, clab_problem **problem) {
    const form *kind = hdf5_has(file, LOCAL.group) ? &LOCAL : &GLOBAL;
    CLAB_TRY(check_kind(file, kind));
    clab_mixed_size size;
    CLAB_TRY(read_size(file, kind, &size));
    const double *friction = hdf5_read_reals(file, kind->friction, hdf5_vector(size.contacts));
    const double *q = NULL;
    const double *warm = NULL;
    CLAB_TRY(kind->read(file, size, delassus, &q));
    if (hdf5_has(file, GROUP))
        CLAB_TRY(read_warm(file, clab_mixed_rows(size), &warm));
    clab_matrix matrix;
    CLAB_TRY(fclib_matrix_to_blocks(file, *delassus, &matrix));
    CLAB_TRY(clab_problem_create_mixed(&matrix, size.equalities, q, friction, warm, problem,
                                       file->error));
    const bool has_bodies =
        hdf5_has(file, BODIES) || hdf5_has(file, PAIRS) || hdf5_has(file, JOINTS);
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

static void write_factors(hdf5_output *file, const clab_factors *self) {
    const size_t contacts = self->contact_count, points = self->point_count;
    const size_t joints = self->joint_count;
    hdf5_write_reals(file, DT, hdf5_vector(1), &self->dt);
    hdf5_write_integer(file, STEP, (int64_t)self->step);
    hdf5_write_reals(file, BODIES, hdf5_table(self->body_count, CLAB_BODY_COLUMNS), self->bodies);
    hdf5_write_integers(file, BODY_ORDER, hdf5_vector(self->dynamic_count), self->body_order);
    hdf5_write_integers(file, PAIRS, hdf5_table(contacts, CLAB_PAIR_COLUMNS), self->pairs);
    hdf5_write_reals(file, MANIFOLDS, hdf5_table(contacts, CLAB_MANIFOLD_COLUMNS), self->manifolds);
    hdf5_write_reals(file, POINTS, hdf5_table(points, CLAB_POINT_COLUMNS), self->points);
    if (joints == 0)
        return;
    hdf5_write_integers(file, JOINTS, hdf5_table(joints, CLAB_JOINT_COLUMNS), self->joints);
    hdf5_write_reals(file, JOINT_SETTINGS, hdf5_table(joints, CLAB_JOINT_SETTING_COLUMNS),
                     self->joint_settings);
    hdf5_write_reals(file, JOINT_PUSH, hdf5_vector(1), &self->joint_push);
}

static void write_vectors(hdf5_output *file, const char *of_contacts, const char *of_equalities,
                          clab_mixed_size size, const double *values) {
    hdf5_write_reals(file, of_contacts, hdf5_vector(2 * size.contacts), values);
    if (size.equalities > 0)
        hdf5_write_reals(file, of_equalities, hdf5_vector(size.equalities),
                         values + 2 * size.contacts);
}

/* `room` is for three numbers a point. */
static clab_status write_problem(hdf5_output *file, const clab_problem *problem, const char *title,
                                 double *room, clab_error *error) {
    const clab_mixed_size size = clab_problem_mixed_size(problem);
    const size_t rows = clab_mixed_rows(size);
    if (rows == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "a problem without contacts cannot be written");
    clab_problem_mixed_vectors(problem, room, room + rows);
    hdf5_write_integer(file, LOCAL.dimension, 2);
    hdf5_write_reals(file, LOCAL.friction, hdf5_vector(size.contacts), room + rows);
    write_vectors(file, "/fclib_local/vectors/q", LOCAL.bilateral[0], size, room);
    hdf5_write_text(file, "/fclib_local/info/title", title);
    hdf5_write_text(file, "/fclib_local/info/description", "Written by contactlab");
    hdf5_write_text(file, "/fclib_local/info/math_info", "");
    CLAB_TRY(fclib_matrix_write(file, LOCAL.group, problem, error));
    hdf5_write_integer(file, VERSION, EXTRAS_VERSION);
    clab_problem_mixed_impulses(problem, clab_problem_warm_impulses(problem), room);
    hdf5_write_reals(file, WARM_IMPULSES, hdf5_vector(rows), room);
    clab_factors factors;
    CLAB_TRY(clab_problem_factors(problem, &factors, error));
    if (factors.memory)
        write_factors(file, &factors);
    clab_free(factors.memory);
    return CLAB_OK;
}

static clab_status write_solution(hdf5_output *file, const clab_problem *problem,
                                  const double *impulses, double *room, clab_error *error) {
    const clab_mixed_size size = clab_problem_mixed_size(problem);
    clab_problem_mixed_impulses(problem, impulses, room);
    write_vectors(file, "/solution/r", "/solution/l", size, room);
    CLAB_TRY(clab_problem_velocities(problem, impulses, room, error));
    hdf5_write_reals(file, "/solution/u", hdf5_vector(2 * size.contacts), room);
    return CLAB_OK;
}

clab_status problem_file_write(const char *path, const clab_problem *problem, const char *title,
                               const double *impulses, clab_error *error) {
    double *room = NULL;
    CLAB_TRY(CLAB_ALLOCATE(room, 3 * clab_problem_point_count(problem), error));
    hdf5_output file = hdf5_create();
    clab_status status = write_problem(&file, problem, title, room, error);
    if (status == CLAB_OK && impulses)
        status = write_solution(&file, problem, impulses, room, error);
    if (status == CLAB_OK)
        status = hdf5_save(&file, path, error);
    hdf5_discard(&file);
    clab_free(room);
    return status;
}
