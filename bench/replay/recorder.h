/* Turns the states of a world into a replay document. */
#ifndef CLAB_REPLAY_RECORDER_H
#define CLAB_REPLAY_RECORDER_H

#include <contactlab/scene.h>
#include <contactlab/views.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct recorder recorder;

/* `bodies` is the start. Destroy the recorder after a failure too; destroying NULL is allowed. */
clab_status recorder_create(const clab_scene *scene, const clab_bodies *bodies, recorder **created,
                            clab_error *error);
void recorder_destroy(recorder *self);

/* `contacts` may be NULL. */
clab_status recorder_add_frame(recorder *self, long step, const clab_bodies *bodies,
                               const clab_contacts *contacts, clab_error *error);

/* Adds the units, the view, the bodies and the frames to a JSON object. */
clab_status recorder_describe(const recorder *self, json_t *replay, clab_error *error);

#endif
