/* Reading a study's lists of scenes and of solvers. */
#ifndef CLAB_STUDY_ENTRIES_H
#define CLAB_STUDY_ENTRIES_H

#include "formats/yaml_value.h"
#include "study/study.h"

/* With `problems`, an entry may be a problem file too. */
clab_status entries_read_scenes(study *self, yaml_field list, bool problems, study_scenes *scenes,
                                clab_error *error);

/* Each solver must have these capabilities. */
clab_status entries_read_solvers(study *self, yaml_field list, clab_registry *registry,
                                 uint64_t capabilities, study_solvers *solvers, clab_error *error);

#endif
