/* Scene files, in YAML or JSON. docs/scenes.md gives the format. */
#ifndef CLAB_SCENES_SCENE_FILE_H
#define CLAB_SCENES_SCENE_FILE_H

#include "scenes/builder.h"

/* Reads one body at a time into the builder, which must report to the same `error`. */
clab_status scene_file_read(const char *path, scene_builder *builder, clab_error *error);

#endif
