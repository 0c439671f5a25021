#include "shared/pivoting.h"

#include "common/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A share of a column's largest entry. Anything less may be a zero but for rounding. */
static const double LEAST_PIVOT = 1e-22;

/* Far below what a double can show of q, and far above the rounding of wide numbers: ratios that
 * are closer are tied, and a z0 that is smaller has arrived. */
static const double TIE = 1e-22;

/* Past this, rounding z to doubles changes M z by 1e-6 of q. Only a problem that is all but
 * unsolvable asks for it. */
static const double LARGEST_ANSWER = 1e10;

/* A path usually has less than one pivot for each row. A much longer one is cycling by rounding. */
enum { MOST_PIVOTS_PER_ROW = 10 };

#define NO_ROW SIZE_MAX

static size_t carve(clab_lcp *lcp, unsigned char *memory) {
    clab_carver carver = {0};
    carver.memory = memory;
    CLAB_CARVE(carver, lcp->matrix, lcp->size * lcp->size);
    CLAB_CARVE(carver, lcp->q, lcp->size);
    CLAB_CARVE(carver, lcp->cover, lcp->size);
    CLAB_CARVE(carver, lcp->z, lcp->size);
    CLAB_CARVE(carver, lcp->basic, lcp->size);
    CLAB_CARVE(carver, lcp->inverse, lcp->size * lcp->size);
    CLAB_CARVE(carver, lcp->values, lcp->size);
    CLAB_CARVE(carver, lcp->column, lcp->size);
    return carver.used;
}

clab_status clab_lcp_resize(clab_lcp *lcp, size_t size, clab_error *error) {
    lcp->size = size;
    CLAB_TRY(CLAB_RESERVE(lcp->memory, carve(lcp, NULL), error));
    carve(lcp, lcp->memory);
    memset(lcp->matrix, 0, size * size * sizeof *lcp->matrix);
    return CLAB_OK;
}

void clab_lcp_destroy(clab_lcp *lcp) {
    clab_free(lcp->memory);
}

static size_t artificial(const clab_lcp *lcp) {
    return 2 * lcp->size;
}

static void subtract_multiple(wide *restrict sum, wide factor, const wide *restrict vector,
                              size_t size) {
    for (size_t i = 0; i < size; i++)
        sum[i] = wide_subtract(sum[i], wide_multiply(factor, vector[i]));
}

/* The inverse times the variable's column of [I, -M, -d]. */
static void load_column(const clab_lcp *lcp, size_t variable) {
    const size_t size = lcp->size;
    if (variable < size) {
        memcpy(lcp->column, lcp->inverse + variable * size, size * sizeof *lcp->column);
        return;
    }
    const double *entries =
        variable == artificial(lcp) ? lcp->cover : lcp->matrix + (variable - size) * size;
    memset(lcp->column, 0, size * sizeof *lcp->column);
    for (size_t j = 0; j < size; j++)
        if (entries[j] != 0)
            subtract_multiple(lcp->column, wide_of(entries[j]), lcp->inverse + j * size, size);
}

/* The column of a basic w is a unit vector, so most columns of the inverse are skipped. */
static void eliminate(const clab_lcp *lcp, wide *vector, size_t row) {
    if (vector[row].high == 0)
        return;
    const wide multiple = wide_divide(vector[row], lcp->column[row]);
    subtract_multiple(vector, multiple, lcp->column, lcp->size);
    vector[row] = multiple;
}

/* Returns the variable that leaves. */
static size_t pivot(const clab_lcp *lcp, size_t row, size_t entering) {
    const size_t leaving = lcp->basic[row];
    for (size_t j = 0; j < lcp->size; j++)
        eliminate(lcp, lcp->inverse + j * lcp->size, row);
    eliminate(lcp, lcp->values, row);
    lcp->basic[row] = entering;
    return leaving;
}

