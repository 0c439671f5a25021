/* Reading a study's lists of scenes and of solvers. */
#ifndef CLAB_STUDY_ENTRIES_H
#define CLAB_STUDY_ENTRIES_H

#include "formats/yaml_value.h"
#include "study/study.h"

/* With `problems`, an entry may be a problem file too. */
clab_status entries_read_scenes(study *self, yaml_field list, bool problems, study_scenes *scenes,
                                clab_error *error);

/* Says whether a solver can do the job that its list is for. */
typedef clab_status solver_requirement(const clab_solver_config *solver, clab_error *error);

clab_status entries_read_solvers(study *self, yaml_field list, clab_registry *registry,
                                 solver_requirement *require, study_solvers *solvers,
                                 clab_error *error);

#endif
