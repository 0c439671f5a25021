/* Axis-aligned boxes in float, singly and eight at a time. */
#ifndef CLAB_COLLISION_BOUNDS_H
#define CLAB_COLLISION_BOUNDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __AVX2__
#include <immintrin.h>
#elif defined(__SSE__)
#include <xmmintrin.h>
#endif

typedef float clab_float4 __attribute__((vector_size(16)));
typedef int32_t clab_mask4 __attribute__((vector_size(16)));

/* The lower corner, then the upper corner negated. So one comparison of four lanes tells whether
 * two boxes overlap or nest, and one minimum joins them. */
typedef clab_float4 clab_bounds;

/* Overlaps nothing, and joins without effect. */
#define CLAB_NO_BOUNDS ((clab_bounds){1e30F, 1e30F, 1e30F, 1e30F})

enum { CLAB_FANOUT = 8 };

/* sides[k] holds component k of eight boxes. */
typedef struct clab_bounds8 {
    clab_float4 sides[4][2];
} clab_bounds8;

static inline unsigned clab_mask_bits(clab_mask4 set) {
#ifdef __SSE__
    return (unsigned)_mm_movemask_ps((__m128)set);
#else
    set &= (clab_mask4){1, 2, 4, 8};
    return (unsigned)(set[0] | set[1] | set[2] | set[3]);
#endif
}

static inline clab_bounds clab_bounds_join(clab_bounds a, clab_bounds b) {
#ifdef __SSE__
    return _mm_min_ps(a, b);
#else
    return (clab_bounds)(((a < b) & (clab_mask4)a) | (~(a < b) & (clab_mask4)b));
#endif
}

/* A box overlaps `bounds` if none of its components exceeds these. */
static inline clab_float4 clab_bounds_limits(clab_bounds bounds) {
    return -__builtin_shufflevector(bounds, bounds, 2, 3, 0, 1);
}

static inline bool clab_bounds_overlap(clab_bounds a, clab_bounds b) {
    return clab_mask_bits(a <= clab_bounds_limits(b)) == 15;
}

static inline bool clab_bounds_contain(clab_bounds outer, clab_bounds inner) {
    return clab_mask_bits(outer <= inner) == 15;
}

/* Width plus height. */
static inline float clab_bounds_size(clab_bounds bounds) {
    return -(bounds[0] + bounds[2]) - (bounds[1] + bounds[3]);
}

static inline clab_bounds clab_bounds8_get(const clab_bounds8 *boxes, unsigned lane) {
    const float *first = (const float *)boxes + lane;
    return (clab_bounds){first[0], first[8], first[16], first[24]};
}

static inline void clab_bounds8_set(clab_bounds8 *boxes, unsigned lane, clab_bounds bounds) {
    for (unsigned side = 0; side < 4; side++)
        ((float *)boxes->sides[side])[lane] = bounds[side];
}

/* A bit for each of the eight boxes that is within the limits, which are `step` floats apart. */
static inline unsigned clab_bounds8_within(const clab_bounds8 *boxes, const float *limits,
                                           size_t step) {
#if defined(__AVX512VL__)
    __mmask8 bits = UINT8_MAX;
    for (size_t k = 0; k < 4; k++)
        bits = _mm256_mask_cmp_ps_mask(bits, _mm256_loadu_ps((const float *)boxes->sides[k]),
                                       _mm256_set1_ps(limits[k * step]), _CMP_LE_OQ);
    return bits;
#elif defined(__AVX2__)
    typedef float eight __attribute__((vector_size(32), aligned(16), may_alias));
    const eight *sides = (const eight *)boxes->sides;
    return (unsigned)_mm256_movemask_ps(
        (__m256)((sides[0] <= limits[0]) & (sides[1] <= limits[step]) &
                 (sides[2] <= limits[2 * step]) & (sides[3] <= limits[3 * step])));
#else
    unsigned bits = 0;
    for (int half = 0; half < 2; half++)
        bits |= clab_mask_bits((boxes->sides[0][half] <= limits[0]) &
                               (boxes->sides[1][half] <= limits[step]) &
                               (boxes->sides[2][half] <= limits[2 * step]) &
                               (boxes->sides[3][half] <= limits[3 * step]))
                << 4 * half;
    return bits;
#endif
}

static inline unsigned clab_bounds8_overlap(const clab_bounds8 *boxes, clab_bounds bounds) {
    const float limits[4] = {-bounds[2], -bounds[3], -bounds[0], -bounds[1]};
    return clab_bounds8_within(boxes, limits, 1);
}

static inline clab_bounds8 clab_bounds8_limits(const clab_bounds8 *boxes) {
    clab_bounds8 limits;
    for (size_t k = 0; k < 4; k++)
        for (size_t half = 0; half < 2; half++)
            limits.sides[k][half] = -boxes->sides[k ^ 2][half];
    return limits;
}

/* The same for one of eight others, given by their limits. */
static inline unsigned clab_bounds8_overlap_one(const clab_bounds8 *boxes,
                                                const clab_bounds8 *limits, size_t lane) {
    return clab_bounds8_within(boxes, (const float *)limits + lane, CLAB_FANOUT);
}

#endif
