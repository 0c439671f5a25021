/* The types that kernels are written in. `lanes` holds LANES values of type `real`, and takes the
 * usual arithmetic; a comparison gives a `mask`, which takes & and |. contactlab-cc compiles a
 * kernel for each precision and vector width. Any other file that includes this gets one double.
 *
 * Every operation here is exact or correctly rounded, so a lane's result does not depend on the
 * width. A kernel may skip work that no lane needs only if doing it would have added zeros. */
#ifndef CONTACTLAB_KIT_LANES_H
#define CONTACTLAB_KIT_LANES_H

#include <contactlab/kit/variants.h>
#include <contactlab/vector.h>
#include <stdint.h>
#include <string.h>

#ifdef __FAST_MATH__
#error "fast-math would make results depend on the width of the lanes, and hide a divergence"
#endif

#ifndef CLAB_VARIANT
#define CLAB_NO_VARIANTS
#define CLAB_VARIANT scalar_f64
#define CLAB_REAL_BITS 64
#define CLAB_VECTOR_BYTES 0
#endif

#define CLAB_PASTE_NOW(a, b) a##_##b
#define CLAB_PASTE(a, b) CLAB_PASTE_NOW(a, b)
#define CLAB_KERNEL(name) CLAB_PASTE(name, CLAB_VARIANT)

/* True in one variant of a kernel source, which holds what must be compiled only once. */
#define CLAB_PRIMARY_VARIANT (CLAB_VECTOR_BYTES == 0 && CLAB_REAL_BITS == 64)

/* With a sanitizer's checks in every copy, forced inlining takes ten times as long to compile. */
#ifdef CLAB_SANITIZE
#define KERNEL static inline
#else
#define KERNEL static inline __attribute__((always_inline))
#endif

#if CLAB_REAL_BITS == 32
typedef float real;
typedef int32_t real_bits;
#define BY_PRECISION(f32, f64) f32
#else
typedef double real;
typedef int64_t real_bits;
#define BY_PRECISION(f32, f64) f64
#endif

/* Keeps a divisor away from zero, with room to square its reciprocal's product with a length. */
#define TINY ((real)BY_PRECISION(1e-30, 1e-200))

#if CLAB_VECTOR_BYTES == 0
#include <contactlab/kit/lanes_scalar.h>
#else
#include <contactlab/kit/lanes_vector.h>
#endif

/* The rows for a gather or a scatter of neighbours. */
static const int32_t clab_lanes_in_turn[CLAB_MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                           8, 9, 10, 11, 12, 13, 14, 15};

KERNEL bool any(mask where) {
    return bits_of(where) != 0;
}

KERNEL lanes clamp(lanes value, lanes low, lanes high) {
    return maximum(minimum(value, high), low);
}

typedef struct lanes2 {
    lanes x, y;
} lanes2;

KERNEL lanes2 add2(lanes2 a, lanes2 b) {
    return (lanes2){a.x + b.x, a.y + b.y};
}

KERNEL lanes2 sub2(lanes2 a, lanes2 b) {
    return (lanes2){a.x - b.x, a.y - b.y};
}

KERNEL lanes2 scale2(lanes factor, lanes2 a) {
    return (lanes2){factor * a.x, factor * a.y};
}

KERNEL lanes2 negate2(lanes2 a) {
    return (lanes2){-a.x, -a.y};
}

KERNEL lanes2 choose2(mask where, lanes2 yes, lanes2 no) {
    return (lanes2){choose(where, yes.x, no.x), choose(where, yes.y, no.y)};
}

KERNEL lanes dot2(lanes2 a, lanes2 b) {
    return a.x * b.x + a.y * b.y;
}

KERNEL lanes cross2(lanes2 a, lanes2 b) {
    return a.x * b.y - a.y * b.x;
}

/* A rotation is its cosine and sine. */
KERNEL lanes2 rotate2(lanes2 rotation, lanes2 a) {
    return (lanes2){rotation.x * a.x - rotation.y * a.y, rotation.y * a.x + rotation.x * a.y};
}

KERNEL lanes2 unrotate2(lanes2 rotation, lanes2 a) {
    return (lanes2){dot2(rotation, a), cross2(rotation, a)};
}

#endif
