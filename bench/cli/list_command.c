/* `list`: what can be chosen by name, from the descriptors. */
#include "base/fields.h"
#include "cases/cases.h"
#include "cli/arguments.h"
#include "cli/shipped_studies.h"
#include "common/memory.h"
#include "common/text.h"
#include "metrics/figures.h"
#include "plugins/peers.h"
#include "tune/space.h"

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
    return json_string(space_value_text(parameter, value).text);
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

/* Each of these adds its entries to the array, and prints them. */
typedef void lister(invocation *call, json_t *entries);

static json_t *add_entry(invocation *call, json_t *entries, const char *name, const char *summary,
                         const char *remark) {
    json_t *entry = json_pack("{ss ss? s[]}", "name", name, "summary", summary, "parameters");
    json_array_append_new(entries, entry);
    fprintf(call->view.terminal.stream, "\n  %s: %s%s\n", name, summary ? summary : "", remark);
    return entry;
}

/* Marks a parameter that a budget sets or `tune` searches. */
static void describe_tuning(json_t *described, const clab_solver *solver, int index) {
    const bool is_work = index == clab_solver_work(solver);
    if (is_work)
        json_object_set_new(described, "tuned", json_string("work"));
    for (size_t i = 0; clab_solver_tunable(solver, i); i++) {
        const clab_tunable *range = clab_solver_tunable(solver, i);
        if (clab_solver_parameter(solver, range->parameter) != index)
            continue;
        json_object_set_new(described, "tunable",
                            json_pack("{sf sf ss}", "low", range->low, "high", range->high, "scale",
                                      range->scale == CLAB_SCALE_LOG ? "log" : "linear"));
        if (!is_work)
            json_object_set_new(described, "tuned",
                                json_object_get(described, "minimum")
                                    ? json_sprintf("tuned %g to %g", range->low, range->high)
                                    : json_string("tuned"));
    }
}

/* Those of a scene have their own defaults, and no `solver`. */
static void add_parameters(view *out, json_t *entry, const clab_parameter *parameters, size_t count,
                           const clab_solver_config *solver) {
    text_table table = table_start(&out->memory);
    table.indent = 4;
    for (size_t i = 0; i < count; i++) {
        const double value = solver ? solver->values[i] : parameters[i].default_value;
        json_t *described = describe_parameter(&parameters[i], value);
        json_array_append_new(json_object_get(entry, "parameters"), described);
        if (solver)
            describe_tuning(described, solver->solver, (int)i);
        table_row(&table);
        table_text(
            &table, "",
            plain_format("%s=%s", parameters[i].name, space_value_text(&parameters[i], value).text)
                .text);
        table_text(&table, "", help_range(&parameters[i]).text);
        table_text(&table, "", field_text(described, "tuned"));
        table_text(&table, "", field_text(described, "help"));
    }
    table_print(out->terminal.stream, &table);
}

static void list_scenes(invocation *call, json_t *entries) {
    scene_description scene;
    for (size_t i = 0; scenario_describe(i, &scene); i++) {
        json_t *entry = add_entry(call, entries, scene.name, scene.summary,
                                  plain_format(" (probes %s)", scene.probes).text);
        add_parameters(&call->view, entry, scene.parameters, scene.parameter_count, NULL);
        json_object_set_new(entry, "probes", json_string(scene.probes));
    }
}

/* The registry has checked every preset, so configuring one cannot fail. */
static void list_solvers(invocation *call, json_t *entries) {
    const clab_solver *solver = NULL;
    for (size_t i = 0; (solver = clab_registry_solver(call->registry, i)); i++) {
        clab_solver_config config;
        (void)clab_solver_configure(solver, NULL, &config, NULL);
        const clab_solver *base = config.solver;
        const int work = clab_solver_work(solver);
        json_t *entry = add_entry(call, entries, solver->name, solver->summary, "");
        add_parameters(&call->view, entry, base->parameters, base->parameter_count, &config);
        json_object_update_new(
            entry, json_pack("{sb sb ss?}", "engine", clab_solver_engine(solver) != NULL, "steps",
                             base->step != NULL, "work",
                             work == CLAB_NO_PARAMETER ? NULL : base->parameters[work].name));
    }
}

