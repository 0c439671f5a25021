#include "cases/cases.h"
#include "common/random.h"
#include "formats/problem_file.h"
#include "scenes/builtin.h"
#include "study/entries.h"

#include <math.h>
#include <string.h>

static const char *const KEYS[] = {"name", NULL};

typedef struct entry {
    study *study;
    list *scenes;
    const yaml_value *value;
    plain_text name;               /* of the file or the built-in scene */
    const char *parameters;        /* as typed after the colon */
    scene_description description; /* of a file, only its parameter */
    sweep sweep;
} entry;

static plain_text path_of(const study *self, const char *name) {
    return plain_format("%s%s", name[0] == '/' ? "" : self->folder, name);
}

static clab_status append(entry *self, const study_scene *scene, clab_error *error) {
    list *scenes = self->scenes;
    FOR_EACH(const study_scene, earlier, *scenes)
        if (same_text(earlier->name, scene->name))
            return CLAB_FAIL(error, CLAB_INVALID, "'%s' is listed twice", scene->name);
    if (scenes->count == STUDY_MOST_ENTRIES)
        return CLAB_FAIL(error, CLAB_LIMIT, "the scenes are past the limit of %d entries",
                         STUDY_MOST_ENTRIES);
    study_scene *added = LIST_NEW(scenes, study_scene);
    *added = *scene;
    return added->path ? file_hash(added->path, added->file_hash, error) : CLAB_OK;
}

static clab_status add_problem(entry *self, const char *name, clab_error *error) {
    CLAB_TRY(sweep_read(&self->sweep, self->value, KEYS, NULL, 0, error));
    study_scene scene = {.name = arena_format(self->study->memory, "%s", name), .is_problem = true};
    scene.family = scene.name;
    scene.path = arena_format(self->study->memory, "%s", path_of(self->study, name).text);
    clab_problem *problem = NULL;
    CLAB_TRY(yaml_locate(self->value, problem_file_read(scene.path, &problem, error), error));
    scene.bodies = clab_problem_point_count(problem);
    clab_problem_destroy(problem);
    return yaml_locate(self->value, append(self, &scene, error), error);
}

static list parameters_given(const entry *self, const double *given) {
    list parameters = {.memory = self->study->memory};
    for (size_t i = 0; i < self->description.parameter_count; i++) {
        const clab_parameter *parameter = &self->description.parameters[i];
        if (!isnan(given[i]))
            *LIST_NEW(&parameters, study_parameter) = (study_parameter){
                parameter->name, given[i], parameter->type == CLAB_PARAMETER_REAL};
    }
    return parameters;
}

/* `parameters` start with their colon, or are empty. */
static clab_status add_scene(entry *self, const char *parameters, clab_error *error) {
    scenario opened;
    CLAB_TRY(any_scene_open(self->study->folder,
                            plain_format("%s%s", self->name.text, parameters).text, 1, &opened,
                            error));
    double given[CLAB_MAX_PARAMETERS];
    const plain_text name =
        sweep_respell(&self->sweep, self->name.text, parameters + (parameters[0] == ':'), given);
    const study_scene scene = {
        .name = arena_format(self->study->memory, "%s", name.text),
        .family = arena_format(self->study->memory, "%s", self->name.text),
        .parameters = parameters_given(self, given),
        .path = opened.path ? arena_format(self->study->memory, "%s", opened.path) : NULL,
        .hash = clab_hash_word(clab_scene_hash(opened.scene), opened.stands),
        .bodies = clab_scene_body_count(opened.scene),
        .demands = clab_scene_demands(opened.scene),
    };
    scenario_close(&opened);
    return append(self, &scene, error);
}

