#include "dynamics/matrix.h"

#include "common/vec2.h"
#include "dynamics/problem_internal.h"

#include <string.h>

enum { BLOCK = 4 };

void clab_matrix_store_destroy(clab_matrix_store *store) {
    clab_free(store->first_block);
    clab_free(store->columns);
    clab_free(store->blocks);
    *store = (clab_matrix_store){0};
}

static clab_status check_size(size_t blocks, clab_error *error) {
    if (blocks > CLAB_MAX_BLOCKS)
        return CLAB_FAIL(error, CLAB_LIMIT, "the matrix W has %zu blocks of 2x2; the limit is %d",
                         blocks, CLAB_MAX_BLOCKS);
    return CLAB_OK;
}

static clab_status allocate(clab_matrix_store *store, size_t points, size_t blocks,
                            clab_error *error) {
    CLAB_TRY(check_size(blocks, error));
    CLAB_TRY(CLAB_RESERVE(store->first_block, points + 1, error));
    CLAB_TRY(CLAB_RESERVE(store->columns, blocks, error));
    CLAB_TRY(CLAB_RESERVE(store->blocks, BLOCK * blocks, error));
    store->view = (clab_matrix){points, store->first_block, store->columns, store->blocks};
    return CLAB_OK;
}

const double *clab_matrix_diagonal(const clab_matrix *matrix, size_t point) {
    for (size_t k = matrix->first_block[point]; k < matrix->first_block[point + 1]; k++)
        if ((size_t)matrix->columns[k] == point)
            return matrix->blocks + BLOCK * k;
    return NULL;
}

static clab_status check_row(const clab_matrix *matrix, size_t point, size_t cone_count,
                             clab_error *error) {
    int32_t last = -1;
    for (size_t k = matrix->first_block[point]; k < matrix->first_block[point + 1]; k++) {
        const double *block = matrix->blocks + BLOCK * k;
        if (matrix->columns[k] <= last || (size_t)matrix->columns[k] >= matrix->point_count)
            return CLAB_FAIL(error, CLAB_INVALID,
                             "the columns of W at contact %zu must ascend and be in range", point);
        if (!isfinite(block[0]) || !isfinite(block[1]) || !isfinite(block[2]) ||
            !isfinite(block[3]))
            return CLAB_FAIL(error, CLAB_INVALID, "W is not finite at contact %zu", point);
        last = matrix->columns[k];
    }
    const double *diagonal = clab_matrix_diagonal(matrix, point);
    for (size_t row = 0; point >= cone_count && row < 2; row++)
        if (!diagonal || !(diagonal[3 * row] > 0))
            return CLAB_FAIL(error, CLAB_INVALID,
                             "the diagonal of R is not positive at bilateral row %zu",
                             2 * (point - cone_count) + row);
    if (!diagonal || !(diagonal[0] > 0) || diagonal[3] < 0)
        return CLAB_FAIL(error, CLAB_INVALID, "the diagonal of W is not positive at contact %zu",
                         point);
    return CLAB_OK;
}

clab_status clab_matrix_copy(clab_matrix_store *store, const clab_matrix *matrix, size_t cone_count,
                             clab_error *error) {
    const size_t points = matrix->point_count;
    for (size_t point = 0; point <= points; point++)
        if (point == 0 ? matrix->first_block[0] != 0
                       : matrix->first_block[point] < matrix->first_block[point - 1])
            return CLAB_FAIL(error, CLAB_INVALID, "the rows of W must start at 0 and ascend");
    const size_t blocks = matrix->first_block[points];
    CLAB_TRY(allocate(store, points, blocks, error));
    for (size_t point = 0; point < points; point++)
        CLAB_TRY(check_row(matrix, point, cone_count, error));
    memcpy(store->first_block, matrix->first_block, (points + 1) * sizeof *store->first_block);
    if (blocks > 0) {
        memcpy(store->columns, matrix->columns, blocks * sizeof *store->columns);
        memcpy(store->blocks, matrix->blocks, BLOCK * blocks * sizeof *store->blocks);
    }
    return CLAB_OK;
}

