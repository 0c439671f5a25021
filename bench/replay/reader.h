/* Checks a replay document, and goes through its frames. */
#ifndef CLAB_REPLAY_READER_H
#define CLAB_REPLAY_READER_H

#include "replay/format.h"

#include <contactlab/geometry.h>
#include <contactlab/status.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct replay_reader {
    const json_t *frames;
    size_t frame_count, frames_read;
    size_t body_count, layer_count;
    double length_unit, anchor_unit; /* m */
    clab_vec2 low, high;             /* the corners of the view */
    json_int_t step;                 /* of the frame last read */
    int64_t *poses, *points;
} replay_reader;

typedef struct replay_point {
    clab_vec2 position; /* in the world */
    clab_vec2 impulse;  /* N s, on the body that holds the point */
} replay_point;

/* Checks all but the frames. The document must outlive the reader. Close it after a failure too. */
clab_status replay_open(replay_reader *self, const json_t *replay, clab_error *error);
void replay_close(replay_reader *self);

/* Checks and reads the next frame. */
clab_status replay_next(replay_reader *self, clab_error *error);

clab_pose replay_pose(const replay_reader *self, size_t body);

/* False if the body has no impulse in this layer. */
bool replay_point_at(const replay_reader *self, size_t layer, size_t body, replay_point *point);

#endif
