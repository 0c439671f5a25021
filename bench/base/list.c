#include "base/list.h"

#include "common/memory.h"
#include "common/random.h"

#include <math.h>
#include <stdlib.h>

void **list_items(list from) {
    static void *none[] = {NULL};
    return from.items ? from.items : none;
}

void *list_at(list from, size_t index) {
    return index < from.count ? from.items[index] : NULL;
}

void *list_add(list *to, const void *item) {
    if (to->count + 1 >= to->room) {
        to->room = 2 * to->count + 4;
        void **larger = (void **)arena_take(to->memory, to->room * sizeof(void *));
        memcpy((void *)larger, (void *)list_items(*to), to->count * sizeof(void *));
        to->items = larger;
    }
    return to->items[to->count++] = (void *)(uintptr_t)item;
}

void list_extend(list *to, list from) {
    FOR_EACH(void, item, from)
        list_add(to, item);
}

list list_head(list from, size_t count) {
    list head = {.memory = from.memory};
    while (head.count < clab_min_size(count, from.count))
        list_add(&head, from.items[head.count]);
    return head;
}

static list choose(list from, list_test *test, bool wanted) {
    list chosen = {.memory = from.memory};
    FOR_EACH(void, item, from)
        if (test(item) == wanted)
            list_add(&chosen, item);
    return chosen;
}

list list_where(list from, list_test *passes) {
    return choose(from, passes, true);
}

list list_without(list from, list_test *passes) {
    return choose(from, passes, false);
}

void *list_find(list from, list_test *passes) {
    FOR_EACH(void, item, from)
        if (passes(item))
            return item;
    return NULL;
}

list list_group(list from, list_hash *hash, size_t context) {
    struct slot {
        uint64_t hash;
        list *group;
    };
    arena scratch = {0};
    const size_t size = 2 * from.count + 1;
    struct slot *slots = arena_take(&scratch, size * sizeof *slots);
    list groups = {.memory = from.memory};
    FOR_EACH(void, item, from) {
        const uint64_t own = hash(item, context);
        size_t at = own % size;
        while (slots[at].group && slots[at].hash != own)
            at = (at + 1) % size;
        if (!slots[at].group) {
            slots[at] = (struct slot){own, LIST_NEW(&groups, list)};
            slots[at].group->memory = from.memory;
        }
        list_add(slots[at].group, item);
    }
    arena_release(&scratch);
    return groups;
}

list list_firsts(list groups) {
    list firsts = {.memory = groups.memory};
    FOR_EACH(const list, group, groups)
        list_add(&firsts, group->items[0]);
    return firsts;
}

uint64_t list_hash_text(const void *item, size_t offset) {
    return clab_hash_text(0, list_text(item, offset));
}

uint64_t list_hash_number(const void *item, size_t offset) {
    const double value = list_number(item, offset);
    return isnan(value) ? 0 : clab_hash_double(0, value);
}

typedef struct sorted {
    double value;
    size_t position;
    void *item;
} sorted;

static int by_value(const void *left, const void *right) {
    const sorted *a = left;
    const sorted *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

void list_sort(list items, size_t offset) {
    arena scratch = {0};
    sorted *order = arena_take(&scratch, items.count * sizeof *order);
    for (size_t i = 0; i < items.count; i++)
        order[i] = (sorted){fmin(list_number(items.items[i], offset), INFINITY), i, items.items[i]};
    qsort(order, items.count, sizeof *order, by_value);
    for (size_t i = 0; i < items.count; i++)
        items.items[i] = order[i].item;
    arena_release(&scratch);
}
