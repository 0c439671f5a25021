/* The arithmetic of linear_step.h. */
#include "frozen/linear_step.h"

#include <contactlab/kit/lanes.h>
#include <string.h>

CLAB_DECLARE_VARIANTS(clab_step_kernel, clab_equations);

#if CLAB_REAL_BITS == 32

const clab_step_kernel CLAB_KERNEL(clab_equations) = {0};

#else

static bool is_open(const clab_slope *slope) {
    return slope->of[0][0] == 0 && slope->of[1][1] == 0 && slope->of[2][2] == 0;
}

/* Over the points. */

CLAB_LAW void pose_point(clab_linear_step *self, size_t p, double damping, size_t rows) {
    const clab_matrix *w = &self->w.problem->matrix.view;
    const clab_slope *slope = &self->slopes[p];
    double gain[3][3];
    for (size_t i = 0; i < rows; i++)
        for (size_t m = 0; m < rows; m++)
            gain[i][m] = slope->of[i][m] / self->weights[rows * p + m];
    for (size_t k = w->first_block[p]; k < w->first_block[p + 1]; k++) {
        if (is_open(&self->slopes[w->columns[k]]))
            continue;
        clab_lu_entry made = {(int32_t)p, w->columns[k], {{0}}};
        for (size_t i = 0; i < rows; i++)
            for (size_t m = 0; m < rows; m++) {
                const double *own = w->blocks + rows * (rows * k + m);
                made.of[i] += gain[i][m] * (four){own[0], own[1], rows == 3 ? own[2] : 0};
            }
        for (size_t i = 0; made.row == made.column && i < rows; i++)
            for (size_t j = 0; j < rows; j++)
                made.of[i][j] += ((i == j) - slope->of[i][j]) + damping * slope->of[i][j];
        self->lu.entries[self->lu.entry_count++] = made;
    }
}

static void pose_points(clab_linear_step *self, double damping) {
    const clab_problem *problem = self->w.problem;
    for (size_t p = 0; p < problem->point_count; p++)
        if (!is_open(&self->slopes[p]))
            CLAB_IN_DIMENSION(problem, pose_point, self, p, damping);
}

/* An open point's dr is its c, which goes to the right-hand sides of its closed neighbours. W is
 * not symmetric, so each of those looks along its own row. */
CLAB_LAW void take_open_points(const clab_linear_step *self, size_t p, const double *c,
                               size_t rows) {
    const clab_matrix *w = &self->w.problem->matrix.view;
    double v[3] = {0}, *own = clab_lu_part(&self->lu, p);
    for (size_t k = w->first_block[p]; k < w->first_block[p + 1]; k++) {
        const size_t other = (size_t)w->columns[k];
        for (size_t i = 0; is_open(&self->slopes[other]) && i < rows * rows; i++)
            v[i / rows] += w->blocks[rows * rows * k + i] * c[rows * other + i % rows];
    }
    for (size_t i = 0; i < rows * rows; i++)
        own[i / rows] -= self->slopes[p].of[i / rows][i % rows] * v[i % rows] /
                         self->weights[rows * p + i % rows];
}

CLAB_LAW void solve_points(const clab_linear_step *self, double *vector, size_t rows) {
    const size_t count = self->w.problem->point_count;
    bool opening = false;
    for (size_t p = 0; p < count; p++) {
        const double *c = vector + rows * p;
        FOUR_AT(clab_lu_part(&self->lu, p)) = (four){c[0], c[1], c[rows - 1]};
        opening |= is_open(&self->slopes[p]) && (c[0] != 0 || c[1] != 0 || c[rows - 1] != 0);
    }
    for (size_t p = 0; opening && p < count; p++)
        if (!is_open(&self->slopes[p]))
            take_open_points(self, p, vector, rows);
    self->lu.kernel->solve(&self->lu);
    for (size_t p = 0; p < count; p++)
        memcpy(vector + rows * p, clab_lu_part(&self->lu, p), rows * sizeof *vector);
}

/* Over the bodies. */

static clab_gains gains_of(const clab_linear_step *self, size_t p, double damping) {
    const clab_slope *slope = &self->slopes[p];
    const double *d = self->weights + 2 * p;
    double a[2][2];
    for (size_t j = 0; j < 2; j++) {
        const double local = damping + clab_problem_compliance(self->w.problem, 2 * p + j) / d[j];
        for (size_t i = 0; i < 2; i++)
            a[i][j] = ((i == j) - slope->of[i][j]) + local * slope->of[i][j];
    }
    const double scale = 1 / (a[0][0] * a[1][1] - a[0][1] * a[1][0]);
    clab_gains made = {
        .b = {{scale * a[1][1], -scale * a[0][1]}, {-scale * a[1][0], scale * a[0][0]}}};
    for (size_t i = 0; i < 2; i++)
        for (size_t j = 0; j < 2; j++)
            made.g[i][j] = (made.b[i][0] * slope->of[0][j] + made.b[i][1] * slope->of[1][j]) / d[j];
    return made;
}

