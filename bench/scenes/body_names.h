/* Finds the bodies of a scene file by the names or the numbers that its joints give. */
#ifndef CLAB_SCENES_BODY_NAMES_H
#define CLAB_SCENES_BODY_NAMES_H

#include <contactlab/scene.h>

/* Start as zeros but for the scene, which holds the names. */
typedef struct body_names {
    const clab_scene *scene;
    int32_t *named; /* the bodies that have a name, in order */
    int32_t *slots; /* a hash table of each one's number plus 1 */
    size_t count, slot_count;
} body_names;

/* Fails if another body has this one's name. */
clab_status body_names_add(body_names *self, int32_t body, clab_error *error);
void body_names_release(body_names *self);

/* A name must match exactly. The error suggests the nearest. */
clab_status body_names_find(const body_names *self, const char *text, int32_t *body,
                            clab_error *error);

#endif
