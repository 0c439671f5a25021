/* Progress of long work, and Ctrl-C during it. */
#ifndef CLAB_CLI_PROGRESS_H
#define CLAB_CLI_PROGRESS_H

#include "base/plain_text.h"

#include <contactlab/status.h>
#include <stdbool.h>

/* The work is a sequence of tasks, each with a weight for its share of the time. */
typedef struct progress {
    plain_text task;
    double total_weight, finished_weight, task_weight;
    double start_time, next_time; /* s, of clab_now; the next is when to show a line again */
    bool on_terminal, showing;
} progress;

/* From now on Ctrl-C no longer ends the program, but asks the work to stop. */
void progress_start(progress *self, double total_weight);

/* progress_start, for work of one task. */
void progress_start_alone(progress *self, const char *name);

void progress_next_task(progress *self, const char *name, double weight);

/* A run_progress whose context is a progress. It shows a line on standard error, if that is a
 * terminal, and returns false once the work should stop. */
bool progress_update(void *context, long done, long total);

/* Wipes the line, so that other text can be printed. */
void progress_clear(progress *self);

#endif
