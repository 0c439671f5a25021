/* Chooses the part of the world that a replay shows: where the dynamic bodies are, without the
 * whole of a huge ground, and without the few bodies that fly or fall away. */
#ifndef CLAB_REPLAY_FRAMING_H
#define CLAB_REPLAY_FRAMING_H

#include <contactlab/scene.h>
#include <contactlab/views.h>
#include <jansson.h>
#include <stdbool.h>

/* How far something reaches to the left, down, to the right and up. The first two are negated
 * coordinates, so that farther is always larger. */
enum { SIDE_LEFT, SIDE_BOTTOM, SIDE_RIGHT, SIDE_TOP, SIDE_COUNT };
typedef struct reach {
    double side[SIDE_COUNT];
} reach;

typedef struct framing {
    const clab_scene *scene;
    reach view;
    reach arena; /* a body outside it is gone */
    bool follows_one;
    double smallest_size, typical_size; /* m across, of the shapes that the view follows */
    double *samples;                    /* for clab_free, after a failure too */
} framing;

/* Takes in the whole start. */
clab_status framing_start(framing *self, const clab_scene *scene, const clab_bodies *bodies,
                          clab_error *error);

/* Widens the view to a later frame. */
void framing_observe(framing *self, const clab_bodies *bodies);

/* In its place: the view is then only what comes within `distance` of this body's centre. */
void framing_follow(framing *self, const clab_bodies *bodies, size_t body, double distance);

/* [left, bottom, right, top] in metres, with a margin. */
json_t *framing_view(const framing *self);

#endif
