/* The keys of a study file, and their defaults. */
#include "study/study.h"

#include "common/memory.h"
#include "common/text.h"
#include "formats/report_folder.h"
#include "formats/yaml_file.h"
#include "instrumentation.h"
#include "plugins/peers.h"
#include "results/results.h"
#include "run/conditions.h"
#include "run/frozen.h"
#include "run/isolate.h"
#include "run/step_range.h"
#include "study/entries.h"
#include "tune/tuning.h"

#include <string.h>
#include <strings.h>

/* Over all the scenes that a study replays. Their files then take a few MB at most. */
enum { MOST_REPLAYED_SCENES = 8, MOST_REPLAYED_BODIES = 2000 };

static const char *const KEYS[] = {"format",       "name",    "about",    "scenes",    "solvers",
                                   "narrowphases", "threads", "dt",       "precision", "seeds",
                                   "repeats",      "steps",   "duration", "budgets",   "tune",
                                   "rank_by",      "replay",  "limits",   "converge",  NULL};

/* The rules of a number, which has the name of its key. */
#define WHOLE(fallback, minimum, maximum)                                                          \
    ((clab_parameter){NULL, CLAB_PARAMETER_INTEGER, fallback, minimum, maximum, NULL, NULL})
#define REAL(fallback, minimum, maximum)                                                           \
    ((clab_parameter){NULL, CLAB_PARAMETER_REAL, fallback, minimum, maximum, NULL, NULL})

static const clab_parameter PRECISION = {NULL,     CLAB_PARAMETER_CHOICE, CLAB_F32, 0, 0, NULL,
                                         "f32|f64"};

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

/* `key` is one of KEYS. */
static yaml_field field_of(const yaml_field *fields, const char *key) {
    while (!same_text(fields->name, key))
        fields++;
    return *fields;
}

/* A key that was not given has the default. */
static clab_status read_number(yaml_field field, clab_parameter rules, double *value,
                               clab_error *error) {
    rules.name = field.name;
    *value = rules.default_value;
    return read_parameter(field, &rules, value, error);
}

static clab_status fail_repeated(yaml_field item, clab_error *error) {
    return YAML_FAIL(item.value, error, "%s: %.80s is listed twice", item.name, item.value->text);
}

/* One value or a list, without repeats. */
static clab_status read_numbers(study *self, yaml_field field, clab_parameter rules,
                                study_numbers *numbers, clab_error *error) {
    CLAB_TRY(list_check(field, error));
    numbers->count = field.value ? list_length(field) : 1;
    numbers->items = arena_take(self->memory, numbers->count * sizeof(double));
    numbers->items[0] = rules.default_value;
    /* Backwards, so that in [0,01] the decimal comma gets the blame, and not the 0. */
    for (size_t i = list_length(field); i-- > 0;) {
        CLAB_TRY(read_number(list_item(field, i), rules, &numbers->items[i], error));
        for (size_t later = i + 1; later < numbers->count; later++)
            if (numbers->items[later] == numbers->items[i])
                return fail_repeated(list_item(field, later), error);
    }
    return CLAB_OK;
}

/* A list of seeds, or their number. */
static clab_status read_seeds(study *self, yaml_field field, clab_error *error) {
    if (field.value && field.value->kind == YAML_LIST)
        return read_numbers(self, field, WHOLE(1, 0, UINT32_MAX), &self->seeds, error);
    double count = 0;
    CLAB_TRY(read_number(field, WHOLE(1, 1, STUDY_MOST_ENTRIES), &count, error));
    self->seeds =
        (study_numbers){arena_take(self->memory, (size_t)count * sizeof(double)), (size_t)count};
    for (size_t i = 0; i < self->seeds.count; i++)
        self->seeds.items[i] = (double)i + 1;
    return CLAB_OK;
}

