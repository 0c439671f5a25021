/* A stream that writes to memory. As with an arena, a lack of memory ends the program. */
#ifndef CLAB_BASE_MEMORY_STREAM_H
#define CLAB_BASE_MEMORY_STREAM_H

#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>

/* It stays where it was opened. */
typedef struct memory_stream {
    FILE *stream;
    char *text;
    size_t size;
} memory_stream;

static inline void memory_stream_open(memory_stream *self) {
    *self = (memory_stream){0};
    self->stream = open_memstream(&self->text, &self->size);
    if (!self->stream)
        out_of_memory();
}

/* All that is written so far. It sets the size too. */
static inline const char *memory_stream_text(memory_stream *self) {
    if (fflush(self->stream) != 0 || ferror(self->stream))
        out_of_memory();
    return self->text;
}

static inline void memory_stream_close(memory_stream *self) {
    (void)fclose(self->stream);
    free(self->text);
}

#endif
