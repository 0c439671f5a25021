#include "dynamics/matrix.h"

#include "dynamics/jacobian.h"
#include "dynamics/problem_internal.h"

#include <string.h>

enum { BLOCK = 4 }; /* of a problem with bodies */

void clab_matrix_store_destroy(clab_matrix_store *store) {
    clab_free(store->first_block);
    clab_free(store->columns);
    clab_free(store->blocks);
    *store = (clab_matrix_store){0};
}

static clab_status check_size(size_t blocks, clab_error *error) {
    if (blocks > CLAB_MAX_BLOCKS)
        return CLAB_FAIL(error, CLAB_LIMIT, "the matrix W has %zu blocks; the limit is %d", blocks,
                         CLAB_MAX_BLOCKS);
    return CLAB_OK;
}

static clab_status allocate(clab_matrix_store *store, size_t dimension, size_t points,
                            size_t blocks, clab_error *error) {
    const size_t entries = dimension * dimension * blocks;
    CLAB_TRY(check_size(blocks, error));
    CLAB_TRY(CLAB_RESERVE(store->first_block, points + 1, error));
    CLAB_TRY(CLAB_RESERVE(store->columns, blocks, error));
    CLAB_TRY(CLAB_RESERVE(store->blocks, entries + 1, error));
    store->blocks[entries] = 0;
    store->view = (clab_matrix){points, store->first_block, store->columns, store->blocks};
    return CLAB_OK;
}

const double *clab_matrix_own_block(const clab_matrix *matrix, int dimension, size_t point) {
    for (size_t k = matrix->first_block[point]; k < matrix->first_block[point + 1]; k++)
        if ((size_t)matrix->columns[k] == point)
            return matrix->blocks + (size_t)(dimension * dimension) * k;
    return NULL;
}

const double *clab_matrix_diagonal(const clab_matrix *matrix, size_t point) {
    return clab_matrix_own_block(matrix, 2, point);
}

static clab_status check_diagonal(const double *own, size_t dimension, size_t point,
                                  size_t cone_count, clab_error *error) {
    for (size_t row = 0; row < dimension; row++) {
        const double entry = own ? own[(dimension + 1) * row] : 0;
        if (point >= cone_count && !(entry > 0))
            return CLAB_FAIL(error, CLAB_INVALID,
                             "the diagonal of R is not positive at bilateral row %zu",
                             dimension * (point - cone_count) + row);
        if (row == 0 ? !(entry > 0) : entry < 0)
            return CLAB_FAIL(error, CLAB_INVALID,
                             "the diagonal of W is not positive at contact %zu", point);
    }
    return CLAB_OK;
}

static clab_status check_row(const clab_matrix_row *row, size_t points, clab_error *error) {
    for (size_t k = 0; k < row->count; k++)
        if (row->columns[k] <= (k > 0 ? row->columns[k - 1] : -1) ||
            (size_t)row->columns[k] >= points)
            return CLAB_FAIL(error, CLAB_INVALID,
                             "the columns of W at contact %zu must ascend and be in range",
                             row->point);
    for (size_t i = 0; i < row->dimension * row->dimension * row->count; i++)
        if (!isfinite(row->blocks[i]))
            return CLAB_FAIL(error, CLAB_INVALID, "W is not finite at contact %zu", row->point);
    return CLAB_OK;
}

