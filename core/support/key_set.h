/* A growing set of keys other than 0, as a hash table. */
#ifndef CLAB_SUPPORT_KEY_SET_H
#define CLAB_SUPPORT_KEY_SET_H

#include "common/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* Start as zeros, and pass `keys` to clab_free. */
typedef struct clab_key_set {
    uint64_t *keys;
    size_t count, capacity;
} clab_key_set;

clab_status clab_key_set_add(clab_key_set *set, uint64_t key, clab_error *error);
bool clab_key_set_holds(const clab_key_set *set, uint64_t key);

#endif
