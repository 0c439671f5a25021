/* Finding a case by its name, and opening its scene. */
#include "cases/case_run.h"
#include "common/text.h"
#include "scenes/builtin.h"

#include <math.h>
#include <string.h>

static const char *name_at(const void *unused, size_t index) {
    (void)unused;
    return case_at(index) ? case_at(index)->name : NULL;
}

clab_status case_find(const char *name, const physics_case **found, clab_error *error) {
    size_t index = 0;
    CLAB_TRY(clab_find_name("case", name, name_at, NULL, &index, error));
    *found = case_at(index);
    return CLAB_OK;
}

const char *case_named_by(const char *spec) {
    static const char PREFIX[] = "case:";
    return strncmp(spec, PREFIX, strlen(PREFIX)) == 0 ? spec + strlen(PREFIX) : NULL;
}

long case_steps(const physics_case *self) {
    return lround(self->seconds / CASE_DT);
}

clab_status case_open_scene(const physics_case *self, uint64_t seed, scenario *opened,
                            clab_error *error) {
    size_t index = 0;
    if (self->scene) {
        CLAB_TRY(builtin_find(self->scene, &index, error));
        return builtin_build(index, self->parameters, seed, opened, error);
    }
    if (!self->build)
        return CLAB_FAIL(error, CLAB_INVALID, "case %s is a bare matrix, and has no scene",
                         self->name);
    scene_builder builder = builder_start(opened, 0, seed, error);
    self->build(&builder);
    return builder.status;
}

clab_status any_scene_open(const char *folder, const char *spec, uint64_t seed, scenario *opened,
                           clab_error *error) {
    if (!case_named_by(spec))
        return scenario_open_in(folder, spec, seed, opened, error);
    const physics_case *which = NULL;
    *opened = (scenario){0};
    CLAB_TRY(case_find(case_named_by(spec), &which, error));
    opened->name = arena_format(&opened->memory, "%s", spec);
    const clab_status status = case_open_scene(which, seed, opened, error);
    if (status != CLAB_OK)
        scenario_close(opened);
    return status;
}
