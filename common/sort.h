/* Sorting by an integer key in linear time, in buffers that are kept from one use to the next. */
#ifndef CLAB_COMMON_SORT_H
#define CLAB_COMMON_SORT_H

#include "common/memory.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct __attribute__((packed, aligned(4))) clab_keyed {
    uint64_t key;
    int32_t value;
} clab_keyed;

/* Start as zeros. */
typedef struct clab_sorter {
    clab_keyed *items, *spare;
    size_t count;
} clab_sorter;

/* Empties the sorter and makes room for `capacity` items. */
clab_status clab_sorter_start(clab_sorter *sorter, size_t capacity, clab_error *error);
void clab_sorter_destroy(clab_sorter *sorter);

static inline void clab_sorter_add(clab_sorter *sorter, uint64_t key, int32_t value) {
    sorter->items[sorter->count++] = (clab_keyed){key, value};
}

/* Equal keys keep their order. */
void clab_sorter_sort(clab_sorter *sorter);

/* The same, and quicker, for keys that are spread evenly over all 64 bits. */
void clab_sorter_sort_hashes(clab_sorter *sorter);

bool clab_sorter_holds(const clab_sorter *sorted, uint64_t key);

#endif
