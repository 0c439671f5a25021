/* The readers of a scene file's shapes and joints. Start each as zeros. */
#ifndef CLAB_SCENES_FILE_PARTS_H
#define CLAB_SCENES_FILE_PARTS_H

#include "formats/yaml_value.h"
#include "scenes/body_names.h"
#include "scenes/builder.h"

/* yaml_get_fields for a body or a shape, with a better message for a misplaced key. */
clab_status file_get_fields(yaml_field map, const char *const *keys, yaml_field *fields,
                            clab_error *error);

/* The shapes of one body. The memory serves the next one again. */
typedef struct file_shapes {
    clab_shape_def *defs;
    clab_filter *filters;
    clab_vec2 *points; /* of each def in turn */
    size_t count, point_count;
} file_shapes;

clab_status file_shapes_read(file_shapes *self, const yaml_value *list, clab_error *error);

/* For the body that was added last, from these shapes. */
clab_status file_shapes_set_filters(const file_shapes *self, clab_scene *scene, clab_error *error);
void file_shapes_release(file_shapes *self);

/* Joints that come before the bodies wait here. */
typedef struct file_joints {
    struct written_joint *waiting;
    char *texts; /* by which they name their bodies */
    size_t waiting_count, text_size;
    size_t at; /* the number of the joint that is being read or added */
} file_joints;

clab_status file_joints_read(file_joints *self, const yaml_value *map, const body_names *names,
                             scene_builder *builder, clab_error *error);

/* Adds those that waited. */
clab_status file_joints_finish(file_joints *self, const body_names *names, scene_builder *builder,
                               clab_error *error);
void file_joints_release(file_joints *self);

#endif
