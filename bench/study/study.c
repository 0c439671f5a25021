/* The keys of a study file, and their defaults. */
#include "study/study.h"

#include "common/memory.h"
#include "formats/report_folder.h"
#include "formats/yaml_file.h"
#include "instrumentation.h"
#include "plugins/peers.h"
#include "results/results.h"
#include "run/conditions.h"
#include "run/isolate.h"
#include "study/entries.h"
#include "study/settings.h"
#include "study/sweep.h"

#include <string.h>
#include <strings.h>

/* Over all the scenes that a study replays. Their files then take a few MB at most. */
enum { MOST_REPLAYED_SCENES = 8, MOST_REPLAYED_BODIES = 2000 };

enum {
    FIELD_FORMAT,
    FIELD_NAME,
    FIELD_ABOUT,
    FIELD_SCENES,
    FIELD_SOLVERS,
    FIELD_NARROWPHASES,
    FIELD_THREADS,
    FIELD_DT,
    FIELD_PRECISION,
    FIELD_SEEDS,
    FIELD_REPEATS,
    FIELD_STEPS,
    FIELD_DURATION,
    FIELD_BUDGETS,
    FIELD_TUNE,
    FIELD_RANK_BY,
    FIELD_REPLAY,
    FIELD_LIMITS,
    FIELD_CONVERGE,
    FIELD_COUNT
};

static const char *const KEYS[] = {"format",       "name",    "about",    "scenes",    "solvers",
                                   "narrowphases", "threads", "dt",       "precision", "seeds",
                                   "repeats",      "steps",   "duration", "budgets",   "tune",
                                   "rank_by",      "replay",  "limits",   "converge",  NULL};

const char *study_keep(study *self, const char *text) {
    json_t *copy = json_string_nocheck(text);
    return json_array_append_new(self->kept, copy) == 0 ? json_string_value(copy) : "";
}

size_t study_axis_size(const study *self, size_t axis) {
    const size_t sizes[AXIS_COUNT] = {
        [BY_SOLVER] = self->solvers.count,  [BY_NARROWPHASE] = self->narrowphases.count,
        [BY_THREADS] = self->threads.count, [BY_PRECISION] = self->precisions.count,
        [BY_DT] = self->dts.count,          [BY_BUDGET] = clab_max_size(self->budgets.count, 1)};
    return sizes[axis];
}

double study_variants(const study *self) {
    double variants = 1;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        variants *= (double)study_axis_size(self, axis);
    return variants;
}

clab_status study_check_runs(double count, clab_error *error) {
    if (count > RESULTS_MOST_RUNS)
        return CLAB_FAIL(error, CLAB_LIMIT, "the study is past the limit of %d runs",
                         RESULTS_MOST_RUNS);
    return CLAB_OK;
}

static clab_status read_words(study *self, const yaml_field *fields, clab_error *error) {
    const yaml_value *name = fields[FIELD_NAME].value;
    const yaml_value *about = fields[FIELD_ABOUT].value;
    const yaml_value *rank_by = fields[FIELD_RANK_BY].value;
    CLAB_TRY(yaml_expect(fields[FIELD_NAME], YAML_TEXT, error));
    CLAB_TRY(yaml_expect(fields[FIELD_ABOUT], YAML_TEXT, error));
    CLAB_TRY(yaml_expect(fields[FIELD_RANK_BY], YAML_TEXT, error));
    self->name =
        study_keep(self, name ? plain_line(name->text).text : report_scene_stem(self->path).text);
    self->about = about ? study_keep(self, plain_line(about->text).text) : NULL;
    return rank_by ? yaml_locate(rank_by, figure_find_error(rank_by->text, &self->rank_by, error),
                                 error)
                   : CLAB_OK;
}

static clab_status read_narrowphases(study *self, yaml_field field, const clab_registry *registry,
                                     clab_error *error) {
    CLAB_TRY(list_check(field, error));
    self->narrowphases.count = field.value ? list_length(field) : 1;
    CLAB_TRY(clab_allocate(&self->narrowphases.items, self->narrowphases.count,
                           sizeof(clab_narrowphase *), error));
    const clab_narrowphase **found = self->narrowphases.items;
    CLAB_TRY(clab_registry_find_narrowphase(registry, "sat", found, error));
    for (size_t i = 0; i < list_length(field); i++) {
        const yaml_value *name = list_item(field, i).value;
        CLAB_TRY(yaml_expect(list_item(field, i), YAML_TEXT, error));
        CLAB_TRY(yaml_locate(
            name, clab_registry_find_narrowphase(registry, name->text, &found[i], error), error));
        for (size_t earlier = 0; earlier < i; earlier++)
            if (found[earlier] == found[i])
                return YAML_FAIL(name, error, "narrowphases: %s is listed twice", name->text);
    }
    return CLAB_OK;
}

