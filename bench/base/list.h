/* Lists of pointers, in an arena: choosing, grouping and sorting them. */
#ifndef CLAB_BASE_LIST_H
#define CLAB_BASE_LIST_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Start as zeros but for the memory. A copy shares the items, so add through one only. */
typedef struct list {
    arena *memory;
    void **items; /* end with NULL */
    size_t count, room;
} list;

/* NOLINTBEGIN(bugprone-macro-parentheses): these name a type and a variable. */
#define FOR_EACH(type, name, from)                                                                 \
    for (type **name##_at = (type **)list_items(from), *name; (name = *name##_at); name##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

void **list_items(list from);

/* NULL past the last. */
void *list_at(list from, size_t index);

/* These return the item. */
void *list_add(list *to, const void *item);
#define LIST_NEW(to, type) ((type *)list_add(to, ARENA_NEW((to)->memory, type)))

void list_extend(list *to, list from);

/* At most the first `count`. */
list list_head(list from, size_t count);

typedef bool list_test(const void *item);
list list_where(list from, list_test *passes);
list list_without(list from, list_test *passes);

/* The first that passes, or NULL. */
void *list_find(list from, list_test *passes);

/* A list of lists: the items with the same hash, in the order of their first. */
typedef uint64_t list_hash(const void *item, size_t context);
list list_group(list from, list_hash *hash, size_t context);

/* The first item of each group. */
list list_firsts(list groups);

/* Hashes of the text and of the double at an offset in the item. */
list_hash list_hash_text, list_hash_number;

/* Stable, by the double at `offset` in the items, rising. NaN counts as infinite. */
void list_sort(list items, size_t offset);

static inline double list_number(const void *item, size_t offset) {
    return *(const double *)(const void *)((const char *)item + offset);
}

static inline const char *list_text(const void *item, size_t offset) {
    return *(const char *const *)(const void *)((const char *)item + offset);
}

#endif
