/* Four doubles as one vector, whatever the lanes are: a row of a small block, with room to spare.
 */
#ifndef CLAB_FROZEN_FOUR_H
#define CLAB_FROZEN_FOUR_H

typedef double four __attribute__((vector_size(32), aligned(sizeof(double)), may_alias));

#define FOUR_AT(pointer) (*(four *)(pointer))

/* gcc 12 makes three instructions of the portable form. */
#ifdef __AVX__
#include <immintrin.h>
#define TWO_TWICE_AT(pointer) _mm256_broadcast_pd((const __m128d *)(pointer))
#else
#define TWO_TWICE_AT(pointer) ((four){(pointer)[0], (pointer)[1], (pointer)[0], (pointer)[1]})
#endif

#endif