clab_status clab_matrix_copy(clab_matrix_store *store, const clab_matrix *matrix, size_t dimension,
                             size_t cone_count, clab_error *error) {
    const size_t points = matrix->point_count;
    for (size_t point = 0; point <= points; point++)
        if (point == 0 ? matrix->first_block[0] != 0
                       : matrix->first_block[point] < matrix->first_block[point - 1])
            return CLAB_FAIL(error, CLAB_INVALID, "the rows of W must start at 0 and ascend");
    const size_t blocks = matrix->first_block[points];
    CLAB_TRY(allocate(store, dimension, points, blocks, error));
    for (size_t point = 0; point < points; point++) {
        const clab_matrix_row row = clab_matrix_row_of(matrix, dimension, point);
        CLAB_TRY(check_row(&row, points, error));
        CLAB_TRY(check_diagonal(clab_matrix_own_block(matrix, (int)dimension, point), dimension,
                                point, cone_count, error));
    }
    memcpy(store->first_block, matrix->first_block, (points + 1) * sizeof *store->first_block);
    if (blocks > 0) {
        memcpy(store->columns, matrix->columns, blocks * sizeof *store->columns);
        memcpy(store->blocks, matrix->blocks, dimension * dimension * blocks * sizeof(double));
    }
    return CLAB_OK;
}

CLAB_LAW void multiply_in(const clab_matrix *matrix, const double *vector, double *product,
                          size_t rows) {
    for (size_t point = 0; point < matrix->point_count; point++) {
        double sums[CLAB_MOST_ROWS] = {0};
        for (size_t k = matrix->first_block[point]; k < matrix->first_block[point + 1]; k++) {
            const double *x = vector + rows * (size_t)matrix->columns[k];
            for (size_t row = 0; row < rows; row++) {
                const double *w = matrix->blocks + rows * (rows * k + row);
                const double two = w[0] * x[0] + w[1] * x[1];
                sums[row] += rows == 3 ? two + w[2] * x[2] : two;
            }
        }
        memcpy(product + rows * point, sums, rows * sizeof *sums);
    }
}

void clab_matrix_multiply(const clab_matrix *matrix, size_t dimension, const double *vector,
                          double *product) {
    if (dimension == 3)
        multiply_in(matrix, vector, product, 3);
    else
        multiply_in(matrix, vector, product, 2);
}

typedef struct assembly {
    const clab_problem *problem;
    clab_jacobian jacobian;
    clab_side *by_body; /* its sides, by body and then by point */
    size_t *first;      /* of each body, in by_body */
    size_t most_blocks;
} assembly;

static void sort_by_body(const assembly *self) {
    const clab_side *sides = self->jacobian.sides;
    for (size_t i = 0; i < self->jacobian.side_count; i++)
        self->first[sides[i].body + 2]++;
    for (size_t body = 0; body < self->problem->bodies.view.count; body++)
        self->first[body + 2] += self->first[body + 1];
    for (size_t i = 0; i < self->jacobian.side_count; i++)
        self->by_body[self->first[sides[i].body + 1]++] = sides[i];
}

static void start_block(const clab_problem *problem, size_t row, size_t column, double *block) {
    memset(block, 0, BLOCK * sizeof *block);
    for (size_t k = 0; k < 2 && row == column; k++)
        block[3 * k] = clab_problem_compliance(problem, 2 * row + k);
}

/* What is left of the sides at one body. */
typedef struct queue {
    const clab_side *next, *end;
} queue;

/* The first of the queues whose next point is the lowest; `count` once all are empty. */
static size_t lowest_queue(const queue *queues, size_t count) {
    size_t lowest = count;
    for (size_t i = 0; i < count; i++)
        if (queues[i].next < queues[i].end &&
            (lowest == count || queues[i].next->point < queues[lowest].next->point))
            lowest = i;
    return lowest;
}

/* Merges the points at the row's bodies. Returns where the next row starts. */
static size_t assemble_row(const assembly *self, size_t point, clab_matrix_store *store,
                           size_t next) {
    const clab_side *own = self->jacobian.sides + self->jacobian.first_side[point];
    const size_t count = self->jacobian.first_side[point + 1] - self->jacobian.first_side[point];
    queue queues[CLAB_MOST_SIDES];
    for (size_t i = 0; i < count; i++)
        queues[i] = (queue){self->by_body + self->first[own[i].body],
                            self->by_body + self->first[own[i].body + 1]};
    const size_t start = next;
    for (size_t i = 0; (i = lowest_queue(queues, count)) < count;) {
        const clab_side *other = queues[i].next++;
        if (next == start || store->columns[next - 1] != other->point) {
            start_block(self->problem, point, (size_t)other->point, store->blocks + BLOCK * next);
            store->columns[next++] = other->point;
        }
        clab_add_coupling(&self->jacobian, &own[i], other, store->blocks + BLOCK * (next - 1));
    }
    return next;
}

