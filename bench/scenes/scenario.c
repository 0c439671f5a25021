/* Decides whether a spec names a file or a built-in scene, and opens it. */
#include "scenes/scenario.h"

#include "common/memory.h"
#include "common/parameters.h"
#include "scenes/builtin.h"
#include "scenes/scene_file.h"

#include <stdio.h>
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

static clab_status join(const char *start, const char *end, char **joined, clab_error *error) {
    const size_t size = strlen(start) + strlen(end) + 1;
    CLAB_TRY(clab_allocate(joined, size, 1, error));
    (void)snprintf(*joined, size, "%s%s", start, end);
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
    CLAB_TRY(join("", path, &target->path, error));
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

/* `path` ends with `spec`, from which this cuts the parameters. A name that looks like a path goes
 * to the file reader even if there is no such file, since that can say why. */
static clab_status open_spec(const char *path, char *spec, uint64_t seed, scenario *target,
                             clab_error *error) {
    char *parameters = scenario_is_file(path) ? NULL : strrchr(spec, ':');
    if (parameters)
        *parameters++ = '\0';
    if (scenario_is_file(path) || strpbrk(spec, "./\\"))
        return open_file(path, parameters, seed, target, error);
    return open_builtin(path, spec, parameters, seed, target, error);
}

clab_status scenario_open_in(const char *folder, const char *spec, uint64_t seed, scenario *opened,
                             clab_error *error) {
    *opened = (scenario){0};
    CLAB_TRY(join("", spec, &opened->name, error));
    const char *start = spec[0] == '/' ? "" : folder;
    char *path = NULL;
    clab_status status = join(start, spec, &path, error);
    if (status == CLAB_OK)
        status = open_spec(path, path + strlen(start), seed, opened, error);
    clab_free(path);
    if (status != CLAB_OK)
        scenario_close(opened);
    return status;
}

clab_status scenario_open(const char *spec, uint64_t seed, scenario *opened, clab_error *error) {
    return scenario_open_in("", spec, seed, opened, error);
}

void scenario_close(scenario *opened) {
    clab_free(opened->path);
    clab_free(opened->name);
    clab_scene_destroy(opened->scene);
    clab_free(opened->loads);
    *opened = (scenario){0};
}