void clab_matrix_multiply(const clab_matrix *matrix, const double *vector, double *product) {
    for (size_t point = 0; point < matrix->point_count; point++) {
        double normal = 0;
        double tangent = 0;
        for (size_t k = matrix->first_block[point]; k < matrix->first_block[point + 1]; k++) {
            const double *block = matrix->blocks + BLOCK * k;
            const double *entry = vector + 2 * (size_t)matrix->columns[k];
            normal += block[0] * entry[0] + block[1] * entry[1];
            tangent += block[2] * entry[0] + block[3] * entry[1];
        }
        product[2 * point] = normal;
        product[2 * point + 1] = tangent;
    }
}

/* A point's two rows of J at one of its dynamic bodies. */
typedef struct side {
    clab_vec2 directions[2];
    double arms[2];
    int32_t point, body;
} side;

/* The two rows of a box may be those of two joints. */
enum { MOST_SIDES = 4 };

typedef struct assembly {
    const clab_problem *problem;
    side *sides; /* by point */
    size_t side_count;
    size_t *first_side; /* of each point */
    side *by_body;      /* the same, by body and then by point */
    size_t *first;      /* of each body, in by_body */
    size_t most_blocks;
} assembly;

/* Gives a row of a point its entries at a body. Points come in their order. */
static void add_entries(assembly *self, size_t point, size_t row, int32_t body, clab_vec2 direction,
                        double arm) {
    size_t at = self->first_side[point];
    while (at < self->side_count && self->sides[at].body != body)
        at++;
    if (self->problem->bodies.inverse_mass[body] > 0) {
        if (at == self->side_count)
            self->sides[self->side_count++] = (side){.point = (int32_t)point, .body = body};
        self->sides[at].directions[row] = direction;
        self->sides[at].arms[row] = arm;
    }
    self->first_side[point + 1] = self->side_count;
}

static void add_contact_side(assembly *self, size_t point, int32_t body, clab_vec2 normal,
                             clab_vec2 anchor) {
    add_entries(self, point, 0, body, normal, vec2_cross(anchor, normal));
    add_entries(self, point, 1, body, (clab_vec2){-normal.y, normal.x}, vec2_dot(anchor, normal));
}

static void list_sides(assembly *self) {
    const clab_problem *problem = self->problem;
    size_t p = 0;
    for (size_t i = 0; i < problem->contact_count; i++) {
        const clab_contact *c = &problem->contacts[i];
        for (int k = 0; k < c->point_count; k++, p++) {
            add_contact_side(self, p, c->pair.body_a, vec2_scale(-1, c->normal),
                             c->points[k].anchor_a);
            add_contact_side(self, p, c->pair.body_b, c->normal, c->points[k].anchor_b);
        }
    }
    for (size_t i = 0; i < problem->joints.row_count; i++) {
        const clab_joint_row *row = &problem->joints.rows[i].jacobian;
        add_entries(self, p + i / 2, i % 2, row->body_a, vec2_scale(-1, row->direction),
                    -row->lever_a);
        add_entries(self, p + i / 2, i % 2, row->body_b, row->direction, row->lever_b);
    }
}

static void sort_by_body(const assembly *self) {
    for (size_t i = 0; i < self->side_count; i++)
        self->first[self->sides[i].body + 2]++;
    for (size_t body = 0; body < self->problem->bodies.view.count; body++)
        self->first[body + 2] += self->first[body + 1];
    for (size_t i = 0; i < self->side_count; i++)
        self->by_body[self->first[self->sides[i].body + 1]++] = self->sides[i];
}

static void add_coupling(const clab_bodies *bodies, const side *row, const side *column,
                         double *block) {
    const double inverse_mass = bodies->inverse_mass[row->body];
    const double inverse_inertia = bodies->inverse_inertia[row->body];
    for (int i = 0; i < BLOCK; i++)
        block[i] += inverse_mass * vec2_dot(row->directions[i / 2], column->directions[i % 2]) +
                    inverse_inertia * (row->arms[i / 2] * column->arms[i % 2]);
}

