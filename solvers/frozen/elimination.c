/* The arithmetic of block_lu.h. A row of a block is one vector, whose spare numbers are never read.
 */
#include "frozen/block_lu.h"

#include <contactlab/kit/lanes.h>

CLAB_DECLARE_VARIANTS(clab_lu_kernel, clab_elimination);

#if CLAB_REAL_BITS == 32

const clab_lu_kernel CLAB_KERNEL(clab_elimination) = {0};

#else

/* NOLINTNEXTLINE(bugprone-macro-parentheses): this names a variable. */
#define EACH(i, count) _Pragma("GCC unroll 3") for (size_t i = 0; i < (count); i++)

KERNEL void spread_entries(const clab_lu *self, int32_t k, size_t width) {
    for (int32_t i = self->nodes[k].first_entry; i < self->nodes[k + 1].first_entry; i++) {
        const clab_lu_entry *entry = &self->entries[self->by_node[i]];
        const int32_t row = self->places[entry->row], column = self->places[entry->column];
        const four *a = entry->of;
        if (column == k)
            EACH(m, width) self->remainders[row].upper[m] += a[m];
        else
            EACH(m, width) self->remainders[column].lower[m] += (four){a[0][m], a[1][m], a[2][m]};
    }
}

/* Takes the product of a stored block, transposed, and these rows from the rows at `left`. */
KERNEL void subtract(four *left, const double *block, const four *rows, size_t width) {
    EACH(a, width) {
        four sum = block[a] * rows[0];
        EACH(m, width - 1) sum += block[width * (m + 1) + a] * rows[m + 1];
        left[a] -= sum;
    }
}

/* Finds the link between node j and the later node k, and passes it on to j's other links. */
KERNEL void find_link(const clab_lu *self, int32_t j, int32_t k, size_t width) {
    const size_t size = width * width;
    clab_lu_node *node = &self->nodes[j];
    clab_lu_remainder *remainders = self->remainders;
    four lower[3], upper[3];
    EACH(m, width) {
        lower[m] = remainders[j].lower[m];
        upper[m] = remainders[j].upper[m];
        remainders[j].lower[m] = remainders[j].upper[m] = (four){0};
        EACH(n, m) {
            lower[m] -= node->pivot[n][m] * lower[n];
            upper[m] -= node->pivot[m][n] * upper[n];
        }
        lower[m] *= node->pivot[m][m];
    }
    int32_t *later = self->later + node->first_link;
    double *link = self->links + 2 * size * (size_t)node->first_link;
    for (const int32_t *end = later + node->link_count++; later < end; later++, link += 2 * size) {
        subtract(remainders[*later].lower, link + size, lower, width);
        subtract(remainders[*later].upper, link, upper, width);
    }
    *later = k;
    EACH(m, width) EACH(a, width) {
        link[width * m + a] = lower[m][a];
        link[size + width * m + a] = upper[m][a];
    }
    subtract(remainders[k].upper, link, upper, width);
}

KERNEL void find_pivot(clab_lu_node *node, clab_lu_remainder *own, bool empty, size_t width) {
    double(*p)[3] = node->pivot;
    EACH(m, width) {
        EACH(a, width) p[m][a] = empty ? m == a : own->upper[m][a];
        own->upper[m] = (four){0};
    }
    EACH(m, width) {
        p[m][m] = 1 / p[m][m];
        for (size_t a = m + 1; a < width; a++) {
            p[a][m] *= p[m][m];
            for (size_t b = m + 1; b < width; b++)
                p[a][b] -= p[a][m] * p[m][b];
        }
    }
}

KERNEL void factor_in(const clab_lu *self, size_t begin, size_t end, size_t width) {
    for (size_t i = begin; i < end; i++) {
        const int32_t k = self->by_tree[i];
        clab_lu_node *node = &self->nodes[k];
        node->link_count = 0;
        spread_entries(self, k, width);
        for (int32_t at = node->first_earlier; at < node[1].first_earlier; at++)
            find_link(self, self->earlier[at], k, width);
        find_pivot(node, &self->remainders[k], node->first_entry == node[1].first_entry, width);
    }
}

KERNEL void solve_lower(const clab_lu *self, size_t k, size_t width) {
    const clab_lu_node *node = &self->nodes[k];
    const double *link = self->links + 2 * width * width * (size_t)node->first_link;
    double y[3];
    EACH(m, width) {
        y[m] = self->vector[k][m];
        EACH(n, m) y[m] -= node->pivot[m][n] * y[n];
    }
    self->vector[k] = (four){y[0], y[1], width == 3 ? y[2] : 0};
    for (int32_t i = 0; i < node->link_count; i++, link += 2 * width * width) {
        four sum = FOUR_AT(link) * y[0];
        EACH(m, width - 1) sum += FOUR_AT(link + width * (m + 1)) * y[m + 1];
        self->vector[self->later[node->first_link + i]] -= sum;
    }
}

KERNEL void solve_upper(const clab_lu *self, size_t k, size_t width) {
    const clab_lu_node *node = &self->nodes[k];
    const double *link = self->links + width * width * (2 * (size_t)node->first_link + 1);
    four sums[3] = {{0}};
    for (int32_t i = 0; i < node->link_count; i++, link += 2 * width * width) {
        const four x = self->vector[self->later[node->first_link + i]];
        EACH(m, width) sums[m] += FOUR_AT(link + width * m) * x;
    }
    double x[3] = {0};
    EACH(back, width) {
        const size_t m = width - 1 - back;
        x[m] = self->vector[k][m];
        EACH(a, width) x[m] -= sums[m][a];
        EACH(n, back) x[m] -= node->pivot[m][m + 1 + n] * x[m + 1 + n];
        x[m] *= node->pivot[m][m];
    }
    self->vector[k] = (four){x[0], x[1], x[2]};
}

KERNEL void solve_in(const clab_lu *self, size_t width) {
    for (size_t k = 0; k < self->count; k++)
        solve_lower(self, k, width);
    for (size_t k = self->count; k-- > 0;)
        solve_upper(self, k, width);
}

static void factor(const clab_lu *self, size_t begin, size_t end) {
    if (self->width == 3)
        factor_in(self, begin, end, 3);
    else
        factor_in(self, begin, end, 2);
}

static void solve(const clab_lu *self) {
    if (self->width == 3)
        solve_in(self, 3);
    else
        solve_in(self, 2);
}

const clab_lu_kernel CLAB_KERNEL(clab_elimination) = {factor, solve};

#endif