static void list_narrowphases(invocation *call, json_t *entries) {
    const clab_narrowphase *each = NULL;
    for (size_t i = 0; (each = clab_registry_narrowphase(call->registry, i)); i++)
        add_entry(call, entries, each->name, each->summary, "");
}

static void list_cases(invocation *call, json_t *entries) {
    const physics_case *each = NULL;
    for (size_t i = 0; (each = case_at(i)); i++)
        json_object_set_new(add_entry(call, entries, each->name, each->shows, ""), "steps",
                            json_integer(case_steps(each)));
}

static void list_studies(invocation *call, json_t *entries) {
    FOR_EACH(const shipped_study, each, shipped_studies(&call->view.memory)) {
        const plain_text file = plain_line(each->path);
        json_t *entry =
            add_entry(call, entries, plain_line(each->name).text, shipped_study_title(each).text,
                      plain_format("\n    %s", file.text).text);
        json_object_set_new(entry, "file", json_string(file.text));
    }
}

static void list_figures(invocation *call, json_t *entries) {
    const figure *each = NULL;
    for (size_t i = 0; (each = figure_at(i)); i++) {
        json_t *entry = add_entry(call, entries, each->key, each->meaning,
                                  each->unit[0] ? plain_format(" (%s)", each->unit).text : "");
        json_object_update_new(
            entry, json_pack("{ss sb}", "unit", each->unit, "ranks", each->traits & FIGURE_ERROR));
    }
}

static const struct {
    const char *name, *heading;
    lister *add_entries;
} LISTINGS[] = {{"scenes", "Scenes", list_scenes},
                {"solvers", "Solvers", list_solvers},
                {"narrowphases", "Narrowphases", list_narrowphases},
                {"studies", "Studies", list_studies},
                {"figures", "Figures", list_figures},
                {"cases", "Cases", list_cases}};

static const char *listing_name_at(const void *unused, size_t index) {
    (void)unused;
    return index < CLAB_COUNT_OF(LISTINGS) ? LISTINGS[index].name : NULL;
}

/* Those that cannot be loaded are listed apart, so that every entry of "solvers" can be used. */
static void load_peers(clab_registry *registry, json_t *missing) {
    clab_error error;
    for (size_t i = 0; peer_name(i); i++)
        if (peer_load(registry, i, &error) != CLAB_OK)
            json_array_append_new(missing, json_pack("{ss ss}", "name", peer_name(i), "reason",
                                                     plain_line(error.message).text));
}

clab_status list_execute(invocation *call, clab_error *error) {
    const bool all = call->arguments->operand_count == 0;
    size_t chosen = 0;
    if (!all)
        CLAB_TRY(clab_find_name("list", call->arguments->operands[0], listing_name_at, NULL,
                                &chosen, error));
    json_t *missing = call->rows;
    if (all || LISTINGS[chosen].add_entries == list_solvers)
        load_peers(call->registry, missing);
    call->document = json_object();
    for (size_t i = 0; i < CLAB_COUNT_OF(LISTINGS); i++)
        if (all || i == chosen) {
            json_t *entries = json_array();
            view_say(&call->view, VIEW_TEXT, "%s", LISTINGS[i].heading);
            LISTINGS[i].add_entries(call, entries);
            json_object_set_new(call->document, LISTINGS[i].name, entries);
        }
    if (json_array_size(missing) > 0) {
        json_object_set(call->document, "missing_peers", missing);
        view_say(&call->view, VIEW_TEXT, "Missing peers");
    }
    for (size_t i = 0; i < json_array_size(missing); i++)
        view_say(&call->view, VIEW_LITERAL, "%s", field_text(json_array_get(missing, i), "reason"));
    return CLAB_OK;
}