static clab_status read_words(study *self, const yaml_field *fields, clab_error *error) {
    const yaml_field name = field_of(fields, "name"), about = field_of(fields, "about"),
                     rank_by = field_of(fields, "rank_by");
    CLAB_TRY(yaml_expect(name, YAML_TEXT, error));
    CLAB_TRY(yaml_expect(about, YAML_TEXT, error));
    CLAB_TRY(yaml_expect(rank_by, YAML_TEXT, error));
    self->name = arena_format(self->memory, "%s",
                              name.value ? plain_line(name.value->text).text
                                         : report_scene_stem(self->path).text);
    self->about =
        about.value ? arena_format(self->memory, "%s", plain_line(about.value->text).text) : NULL;
    return rank_by.value
               ? yaml_locate(rank_by.value,
                             figure_find_error(rank_by.value->text, &self->rank_by, error), error)
               : CLAB_OK;
}

static clab_status read_narrowphases(study *self, yaml_field field, const clab_registry *registry,
                                     clab_error *error) {
    const clab_narrowphase *found = NULL;
    CLAB_TRY(list_check(field, error));
    CLAB_TRY(clab_registry_find_narrowphase(registry, "sat", &found, error));
    if (!field.value)
        list_add(&self->narrowphases, found);
    for (size_t i = 0; i < list_length(field); i++) {
        const yaml_field name = list_item(field, i);
        CLAB_TRY(yaml_expect(name, YAML_TEXT, error));
        CLAB_TRY(yaml_locate(
            name.value, clab_registry_find_narrowphase(registry, name.value->text, &found, error),
            error));
        FOR_EACH(const clab_narrowphase, earlier, self->narrowphases)
            if (earlier == found)
                return fail_repeated(name, error);
        list_add(&self->narrowphases, found);
    }
    return CLAB_OK;
}

static plain_text budget_name(const step_budget *time, const char *text) {
    char number[CLAB_NUMBER_SIZE];
    if (time->ms > 0)
        return plain_format("%s ms", clab_format_number(time->ms, number));
    const clab_solver *solver = time->reference.solver;
    const sweep table = {.table = solver->parameters, .table_size = solver->parameter_count};
    double given[CLAB_MAX_PARAMETERS];
    return plain_format(
        "time of %s",
        sweep_respell(&table, time->reference.name, space_parameters_of(text), given).text);
}

/* Times in ms, with or without the unit, and solvers whose step sets the time. */
static clab_status read_budgets(study *self, yaml_field field, clab_registry *registry,
                                clab_error *error) {
    CLAB_TRY(list_check(field, error));
    for (size_t i = 0; i < list_length(field);) {
        const yaml_field item = list_item(field, i);
        study_budget *budget = LIST_NEW(&self->budgets, study_budget);
        plain_text text;
        CLAB_TRY(yaml_expect(item, YAML_TEXT, error));
        CLAB_TRY(list_next_spec(field, &i, &text, error));
        CLAB_TRY(
            yaml_locate(item.value, budget_read(text.text, registry, &budget->time, error), error));
        budget->name = arena_format(self->memory, "%s", budget_name(&budget->time, text.text).text);
        FOR_EACH(const study_budget, earlier, self->budgets)
            if (earlier != budget && same_text(earlier->name, budget->name))
                return fail_repeated(item, error);
    }
    return CLAB_OK;
}

static clab_status read_length(study *self, const yaml_field *fields, clab_error *error) {
    const yaml_value *duration = field_of(fields, "duration").value;
    if (duration && field_of(fields, "steps").value)
        return YAML_FAIL(duration, error, "give either steps or duration");
    CLAB_TRY(read_number(field_of(fields, "duration"), REAL(0, LEAST_DT, MOST_STEPS),
                         &self->duration, error));
    for (size_t i = 0; duration && i < self->dts.count; i++)
        if (self->duration < self->dts.items[i] || self->duration / self->dts.items[i] > MOST_STEPS)
            return YAML_FAIL(duration, error, "duration must be from 1 to %.0f steps", MOST_STEPS);
    return read_number(field_of(fields, "steps"), WHOLE(600, 1, MOST_STEPS), &self->steps, error);
}

