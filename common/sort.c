#include "common/sort.h"

#include <stdlib.h>

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    FEW_ITEMS = 48 /* below this, clearing the digit counts costs more than inserting */
};

clab_status clab_sorter_start(clab_sorter *sorter, size_t capacity, clab_error *error) {
    sorter->count = 0;
    CLAB_TRY(CLAB_RESERVE(sorter->items, capacity, error));
    return CLAB_RESERVE(sorter->spare, capacity, error);
}

void clab_sorter_destroy(clab_sorter *sorter) {
    clab_free(sorter->items);
    clab_free(sorter->spare);
    *sorter = (clab_sorter){0};
}

static void insertion_sort(clab_keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const clab_keyed item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void sort_by_digit(clab_sorter *sorter, int shift) {
    clab_keyed *from = sorter->items;
    clab_keyed *to = sorter->spare;
    const size_t count = sorter->count;
    uint32_t next[DIGITS] = {0};
    for (size_t i = 0; i < count; i++)
        next[(from[i].key >> shift) % DIGITS]++;
    for (uint32_t digit = 0, total = 0; digit < DIGITS; digit++) {
        const uint32_t size = next[digit];
        next[digit] = total;
        total += size;
    }
    for (size_t i = 0; i < count; i++)
        to[next[(from[i].key >> shift) % DIGITS]++] = from[i];
    sorter->items = to;
    sorter->spare = from;
}

/* A radix sort from the lowest digit, which passes over the bits that all keys share. */
void clab_sorter_sort(clab_sorter *sorter) {
    if (sorter->count < FEW_ITEMS) {
        insertion_sort(sorter->items, sorter->count);
        return;
    }
    uint64_t varying = 0;
    for (size_t i = 1; i < sorter->count; i++)
        varying |= sorter->items[i].key ^ sorter->items[0].key;
    while (varying) {
        const int shift = __builtin_ctzll(varying);
        sort_by_digit(sorter, shift);
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
    }
}

/* The top digits all but sort them, and insertion finishes in linear time. */
void clab_sorter_sort_hashes(clab_sorter *sorter) {
    int bits = 0;
    while (sorter->count >= FEW_ITEMS && sorter->count >> bits > 1)
        bits += DIGIT_BITS;
    for (; bits > 0; bits -= DIGIT_BITS)
        sort_by_digit(sorter, 64 - bits);
    insertion_sort(sorter->items, sorter->count);
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t first = ((const clab_keyed *)a)->key;
    const uint64_t second = ((const clab_keyed *)b)->key;
    return (first > second) - (first < second);
}

bool clab_sorter_holds(const clab_sorter *sorted, uint64_t key) {
    const clab_keyed wanted = {key, 0};
    return sorted->count > 0 &&
           bsearch(&wanted, sorted->items, sorted->count, sizeof wanted, compare_keys);
}
