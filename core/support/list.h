/* Growing lists of indices. */
#ifndef CLAB_SUPPORT_LIST_H
#define CLAB_SUPPORT_LIST_H

#include "common/memory.h"

#include <stdint.h>

/* Start as zeros. Threads fill neighbouring lists, so each has its own cache line. */
typedef struct clab_list {
    _Alignas(CLAB_CACHE_LINE) int32_t *items;
    size_t count, capacity;
} clab_list;

static inline clab_status clab_list_push(clab_list *list, int32_t item, clab_error *error) {
    enum { HEADROOM = 256 };
    if (list->count == list->capacity) {
        CLAB_TRY(CLAB_RESERVE(list->items, list->count + HEADROOM, error));
        list->capacity = list->count + HEADROOM;
    }
    list->items[list->count++] = item;
    return CLAB_OK;
}

/* Frees an array of lists, such as one for each thread. It may be NULL. */
static inline void clab_lists_destroy(clab_list *lists, int count) {
    for (int i = 0; lists && i < count; i++)
        clab_free(lists[i].items);
    clab_free(lists);
}

#endif
