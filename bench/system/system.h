/* All that differs between systems. linux.c asks Linux and glibc, and posix.c makes do with POSIX.
 * Memory is in millions of bytes. */
#ifndef CLAB_SYSTEM_SYSTEM_H
#define CLAB_SYSTEM_SYSTEM_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum { SYSTEM_TEXT_SIZE = 128 };

/* A program's main function calls this first, with argv[0]. */
void system_start(const char *called);

/* The program's own file, without links. */
bool system_program_path(char path[PATH_MAX]);

/* Hex digits that change with the program's code. Empty if they are unknown. */
void system_build_id(char hex[SYSTEM_TEXT_SIZE]);

bool system_processor_name(char name[SYSTEM_TEXT_SIZE]);

/* How much of the last level of cache so many threads reach. It may be a guess on the high side. */
size_t system_cache_bytes(int threads);

typedef struct system_usage {
    long
        sleeps; /* how often this thread has given up its core by itself; it may count others too */
    double resident_mark_mb; /* the most that this process has had resident */
} system_usage;

system_usage system_own_usage(void);

/* Starts to watch the peak of resident memory. Pass its result to system_memory_peak_mb, which
 * gives NaN if it cannot tell that peak from one of earlier work. */
double system_memory_watch(void);
double system_memory_peak_mb(double watch);

typedef enum counter_id {
    COUNTER_CYCLES,
    COUNTER_INSTRUCTIONS,
    COUNTER_CACHE_MISSES,
    COUNTER_BRANCH_MISSES,
    COUNTER_PAGE_FAULTS, /* the kernel counts these itself, so they need no hardware */
    COUNTER_COUNT
} counter_id;

/* The kernel's event counters. They count in user space only. */
typedef struct counters {
    int files[COUNTER_COUNT]; /* -1 for one that was refused */
    int refusal;              /* errno of the first refusal, or 0 */
} counters;

/* They start switched off. They follow the calling thread and the threads started from now on. */
counters counters_open(void);
void counters_close(counters *self);

void counters_switch(const counters *self, bool on);

/* The total so far, or NaN if it is unknown. */
double counters_read(const counters *self, counter_id id);

/* What a refusal means, and what may help. */
const char *counters_explain(int refusal);

#endif
