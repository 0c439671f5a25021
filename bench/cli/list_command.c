/* `list`: what can be chosen by name, from the descriptors. */
#include "base/fields.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/shipped_studies.h"
#include "common/memory.h"
#include "common/parameters.h"
#include "common/text.h"
#include "instrumentation.h"
#include "metrics/figures.h"
#include "plugins/peers.h"
#include "scenes/scenario.h"

#include <string.h>

static const char *const TYPE_NAMES[] = {[CLAB_PARAMETER_REAL] = "real",
                                         [CLAB_PARAMETER_INTEGER] = "integer",
                                         [CLAB_PARAMETER_BOOLEAN] = "boolean",
                                         [CLAB_PARAMETER_CHOICE] = "choice"};

static json_t *choices_of(const clab_parameter *parameter) {
    json_t *choices = json_array();
    for (const char *choice = parameter->choices; *choice;) {
        const size_t length = strcspn(choice, "|");
        json_array_append_new(choices, json_stringn(choice, length));
        choice += length + (choice[length] != '\0');
    }
    return choices;
}

static json_t *value_of(const clab_parameter *parameter, double value) {
    if (parameter->type == CLAB_PARAMETER_REAL)
        return field_from_number(value);
    if (parameter->type == CLAB_PARAMETER_INTEGER)
        return json_integer((json_int_t)value);
    if (parameter->type == CLAB_PARAMETER_BOOLEAN)
        return json_boolean(value != 0);
    plain_text choice;
    clab_parameter_format(parameter, value, choice.text, sizeof choice.text);
    return json_string(choice.text);
}

static json_t *describe_parameter(const clab_parameter *parameter, double default_value) {
    json_t *described =
        json_pack("{ss ss so ss ss?}", "name", parameter->name, "type", TYPE_NAMES[parameter->type],
                  "default", value_of(parameter, default_value), "range",
                  help_range(parameter).text, "help", parameter->help);
    if (parameter->type == CLAB_PARAMETER_CHOICE) {
        json_object_set_new(described, "choices", choices_of(parameter));
    } else if (parameter->type != CLAB_PARAMETER_BOOLEAN) {
        json_object_set_new(described, "minimum", value_of(parameter, parameter->minimum));
        json_object_set_new(described, "maximum", value_of(parameter, parameter->maximum));
    }
    return described;
}

static json_t *describe_entry(const char *name, const char *summary, const clab_parameter *table,
                              size_t count, const double *defaults) {
    json_t *parameters = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(parameters, describe_parameter(&table[i], defaults[i]));
    return json_pack("{ss ss? so}", "name", name, "summary", summary, "parameters", parameters);
}

/* Each of these gives entry `index` of its kind, or NULL past the last. */

static json_t *scene_at(const clab_registry *unused, size_t index) {
    (void)unused;
    scene_description scene;
    double defaults[CLAB_MAX_PARAMETERS];
    if (!scenario_describe(index, &scene))
        return NULL;
    clab_parameters_default(scene.parameters, scene.parameter_count, defaults);
    json_t *entry = describe_entry(scene.name, scene.summary, scene.parameters,
                                   scene.parameter_count, defaults);
    json_object_set_new(entry, "probes", json_string(scene.probes));
    return entry;
}

/* Marks each parameter that a budget sets or `tune` searches. */
static void describe_tuning(json_t *entry, const clab_solver *solver) {
    const json_t *parameters = json_object_get(entry, "parameters");
    json_t *work = json_array_get(parameters, (size_t)clab_solver_work(solver));
    json_object_set_new(entry, "work", json_pack("O?", json_object_get(work, "name")));
    json_object_set_new(work, "tuned", json_string("work"));
    for (size_t i = 0; clab_solver_tunable(solver, i); i++) {
        const clab_tunable *range = clab_solver_tunable(solver, i);
        json_t *parameter =
            json_array_get(parameters, (size_t)clab_solver_parameter(solver, range->parameter));
        json_object_set_new(parameter, "tunable",
                            json_pack("{sf sf ss}", "low", range->low, "high", range->high, "scale",
                                      range->scale == CLAB_SCALE_LOG ? "log" : "linear"));
        if (parameter != work)
            json_object_set_new(parameter, "tuned",
                                json_object_get(parameter, "minimum")
                                    ? json_sprintf("tuned %g to %g", range->low, range->high)
                                    : json_string("tuned"));
    }
}

/* The registry has checked every preset, so configuring one cannot fail. */
static json_t *solver_at(const clab_registry *registry, size_t index) {
    const clab_solver *solver = clab_registry_solver(registry, index);
    clab_solver_config config;
    if (!solver || clab_solver_configure(solver, NULL, &config, NULL) != CLAB_OK)
        return NULL;
    json_t *entry = describe_entry(solver->name, solver->summary, config.solver->parameters,
                                   config.solver->parameter_count, config.values);
    json_object_set_new(entry, "engine", json_boolean(clab_solver_engine(solver)));
    json_object_set_new(entry, "steps", json_boolean(config.solver->step));
    describe_tuning(entry, solver);
    return entry;
}

static json_t *narrowphase_at(const clab_registry *registry, size_t index) {
    const clab_narrowphase *narrowphase = clab_registry_narrowphase(registry, index);
    return narrowphase ? describe_entry(narrowphase->name, narrowphase->summary, NULL, 0, NULL)
                       : NULL;
}

