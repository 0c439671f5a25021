#include "frozen/operator.h"

#include "support/variant.h"

#include <string.h>

CLAB_DECLARE_VARIANTS(clab_operator_kernel, clab_sweeps);

/* A row of three is read as a vector of four. */
enum { SLACK = 1 };

/* The state, the weights, and the three of the conjugate sweeps. */
enum { OWN_VECTORS = 5 };

/* `levels` comes in as zeros. The pattern of a matrix need not be symmetric. */
static int32_t level_in_matrix(const clab_matrix *w, size_t point, int32_t least, int32_t *levels) {
    const int32_t *column = w->columns + w->first_block[point];
    const int32_t *end = w->columns + w->first_block[point + 1];
    int32_t level = levels[point] > least ? levels[point] : least;
    for (; (size_t)*column < point; column++)
        level = levels[*column] >= level ? levels[*column] + 1 : level;
    for (column++; column < end; column++)
        levels[*column] = levels[*column] > level ? levels[*column] : level + 1;
    return level;
}

static int32_t level_among_bodies(const clab_jacobian *j, size_t point, int32_t level,
                                  int32_t *free_from) {
    const clab_side *first = j->sides + j->first_side[point];
    const clab_side *end = j->sides + j->first_side[point + 1];
    for (const clab_side *side = first; side < end; side++)
        level = free_from[side->body] > level ? free_from[side->body] : level;
    for (const clab_side *side = first; side < end; side++)
        free_from[side->body] = level + 1;
    return level;
}

/* Boxes come after all cones, so that no slice has both. Returns the number of levels. */
static size_t find_levels(const clab_operator *self, int32_t *sizes, int32_t *free_from) {
    const clab_problem *problem = self->problem;
    int32_t count = 0, least = 0;
    for (size_t p = 0; p < problem->point_count; p++) {
        least = p == problem->cone_count ? count : least;
        const int32_t level = self->factored
                                  ? level_among_bodies(&self->jacobian, p, least, free_from)
                                  : level_in_matrix(&problem->matrix.view, p, least, self->levels);
        sizes[self->levels[p] = level]++;
        count = level >= count ? level + 1 : count;
    }
    return (size_t)count;
}

/* The widest vectors pay only where the levels fill them. */
static const clab_operator_kernel *choose_kernel(const clab_operator *self, size_t levels) {
    static const clab_operator_kernel *const kernels[] = CLAB_VARIANTS(clab_sweeps);
    enum { WIDE_LEVEL = 12 };
    clab_execution execution = {1, CLAB_F64, clab_solve_isa(self->solve)};
    if (execution.isa == CLAB_ISA_AVX512 && self->problem->point_count < WIDE_LEVEL * levels)
        execution.isa = CLAB_ISA_AVX2;
    return kernels[clab_vector_variant(&execution)];
}

static size_t carve(clab_operator *self, void *memory) {
    clab_carver carver = {memory, 0};
    CLAB_CARVE(carver, self->vectors, (OWN_VECTORS + self->how.vectors) * self->state_size);
    CLAB_CARVE(carver, self->points, self->slice_count);
    self->slices = clab_carve(&carver, self->slice_count * self->kernel->slice_bytes);
    return carver.used;
}

static clab_status cut_slices(clab_operator *self, clab_error *error) {
    const size_t points = self->problem->point_count;
    const size_t integers = 2 * points + self->problem->bodies.view.count + 1;
    CLAB_TRY(CLAB_RESERVE(self->levels, integers, error));
    memset(self->levels, 0, integers * sizeof *self->levels);
    int32_t *next = self->levels + points; /* of each level: its size, and later its open slice */
    const size_t levels = find_levels(self, next, next + points);
    self->kernel = choose_kernel(self, levels);
    const size_t lanes = self->kernel->lanes;
    self->slice_count = 0;
    for (size_t level = 0; level < levels; level++) {
        const size_t size = (size_t)next[level];
        next[level] = (int32_t)self->slice_count;
        self->slice_count += (size + lanes - 1) / lanes;
    }
    CLAB_TRY(CLAB_RESERVE(self->memory, carve(self, NULL), error));
    carve(self, self->memory);
    memset(self->memory, 0, (size_t)((unsigned char *)self->slices - self->memory));
    for (size_t p = 0; p < points; p++) {
        clab_slice_points *slice = &self->points[next[self->levels[p]]];
        slice->points[slice->count++] = (int32_t)p;
        next[self->levels[p]] += (size_t)slice->count == lanes;
    }
    return CLAB_OK;
}

