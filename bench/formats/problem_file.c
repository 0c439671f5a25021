#include "formats/problem_file.h"

#include "base/plain_text.h"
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
static const char Q[] = "/contactlab/q";
static const char FROM_MASSES[] = "/contactlab/from_masses";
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
    const size_t first = size.dimension * size.contacts, rows = clab_mixed_rows(size);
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

static clab_status read_dimension(hdf5_input *file, const form *kind, clab_mixed_size *size) {
    if (!hdf5_has(file, kind->group))
        return CLAB_FAIL(file->error, CLAB_INVALID, "it has neither %s nor %s", LOCAL.group,
                         GLOBAL.group);
    const int64_t dimension = hdf5_read_integer(file, kind->dimension);
    CLAB_TRY(file->status);
    if (dimension != 2 && dimension != 3)
        return CLAB_FAIL(file->error, CLAB_INVALID, "%s is %" PRId64 ", and must be 2 or 3",
                         kind->dimension, dimension);
    size->dimension = (size_t)dimension;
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

/* A problem with bodies that is stored without W is read from those bodies, and its own q. */
static clab_status read_problem(hdf5_input *file, cs_dl **delassus, clab_problem **problem) {
    const form *kind = hdf5_has(file, LOCAL.group) ? &LOCAL : &GLOBAL;
    clab_mixed_size size;
    CLAB_TRY(read_dimension(file, kind, &size));
    CLAB_TRY(read_size(file, kind, &size));
    const bool has_bodies =
        hdf5_has(file, BODIES) || hdf5_has(file, PAIRS) || hdf5_has(file, JOINTS);
    if (has_bodies && size.dimension != 2)
        return CLAB_FAIL(file->error, CLAB_INVALID, "it is 3D, but %s has 2D bodies", GROUP);
    clab_matrix matrix;
    clab_problem_def given = {sizeof given, (int)size.dimension, .equality_count = size.equalities,
                              .from_masses =
                                  hdf5_has(file, GLOBAL.group) || hdf5_has(file, FROM_MASSES)};
    given.friction = hdf5_read_reals(file, kind->friction, hdf5_vector(size.contacts));
    if (has_bodies && kind == &GLOBAL && hdf5_has(file, Q)) {
        given.q = hdf5_read_reals(file, Q, hdf5_vector(clab_mixed_rows(size)));
    } else {
        CLAB_TRY(kind->read(file, size, delassus, &given.q));
        CLAB_TRY(fclib_matrix_to_blocks(file, *delassus, size.dimension, &matrix));
        given.matrix = &matrix;
    }
    if (hdf5_has(file, GROUP))
        CLAB_TRY(read_warm(file, clab_mixed_rows(size), &given.warm_impulses));
    CLAB_TRY(file->status);
    CLAB_TRY(clab_problem_start(&given, size.contacts, problem, file->error));
    return has_bodies ? read_factors(file, *problem) : CLAB_OK;
}

static clab_status read_solution(hdf5_input *file, const clab_problem *problem, double **solution) {
    const double *mixed =
        fclib_vector_read(file, "/solution/r", "/solution/l", clab_problem_mixed_size(problem));
    CLAB_TRY(file->status);
    CLAB_TRY(CLAB_ALLOCATE(*solution, clab_vector_length(problem), file->error));
    clab_problem_own_impulses(problem, mixed, *solution);
    return CLAB_OK;
}

clab_status problem_file_describe(const char *path, clab_problem **problem, problem_extras *extras,
                                  clab_error *error) {
    hdf5_input file;
    cs_dl *delassus = NULL;
    clab_problem *made = NULL;
    clab_status status = hdf5_open(&file, path, error);
    if (status == CLAB_OK)
        status = read_problem(&file, &delassus, &made);
    if (status == CLAB_OK && extras)
        *extras =
            (problem_extras){hdf5_has(&file, LOCAL.group), hdf5_has(&file, GLOBAL.group), NULL};
    if (status == CLAB_OK && extras && hdf5_has(&file, "/solution/r"))
        status = read_solution(&file, made, &extras->solution);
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

clab_status problem_file_read(const char *path, clab_problem **problem, clab_error *error) {
    return problem_file_describe(path, problem, NULL, error);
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

static void write_head(hdf5_output *file, const form *kind, clab_mixed_size size,
                       const double *friction, const char *title) {
    hdf5_write_integer(file, kind->dimension, (int64_t)size.dimension);
    hdf5_write_reals(file, kind->friction, hdf5_vector(size.contacts), friction);
    hdf5_write_text(file, plain_format("%s/info/title", kind->group).text, title);
    hdf5_write_text(file, plain_format("%s/info/description", kind->group).text,
                    "Written by contactlab");
    hdf5_write_text(file, plain_format("%s/info/math_info", kind->group).text, "");
}

/* A body with n contacts gives W some n^2 blocks, and H only n. */
static bool has_huge_matrix(const clab_problem *problem) {
    enum { SMALL = 1000000, USUAL_IN_ROW = 200 };
    size_t count = 0;
    return fclib_matrix_count(problem, SMALL + USUAL_IN_ROW * clab_vector_length(problem), &count,
                              NULL) != CLAB_OK;
}

/* `room` is for two vectors. */
static clab_status write_problem(hdf5_output *file, const clab_problem *problem, const char *title,
                                 bool has_bodies, double *room, clab_error *error) {
    const clab_mixed_size size = clab_problem_mixed_size(problem);
    const size_t rows = clab_mixed_rows(size);
    if (rows == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "a problem without contacts cannot be written");
    clab_problem_mixed_vectors(problem, room, room + rows);
    if (has_bodies)
        write_head(file, &GLOBAL, size, room + rows, title);
    else if (clab_problem_is_from_masses(problem))
        hdf5_write_integer(file, FROM_MASSES, 1);
    if (has_bodies && has_huge_matrix(problem)) {
        hdf5_write_reals(file, Q, hdf5_vector(rows), room);
    } else {
        write_head(file, &LOCAL, size, room + rows, title);
        fclib_vector_write(file, "/fclib_local/vectors/q", LOCAL.bilateral[0], size, room);
        CLAB_TRY(fclib_matrix_write(file, LOCAL.group, problem, error));
    }
    hdf5_write_integer(file, VERSION, EXTRAS_VERSION);
    clab_problem_mixed_impulses(problem, clab_problem_warm_impulses(problem), room);
    hdf5_write_reals(file, WARM_IMPULSES, hdf5_vector(rows), room);
    return CLAB_OK;
}

static clab_status write_solution(hdf5_output *file, const clab_problem *problem,
                                  const double *impulses, double *room, clab_error *error) {
    const clab_mixed_size size = clab_problem_mixed_size(problem);
    clab_problem_mixed_impulses(problem, impulses, room);
    fclib_vector_write(file, "/solution/r", "/solution/l", size, room);
    CLAB_TRY(clab_problem_velocities(problem, impulses, room, error));
    hdf5_write_reals(file, "/solution/u", hdf5_vector(size.dimension * size.contacts), room);
    return CLAB_OK;
}

clab_status problem_file_write(const char *path, const clab_problem *problem, const char *title,
                               const double *impulses, clab_error *error) {
    double *room = NULL;
    CLAB_TRY(CLAB_ALLOCATE(room, 2 * clab_vector_length(problem), error));
    hdf5_output file = hdf5_create();
    clab_factors factors = {0};
    clab_status status = clab_problem_factors(problem, &factors, error);
    if (status == CLAB_OK)
        status = write_problem(&file, problem, title, factors.memory, room, error);
    if (status == CLAB_OK && factors.memory) {
        write_factors(&file, &factors);
        status = fclib_global_write(&file, problem, impulses, error);
    }
    if (status == CLAB_OK && impulses)
        status = write_solution(&file, problem, impulses, room, error);
    if (status == CLAB_OK)
        status = hdf5_save(&file, path, error);
    hdf5_discard(&file);
    clab_free(factors.memory);
    clab_free(room);
    return status;
}
