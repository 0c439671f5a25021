/* Allocation. All of the library's memory comes from here, aligned to a cache line. */
#ifndef CLAB_COMMON_MEMORY_H
#define CLAB_COMMON_MEMORY_H

#include <contactlab/kit/carve.h>
#include <contactlab/status.h>
#include <stddef.h>

/* Sets *(T **)pointer to `count` zeroed items, which clab_free releases. */
clab_status clab_allocate(void *pointer, size_t count, size_t item_size, clab_error *error);
void clab_free(void *memory);

/* Makes *(T **)pointer, which is NULL or from here, hold at least `count` items. It keeps the
 * contents, leaves new items uninitialised and grows geometrically, so that it is cheap to call
 * for every item. On failure the array is unchanged. */
clab_status clab_reserve(void *pointer, size_t count, size_t item_size, clab_error *error);

#define CLAB_ALLOCATE(array, count, error) clab_allocate(&(array), count, sizeof *(array), error)
#define CLAB_RESERVE(array, count, error) clab_reserve(&(array), count, sizeof *(array), error)

static inline size_t clab_min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t clab_max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

#endif
