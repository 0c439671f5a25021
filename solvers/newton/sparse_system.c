#include "newton/sparse_system.h"

#include "common/memory.h"

#define NCOMPLEX
#include <cs.h>
#include <klu.h>
#include <limits.h>
#include <math.h>
#include <string.h>

/* A diagonal entry is the pivot unless it is this much smaller than its column. Pivoting elsewhere
 * spoils the ordering, and the next Newton step mends what rounding loses. */
static const double PIVOT_THRESHOLD = 1e-12;

static clab_status too_large(clab_error *error) {
    return CLAB_FAIL(error, CLAB_LIMIT,
                     "the problem is too large to factorise: a matrix has more than %d entries",
                     INT_MAX);
}

static clab_status out_of_memory(clab_error *error) {
    return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory in the sparse factorisation");
}

clab_status clab_sparse_begin(clab_sparse_system *system, size_t size, size_t most_entries,
                              clab_error *error) {
    if (most_entries > INT_MAX)
        return too_large(error);
    CLAB_TRY(CLAB_RESERVE(system->rows, most_entries, error));
    CLAB_TRY(CLAB_RESERVE(system->columns, most_entries, error));
    CLAB_TRY(CLAB_RESERVE(system->values, most_entries, error));
    CLAB_TRY(CLAB_RESERVE(system->vector, size, error));
    memset(system->vector, 0, size * sizeof *system->vector);
    system->size = (int)size;
    system->entry_count = 0;
    return CLAB_OK;
}

void clab_sparse_destroy(clab_sparse_system *system) {
    clab_free(system->rows);
    clab_free(system->columns);
    clab_free(system->values);
    clab_free(system->vector);
}

/* Returns KLU's status. */
static int factorise_and_solve(const cs_di *matrix, double *vector) {
    klu_common common;
    klu_defaults(&common);
    common.tol = PIVOT_THRESHOLD;
    common.btf = 0;
    common.scale = 0;
    klu_symbolic *ordering = klu_analyze(matrix->n, matrix->p, matrix->i, &common);
    klu_numeric *factors =
        ordering ? klu_factor(matrix->p, matrix->i, matrix->x, ordering, &common) : NULL;
    if (factors)
        klu_solve(ordering, factors, matrix->n, 1, vector, &common);
    const int status = common.status;
    klu_free_numeric(&factors, &common);
    klu_free_symbolic(&ordering, &common);
    return status;
}

clab_status clab_sparse_solve(clab_sparse_system *system, clab_error *error) {
    if (system->size == 0)
        return CLAB_OK;
    const cs_di entries = {.nzmax = system->entry_count,
                           .m = system->size,
                           .n = system->size,
                           .p = system->columns,
                           .i = system->rows,
                           .x = system->values,
                           .nz = system->entry_count};
    cs_di *matrix = cs_di_compress(&entries);
    const int status = matrix && cs_di_dupl(matrix) ? factorise_and_solve(matrix, system->vector)
                                                    : KLU_OUT_OF_MEMORY;
    cs_di_spfree(matrix);
    if (status == KLU_OUT_OF_MEMORY)
        return out_of_memory(error);
    if (status == KLU_TOO_LARGE)
        return too_large(error);
    for (int i = 0; status != KLU_OK && i < system->size; i++)
        system->vector[i] = NAN;
    return CLAB_OK;
}
