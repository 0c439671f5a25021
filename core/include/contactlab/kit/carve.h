/* Several arrays in one piece of memory. */
#ifndef CONTACTLAB_KIT_CARVE_H
#define CONTACTLAB_KIT_CARVE_H

#include <stddef.h>

enum { CLAB_CACHE_LINE = 64 };

#define CLAB_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t clab_round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

/* Cuts arrays, each on a cache line, from one piece of memory. Without memory it only measures. */
typedef struct clab_carver {
    unsigned char *memory;
    size_t used;
} clab_carver;

static inline void *clab_carve(clab_carver *carver, size_t bytes) {
    void *array = carver->memory ? carver->memory + carver->used : NULL;
    carver->used += clab_round_up(bytes, CLAB_CACHE_LINE);
    return array;
}

#define CLAB_CARVE(carver, array, count)                                                           \
    ((array) = clab_carve(&(carver), (count) * sizeof *(array)))

#endif