static void start_block(const clab_problem *problem, size_t row, size_t column, double *block) {
    memset(block, 0, BLOCK * sizeof *block);
    for (size_t k = 0; k < 2 && row == column && row >= problem->cone_count; k++)
        block[3 * k] = problem->joints.rows[2 * (row - problem->cone_count) + k].compliance;
}

/* What is left of the sides at one body. */
typedef struct queue {
    const side *next, *end;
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
    const side *own = self->sides + self->first_side[point];
    const size_t count = self->first_side[point + 1] - self->first_side[point];
    queue queues[MOST_SIDES];
    for (size_t i = 0; i < count; i++)
        queues[i] = (queue){self->by_body + self->first[own[i].body],
                            self->by_body + self->first[own[i].body + 1]};
    const size_t start = next;
    for (size_t i = 0; (i = lowest_queue(queues, count)) < count;) {
        const side *other = queues[i].next++;
        if (next == start || store->columns[next - 1] != other->point) {
            start_block(self->problem, point, (size_t)other->point, store->blocks + BLOCK * next);
            store->columns[next++] = other->point;
        }
        add_coupling(&self->problem->bodies.view, &own[i], other,
                     store->blocks + BLOCK * (next - 1));
    }
    return next;
}

/* Takes memory in proportion to the points. Close the assembly after a failure too. */
static clab_status open_assembly(assembly *self, const clab_problem *problem, clab_error *error) {
    const size_t most_sides = 2 * (problem->cone_count + problem->joints.row_count);
    self->problem = problem;
    CLAB_TRY(CLAB_RESERVE(self->sides, most_sides, error));
    CLAB_TRY(CLAB_RESERVE(self->by_body, most_sides, error));
    CLAB_TRY(CLAB_ALLOCATE(self->first_side, problem->point_count + 1, error));
    CLAB_TRY(CLAB_ALLOCATE(self->first, problem->bodies.view.count + 2, error));
    list_sides(self);
    sort_by_body(self);
    for (size_t body = 0; body < problem->bodies.view.count; body++) {
        const size_t count = self->first[body + 1] - self->first[body];
        self->most_blocks += count * count;
    }
    return check_size(self->most_blocks, error);
}

static void close_assembly(const assembly *self) {
    clab_free(self->sides);
    clab_free(self->first_side);
    clab_free(self->by_body);
    clab_free(self->first);
}

static clab_status assemble(assembly *self, const clab_problem *problem, clab_matrix_store *store,
                            clab_error *error) {
    CLAB_TRY(open_assembly(self, problem, error));
    CLAB_TRY(allocate(store, problem->point_count, self->most_blocks, error));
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

clab_matrix_row clab_matrix_row_of(const clab_matrix *matrix, size_t point) {
    const size_t first = matrix->first_block[point];
    return (clab_matrix_row){point, matrix->first_block[point + 1] - first, matrix->columns + first,
                             matrix->blocks + BLOCK * first};
}

static clab_status visit_assembled(assembly *self, const clab_problem *problem,
                                   clab_matrix_store *store, clab_row_visitor *visit, void *context,
                                   clab_error *error) {
    CLAB_TRY(open_assembly(self, problem, error));
    CLAB_TRY(allocate(store, 1, problem->point_count, error));
    for (size_t p = 0; p < problem->point_count; p++) {
        const size_t count = assemble_row(self, p, store, 0);
        const clab_matrix_row row = {p, count, store->columns, store->blocks};
        CLAB_TRY(visit(context, &row, error));
    }
    return CLAB_OK;
}

clab_status clab_problem_visit_rows(const clab_problem *problem, clab_row_visitor *visit,
                                    void *context, clab_error *error) {
    if (!clab_problem_has_bodies(problem)) {
        for (size_t p = 0; p < problem->point_count; p++) {
            const clab_matrix_row row = clab_matrix_row_of(&problem->matrix.view, p);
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
