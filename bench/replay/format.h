/* Replay format 1, which docs/render.md describes and decoder.js reads too. */
#ifndef CLAB_REPLAY_FORMAT_H
#define CLAB_REPLAY_FORMAT_H

#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    REPLAY_FORMAT = 1,
    /* Bodies times frames, and bodies times layers. A browser holds either in some 500 MB. */
    REPLAY_MOST_POSES = 2500000,
    REPLAY_MOST_SLOTS = 16000000,
    REPLAY_MOST_JOINTS = 1000000,
    REPLAY_MOST_MARKS = 1000000 /* points in all frames */
};

/* A frame's numbers are columns with a row for each body. Poses have these, and each layer of
 * contact points has those below: layer k holds the k-th point of every body. */
enum { POSE_X, POSE_Y, POSE_ANGLE, POSE_COLUMNS };
enum { POINT_X, POINT_Y, POINT_LEVEL, POINT_DIRECTION, POINT_COLUMNS };

/* The numbers of a marked point. Its state is a point_state. */
enum { MARK_X, MARK_Y, MARK_DEPTH, MARK_STATE, MARK_COLUMNS };

/* A circle is x, y and radius; a longer list is the vertices of a polygon. */
enum { CIRCLE_NUMBERS = 3 };

/* A link of a chain is its two ends. A rounded shape is its vertices, and then its radius. */
enum { LINK_NUMBERS = 4 };

/* A joint's numbers. One whose anchors coincide ends before the bounds of their distance, and only
 * one that slides has an axis. */
enum {
    JOINT_BODIES = 0,
    JOINT_ANCHORS = 2,
    JOINT_LEAST = 6,
    JOINT_MOST,
    JOINT_AXIS,
    JOINT_NUMBERS
};

#define REPLAY_ANGLE_UNIT 1e-4             /* rad; 0.1 mm at a metre from the centre */
#define REPLAY_DIRECTION_UNIT (M_PI / 180) /* rad */

/* An impulse's size is a level on a logarithmic scale, so that a feather's and an anvil's are both
 * within 2.2%. Level 0 is no impulse. */
enum { LEVELS_PER_DOUBLING = 16, LEVEL_OF_ONE = 1024, LAST_LEVEL = 2047 };

static inline int64_t replay_level(double impulse) {
    const double level = LEVEL_OF_ONE + LEVELS_PER_DOUBLING * log2(impulse);
    return level >= 1 ? llround(fmin(level, LAST_LEVEL)) : 0;
}

static inline double replay_impulse(int64_t level) {
    return exp2((double)(level - LEVEL_OF_ONE) / LEVELS_PER_DOUBLING);
}

/* The largest size of an integer: JavaScript's numbers hold four times as much exactly. */
#define PACKED_LARGEST ((int64_t)1 << 50)

/* A list of integers as a short text: its changes from the list before, a letter for each small
 * one and next to nothing for those that stayed. */
json_t *packed_changes(const int64_t *before, const int64_t *now, size_t count);

/* Adds the changes to `values`. False if the text is malformed, or does not fit them. */
bool packed_apply(const char *text, int64_t *values, size_t count);

#endif
