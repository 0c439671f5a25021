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
    const json_t *joints; /* NULL if there are none */
    size_t frame_count, frames_read;
    size_t body_count, layer_count;
    double length_unit, anchor_unit; /* m */
    clab_vec2 low, high;             /* the corners of the view */
    const json_t *marks;             /* of the frame last read; NULL if it has none */
    json_int_t step;                 /* of the frame last read */
    int64_t *poses, *points;
} replay_reader;

typedef struct replay_point {
    clab_vec2 position; /* in the world */
    clab_vec2 impulse;  /* N s, on the body that holds the point */
} replay_point;

/* All in the world. */
typedef struct replay_joint {
    clab_vec2 anchors[2];
    clab_vec2 line[2]; /* a rod, or the track of a slider; a point for a pin */
    clab_vec2 allowed; /* the nearest place to the second anchor that the joint allows it */
    double gap;        /* m, between those two; 0 if the rounding of the poses may explain it */
} replay_joint;

/* Checks all but the frames. The document must outlive the reader. Close it after a failure too. */
clab_status replay_open(replay_reader *self, const json_t *replay, clab_error *error);
void replay_close(replay_reader *self);

/* Checks and reads the next frame. */
clab_status replay_next(replay_reader *self, clab_error *error);

clab_pose replay_pose(const replay_reader *self, size_t body);

/* False if the body has no impulse in this layer. */
bool replay_point_at(const replay_reader *self, size_t layer, size_t body, replay_point *point);

/* A track without limits is drawn `overhang` metres past the anchors. */
replay_joint replay_joint_at(const replay_reader *self, size_t index, double overhang);

#endif