static clab_status read_length(study *self, const yaml_field *fields, clab_error *error) {
    const yaml_value *duration = fields[FIELD_DURATION].value;
    if (duration && fields[FIELD_STEPS].value)
        return YAML_FAIL(duration, error, "give either steps or duration");
    CLAB_TRY(setting_read(fields[FIELD_DURATION], SETTING_DURATION, &self->duration, error));
    for (size_t i = 0; duration && i < self->dts.count; i++)
        if (self->duration < self->dts.items[i] || self->duration / self->dts.items[i] > MOST_STEPS)
            return YAML_FAIL(duration, error, "duration must be from 1 to %.0f steps", MOST_STEPS);
    return setting_read(fields[FIELD_STEPS], SETTING_STEPS, &self->steps, error);
}

static clab_status read_conditions(study *self, const yaml_field *fields, clab_error *error) {
    CLAB_TRY(setting_read_list(fields[FIELD_THREADS], SETTING_THREADS, &self->threads, error));
    CLAB_TRY(setting_read_list(fields[FIELD_DT], SETTING_DT, &self->dts, error));
    CLAB_TRY(
        setting_read_list(fields[FIELD_PRECISION], SETTING_PRECISION, &self->precisions, error));
    CLAB_TRY(setting_read_seeds(fields[FIELD_SEEDS], &self->seeds, error));
    CLAB_TRY(setting_read(fields[FIELD_REPEATS], SETTING_REPEATS, &self->repeats, error));
    return read_length(self, fields, error);
}

static clab_status read_limits(study *self, yaml_field map, clab_error *error) {
    static const char *const keys[] = {"seconds", "memory_mb", NULL};
    yaml_field fields[CLAB_COUNT_OF(keys)];
    CLAB_TRY(yaml_get_fields(map, keys, fields, error));
    CLAB_TRY(setting_read(fields[0], SETTING_SECONDS, &self->most_seconds, error));
    CLAB_TRY(setting_read(fields[1], SETTING_MEMORY, &self->most_memory_mb, error));
    if (self->most_memory_mb == 0)
        self->most_memory_mb = isolation_usual_memory_mb();
    return CLAB_OK;
}

/* `true`, or a map of the search's settings. */
static clab_status read_tuning(study *self, yaml_field field, clab_error *error) {
    static const char *const keys[] = {"trials", "seed", NULL};
    yaml_field fields[CLAB_COUNT_OF(keys)];
    self->tunes = field.value && field.value->kind == YAML_MAP;
    CLAB_TRY(
        yaml_get_fields(self->tunes ? field : (yaml_field){field.name, NULL}, keys, fields, error));
    if (!self->tunes)
        CLAB_TRY(yaml_get_boolean(field, &self->tunes, error));
    if (self->tunes && self->budgets.count == 0)
        return YAML_FAIL(field.value, error, "tune needs 'budgets', as in budgets: [0.2 ms]");
    CLAB_TRY(setting_read(fields[0], SETTING_TRIALS, &self->trials, error));
    return setting_read(fields[1], SETTING_SEARCH_SEED, &self->search_seed, error);
}

/* The scene that is named, or else the first ones that fit together. */
static clab_status choose_replayed(study *self, yaml_field field, clab_error *error) {
    CLAB_TRY(yaml_expect(field, YAML_TEXT, error));
    if (field.value && strcasecmp(field.value->text, "none") == 0)
        return CLAB_OK;
    const size_t most = field.value ? 1 : MOST_REPLAYED_SCENES;
    size_t chosen = 0, bodies = 0;
    for (size_t i = 0; i < self->scenes.count && chosen < most; i++) {
        study_scene *scene = &self->scenes.items[i];
        scene->replayed = bodies + scene->bodies <= MOST_REPLAYED_BODIES &&
                          (!field.value || strcasecmp(scene->name, field.value->text) == 0);
        chosen += scene->replayed;
        bodies += scene->replayed ? scene->bodies : 0;
    }
    if (field.value && chosen == 0)
        return YAML_FAIL(
            field.value, error,
            "replay must be 'none', or a scene of up to %d bodies as --dry-run names it",
            MOST_REPLAYED_BODIES);
    return CLAB_OK;
}

static clab_status read_history(study *self, yaml_field field, clab_registry *registry,
                                clab_error *error) {
    clab_solver_config *history = &self->convergence.history;
    if (!field.value)
        return clab_registry_find_solver(registry, "si", history, error);
    CLAB_TRY(yaml_expect(field, YAML_TEXT, error));
    clab_status status = peers_find_solver(registry, field.value->text, history, error);
    if (status == CLAB_OK)
        status = clab_solver_require(history, CLAB_STEPS_SCENES, error);
    if (status == CLAB_OK)
        status = clab_refuse_engine(history, "step up to a frozen problem", error);
    return yaml_locate(field.value, status, error);
}

