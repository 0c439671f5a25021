/* What each thread did when, as a file of Chrome's trace events, which Perfetto opens. The probes
 * record it into memory of a fixed size. */
#ifndef CLAB_PROFILE_TIMELINE_H
#define CLAB_PROFILE_TIMELINE_H

#include "instrumentation.h"

#include <stdio.h>

/* Start as zeros, with the first two fields set. */
typedef struct timeline {
    clab_probe *probes;
    int threads;
    clab_interval *intervals;      /* NULL if there is no timeline */
    size_t kept[CLAB_MAX_THREADS]; /* of each probe's intervals */
    long steps;                    /* that it holds whole */
} timeline;

/* Gives the probes their room. */
clab_status timeline_start(timeline *self, clab_error *error);
void timeline_release(timeline *self);

/* Recording ends at the first step that does not fit. That step is dropped, unless it is the only
 * one. */
void timeline_end_step(timeline *self, long number, double begin, double end);

void timeline_write(const timeline *self, FILE *stream);

#endif
