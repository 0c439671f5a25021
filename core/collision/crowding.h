/* The limit on pairs of nearby shapes, which keeps time and memory linear in the shapes. */
#ifndef CLAB_COLLISION_CROWDING_H
#define CLAB_COLLISION_CROWDING_H

#include <contactlab/scene.h>

clab_status clab_check_pair_limit(size_t shape_count, size_t pair_count, clab_error *error);

/* Refuses, in linear time, a scene that starts as a heap in one place. It also counts the pairs
 * that make no contact, such as two static shapes, since a search still has to look at them. */
clab_status clab_check_crowding(const clab_scene *scene, clab_error *error);

#endif
