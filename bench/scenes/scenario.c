#include "scenes/scenario.h"

#include "common/memory.h"
#include "common/parameters.h"
#include "common/vec2.h"
#include "scenes/builtin.h"

#include <string.h>
#include <sys/stat.h>

bool scenario_is_file(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && !S_ISDIR(about.st_mode);
}

static clab_status refuse_folder(const char *path, clab_error *error) {
    struct stat about;
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
        return CLAB_FAIL(error, CLAB_INVALID, "'%s' is a folder, not a scene file", path);
    return CLAB_OK;
}

static clab_status name_in_error(clab_status status, const scenario *target, clab_error *error) {
    if (status != CLAB_OK)
        clab_error_prefix(error, "%s", target->name);
    return status;
}

static clab_status open_file(const char *path, const char *parameters, uint64_t seed,
                             scenario *target, clab_error *error) {
    CLAB_TRY(refuse_folder(path, error));
    target->path = path;
    double shift = 0;
    CLAB_TRY(name_in_error(clab_parameters_parse(&shift_parameter, 1, parameters, &shift, error),
                           target, error));
    scene_builder builder = builder_start(target, shift, seed, error);
    CLAB_TRY(builder.status);
    return scene_file_read(path, &builder, error);
}

static clab_status open_builtin(const char *path, const char *name, const char *parameters,
                                uint64_t seed, scenario *target, clab_error *error) {
    size_t index = 0;
    if (builtin_find(name, &index, error) != CLAB_OK) {
        CLAB_TRY(refuse_folder(path, error));
        clab_error_prefix(error, "no file '%s'", path);
        return CLAB_INVALID;
    }
    return name_in_error(builtin_build(index, parameters, seed, target, error), target, error);
}

/* A name that looks like a path goes to the file reader even if there is no such file, since that
 * can say why. */
clab_status scenario_open_in(const char *folder, const char *spec, uint64_t seed, scenario *opened,
                             clab_error *error) {
    *opened = (scenario){0};
    opened->name = arena_format(&opened->memory, "%s", spec);
    const char *start = spec[0] == '/' ? "" : folder;
    const char *path = arena_format(&opened->memory, "%s%s", start, spec);
    const char *colon = scenario_is_file(path) ? NULL : strrchr(spec, ':');
    const char *parameters = colon ? colon + 1 : NULL;
    if (colon)
        path = arena_format(&opened->memory, "%s%.*s", start, (int)(colon - spec), spec);
    const char *name = path + strlen(start);
    const clab_status status = scenario_is_file(path) || strpbrk(name, "./\\")
                                   ? open_file(path, parameters, seed, opened, error)
                                   : open_builtin(path, name, parameters, seed, opened, error);
    if (status != CLAB_OK)
        scenario_close(opened);
    return status;
}

clab_status scenario_open(const char *spec, uint64_t seed, scenario *opened, clab_error *error) {
    return scenario_open_in("", spec, seed, opened, error);
}

void scenario_close(scenario *opened) {
    arena_release(&opened->memory);
    clab_scene_destroy(opened->scene);
    clab_free(opened->loads);
    *opened = (scenario){0};
}

clab_status scenario_body_radii(const scenario *self, double **radii, clab_error *error) {
    CLAB_TRY(CLAB_ALLOCATE(*radii, clab_scene_body_count(self->scene), error));
    for (size_t i = 0; i < clab_scene_shape_count(self->scene); i++) {
        const clab_shape *shape = clab_scene_shape(self->scene, i);
        double *radius = *radii + shape->body;
        *radius = fmax(*radius, vec2_length(shape->center) + shape->radius);
    }
    return CLAB_OK;
}

/* In steps. Keeps the rounding of the time from moving a load's start or end by a whole step. */
static const double ROUNDING_ALLOWANCE = 1e-6;

clab_status scenario_apply_loads(const scenario *self, clab_world *world, double dt,
                                 clab_error *error) {
    const double start = clab_world_statistics(world)->time + ROUNDING_ALLOWANCE * dt;
    for (size_t i = 0; i < self->load_count; i++) {
        const scenario_load *load = &self->loads[i];
        if (start >= load->from && start < load->until)
            CLAB_TRY(clab_world_apply_force(world, load->body, load->force, load->torque, error));
    }
    return CLAB_OK;
}
