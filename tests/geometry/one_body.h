#ifndef CLAB_TESTS_GEOMETRY_ONE_BODY_H
#define CLAB_TESTS_GEOMETRY_ONE_BODY_H

#include "testing.h"

#include "common/memory.h"

#include <contactlab/scene.h>

#define POLYGON_OF(points) clab_polygon(points, CLAB_COUNT_OF(points))

/* A scene of one body, which the caller destroys. */
static inline clab_scene *scene_with(clab_body_def body, const clab_shape_def *shapes,
                                     size_t count) {
    clab_scene *scene = NULL;
    assert_ok(clab_scene_create(&scene, &error));
    assert_ok(clab_scene_add_body(scene, &body, shapes, count, &error));
    return scene;
}

#endif