static clab_status read_convergence(study *self, const yaml_field *outer, clab_registry *registry,
                                    clab_error *error) {
    enum { PROBLEMS, SOLVERS, AT, HISTORY, TOLERANCE, MAX_ITERATIONS };
    static const char *const keys[] = {"problems",  "solvers",        "at", "history",
                                       "tolerance", "max_iterations", NULL};
    yaml_field fields[CLAB_COUNT_OF(keys)];
    study_convergence *part = &self->convergence;
    CLAB_TRY(yaml_get_fields(outer[FIELD_CONVERGE], keys, fields, error));
    const yaml_field problems = fields[PROBLEMS].value ? fields[PROBLEMS] : outer[FIELD_SCENES];
    const yaml_field solvers = fields[SOLVERS].value ? fields[SOLVERS] : outer[FIELD_SOLVERS];
    if (!problems.value || !solvers.value)
        return YAML_FAIL(outer[FIELD_CONVERGE].value, error, "converge needs '%s'",
                         problems.value ? "solvers" : "problems");
    CLAB_TRY(setting_read_list(fields[AT], SETTING_AT, &part->at, error));
    CLAB_TRY(setting_read(fields[TOLERANCE], SETTING_TOLERANCE, &part->tolerance, error));
    CLAB_TRY(
        setting_read(fields[MAX_ITERATIONS], SETTING_MAX_ITERATIONS, &part->max_iterations, error));
    CLAB_TRY(read_history(self, fields[HISTORY], registry, error));
    CLAB_TRY(
        entries_read_solvers(self, solvers, registry, CLAB_SOLVES_PROBLEMS, &part->solvers, error));
    return entries_read_scenes(self, problems, true, &part->problems, error);
}

static clab_status read_stepping(study *self, const yaml_field *fields, clab_registry *registry,
                                 clab_error *error) {
    if (!fields[FIELD_SOLVERS].value)
        return YAML_FAIL(fields[FIELD_SCENES].value, error, "the study needs 'solvers' for these");
    CLAB_TRY(entries_read_solvers(self, fields[FIELD_SOLVERS], registry, CLAB_STEPS_SCENES,
                                  &self->solvers, error));
    return entries_read_scenes(self, fields[FIELD_SCENES], false, &self->scenes, error);
}

/* Scenes come last, since opening them takes the longest. */
static clab_status read_root(study *self, const yaml_value *root, clab_registry *registry,
                             clab_error *error) {
    yaml_field fields[FIELD_COUNT];
    CLAB_TRY(yaml_check_format(root, STUDY_FORMAT, error));
    if (root->kind == YAML_MAP && yaml_peek_field(root, "bodies").value)
        return YAML_FAIL(root, error,
                         "this is a scene, not a study; list it under 'scenes' in one");
    CLAB_TRY(yaml_get_fields((yaml_field){"a study", root}, KEYS, fields, error));
    if (!fields[FIELD_SCENES].value && !fields[FIELD_CONVERGE].value)
        return YAML_FAIL(root, error, "a study needs 'scenes', 'converge' or both");
    CLAB_TRY(read_words(self, fields, error));
    CLAB_TRY(read_conditions(self, fields, error));
    CLAB_TRY(read_limits(self, fields[FIELD_LIMITS], error));
    CLAB_TRY(read_narrowphases(self, fields[FIELD_NARROWPHASES], registry, error));
    CLAB_TRY(setting_read_budgets(self, fields[FIELD_BUDGETS], registry, error));
    CLAB_TRY(read_tuning(self, fields[FIELD_TUNE], error));
    if (fields[FIELD_SCENES].value)
        CLAB_TRY(read_stepping(self, fields, registry, error));
    if (fields[FIELD_CONVERGE].value)
        CLAB_TRY(read_convergence(self, fields, registry, error));
    return choose_replayed(self, fields[FIELD_REPLAY], error);
}

clab_status study_read(study *self, const char *path, clab_registry *registry, clab_error *error) {
    *self = (study){.skipped = json_array(), .kept = json_array()};
    const char *slash = strrchr(path, '/');
    self->path = study_keep(self, path);
    self->folder =
        study_keep(self, plain_format("%.*s", slash ? (int)(slash - path) + 1 : 0, path).text);
    yaml_file file;
    CLAB_TRY(yaml_file_read(path, NULL, &file, error));
    const clab_status status = read_root(self, file.root, registry, error);
    yaml_file_close(&file);
    return status;
}

void study_close(study *self) {
    void *const lists[] = {self->scenes.items,
                           self->solvers.items,
                           self->budgets.items,
                           (void *)self->narrowphases.items,
                           self->threads.items,
                           self->dts.items,
                           self->precisions.items,
                           self->seeds.items,
                           self->convergence.problems.items,
                           self->convergence.solvers.items,
                           self->convergence.at.items};
    for (size_t i = 0; i < CLAB_COUNT_OF(lists); i++)
        clab_free(lists[i]);
    json_decref(self->skipped);
    json_decref(self->kept);
    *self = (study){0};
}
