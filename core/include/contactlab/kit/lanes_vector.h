/* The vector half of lanes.h, in compiler vector extensions. Include lanes.h instead. */
#ifndef CONTACTLAB_KIT_LANES_VECTOR_H
#define CONTACTLAB_KIT_LANES_VECTOR_H

#define LANES (CLAB_VECTOR_BYTES * 8 / CLAB_REAL_BITS)

typedef real lanes __attribute__((vector_size(CLAB_VECTOR_BYTES)));
typedef real_bits mask __attribute__((vector_size(CLAB_VECTOR_BYTES)));

typedef struct quad {
    lanes x, y, z, w;
} quad;

/* NATIVE(op) names the x86 instruction of this width and precision, where there is one. */
#if CLAB_VECTOR_BYTES == 64 && defined(__AVX512F__)
#include <immintrin.h>
#define NATIVE(op) BY_PRECISION(_mm512_##op##_ps, _mm512_##op##_pd)
#elif CLAB_VECTOR_BYTES == 32 && defined(__AVX2__)
#include <immintrin.h>
#define NATIVE(op) BY_PRECISION(_mm256_##op##_ps, _mm256_##op##_pd)
#elif CLAB_VECTOR_BYTES == 16 && defined(__SSE2__)
#include <emmintrin.h>
#define NATIVE(op) BY_PRECISION(_mm_##op##_ps, _mm_##op##_pd)
#endif

#define LANE(value, index) ((value)[index])

KERNEL lanes splat(real value) {
    return value - (lanes){0};
}

KERNEL lanes choose(mask where, lanes yes, lanes no) {
#if CLAB_VECTOR_BYTES == 32 && defined(__AVX2__) && !defined(__clang__)
    /* gcc makes three instructions of the line below, and two of the intrinsic. */
    lanes chosen;
    __asm__("vblendvps %3, %2, %1, %0" : "=x"(chosen) : "x"(no), "xm"(yes), "x"(where));
    return chosen;
#else
    return (lanes)((where & (mask)yes) | (~where & (mask)no));
#endif
}

KERNEL lanes only(mask where, lanes value) {
    return (lanes)(where & (mask)value);
}

KERNEL mask invert(mask where) {
    return ~where;
}

KERNEL lanes absolute(lanes a) {
    return (lanes)((mask)a & ~(mask)splat((real)-0.0));
}

KERNEL void store_integers(int32_t *integers, lanes a) {
    typedef int32_t whole __attribute__((vector_size(LANES * sizeof(int32_t))));
    const whole converted = __builtin_convertvector(a, whole);
    memcpy(integers, &converted, sizeof converted);
}

#ifdef NATIVE

KERNEL unsigned bits_of(mask where) {
#if CLAB_VECTOR_BYTES == 64
    return BY_PRECISION(_mm512_movepi32_mask, _mm512_movepi64_mask)((__m512i)where);
#else
    return (unsigned)NATIVE(movemask)((lanes)where);
#endif
}

KERNEL lanes minimum(lanes a, lanes b) {
    return NATIVE(min)(a, b);
}

KERNEL lanes maximum(lanes a, lanes b) {
    return NATIVE(max)(a, b);
}

KERNEL lanes square_root(lanes a) {
    return NATIVE(sqrt)(a);
}

#else

KERNEL unsigned bits_of(mask where) {
    unsigned bits = 0;
    for (int i = 0; i < LANES; i++)
        bits |= (unsigned)(where[i] & 1) << i;
    return bits;
}

KERNEL lanes minimum(lanes a, lanes b) {
    return choose(a < b, a, b);
}

KERNEL lanes maximum(lanes a, lanes b) {
    return choose(a > b, a, b);
}

KERNEL lanes square_root(lanes a) {
    for (int i = 0; i < LANES; i++)
        a[i] = BY_PRECISION(__builtin_sqrtf, __builtin_sqrt)(a[i]);
    return a;
}

#endif

/* Rows are moved in 16-byte chunks and transposed within each chunk of a vector. That takes only
 * the cheap shuffles, and beats the hardware's gather instructions. */

#define CHUNK_LANES ((size_t)128 / CLAB_REAL_BITS)

typedef real chunk __attribute__((vector_size(16), may_alias));

#define TWO_CHUNKS(pattern, at) pattern(at), pattern((at) + CHUNK_LANES)
#if CLAB_VECTOR_BYTES == 16
#define EACH_CHUNK(pattern) pattern(0)
#define LATER_CHUNKS(each)
#elif CLAB_VECTOR_BYTES == 32
#define EACH_CHUNK(pattern) TWO_CHUNKS(pattern, 0)
#define LATER_CHUNKS(each) each(1)
#else
#define EACH_CHUNK(pattern) TWO_CHUNKS(pattern, 0), TWO_CHUNKS(pattern, 2 * CHUNK_LANES)
#define LATER_CHUNKS(each) each(1) each(2) each(3)
#endif
#define SHUFFLE(a, b, pattern) __builtin_shufflevector(a, b, EACH_CHUNK(pattern))