/* Takes memory in proportion to the points. Close the assembly after a failure too. */
static clab_status open_assembly(assembly *self, const clab_problem *problem, clab_error *error) {
    self->problem = problem;
    CLAB_TRY(clab_jacobian_fill(&self->jacobian, problem, error));
    CLAB_TRY(CLAB_RESERVE(self->by_body, self->jacobian.side_count, error));
    CLAB_TRY(CLAB_ALLOCATE(self->first, problem->bodies.view.count + 2, error));
    sort_by_body(self);
    for (size_t body = 0; body < problem->bodies.view.count; body++) {
        const size_t count = self->first[body + 1] - self->first[body];
        self->most_blocks += count * count;
    }
    return check_size(self->most_blocks, error);
}

static void close_assembly(assembly *self) {
    clab_jacobian_destroy(&self->jacobian);
    clab_free(self->by_body);
    clab_free(self->first);
}

static clab_status assemble(assembly *self, const clab_problem *problem, clab_matrix_store *store,
                            clab_error *error) {
    CLAB_TRY(open_assembly(self, problem, error));
    CLAB_TRY(allocate(store, 2, problem->point_count, self->most_blocks, error));
    store->first_block[0] = 0;
    for (size_t p = 0; p < problem->point_count; p++)
        store->first_block[p + 1] = assemble_row(self, p, store, store->first_block[p]);
    return CLAB_OK;
}

clab_status clab_problem_matrix(const clab_problem *problem, clab_matrix_store *store,
                                const clab_matrix **matrix, clab_error *error) {
    *matrix = clab_problem_has_bodies(problem) ? &store->view : &problem->matrix.view;
    if ((*matrix)->first_block)
        return CLAB_OK;
    assembly self = {0};
    const clab_status status = assemble(&self, problem, store, error);
    close_assembly(&self);
    return status;
}

clab_matrix_row clab_matrix_row_of(const clab_matrix *matrix, size_t dimension, size_t point) {
    const size_t first = matrix->first_block[point];
    return (clab_matrix_row){dimension, point, matrix->first_block[point + 1] - first,
                             matrix->columns + first,
                             matrix->blocks + dimension * dimension * first};
}

static clab_status visit_assembled(assembly *self, const clab_problem *problem,
                                   clab_matrix_store *store, clab_row_visitor *visit, void *context,
                                   clab_error *error) {
    CLAB_TRY(open_assembly(self, problem, error));
    CLAB_TRY(allocate(store, 2, 1, problem->point_count, error));
    for (size_t p = 0; p < problem->point_count; p++) {
        const size_t count = assemble_row(self, p, store, 0);
        const clab_matrix_row row = {2, p, count, store->columns, store->blocks};
        CLAB_TRY(visit(context, &row, error));
    }
    return CLAB_OK;
}

clab_status clab_problem_visit_rows(const clab_problem *problem, clab_row_visitor *visit,
                                    void *context, clab_error *error) {
    if (!clab_problem_has_bodies(problem)) {
        for (size_t p = 0; p < problem->point_count; p++) {
            const clab_matrix_row row =
                clab_matrix_row_of(&problem->matrix.view, problem->dimension, p);
            CLAB_TRY(visit(context, &row, error));
        }
        return CLAB_OK;
    }
    assembly self = {0};
    clab_matrix_store store = {0};
    const clab_status status = visit_assembled(&self, problem, &store, visit, context, error);
    clab_matrix_store_destroy(&store);
    close_assembly(&self);
    return status;
}
