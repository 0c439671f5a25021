/* A diagonal block ends up as its own unit triangle, with the reciprocals of its pivots on the
 * diagonal. Each function is compiled for both sizes n of a block, so that its loops unroll. */
#include "direct/factor.h"

#include <contactlab/kit/lanes.h>

enum { MOST = 3 };

int32_t clab_factor_find(const clab_factor *self, int32_t row, int32_t column) {
    int32_t low = self->starts[column], high = self->starts[column + 1] - 1;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (self->rows[middle] < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

KERNEL double *block_at(const clab_factor *self, int32_t at, ptrdiff_t n) {
    return self->blocks + at * n * n;
}

KERNEL void factor_diagonal(double *d, const double *least, ptrdiff_t n) {
    for (ptrdiff_t k = 0; k < n; k++) {
        const double found = d[k * n + k];
        const double pivot = least[k] > 0 ? maximum(found, least[k]) : minimum(found, least[k]);
        d[k * n + k] = 1 / pivot;
        for (ptrdiff_t i = n - 1; i > k; i--) {
            const double share = d[i * n + k] * d[k * n + k];
            for (ptrdiff_t j = k + 1; j <= i; j++)
                d[i * n + j] -= share * d[j * n + k];
            d[i * n + k] = share;
        }
    }
}

/* By the unit triangle of a diagonal block. */
KERNEL void divide_by_triangle(double *restrict x, const double *restrict d, ptrdiff_t n) {
    for (ptrdiff_t i = 1; i < n; i++)
        for (ptrdiff_t k = 0; k < i; k++)
            x[i] -= d[i * n + k] * x[k];
}

/* c -= a b */
KERNEL void subtract_product(double *restrict c, const double *restrict a, const double *restrict b,
                             ptrdiff_t n) {
    for (ptrdiff_t i = 0; i < n; i++)
        for (ptrdiff_t j = 0; j < n; j++) {
            double sum = a[i * n] * b[j];
            for (ptrdiff_t k = 1; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] -= sum;
        }
}

/* The blocks from `at` to `end` hold L D. This updates the later column that the first of them
 * names, which has all their rows, and leaves that block as L. */
KERNEL void update_column(const clab_factor *self, const double *d, int32_t at, int32_t end,
                          ptrdiff_t n) {
    const int32_t *rows = self->rows;
    double *own = block_at(self, at, n), transposed[MOST * MOST];
    for (ptrdiff_t i = 0; i < n; i++)
        for (ptrdiff_t k = 0; k < n; k++)
            transposed[k * n + i] = own[i * n + k] * d[k * n + k];
    for (int32_t from = at, to = self->starts[rows[at]]; from < end; from++, to++) {
        while (rows[to] != rows[from])
            to++;
        subtract_product(block_at(self, to, n), block_at(self, from, n), transposed, n);
    }
    for (ptrdiff_t i = 0; i < n; i++)
        for (ptrdiff_t k = 0; k < n; k++)
            own[i * n + k] = transposed[k * n + i];
}

KERNEL void compute(const clab_factor *self, ptrdiff_t n) {
    for (int32_t node = 0; node < self->node_count; node++) {
        const int32_t first = self->starts[node], end = self->starts[node + 1];
        double *d = block_at(self, first, n);
        factor_diagonal(d, self->least_pivots + node * n, n);
        for (int32_t at = first + 1; at < end; at++)
            for (ptrdiff_t i = 0; i < n; i++)
                divide_by_triangle(block_at(self, at, n) + i * n, d, n);
        for (int32_t at = first + 1; at < end; at++)
            update_column(self, d, at, end, n);
    }
}

KERNEL void solve_forward(const clab_factor *self, double *values, ptrdiff_t n) {
    for (int32_t node = 0; node < self->node_count; node++) {
        const double *d = block_at(self, self->starts[node], n);
        double x[MOST];
        for (ptrdiff_t k = 0; k < n; k++)
            x[k] = values[node * n + k];
        divide_by_triangle(x, d, n);
        for (int32_t at = self->starts[node] + 1; at < self->starts[node + 1]; at++) {
            const double *l = block_at(self, at, n);
            for (ptrdiff_t i = 0; i < n; i++) {
                double rest = values[self->rows[at] * n + i];
                for (ptrdiff_t k = 0; k < n; k++)
                    rest -= l[i * n + k] * x[k];
                values[self->rows[at] * n + i] = rest;
            }
        }
        for (ptrdiff_t k = 0; k < n; k++)
            values[node * n + k] = x[k] * d[k * n + k];
    }
}

KERNEL void solve_backward(const clab_factor *self, double *values, ptrdiff_t n) {
    for (int32_t node = self->node_count; node-- > 0;) {
        const double *d = block_at(self, self->starts[node], n);
        double x[MOST];
        for (ptrdiff_t k = 0; k < n; k++)
            x[k] = values[node * n + k];
        for (int32_t at = self->starts[node + 1] - 1; at > self->starts[node]; at--)
            for (ptrdiff_t i = 0; i < n; i++)
                for (ptrdiff_t k = 0; k < n; k++)
                    x[k] -= block_at(self, at, n)[i * n + k] * values[self->rows[at] * n + i];
        for (ptrdiff_t i = n - 1; i > 0; i--)
            for (ptrdiff_t k = 0; k < i; k++)
                x[k] -= d[i * n + k] * x[i];
        for (ptrdiff_t k = 0; k < n; k++)
            values[node * n + k] = x[k];
    }
}

void clab_factor_compute(const clab_factor *self) {
    if (self->size == 2)
        compute(self, 2);
    else
        compute(self, MOST);
}

void clab_factor_solve(const clab_factor *self, double *values) {
    if (self->size == 2) {
        solve_forward(self, values, 2);
        solve_backward(self, values, 2);
    } else {
        solve_forward(self, values, MOST);
        solve_backward(self, values, MOST);
    }
}
