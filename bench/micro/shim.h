/* Google Benchmark, for C. */
#ifndef CLAB_MICRO_SHIM_H
#define CLAB_MICRO_SHIM_H

#include <contactlab/status.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SHIM_EXIT_BAD_INPUT = 2 };

typedef struct shim_state shim_state;

/* It is entered several times, with more iterations each time. */
typedef clab_status shim_function(shim_state *state, const void *context, clab_error *error);

/* Copies the name and the context. The function gets the same copy every time. The time is the
 * wall time of the loop, less its pauses, or if manual the sum of what shim_add_time is given. */
void shim_register(const char *name, bool manual_time, shim_function *function, const void *context,
                   size_t context_size);

/* Adds a line to the head of the report. */
void shim_describe(const char *key, const char *value);

/* Reads the flags, and runs the benchmarks that they select. It fails on a bad flag, if they
 * select nothing, and if a benchmark fails. Help, a bad value and a bad output file end the
 * program. */
clab_status shim_run(int argc, char **argv, clab_error *error);

/* The timing loop: while (shim_keep_running(state, n)) { n iterations } */
bool shim_keep_running(shim_state *state, int iterations);

/* The pair takes about a microsecond. */
void shim_pause(shim_state *state);
void shim_resume(shim_state *state);

void shim_add_time(shim_state *state, double seconds);

/* Sets the counters from the work of all iterations together, and says what an item is. Every
 * benchmark has the same counters, because the CSV reporter aborts when it meets a new one. */
void shim_count(shim_state *state, double items, const char *item_name);

/* Optimiser barriers: the memory at `pointer` may be read, and all pending writes happen. */
void shim_do_not_optimize(const void *pointer);
void shim_clobber_memory(void);

#ifdef __cplusplus
}
#endif

#endif