static clab_status read_conditions(study *self, const yaml_field *fields, clab_error *error) {
    CLAB_TRY(read_numbers(self, field_of(fields, "threads"), WHOLE(1, 1, CLAB_MAX_THREADS),
                          &self->threads, error));
    CLAB_TRY(read_numbers(self, field_of(fields, "dt"), REAL(1.0 / 60, LEAST_DT, MOST_DT),
                          &self->dts, error));
    CLAB_TRY(
        read_numbers(self, field_of(fields, "precision"), PRECISION, &self->precisions, error));
    CLAB_TRY(read_seeds(self, field_of(fields, "seeds"), error));
    CLAB_TRY(read_number(field_of(fields, "repeats"), WHOLE(1, 1, STUDY_MOST_ENTRIES),
                         &self->repeats, error));
    return read_length(self, fields, error);
}

static clab_status read_limits(study *self, yaml_field map, clab_error *error) {
    static const char *const keys[] = {"seconds", "memory_mb", NULL};
    yaml_field fields[CLAB_COUNT_OF(keys)];
    CLAB_TRY(yaml_get_fields(map, keys, fields, error));
    CLAB_TRY(read_number(fields[0], REAL(600, 1e-3, 1e7), &self->most_seconds, error));
    return read_number(fields[1], REAL(isolation_usual_memory_mb(), 1, 1e9), &self->most_memory_mb,
                       error);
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
    CLAB_TRY(read_number(fields[0], WHOLE(TUNING_USUAL_TRIALS, 1, TUNING_MOST_TRIALS),
                         &self->trials, error));
    return read_number(fields[1], WHOLE(1, 0, UINT32_MAX), &self->search_seed, error);
}

