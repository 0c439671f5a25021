/* The one-lane half of lanes.h, and the meaning of each operation. Include lanes.h instead. */
#ifndef CONTACTLAB_KIT_LANES_SCALAR_H
#define CONTACTLAB_KIT_LANES_SCALAR_H

#define LANES 1

typedef real lanes;
typedef int mask;

/* Masks are combined with & and |, also where they are truth values. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#endif

/* Four neighbouring reals of each lane's row of some table. */
typedef struct quad {
    lanes x, y, z, w;
} quad;

KERNEL lanes splat(real value) {
    return value;
}

KERNEL lanes choose(mask where, lanes yes, lanes no) {
    return where ? yes : no;
}

/* The value where the mask is set, and 0 elsewhere. */
KERNEL lanes only(mask where, lanes value) {
    return where ? value : 0;
}

KERNEL mask invert(mask where) {
    return !where;
}

/* Lane i gives bit i. */
KERNEL unsigned bits_of(mask where) {
    return where != 0;
}

KERNEL lanes minimum(lanes a, lanes b) {
    return a < b ? a : b;
}

KERNEL lanes maximum(lanes a, lanes b) {
    return a > b ? a : b;
}

KERNEL lanes absolute(lanes a) {
    return BY_PRECISION(__builtin_fabsf, __builtin_fabs)(a);
}

KERNEL lanes square_root(lanes a) {
    return BY_PRECISION(__builtin_sqrtf, __builtin_sqrt)(a);
}

#define LANE(value, index) (*((void)(index), &(value)))

/* Writes whole numbers as integers. */
KERNEL void store_integers(int32_t *integers, lanes a) {
    *integers = (int32_t)a;
}

/* Reads table[row * stride ...], where lane i's row is rows[i * row_step]. */
KERNEL quad gather(const real *table, size_t stride, const int32_t *rows, size_t row_step) {
    (void)row_step;
    const real *row = table + (uint32_t)*rows * stride;
    return (quad){row[0], row[1], row[2], row[3]};
}

/* The difference of two gathers. */
KERNEL quad gather_difference(const real *table, size_t stride, const int32_t *rows,
                              const int32_t *less_rows, size_t row_step) {
    const quad a = gather(table, stride, rows, row_step);
    const quad b = gather(table, stride, less_rows, row_step);
    return (quad){a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}

KERNEL void scatter(real *table, size_t stride, const int32_t *rows, quad value) {
    real *row = table + (uint32_t)*rows * stride;
    row[0] = value.x;
    row[1] = value.y;
    row[2] = value.z;
    row[3] = value.w;
}

#endif
