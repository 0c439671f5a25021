#include "base/arena.h"

#include "common/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef CLAB_SANITIZE
enum { BLOCK_SIZE = 0 }; /* each thing has a block of its own, so that an overrun is seen */
#else
enum { BLOCK_SIZE = 1 << 16 };
#endif

struct arena_block {
    struct arena_block *earlier;
    max_align_t bytes[];
};

void out_of_memory(void) {
    enum { EXIT_BAD_INPUT = 2 };
    fputs("contactlab: out of memory\n", stderr);
    exit(EXIT_BAD_INPUT);
}

void *arena_take(arena *self, size_t size) {
    size = clab_round_up(clab_max_size(size, 1), _Alignof(max_align_t));
    if (size > self->room) {
        self->room = clab_max_size(size, BLOCK_SIZE);
        struct arena_block *block = calloc(1, sizeof *block + self->room);
        if (!block)
            out_of_memory();
        block->earlier = self->blocks;
        self->blocks = block;
        self->next = (char *)block->bytes;
    }
    self->room -= size;
    self->next += size;
    return self->next - size;
}

void arena_release(arena *self) {
    while (self->blocks) {
        struct arena_block *earlier = self->blocks->earlier;
        free(self->blocks);
        self->blocks = earlier;
    }
    *self = (arena){0};
}

const char *arena_format(arena *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_take(self, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
