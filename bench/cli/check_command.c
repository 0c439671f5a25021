/* `check`: the conformance cases, on any solver. */
#include "base/fields.h"
#include "base/interruption.h"
#include "base/table.h"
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
    examination self = {.rows = json_array()};
    clab_status status = settings_world(call, 0, &self.options, error);
    for (size_t i = 0; status == CLAB_OK && i < arguments_count(call->arguments, FLAG_SOLVER); i++)
        status = add_named(&self, call, i, error);
    if (status == CLAB_OK)
        status = examine_all(&self, error);
    if (json_array_size(self.rows) > 0)
        *document = describe_all(&self, call);
    call->found_fault = self.totals[CASE_FAILED] > 0;
    json_decref(self.rows);
    clab_free(self.candidates);
    return status;
}

static const table_layout CASE_TABLE = {.digits = 4,
                                        .columns = {{"label", "solver", NULL},
                                                    {"case", NULL, NULL},
                                                    {"expected", NULL, NULL},
                                                    {"tolerance", NULL, NULL},
                                                    {"measured", NULL, NULL},
                                                    {"unit", NULL, NULL},
                                                    {"verdict", NULL, NULL}}};

static void print_remark(FILE *stream, const json_t *row) {
    if (strcmp(field_text(row, "verdict"), VERDICTS[CASE_PASSED].name) == 0)
        return;
    fprintf(stream, "\n%s, %s: %s\n  case:   %s\n", field_text(row, "label"),
            field_text(row, "case"), field_text(row, "verdict"), field_text(row, "shows"));
    if (field_text(row, "reason")[0])
        fprintf(stream, "  reason: %s\n", field_text(row, "reason"));
}

void check_print(FILE *stream, const json_t *document) {
    const json_t *rows = json_object_get(document, "cases");
    table_print(stream, &CASE_TABLE, rows);
    for (size_t i = 0; i < json_array_size(rows); i++)
        print_remark(stream, json_array_get(rows, i));
    for (size_t i = 0; i < CLAB_COUNT_OF(VERDICTS); i++)
        fprintf(stream, "%s%.0f %s", i == 0 ? "\n" : ", ",
                field_number(document, VERDICTS[i].total_key), VERDICTS[i].name);
    fputc('\n', stream);
}
