#include "common/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef CLAB_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

/* Sits just before the aligned memory. Aligning by hand lets realloc remap a large array instead
 * of copying it, and lets calloc leave pages untouched until they are used. */
typedef struct header {
    size_t capacity; /* bytes */
    size_t offset;   /* from the start of the allocation to the aligned memory */
} header;

enum { OVERHEAD = sizeof(header) + CLAB_CACHE_LINE };

static header header_of(const unsigned char *memory) {
    header found = {0, 0};
    if (memory)
        memcpy(&found, memory - sizeof found, sizeof found);
    return found;
}

static size_t aligned_offset(const unsigned char *start) {
    return clab_round_up((uintptr_t)start + sizeof(header), CLAB_CACHE_LINE) - (uintptr_t)start;
}

static void publish(void *pointer, unsigned char *start, size_t capacity) {
    const header made = {capacity, aligned_offset(start)};
    unsigned char *memory = start + made.offset;
    memcpy(memory - sizeof made, &made, sizeof made);
    memcpy(pointer, &memory, sizeof memory);
#ifdef CLAB_SANITIZE
    /* Or what the alignment left over would hide a short overrun. */
    ASAN_POISON_MEMORY_REGION(memory + capacity, OVERHEAD - made.offset);
#endif
}

static clab_status out_of_memory(size_t count, size_t item_size, clab_error *error) {
    return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory: could not allocate %.1f MB",
                     (double)count * (double)item_size / 1e6);
}

clab_status clab_allocate(void *pointer, size_t count, size_t item_size, clab_error *error) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_size, &bytes) || bytes > SIZE_MAX / 4)
        return out_of_memory(count, item_size, error);
    unsigned char *start = calloc(1, bytes + OVERHEAD);
    if (!start)
        return out_of_memory(count, item_size, error);
    publish(pointer, start, bytes);
    return CLAB_OK;
}

void clab_free(void *memory) {
    if (memory)
        free((unsigned char *)memory - header_of(memory).offset);
}

clab_status clab_reserve(void *pointer, size_t count, size_t item_size, clab_error *error) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_size, &bytes) || bytes > SIZE_MAX / 4)
        return out_of_memory(count, item_size, error);
    unsigned char *memory = NULL;
    memcpy(&memory, pointer, sizeof memory);
    const header old = header_of(memory);
    if (memory && bytes <= old.capacity)
        return CLAB_OK;

    const size_t capacity = clab_max_size(bytes + bytes / 8, old.capacity + old.capacity / 2);
    unsigned char *start = realloc(memory ? memory - old.offset : NULL, capacity + OVERHEAD);
    if (!start)
        return out_of_memory(count, item_size, error);
    if (aligned_offset(start) != old.offset)
        memmove(start + aligned_offset(start), start + old.offset, old.capacity);
    publish(pointer, start, capacity);
    return CLAB_OK;
}
