/* `check`: the conformance cases, on any solver. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cases/cases.h"
#include "cli/settings.h"
#include "common/memory.h"
#include "tune/space.h"

static const struct {
    const char *name, *total_key;
} VERDICTS[] = {[CASE_PASSED] = {"pass", "passed"},
                [CASE_EXCUSED] = {"expected-failure", "expected_failures"},
                [CASE_FAILED] = {"fail", "failed"},
                [CASE_NOT_APPLICABLE] = {"not-applicable", "not_applicable"}};

typedef struct examination {
    invocation *call;
    list solvers; /* of named_solver */
    list cases;
    run_request request; /* for its options */
    text_table table;
    list remarks; /* of texts, on the cases that did not pass */
    json_int_t totals[CLAB_COUNT_OF(VERDICTS)];
} examination;

static clab_status add_named(examination *self, size_t index, clab_error *error) {
    const invocation *call = self->call;
    if (!same_text(arguments_text(call->arguments, FLAG_SOLVER, index), "all"))
        return settings_solver(call, FLAG_SOLVER, index, 0, LIST_NEW(&self->solvers, named_solver),
                               error);
    for (size_t i = 0; clab_registry_solver(call->registry, i); i++) {
        named_solver *added = LIST_NEW(&self->solvers, named_solver);
        CLAB_TRY(clab_solver_configure(clab_registry_solver(call->registry, i), NULL,
                                       &added->config, error));
        added->label = added->config.name;
    }
    return CLAB_OK;
}

static clab_status choose_cases(examination *self, clab_error *error) {
    const arguments *given = self->call->arguments;
    for (size_t i = 0; i < arguments_count(given, FLAG_CASE); i++) {
        const char *text = arguments_text(given, FLAG_CASE, i);
        const physics_case *found = NULL;
        CLAB_TRY(case_find(case_named_by(text) ? case_named_by(text) : text, &found, error));
        list_add(&self->cases, found);
    }
    for (size_t i = 0; !arguments_given(given, FLAG_CASE) && case_at(i); i++)
        list_add(&self->cases, case_at(i));
    return CLAB_OK;
}

/* The command that shows a failure. */
static plain_text way_to_see(const examination *self, const named_solver *who,
                             const physics_case *which) {
    plain_text words = case_steps(which) > 0
                           ? plain_format("render case:%s --steps %ld --show slip --out case.html",
                                          which->name, case_steps(which))
                           : plain_format("converge case:%s --at 1", which->name);
    for (size_t i = 0; i < arguments_count(self->call->arguments, FLAG_PLUGIN); i++)
        words = plain_format(
            "%s --plugin %s", words.text,
            plain_shell_word(arguments_text(self->call->arguments, FLAG_PLUGIN, i)).text);
    return plain_format("\n  see it: contactlab %s --solver %s", plain_line(words.text).text,
                        plain_line(plain_shell_word(who->label).text).text);
}

static void add_row(examination *self, const named_solver *who, const physics_case *which,
                    case_result result) {
    const char *verdict = VERDICTS[result.verdict].name;
    json_array_append_new(self->call->rows,
                          json_pack("{ss ss ss ss sf sf so ss ss ss?}", "solver",
                                    plain_line(space_spec(&who->config).text).text, "label",
                                    plain_line(who->label).text, "case", which->name, "shows",
                                    which->shows, "expected", which->expected, "tolerance",
                                    which->tolerance, "measured",
                                    field_from_number(result.measured), "unit", which->unit,
                                    "verdict", verdict, "reason", result.reason));
    table_row(&self->table);
    table_text(&self->table, "solver", who->label);
    table_text(&self->table, "case", which->name);
    table_number(&self->table, "expected", which->expected);
    table_number(&self->table, "tolerance", which->tolerance);
    table_number(&self->table, "measured", result.measured);
    table_text(&self->table, "unit", which->unit);
    table_text(&self->table, "verdict", verdict);
    const bool visible = result.verdict == CASE_FAILED && (which->scene || which->build);
    if (result.verdict != CASE_PASSED)
        list_add(&self->remarks,
                 arena_format(self->remarks.memory, "%s, %s: %s\n  case:   %s%s%s%s",
                              plain_line(who->label).text, which->name, verdict, which->shows,
                              result.reason ? "\n  reason: " : "",
                              result.reason ? result.reason : "",
                              visible ? way_to_see(self, who, which).text : ""));
}

static void show(view *out, const examination *self) {
    plain_text totals = {""};
    view_table(out, &self->table, SIZE_MAX);
    FOR_EACH(const char, remark, self->remarks)
        fprintf(out->terminal.stream, "\n%s\n", remark);
    for (size_t i = 0; i < CLAB_COUNT_OF(VERDICTS); i++)
        totals = wording_join(totals.text,
                              plain_format("%lld %s", self->totals[i], VERDICTS[i].name).text);
    view_say(out, VIEW_TEXT, "%s", totals.text);
}

/* A solver that gives up on a case has failed it, and its message is the reason. */
static void examine(examination *self, const named_solver *who, const physics_case *which) {
    case_result result;
    clab_error refusal = {CLAB_OK, ""};
    plain_text reason;
    if (case_check(which, &who->config, &self->request.options, &result, &refusal) != CLAB_OK) {
        reason = plain_line(refusal.message);
        result = (case_result){.measured = NAN, .verdict = CASE_FAILED, .reason = reason.text};
    }
    self->totals[result.verdict]++;
    add_row(self, who, which, result);
}

static void examine_all(examination *self) {
    const long cases = (long)self->cases.count;
    progress_start(&self->call->progress, (double)self->solvers.count);
    FOR_EACH(const named_solver, who, self->solvers) {
        progress_next_task(&self->call->progress, who->label, 1);
        for (long i = 0; i < cases && progress_update(&self->call->progress, i, cases); i++)
            examine(self, who, self->cases.items[i]);
    }
}

clab_status check_execute(invocation *call, clab_error *error) {
    const list empty = {.memory = &call->view.memory};
    examination self = {call, empty, empty, .table = table_start(empty.memory), .remarks = empty};
    self.table.digits = 4;
    CLAB_TRY(settings_request(call, 0, &self.request, error));
    CLAB_TRY(settings_blame(FLAG_CASE, choose_cases(&self, error), error));
    for (size_t i = 0; i < arguments_count(call->arguments, FLAG_SOLVER); i++)
        CLAB_TRY(add_named(&self, i, error));
    examine_all(&self);
    const clab_world_options *options = &self.request.options;
    if (json_array_size(call->rows) > 0)
        call->document = settings_new_document(
            json_pack("{ss ss sO sO}", "narrowphase", options->narrowphase->name, "precision",
                      options->execution.precision == CLAB_F64 ? "f64" : "f32", "plugins",
                      call->plugins, "cases", call->rows));
    for (size_t i = 0; call->document && i < CLAB_COUNT_OF(VERDICTS); i++)
        json_object_set_new(call->document, VERDICTS[i].total_key, json_integer(self.totals[i]));
    show(&call->view, &self);
    call->found_fault = self.totals[CASE_FAILED] > 0;
    return interruption_check(error);
}
