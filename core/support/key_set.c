#include "support/key_set.h"

#include "common/random.h"

/* Where the key is, or else where it would go. The capacity is a power of two. */
static uint64_t *place_of(const clab_key_set *set, uint64_t key) {
    size_t at = clab_hash_word(0, key) & (set->capacity - 1);
    while (set->keys[at] != 0 && set->keys[at] != key)
        at = (at + 1) & (set->capacity - 1);
    return &set->keys[at];
}

static clab_status grow(clab_key_set *set, clab_error *error) {
    enum { FIRST_CAPACITY = 16 };
    clab_key_set larger = {NULL, set->count, clab_max_size(2 * set->capacity, FIRST_CAPACITY)};
    CLAB_TRY(CLAB_ALLOCATE(larger.keys, larger.capacity, error));
    for (size_t i = 0; i < set->capacity; i++)
        if (set->keys[i] != 0)
            *place_of(&larger, set->keys[i]) = set->keys[i];
    clab_free(set->keys);
    *set = larger;
    return CLAB_OK;
}

clab_status clab_key_set_add(clab_key_set *set, uint64_t key, clab_error *error) {
    if (2 * set->count >= set->capacity)
        CLAB_TRY(grow(set, error));
    uint64_t *place = place_of(set, key);
    set->count += *place == 0;
    *place = key;
    return CLAB_OK;
}

bool clab_key_set_holds(const clab_key_set *set, uint64_t key) {
    return set->count > 0 && *place_of(set, key) != 0;
}