static json_t *study_at(const clab_registry *unused, size_t index) {
    (void)unused;
    shipped_study study;
    if (!shipped_studies_describe(index, &study))
        return NULL;
    json_t *entry = describe_entry(study.name.text, study.title.text, NULL, 0, NULL);
    json_object_set_new(entry, "file", json_string(plain_line(study.path.text).text));
    return entry;
}

static json_t *figure_entry_at(const clab_registry *unused, size_t index) {
    (void)unused;
    const figure *shown = figure_at(index);
    if (!shown)
        return NULL;
    json_t *entry = describe_entry(shown->key, shown->meaning, NULL, 0, NULL);
    json_object_update_new(
        entry, json_pack("{ss sb}", "unit", shown->unit, "ranks", shown->traits & FIGURE_ERROR));
    return entry;
}

static const struct listing {
    const char *name, *heading;
    json_t *(*entry_at)(const clab_registry *registry, size_t index);
} LISTINGS[] = {{"scenes", "Scenes", scene_at},
                {"solvers", "Solvers", solver_at},
                {"narrowphases", "Narrowphases", narrowphase_at},
                {"studies", "Studies", study_at},
                {"figures", "Figures", figure_entry_at}};

static const char *listing_name_at(const void *unused, size_t index) {
    (void)unused;
    return index < CLAB_COUNT_OF(LISTINGS) ? LISTINGS[index].name : NULL;
}

static json_t *entries_of(const struct listing *listing, const clab_registry *registry) {
    json_t *entries = json_array();
    for (json_t *entry; (entry = listing->entry_at(registry, json_array_size(entries)));)
        json_array_append_new(entries, entry);
    return entries;
}

/* Those that cannot be loaded are listed apart, so that every entry of "solvers" can be used. */
static void load_peers(clab_registry *registry, json_t *missing) {
    for (size_t i = 0; peer_name(i); i++) {
        clab_error error;
        if (peer_load(registry, i, &error) != CLAB_OK)
            json_array_append_new(missing, json_pack("{ss ss}", "name", peer_name(i), "reason",
                                                     plain_line(error.message).text));
    }
}

/* The default as it would be typed. */
static plain_text setting_of(const json_t *parameter) {
    const json_t *value = json_object_get(parameter, "default");
    char number[CLAB_NUMBER_SIZE];
    const char *text = json_string_value(value);
    if (json_is_number(value))
        text = clab_format_number(json_number_value(value), number);
    if (json_is_boolean(value))
        text = json_is_true(value) ? "true" : "false";
    return plain_format("%s=%s", field_text(parameter, "name"), text ? text : "");
}

static void show_entry(view *out, const json_t *entry) {
    FILE *stream = out->terminal.stream;
    const json_t *parameters = json_object_get(entry, "parameters");
    text_table table = table_start(&out->memory);
    table.indent = 4;
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *parameter = json_array_get(parameters, i);
        table_row(&table);
        table_text(&table, "", setting_of(parameter).text);
        table_text(&table, "", field_text(parameter, "range"));
        table_text(&table, "", field_text(parameter, "tuned"));
        table_text(&table, "", field_text(parameter, "help"));
    }
    fprintf(stream, "\n  %s: %s", field_text(entry, "name"), field_text(entry, "summary"));
    if (field_text(entry, "unit")[0])
        fprintf(stream, " (%s)", field_text(entry, "unit"));
    if (json_object_get(entry, "probes"))
        fprintf(stream, " (probes %s)", field_text(entry, "probes"));
    if (json_object_get(entry, "file"))
        fprintf(stream, "\n    %s", field_text(entry, "file"));
    fputc('\n', stream);
    table_print(stream, &table);
}

static void show(view *out, const json_t *document) {
    for (size_t i = 0; i < CLAB_COUNT_OF(LISTINGS); i++) {
        const json_t *entries = json_object_get(document, LISTINGS[i].name);
        if (entries)
            view_say(out, VIEW_TEXT, "%s", LISTINGS[i].heading);
        for (size_t k = 0; k < json_array_size(entries); k++)
            show_entry(out, json_array_get(entries, k));
    }
    const json_t *missing = json_object_get(document, "missing_peers");
    if (missing)
        view_say(out, VIEW_TEXT, "Missing peers");
    for (size_t i = 0; i < json_array_size(missing); i++)
        view_say(out, VIEW_LITERAL, "%s", field_text(json_array_get(missing, i), "reason"));
}

clab_status list_execute(invocation *call, json_t **document, clab_error *error) {
    const bool all = call->arguments->operand_count == 0;
    size_t chosen = 0;
    if (!all)
        CLAB_TRY(clab_find_name("list", call->arguments->operands[0], listing_name_at, NULL,
                                &chosen, error));
    json_t *missing = json_array();
    if (all || LISTINGS[chosen].entry_at == solver_at)
        load_peers(call->registry, missing);
    *document = json_object();
    for (size_t i = 0; i < CLAB_COUNT_OF(LISTINGS); i++)
        if (all || i == chosen)
            json_object_set_new(*document, LISTINGS[i].name,
                                entries_of(&LISTINGS[i], call->registry));
    if (json_array_size(missing) > 0)
        json_object_set(*document, "missing_peers", missing);
    json_decref(missing);
    show(&call->view, *document);
    return CLAB_OK;
}