/* A name that is neither a file nor built in is left for any_scene_open to explain. */
static void identify(entry *self, const char *spec) {
    const char *colon = file_exists(path_of(self->study, spec).text) || case_named_by(spec)
                            ? NULL
                            : strrchr(spec, ':');
    self->parameters = colon ? colon : "";
    self->name = plain_format("%.*s", (int)(strlen(spec) - strlen(self->parameters)), spec);
    self->description = (scene_description){.parameters = {shift_parameter}, .parameter_count = 1};
    size_t index = 0;
    if (!scenario_is_file(path_of(self->study, self->name.text).text) &&
        builtin_find(self->name.text, &index, NULL) == CLAB_OK) {
        scenario_describe(index, &self->description);
        self->name = plain_format("%s", self->description.name);
    }
}

/* It comes before the scenes are opened, since a large one takes seconds. */
static clab_status check_runs(const entry *self, clab_error *error) {
    const study *whole = self->study;
    const double for_each =
        self->scenes == &whole->scenes
            ? study_variants(whole) * (double)whole->seeds.count
            : (double)(whole->convergence.solvers.count * whole->convergence.at.count);
    const double scenes = (double)(self->scenes->count + self->sweep.count);
    return yaml_locate(self->value, study_check_runs(scenes * for_each * whole->repeats, error),
                       error);
}

static clab_status add_scenes(entry *self, const char *spec, clab_error *error) {
    identify(self, spec);
    /* Or the parameters of a misspelt scene would get the blame. */
    if (!self->description.name && !file_exists(path_of(self->study, self->name.text).text))
        return yaml_locate(self->value, add_scene(self, "", error), error);
    CLAB_TRY(sweep_read(&self->sweep, self->value, KEYS, self->description.parameters,
                        self->description.parameter_count, error));
    CLAB_TRY(check_runs(self, error));
    for (size_t i = 0; i < self->sweep.count; i++) {
        plain_text all = plain_format("%s", self->parameters);
        for (sweep_part part = SWEEP_FIXED; part <= SWEEP_VARIED; part++)
            all = sweep_extend(&self->sweep, i, part, all.text, all.text[0] ? ',' : ':');
        CLAB_TRY(yaml_locate(self->value, add_scene(self, all.text, error), error));
    }
    return CLAB_OK;
}

static clab_status add_files(entry *self, list files, clab_error *error) {
    const size_t skipped =
        strlen(path_of(self->study, self->name.text).text) - strlen(self->name.text);
    FOR_EACH(const char, path, files)
        CLAB_TRY(add_problem(self, path + skipped, error));
    return CLAB_OK;
}

/* A folder of results that has a scene's name does not hide that scene. */
static clab_status add_source(entry *self, const char *spec, bool problems, clab_error *error) {
    const plain_text path = path_of(self->study, spec);
    list files = {.memory = self->study->memory};
    self->name = plain_format("%s", spec);
    if (problems && problem_folder_named_by(path.text)) {
        size_t index = 0;
        const clab_status listed = problem_folder_list(path.text, &files, error);
        if (listed == CLAB_OK)
            return add_files(self, files, error);
        if (builtin_find(spec, &index, NULL) != CLAB_OK)
            return yaml_locate(self->value, listed, error);
    }
    if (!problem_file_named_by(path.text))
        return add_scenes(self, spec, error);
    if (problems)
        return add_problem(self, spec, error);
    return YAML_FAIL(self->value, error,
                     "'%s' is a problem file: list it under 'problems' in 'converge'", spec);
}

clab_status entries_read_scenes(study *self, yaml_field field, bool problems, list *scenes,
                                clab_error *error) {
    CLAB_TRY(list_check(field, error));
    for (size_t i = 0; i < list_length(field);) {
        entry next = {.study = self, .scenes = scenes, .value = list_item(field, i).value};
        plain_text spec;
        CLAB_TRY(list_refuse_stray_digits(next.value, error));
        CLAB_TRY(list_next_spec(field, &i, &spec, error));
        CLAB_TRY(add_source(&next, spec.text, problems, error));
    }
    return CLAB_OK;
}