/* The sign of vector[a] / column[a] - vector[b] / column[b]; 0 for a tie. */
static int compare_ratios(const clab_lcp *lcp, const wide *vector, size_t a, size_t b) {
    const wide of_a = wide_multiply(vector[a], lcp->column[b]);
    const wide of_b = wide_multiply(vector[b], lcp->column[a]);
    const double difference = wide_subtract(of_a, of_b).high;
    const double noise = TIE * (fabs(of_a.high) + fmin(lcp->column[a].high, lcp->column[b].high));
    return (difference > noise) - (difference < -noise);
}

/* Whether row a stops the entering variable before row b does. In a tie z0 leaves if it can, and
 * otherwise the row that would if q were perturbed by (e, e^2, e^3, ...), which cannot cycle. */
static bool blocks_sooner(const clab_lcp *lcp, size_t a, size_t b) {
    int order = compare_ratios(lcp, lcp->values, a, b);
    if (order == 0)
        order = (lcp->basic[b] == artificial(lcp)) - (lcp->basic[a] == artificial(lcp));
    for (size_t j = 0; order == 0 && j < lcp->size; j++)
        order = compare_ratios(lcp, lcp->inverse + j * lcp->size, a, b);
    return order < 0;
}

/* NO_ROW on a ray. */
static size_t choose_leaving_row(const clab_lcp *lcp) {
    double largest = 0;
    for (size_t i = 0; i < lcp->size; i++)
        largest = fmax(largest, fabs(lcp->column[i].high));
    size_t chosen = NO_ROW;
    for (size_t i = 0; i < lcp->size; i++)
        if (lcp->column[i].high > LEAST_PIVOT * largest &&
            (chosen == NO_ROW || blocks_sooner(lcp, i, chosen)))
            chosen = i;
    return chosen;
}

static bool is_z(const clab_lcp *lcp, size_t row) {
    return lcp->basic[row] >= lcp->size && lcp->basic[row] != artificial(lcp);
}

/* Returns false, and leaves z alone, if the answer is too large to be of use. */
static bool read_answer(const clab_lcp *lcp) {
    for (size_t i = 0; i < lcp->size; i++)
        if (is_z(lcp, i) && !(lcp->values[i].high <= LARGEST_ANSWER))
            return false;
    memset(lcp->z, 0, lcp->size * sizeof *lcp->z);
    for (size_t i = 0; i < lcp->size; i++)
        if (is_z(lcp, i))
            lcp->z[lcp->basic[i] - lcp->size] = fmax(lcp->values[i].high, 0);
    return true;
}

/* Makes w the basis, and z0 the entering variable. Returns the row that needs the largest z0: of
 * equal ones the last, which leaves the rows of the inverse lexicographically positive. */
static size_t start(const clab_lcp *lcp) {
    size_t worst = 0;
    memset(lcp->inverse, 0, lcp->size * lcp->size * sizeof *lcp->inverse);
    for (size_t i = 0; i < lcp->size; i++) {
        lcp->inverse[i * lcp->size + i] = wide_of(1);
        lcp->values[i] = wide_of(lcp->q[i]);
        lcp->basic[i] = i;
        if (lcp->q[i] / lcp->cover[i] <= lcp->q[worst] / lcp->cover[worst])
            worst = i;
    }
    load_column(lcp, artificial(lcp));
    return worst;
}

void clab_lcp_solve(clab_lcp *lcp) {
    const size_t z0_row = start(lcp);
    (void)read_answer(lcp);
    if (lcp->q[z0_row] >= 0)
        return;
    size_t left = pivot(lcp, z0_row, artificial(lcp));
    double least_z0 = lcp->values[z0_row].high;
    for (size_t count = 0; count < MOST_PIVOTS_PER_ROW * lcp->size; count++) {
        const size_t complement = left < lcp->size ? left + lcp->size : left - lcp->size;
        load_column(lcp, complement);
        const size_t row = choose_leaving_row(lcp);
        if (row == NO_ROW)
            return;
        left = pivot(lcp, row, complement);
        const double z0 = row == z0_row ? 0 : lcp->values[z0_row].high;
        if (z0 < least_z0 && read_answer(lcp))
            least_z0 = z0;
        if (z0 <= TIE)
            return;
    }
}
