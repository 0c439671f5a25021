/* `check`: the conformance cases, on any solver. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cases/cases.h"
#include "cli/progress.h"
#include "cli/settings.h"
#include "common/memory.h"

#include <string.h>

enum { CHECK_FORMAT = 1 };

static const struct {
    const char *name, *total_key;
} VERDICTS[] = {[CASE_PASSED] = {"pass", "passed"},
                [CASE_EXCUSED] = {"expected-failure", "expected_failures"},
                [CASE_FAILED] = {"fail", "failed"},
                [CASE_NOT_APPLICABLE] = {"not-applicable", "not_applicable"}};

typedef struct candidate {
    const char *label;
    clab_solver_config solver;
} candidate;

typedef struct examination {
    candidate *candidates;
    size_t count;
    clab_world_options options;
    progress progress;
    json_t *rows;
    text_table table;
    list remarks; /* of texts, on the cases that did not pass */
    json_int_t totals[CLAB_COUNT_OF(VERDICTS)];
} examination;

static clab_status add_candidate(examination *self, const char *label,
                                 const clab_solver_config *solver, clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(self->candidates, self->count + 1, error));
    self->candidates[self->count++] = (candidate){label, *solver};
    return CLAB_OK;
}

static clab_status add_registry(examination *self, const clab_registry *registry,
                                clab_error *error) {
    for (size_t i = 0; clab_registry_solver(registry, i); i++) {
        clab_solver_config solver;
        CLAB_TRY(clab_solver_configure(clab_registry_solver(registry, i), NULL, &solver, error));
        CLAB_TRY(add_candidate(self, solver.name, &solver, error));
    }
    return CLAB_OK;
}

static clab_status add_named(examination *self, const invocation *call, size_t index,
                             clab_error *error) {
    const char *label = arguments_text(call->arguments, FLAG_SOLVER, index);
    if (strcmp(label, "all") == 0)
        return add_registry(self, call->registry, error);
    clab_solver_config solver;
    CLAB_TRY(settings_solver(call, FLAG_SOLVER, index, &solver, error));
    return add_candidate(self, label, &solver, error);
}

static json_t *describe(const candidate *who, const physics_case *which, case_result result) {
    plain_text spec;
    clab_solver_spec(&who->solver, spec.text, sizeof spec.text);
    return json_pack("{ss ss ss ss sf sf so ss ss ss?}", "solver", plain_line(spec.text).text,
                     "label", plain_line(who->label).text, "case", which->name, "shows",
                     which->shows, "expected", which->expected, "tolerance", which->tolerance,
                     "measured", field_from_number(result.measured), "unit", which->unit, "verdict",
                     VERDICTS[result.verdict].name, "reason", result.reason);
}

static void add_row(examination *self, const candidate *who, const physics_case *which,
                    case_result result) {
    const char *verdict = VERDICTS[result.verdict].name;
    table_row(&self->table);
    table_text(&self->table, "solver", who->label);
    table_text(&self->table, "case", which->name);
    table_number(&self->table, "expected", which->expected);
    table_number(&self->table, "tolerance", which->tolerance);
    table_number(&self->table, "measured", result.measured);
    table_text(&self->table, "unit", which->unit);
    table_text(&self->table, "verdict", verdict);
    if (result.verdict != CASE_PASSED)
        list_add(&self->remarks, arena_format(self->remarks.memory, "%s, %s: %s\n  case:   %s%s%s",
                                              plain_line(who->label).text, which->name, verdict,
                                              which->shows, result.reason ? "\n  reason: " : "",
                                              result.reason ? result.reason : ""));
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
static void examine(examination *self, const candidate *who, const physics_case *which) {
    case_result result;
    clab_error refusal = {CLAB_OK, ""};
    plain_text reason;
    if (case_check(which, &who->solver, &self->options, &result, &refusal) != CLAB_OK) {
        reason = plain_line(refusal.message);
        result = (case_result){.measured = NAN, .verdict = CASE_FAILED, .reason = reason.text};
    }
    self->totals[result.verdict]++;
    json_array_append_new(self->rows, describe(who, which, result));
    add_row(self, who, which, result);
}

static clab_status examine_all(examination *self, clab_error *error) {
    long cases = 0;
    while (case_at((size_t)cases))
        cases++;
    progress_start(&self->progress, (double)self->count);
    for (const candidate *who = self->candidates; who < self->candidates + self->count; who++) {
        progress_next_task(&self->progress, who->label, 1);
        for (long i = 0; i < cases && progress_update(&self->progress, i, cases); i++)
            examine(self, who, case_at((size_t)i));
    }
    progress_clear(&self->progress);
    return interruption_check(error);
}

static json_t *describe_all(const examination *self, const invocation *call) {
    json_t *document =
        json_pack("{si ss ss ss sO sO}", "format", CHECK_FORMAT, "version", clab_version(),
                  "narrowphase", self->options.narrowphase->name, "precision",
                  self->options.execution.precision == CLAB_F64 ? "f64" : "f32", "plugins",
                  call->plugins, "cases", self->rows);
    for (size_t i = 0; i < CLAB_COUNT_OF(VERDICTS); i++)
        json_object_set_new(document, VERDICTS[i].total_key, json_integer(self->totals[i]));
    return document;
}

clab_status check_execute(invocation *call, json_t **document, clab_error *error) {
    examination self = {.rows = json_array(),
                        .table = table_start(&call->view.memory),
                        .remarks.memory = &call->view.memory};
    self.table.digits = 4;
    clab_status status = settings_world(call, 0, &self.options, error);
    for (size_t i = 0; status == CLAB_OK && i < arguments_count(call->arguments, FLAG_SOLVER); i++)
        status = add_named(&self, call, i, error);
    if (status == CLAB_OK)
        status = examine_all(&self, error);
    if (json_array_size(self.rows) > 0)
        *document = describe_all(&self, call);
    show(&call->view, &self);
    call->found_fault = self.totals[CASE_FAILED] > 0;
    json_decref(self.rows);
    clab_free(self.candidates);
    return status;
}
