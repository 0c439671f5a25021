/* The loop that bandwidth is measured with, compiled for each instruction set. */
#ifndef CLAB_SUPPORT_READ_KERNEL_H
#define CLAB_SUPPORT_READ_KERNEL_H

#include "support/variant.h"

/* Eight of the widest vectors. */
enum { READ_CHUNK_BYTES = 512 };

typedef struct read_kernel {
    /* Adds up whole chunks of reals that start on a cache line, `passes` times over. */
    double (*sum)(const void *memory, size_t bytes, size_t passes);
} read_kernel;

CLAB_DECLARE_VARIANTS(read_kernel, clab_read);

#endif