/* A change d of a cone counts as Wn |d|^2: an energy, so that light and heavy bodies compare
 * fairly. */
CLAB_LAW void weigh_rows(const clab_operator *self, size_t rows) {
    for (size_t p = 0; p < self->problem->point_count; p++) {
        const clab_block_law law = clab_problem_law(self->problem, rows, p);
        for (size_t row = 0; row < rows; row++) {
            self->weights[rows * p + row] = clab_law_weight(&law, row);
            self->metric[rows * p + row] = law.diagonal[law.box ? row : 0];
        }
    }
}

static void start_state(clab_operator *self) {
    double **const own[OWN_VECTORS] = {&self->state, &self->weights, &self->before,
                                       &self->direction, &self->metric};
    for (size_t i = 0; i < OWN_VECTORS; i++)
        *own[i] = clab_operator_vector(self, self->how.vectors + i);
    CLAB_IN_DIMENSION(self->problem, weigh_rows, self);
    self->last_size = self->beta = self->fresh = 0;
    if (self->how.warm)
        memcpy(self->state, self->problem->warm_impulses, self->rows * sizeof *self->state);
    if (self->how.warm && self->factored)
        self->kernel->multiply(self, self->state, NULL, self->before);
}

clab_status clab_operator_open(clab_operator *self, clab_solve *solve, clab_sweeping how,
                               clab_error *error) {
    enum { ROOM = CLAB_MAX_LANES / 2, LOCAL_WORK = 3 };
    const clab_problem *problem = clab_solve_problem(solve);
    self->solve = solve;
    self->problem = problem;
    self->how = how;
    self->factored = clab_problem_has_bodies(problem);
    self->rows = clab_problem_rows(problem);
    self->bodies = clab_round_up(self->rows + SLACK, ROOM);
    self->state_size =
        self->bodies + clab_round_up(CLAB_FREEDOM_ROOM * problem->bodies.view.count, ROOM);
    if (self->factored)
        CLAB_TRY(clab_jacobian_fill(&self->jacobian, problem, error));
    const size_t blocks = self->factored ? 2 * self->jacobian.side_count
                                         : problem->matrix.first_block[problem->point_count];
    self->work = (double)blocks / 3 + LOCAL_WORK * (double)problem->point_count;
    CLAB_TRY(cut_slices(self, error));
    self->kernel->prepare(self);
    start_state(self);
    return CLAB_OK;
}

void clab_operator_destroy(clab_operator *self) {
    clab_jacobian_destroy(&self->jacobian);
    clab_free(self->levels);
    clab_free(self->memory);
}

void clab_operator_forget_direction(clab_operator *self) {
    self->last_size = self->beta = self->fresh = 0;
    memset(self->direction, 0, self->state_size * sizeof *self->direction);
    memset(self->before, 0, self->state_size * sizeof *self->before);
}

bool clab_operator_continue(const clab_operator *self, const double *impulses) {
    clab_solve_pause(self->solve);
    memcpy(clab_solve_impulses(self->solve), impulses, self->rows * sizeof *impulses);
    return clab_solve_continue(self->solve);
}

clab_status clab_operator_solve(clab_solve *solve, clab_sweeping how, clab_operator_loop *loop,
                                const double *values, clab_error *error) {
    clab_operator self = {0};
    const clab_status status = clab_operator_open(&self, solve, how, error);
    if (status == CLAB_OK && loop)
        loop(&self, values);
    while (status == CLAB_OK && !loop && clab_operator_continue(&self, self.state))
        self.kernel->sweep(&self);
    clab_operator_destroy(&self);
    return status;
}