/* `loads` are the rows of G J at the column's body. A body that cannot turn keeps the equation
 * du = 0 for its angle. */
static inline void add_product(const clab_jacobian *j, const clab_side *row, const four loads[2],
                               clab_lu_entry *entry) {
    const size_t freedoms = j->inverse_masses[row->body][2] > 0 ? 3 : 2;
    for (size_t i = 0; i < freedoms; i++)
        entry->of[i] += row->rows[0][i] * loads[0] + row->rows[1][i] * loads[1];
}

/* The points of a manifold follow each other, and share their two entries. */
static inline clab_lu_entry *entry_for(clab_lu *lu, int32_t row, int32_t column) {
    if (row == column)
        return &lu->entries[row];
    for (size_t i = lu->entry_count - 2; i < lu->entry_count; i++)
        if (lu->entries[i].row == row && lu->entries[i].column == column)
            return &lu->entries[i];
    lu->entries[lu->entry_count] = (clab_lu_entry){row, column, {{0}}};
    return &lu->entries[lu->entry_count++];
}

static void pose_bodies(clab_linear_step *self, double damping) {
    const clab_jacobian *j = &self->w.jacobian;
    clab_lu *lu = &self->lu;
    for (int32_t body = 0; (size_t)body < lu->count; body++) {
        clab_lu_entry *own = &lu->entries[lu->entry_count++];
        *own = (clab_lu_entry){body, body, {{0}}};
        for (size_t k = 0; k < CLAB_FREEDOMS; k++)
            own->of[k][k] = j->inverse_masses[body][k] > 0 ? 1 / j->inverse_masses[body][k] : 1;
    }
    for (size_t p = 0; p < self->w.problem->point_count; p++) {
        clab_gains *gains = &self->gains[p];
        *gains = is_open(&self->slopes[p]) ? (clab_gains){.b = {{1, 0}, {0, 1}}}
                                           : gains_of(self, p, damping);
        const clab_side *first = j->sides + j->first_side[p],
                        *end = j->sides + j->first_side[p + 1];
        for (const clab_side *b = first; !is_open(&self->slopes[p]) && b < end; b++) {
            four loads[2];
            for (size_t i = 0; i < 2; i++)
                loads[i] =
                    gains->g[i][0] * FOUR_AT(b->rows[0]) + gains->g[i][1] * FOUR_AT(b->rows[1]);
            for (const clab_side *a = first; a < end; a++)
                add_product(j, a, loads, entry_for(lu, a->body, b->body));
        }
    }
}

static void solve_bodies(const clab_linear_step *self, double *vector) {
    const clab_jacobian *j = &self->w.jacobian;
    const clab_side *end = j->sides + j->side_count;
    memset(self->lu.vector, 0, self->lu.count * sizeof *self->lu.vector);
    for (size_t p = 0; p < self->w.problem->point_count; p++) {
        const double c[2] = {vector[2 * p], vector[2 * p + 1]};
        for (size_t i = 0; i < 2; i++)
            vector[2 * p + i] = self->gains[p].b[i][0] * c[0] + self->gains[p].b[i][1] * c[1];
    }
    for (const clab_side *side = j->sides; side < end; side++) {
        const double *r = vector + 2 * (size_t)side->point;
        double *load = clab_lu_part(&self->lu, (size_t)side->body);
        FOUR_AT(load) += FOUR_AT(side->rows[0]) * r[0] + FOUR_AT(side->rows[1]) * r[1];
        load[2] = j->inverse_masses[side->body][2] > 0 ? load[2] : 0;
    }
    self->lu.kernel->solve(&self->lu);
    for (size_t p = 0; p < self->w.problem->point_count; p++) {
        four sums[2] = {{0}};
        for (size_t k = j->first_side[p]; k < j->first_side[p + 1]; k++)
            for (size_t i = 0; i < 2; i++)
                sums[i] += FOUR_AT(j->sides[k].rows[i]) *
                           FOUR_AT(clab_lu_part(&self->lu, (size_t)j->sides[k].body));
        for (size_t i = 0; i < 4; i++)
            vector[2 * p + i / 2] -=
                self->gains[p].g[i / 2][i % 2] * (sums[i % 2][0] + sums[i % 2][1] + sums[i % 2][2]);
    }
}

static void pose(clab_linear_step *self, double damping) {
    (self->w.factored ? pose_bodies : pose_points)(self, damping);
}

static void solve(const clab_linear_step *self, double *vector) {
    if (self->w.factored)
        solve_bodies(self, vector);
    else
        CLAB_IN_DIMENSION(self->w.problem, solve_points, self, vector);
}

const clab_step_kernel CLAB_KERNEL(clab_equations) = {pose, solve};

#endif