/* Left to itself, gcc 12 moves chunks with slow cross-lane shuffles. */
#if CLAB_VECTOR_BYTES == 64 && defined(NATIVE)
#define WIDEN(part) (lanes) _mm512_castps128_ps512((__m128)(part))
#define INSERT(whole, part, k) (lanes) _mm512_insertf32x4((__m512)(whole), (__m128)(part), k)
#define EXTRACT(whole, k) (chunk) _mm512_extractf32x4_ps((__m512)(whole), k)
#elif CLAB_VECTOR_BYTES == 32 && defined(NATIVE)
#define WIDEN(part) (lanes) _mm256_castps128_ps256((__m128)(part))
#define INSERT(whole, part, k) (lanes) _mm256_insertf128_ps((__m256)(whole), (__m128)(part), k)
#define EXTRACT(whole, k) (chunk) _mm256_extractf128_ps((__m256)(whole), k)
#else
KERNEL lanes with_chunk(lanes whole, chunk part, int k) {
    ((chunk *)&whole)[k] = part;
    return whole;
}
#define WIDEN(part) with_chunk(splat(0), part, 0)
#define INSERT with_chunk
#define EXTRACT(whole, k) ((chunk *)&(whole))[k]
#endif

/* Chunk k belongs to lane k * CHUNK_LANES + first. */
#define CHUNK_OF(k)                                                                                \
    (*(chunk *)(table + (uint32_t)rows[((k)*CHUNK_LANES + first) * row_step] * stride))

KERNEL lanes load_chunks(const real *table, size_t stride, const int32_t *rows, size_t row_step,
                         size_t first) {
    lanes value = WIDEN(CHUNK_OF(0));
#define LOAD(k) value = INSERT(value, CHUNK_OF(k), k);
    LATER_CHUNKS(LOAD)
#undef LOAD
    return value;
}

KERNEL void store_chunks(real *table, size_t stride, const int32_t *rows, size_t first,
                         lanes value) {
    const size_t row_step = 1;
#define STORE(k) CHUNK_OF(k) = EXTRACT(value, k);
    STORE(0)
    LATER_CHUNKS(STORE)
#undef STORE
}

/* A quad of rows is four vectors of chunks. Vector i starts at real REAL_OF(i) of the rows of the
 * lanes FIRST_OF(i), and every CHUNK_LANES after. Transposing is its own inverse. */
#if CLAB_REAL_BITS == 32

#define FIRST_OF(i) (i)
#define REAL_OF(i) 0
#define LOW_ZIP(at) at, (at) + LANES, (at) + 1, (at) + 1 + LANES
#define HIGH_ZIP(at) LOW_ZIP((at) + 2)
#define LOW_HALVES(at) at, (at) + 1, (at) + LANES, (at) + 1 + LANES
#define HIGH_HALVES(at) LOW_HALVES((at) + 2)

KERNEL quad transpose(quad in) {
    const lanes a = SHUFFLE(in.x, in.y, LOW_ZIP);
    const lanes b = SHUFFLE(in.z, in.w, LOW_ZIP);
    const lanes c = SHUFFLE(in.x, in.y, HIGH_ZIP);
    const lanes d = SHUFFLE(in.z, in.w, HIGH_ZIP);
    return (quad){SHUFFLE(a, b, LOW_HALVES), SHUFFLE(a, b, HIGH_HALVES), SHUFFLE(c, d, LOW_HALVES),
                  SHUFFLE(c, d, HIGH_HALVES)};
}

#else

#define FIRST_OF(i) ((i) % 2)
#define REAL_OF(i) ((i) - (i) % 2)
#define LOW_ZIP(at) at, (at) + LANES
#define HIGH_ZIP(at) LOW_ZIP((at) + 1)

KERNEL quad transpose(quad in) {
    return (quad){SHUFFLE(in.x, in.y, LOW_ZIP), SHUFFLE(in.x, in.y, HIGH_ZIP),
                  SHUFFLE(in.z, in.w, LOW_ZIP), SHUFFLE(in.z, in.w, HIGH_ZIP)};
}

#endif

/* Or gcc keeps the rows of one gather for the next, in vector registers, which is slower than
 * reading them again. */
KERNEL const int32_t *read_afresh(const int32_t *rows) {
    __asm__ volatile("" : "+r"(rows));
    return rows;
}

#define LOAD(i, of) load_chunks(table + REAL_OF(i), stride, of, row_step, FIRST_OF(i))

KERNEL quad gather(const real *table, size_t stride, const int32_t *rows, size_t row_step) {
    rows = read_afresh(rows);
    return transpose((quad){LOAD(0, rows), LOAD(1, rows), LOAD(2, rows), LOAD(3, rows)});
}

KERNEL quad gather_difference(const real *table, size_t stride, const int32_t *rows,
                              const int32_t *less_rows, size_t row_step) {
    return transpose((quad){LOAD(0, rows) - LOAD(0, less_rows), LOAD(1, rows) - LOAD(1, less_rows),
                            LOAD(2, rows) - LOAD(2, less_rows),
                            LOAD(3, rows) - LOAD(3, less_rows)});
}

#undef LOAD

KERNEL void scatter(real *table, size_t stride, const int32_t *rows, quad value) {
    const quad chunks = transpose(value);
    rows = read_afresh(rows);
    store_chunks(table + REAL_OF(0), stride, rows, FIRST_OF(0), chunks.x);
    store_chunks(table + REAL_OF(1), stride, rows, FIRST_OF(1), chunks.y);
    store_chunks(table + REAL_OF(2), stride, rows, FIRST_OF(2), chunks.z);
    store_chunks(table + REAL_OF(3), stride, rows, FIRST_OF(3), chunks.w);
}

#endif
