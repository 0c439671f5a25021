/* How symmetric, and how well conditioned, the W of a problem is. */
#include "common/random.h"
#include "dynamics/problem_internal.h"

#include <string.h>

enum { MOST_STEPS = 500, VECTORS = 4 };

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static const double *block_at(const clab_matrix *w, size_t n, size_t row, int32_t column) {
    size_t low = w->first_block[row], high = w->first_block[row + 1];
    while (low + 1 < high) {
        const size_t middle = (low + high) / 2;
        *(w->columns[middle] <= column ? &low : &high) = middle;
    }
    return w->columns[low] == column ? w->blocks + n * n * low : NULL;
}

double clab_problem_asymmetry(const clab_problem *problem) {
    const clab_matrix *w = &problem->matrix.view;
    const size_t n = problem->dimension;
    double largest = 0, skew = 0;
    for (size_t p = 0; !clab_problem_has_bodies(problem) && p < problem->point_count; p++) {
        for (size_t k = w->first_block[p]; k < w->first_block[p + 1]; k++) {
            const double *mirror = block_at(w, n, (size_t)w->columns[k], (int32_t)p);
            for (size_t i = 0; i < n * n; i++) {
                const double entry = w->blocks[n * n * k + i];
                largest = fmax(largest, fabs(entry));
                skew = fmax(skew, fabs(entry - (mirror ? mirror[n * (i % n) + i / n] : 0)));
            }
        }
    }
    return largest > 0 ? skew / largest : 0;
}

/* By (W + W^T) / 2, for a problem whose q is zeros. */
static clab_status multiply(const clab_problem *problem, const double *x, double *y,
                            clab_error *error) {
    CLAB_TRY(clab_problem_velocities(problem, x, y, error));
    if (clab_problem_has_bodies(problem))
        return CLAB_OK;
    const clab_matrix *w = &problem->matrix.view;
    const size_t n = problem->dimension;
    for (size_t p = 0; p < problem->point_count; p++)
        for (size_t k = w->first_block[p]; k < w->first_block[p + 1]; k++)
            for (size_t i = 0; i < n; i++)
                for (size_t j = 0; j < n; j++)
                    y[n * (size_t)w->columns[k] + j] +=
                        w->blocks[n * (n * k + i) + j] * x[n * p + i];
    for (size_t i = 0; i < clab_problem_rows(problem); i++)
        y[i] /= 2;
    return CLAB_OK;
}

typedef struct tridiagonal {
    double diagonal[MOST_STEPS], squares[MOST_STEPS]; /* of the entries before the diagonal */
    size_t count;
} tridiagonal;

/* The one with `rank` others below it, by bisection on Sturm's count. */
static double eigenvalue(const tridiagonal *t, size_t rank) {
    enum { HALVINGS = 100 };
    double low = 0, high = 0;
    for (size_t i = 0; i < t->count; i++)
        high += t->diagonal[i];
    for (int halving = 0; halving < HALVINGS; halving++) {
        const double middle = (low + high) / 2;
        size_t below = 0;
        double pivot = 1;
        for (size_t i = 0; i < t->count; i++) {
            pivot = t->diagonal[i] - middle - t->squares[i] / pivot;
            below += pivot < 0;
        }
        *(below > rank ? &high : &low) = middle;
    }
    return high;
}

/* Conjugate gradients give the matrix of Lanczos. They start in the range of W, and stop before
 * rounding brings its null space in. */
static clab_status run_lanczos(const clab_problem *problem, double *memory, tridiagonal *t,
                               clab_error *error) {
    static const double SOLVED = 1e-20;
    const size_t rows = clab_problem_rows(problem);
    double *r = memory, *p = r + rows, *wp = p + rows;
    for (size_t i = 0; i < rows; i++)
        p[i] = (double)(clab_hash_word(1, i) % 2001) - 1000;
    CLAB_TRY(multiply(problem, p, r, error));
    memcpy(p, r, rows * sizeof *p);
    const double first = dot(r, r, rows);
    double size = first, alpha = 1, beta = 0;
    while (t->count < MOST_STEPS && size > SOLVED * first) {
        CLAB_TRY(multiply(problem, p, wp, error));
        const double curvature = dot(p, wp, rows), before = size;
        if (!(curvature > 0))
            break;
        t->squares[t->count] = beta / (alpha * alpha);
        t->diagonal[t->count++] = curvature / size + beta / alpha;
        alpha = size / curvature;
        for (size_t i = 0; i < rows; i++)
            r[i] -= alpha * wp[i];
        size = dot(r, r, rows);
        beta = size / before;
        for (size_t i = 0; i < rows; i++)
            p[i] = r[i] + beta * p[i];
    }
    return CLAB_OK;
}

clab_status clab_problem_condition(const clab_problem *problem, double *condition,
                                   clab_error *error) {
    const size_t rows = clab_problem_rows(problem);
    clab_problem unloaded = *problem;
    tridiagonal t = {.count = 0};
    CLAB_TRY(CLAB_ALLOCATE(unloaded.q, VECTORS * rows, error));
    const clab_status status = run_lanczos(&unloaded, unloaded.q + rows, &t, error);
    clab_free(unloaded.q);
    *condition = t.count > 0 ? eigenvalue(&t, t.count - 1) / eigenvalue(&t, 0) : NAN;
    return status;
}
