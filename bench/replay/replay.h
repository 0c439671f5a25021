/* A replay is a run's shapes, and its poses and contact impulses at evenly spaced steps. */
#ifndef CLAB_REPLAY_REPLAY_H
#define CLAB_REPLAY_REPLAY_H

#include "run/run.h"

/* Simulates the request anew, without measuring or writing its files. There are at most `frames`
 * frames: the start, the last good step, and others between. With 0, it takes as many as suit a
 * page. A run that diverges succeeds. The caller owns the document. */
clab_status replay_capture(const run_request *request, long frames, json_t **replay,
                           clab_error *error);

/* Loads a stored replay and checks all of it, so that the player can show whatever passes. The
 * caller owns the document, which is NULL after a failure. */
clab_status replay_read(const char *path, json_t **replay, clab_error *error);

#endif