/* The scene that is named, or else the first ones that fit together. */
static clab_status choose_replayed(study *self, yaml_field field, clab_error *error) {
    CLAB_TRY(yaml_expect(field, YAML_TEXT, error));
    if (field.value && strcasecmp(field.value->text, "none") == 0)
        return CLAB_OK;
    const size_t most = field.value ? 1 : MOST_REPLAYED_SCENES;
    size_t chosen = 0, bodies = 0;
    for (size_t i = 0; i < self->scenes.count && chosen < most; i++) {
        study_scene *scene = self->scenes.items[i];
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

/* A list, or a range as --at takes it. */
static clab_status read_steps(study *self, yaml_field field, study_numbers *steps,
                              clab_error *error) {
    if (!field.value || field.value->kind != YAML_TEXT || !strchr(field.value->text, ':'))
        return read_numbers(self, field, WHOLE(30, 1, MOST_STEPS), steps, error);
    step_range range;
    CLAB_TRY(yaml_locate(field.value,
                         step_range_parse(field.name, field.value->text, &range, error), error));
    steps->count = step_range_count(range);
    CLAB_TRY(yaml_locate(field.value, study_check_runs((double)steps->count, error), error));
    steps->items = arena_take(self->memory, steps->count * sizeof(double));
    for (size_t i = 0; i < steps->count; i++)
        steps->items[i] = (double)(range.first + (long)i * range.stride);
    return CLAB_OK;
}

static clab_status read_convergence(study *self, const yaml_field *outer, clab_registry *registry,
                                    clab_error *error) {
    enum { PROBLEMS, SOLVERS, AT, HISTORY, TOLERANCE, MAX_ITERATIONS, SECONDS, MEASURE, PUSH_OUT };
    static const char *const keys[] = {
        "problems",       "solvers", "at",      "history",  "tolerance",
        "max_iterations", "seconds", "measure", "push_out", NULL};
    yaml_field fields[CLAB_COUNT_OF(keys)];
    study_convergence *part = &self->convergence;
    CLAB_TRY(yaml_get_fields(field_of(outer, "converge"), keys, fields, error));
    const yaml_field problems =
        fields[PROBLEMS].value ? fields[PROBLEMS] : field_of(outer, "scenes");
    const yaml_field solvers = fields[SOLVERS].value ? fields[SOLVERS] : field_of(outer, "solvers");
    if (!problems.value || !solvers.value)
        return YAML_FAIL(field_of(outer, "converge").value, error, "converge needs '%s'",
                         problems.value ? "solvers" : "problems");
    CLAB_TRY(read_steps(self, fields[AT], &part->at, error));
    CLAB_TRY(
        read_number(fields[TOLERANCE], REAL(1e-8, 0, MOST_TOLERANCE), &part->tolerance, error));
    CLAB_TRY(
        read_number(fields[SECONDS], REAL(0, LEAST_SECONDS, MOST_SECONDS), &part->seconds, error));
    CLAB_TRY(
        read_number(fields[MEASURE],
                    (clab_parameter){.type = CLAB_PARAMETER_CHOICE, .choices = FROZEN_MEASURES},
                    &part->measure, error));
    CLAB_TRY(read_number(fields[PUSH_OUT],
                         (clab_parameter){.type = CLAB_PARAMETER_BOOLEAN, .maximum = 1},
                         &part->push_out, error));
    CLAB_TRY(read_number(fields[MAX_ITERATIONS],
                         WHOLE(part->seconds > 0 ? ENDLESS_ITERATIONS : 10000, 1, MOST_ITERATIONS),
                         &part->max_iterations, error));
    CLAB_TRY(read_history(self, fields[HISTORY], registry, error));
    CLAB_TRY(
        entries_read_solvers(self, solvers, registry, CLAB_SOLVES_PROBLEMS, &part->solvers, error));
    return entries_read_scenes(self, problems, true, &part->problems, error);
}

static void suit_spaces(study *self) {
    uint64_t demands = 0;
    FOR_EACH(const study_scene, scene, self->scenes)
        demands |= scene->demands;
    FOR_EACH(study_solver, solver, self->solvers)
        space_suit_scenes(&solver->space, demands);
}

/* Scenes come last, since opening them takes the longest. */
static clab_status read_root(study *self, const yaml_value *root, clab_registry *registry,
                             clab_error *error) {
    yaml_field fields[CLAB_COUNT_OF(KEYS)];
    CLAB_TRY(yaml_check_format(root, STUDY_FORMAT, error));
    if (root->kind == YAML_MAP && yaml_peek_field(root, "bodies").value)
        return YAML_FAIL(root, error,
                         "this is a scene, not a study; list it under 'scenes' in one");
    CLAB_TRY(yaml_get_fields((yaml_field){"a study", root}, KEYS, fields, error));
    const yaml_field scenes = field_of(fields, "scenes"), solvers = field_of(fields, "solvers");
    if (!scenes.value && !field_of(fields, "converge").value)
        return YAML_FAIL(root, error, "a study needs 'scenes', 'converge' or both");
    CLAB_TRY(read_words(self, fields, error));
    CLAB_TRY(read_conditions(self, fields, error));
    CLAB_TRY(read_limits(self, field_of(fields, "limits"), error));
    CLAB_TRY(read_narrowphases(self, field_of(fields, "narrowphases"), registry, error));
    CLAB_TRY(read_budgets(self, field_of(fields, "budgets"), registry, error));
    CLAB_TRY(read_tuning(self, field_of(fields, "tune"), error));
    if (scenes.value && !solvers.value)
        return YAML_FAIL(scenes.value, error, "the study needs 'solvers' for these");
    if (scenes.value) {
        CLAB_TRY(entries_read_solvers(self, solvers, registry, CLAB_STEPS_SCENES, &self->solvers,
                                      error));
        CLAB_TRY(entries_read_scenes(self, scenes, false, &self->scenes, error));
        suit_spaces(self);
    }
    if (field_of(fields, "converge").value)
        CLAB_TRY(read_convergence(self, fields, registry, error));
    return choose_replayed(self, field_of(fields, "replay"), error);
}

clab_status study_read(study *self, const char *path, clab_registry *registry, arena *memory,
                       clab_error *error) {
    const list empty = {.memory = memory};
    const char *slash = strrchr(path, '/');
    *self = (study){memory, path,
                    arena_format(memory, "%.*s", slash ? (int)(slash - path) + 1 : 0, path),
                    .convergence = {.problems = empty, .solvers = empty}};
    self->scenes = self->solvers = self->budgets = self->narrowphases = self->skipped = empty;
    yaml_file file;
    CLAB_TRY(yaml_file_read(path, NULL, &file, error));
    const clab_status status = read_root(self, file.root, registry, error);
    yaml_file_close(&file);
    return status;
}
