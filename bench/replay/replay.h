/* A replay is a run's shapes, and its poses and contact impulses at evenly spaced steps. */
#ifndef CLAB_REPLAY_REPLAY_H
#define CLAB_REPLAY_REPLAY_H

#include "run/run.h"

/* What a replay marks besides, as bits. */
enum { MARK_NUMBERS = 1 << 0, MARK_DEPTHS = 1 << 1, MARK_SLIP = 1 << 2 };

typedef struct replay_plan {
    long skip;   /* steps before the request's own, which are not shown */
    long frames; /* the most; with 0, as many as suit a page */
    unsigned marks;
    bool focused; /* the view is the surroundings of one body */
    size_t focus;
} replay_plan;

/* Simulates the request anew, without measuring or writing its files. The frames are the start, the
 * last good step, and others between. A run that diverges succeeds. The caller owns the document.
 */
clab_status replay_capture(const run_request *request, replay_plan plan, json_t **replay,
                           clab_error *error);

/* Loads a stored replay and checks all of it, so that the player can show whatever passes. The
 * caller owns the document, which is NULL after a failure. */
clab_status replay_read(const char *path, json_t **replay, clab_error *error);

#endif
