/* Memory for many small things that are freed together. A program that cannot have so little can
 * do nothing useful, so taking it does not fail: it ends the program with a message. */
#ifndef CLAB_BASE_ARENA_H
#define CLAB_BASE_ARENA_H

#include <stddef.h>

/* Start as zeros. */
typedef struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
} arena;

/* Zeroed, and aligned for any type. */
void *arena_take(arena *self, size_t size);
void arena_release(arena *self);

#define ARENA_NEW(memory, type) ((type *)arena_take(memory, sizeof(type)))

const char *arena_format(arena *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

_Noreturn void out_of_memory(void);

#endif
