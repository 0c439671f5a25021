#include "formats/problem_extras.h"

#include "instrumentation.h"

#include <inttypes.h>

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

static clab_status read_step(hdf5_input *file, clab_factors *self, clab_error *error) {
    const double *dt = NULL;
    int64_t step = 0;
    CLAB_TRY(hdf5_read_reals(file, DT, hdf5_vector(1), &dt, error));
    CLAB_TRY(hdf5_read_integer(file, STEP, &step, error));
    if (!(*dt > 0) || step < 0)
        return CLAB_FAIL(error, CLAB_INVALID, "%s must be positive, and %s not negative", DT, STEP);
    self->dt = *dt;
    self->step = (uint64_t)step;
    return CLAB_OK;
}

static clab_status read_bodies(hdf5_input *file, clab_factors *self, clab_error *error) {
    CLAB_TRY(hdf5_count_rows(file, BODIES, CLAB_BODY_COLUMNS, &self->body_count, error));
    if (self->body_count > CLAB_MAX_BODIES)
        return CLAB_FAIL(error, CLAB_LIMIT, "%s has %zu bodies; the limit is %d", BODIES,
                         self->body_count, CLAB_MAX_BODIES);
    CLAB_TRY(hdf5_read_reals(file, BODIES, hdf5_table(self->body_count, CLAB_BODY_COLUMNS),
                             &self->bodies, error));
    CLAB_TRY(hdf5_count_rows(file, BODY_ORDER, 1, &self->dynamic_count, error));
    return hdf5_read_integers(file, BODY_ORDER, hdf5_vector(self->dynamic_count), &self->body_order,
                              error);
}

static clab_status read_contacts(hdf5_input *file, size_t points, clab_factors *self,
                                 clab_error *error) {
    CLAB_TRY(hdf5_count_rows(file, PAIRS, CLAB_PAIR_COLUMNS, &self->contact_count, error));
    const size_t count = self->contact_count;
    CLAB_TRY(
        hdf5_read_integers(file, PAIRS, hdf5_table(count, CLAB_PAIR_COLUMNS), &self->pairs, error));
    CLAB_TRY(hdf5_read_reals(file, MANIFOLDS, hdf5_table(count, CLAB_MANIFOLD_COLUMNS),
                             &self->manifolds, error));
    return hdf5_read_reals(file, POINTS, hdf5_table(points, CLAB_POINT_COLUMNS), &self->points,
                           error);
}

clab_status problem_extras_read_factors(hdf5_input *file, clab_problem *problem,
                                        clab_error *error) {
    if (!hdf5_has(file, BODIES) && !hdf5_has(file, PAIRS))
        return CLAB_OK;
    clab_factors factors = {0};
    CLAB_TRY(read_step(file, &factors, error));
    CLAB_TRY(read_bodies(file, &factors, error));
    CLAB_TRY(read_contacts(file, clab_problem_point_count(problem), &factors, error));
    const clab_status status = clab_problem_adopt_factors(problem, &factors, error);
    if (status != CLAB_OK)
        clab_error_prefix(error, "%s", GROUP);
    return status;
}

clab_status problem_extras_read_warm(hdf5_input *file, size_t points, const double **warm,
                                     clab_error *error) {
    if (!hdf5_has(file, GROUP))
        return CLAB_OK;
    int64_t version = 0;
    CLAB_TRY(hdf5_read_integer(file, VERSION, &version, error));
    if (version != EXTRAS_VERSION)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "%s has version %" PRId64 ", but this program reads version %d", GROUP,
                         version, EXTRAS_VERSION);
    return hdf5_read_reals(file, WARM_IMPULSES, hdf5_vector(2 * points), warm, error);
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

clab_status problem_extras_write(hdf5_output *file, const clab_problem *problem,
                                 clab_error *error) {
    const size_t points = clab_problem_point_count(problem);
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
