/* `compare --lockstep`: where each setting first leaves the first one. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/settings.h"
#include "instrumentation.h"
#include "run/lockstep.h"
#include "run/record.h"

#include <inttypes.h>

typedef struct duel {
    invocation *call;
    named_run *sides[2];
    plain_text names[2];
    double tolerance;
} duel;

static json_t *describe_impulses(const lockstep_finding *found, int side) {
    const contact_point *point = &found->points[side];
    if (!found->has_point[side])
        return json_null();
    return json_pack("{so so so ss}", "depth", field_from_number(point->depth), "normal_impulse",
                     field_from_number(point->normal_impulse), "tangent_impulse",
                     field_from_number(point->tangent_impulse), "state",
                     point_state_name(point->state));
}

static const contact_point *point_of(const lockstep_finding *found) {
    return found->has_point[0] ? &found->points[0] : found->has_point[1] ? &found->points[1] : NULL;
}

static json_t *describe_contact(const lockstep_finding *found) {
    const contact_point *point = point_of(found);
    if (!point)
        return json_null();
    return json_pack("{si si si si si so so so so}", "body_a", point->body_a, "body_b",
                     point->body_b, "shape_a", point->shape_a, "shape_b", point->shape_b, "feature",
                     point->feature, "x", field_from_number(point->position.x), "y",
                     field_from_number(point->position.y), "reference", describe_impulses(found, 0),
                     "solver", describe_impulses(found, 1));
}

static json_t *describe_finding(const lockstep_finding *found) {
    const bool differs = found->step > 0;
    return json_pack(
        "{so so so so so}", "step", field_from_whole(differs ? (double)found->step : NAN), "body",
        field_from_whole(differs ? (double)found->body : NAN), "difference",
        field_from_number(differs ? found->difference : NAN), "contact", describe_contact(found),
        "joint", field_from_whole(differs && found->joint >= 0 ? (double)found->joint : NAN));
}

static void add_row(const duel *self, const lockstep_outcome *outcome) {
    const run_request *request = &self->sides[1]->request;
    json_t *row =
        json_pack("{ss sI so ss so ss sI so so}", "scene", plain_line(request->scenario->name).text,
                  "seed", (json_int_t)request->options.seed, "reference",
                  record_solver(&self->sides[0]->request.solver), "reference_label",
                  self->names[0].text, "solver", record_solver(&request->solver), "label",
                  self->names[1].text, "steps_done", (json_int_t)outcome->steps_done, "largest",
                  field_from_number(outcome->largest), "pose", describe_finding(&outcome->pose));
    json_object_update_new(row, describe_finding(&outcome->velocity));
    json_array_append_new(self->call->rows, row);
}

static void show_sides(const duel *self, const lockstep_finding *found, bool pose) {
    static const char *const HEADINGS[2][3] = {{"vx (m/s)", "vy (m/s)", "omega (rad/s)"},
                                               {"x (m)", "y (m)", "angle (rad)"}};
    text_table table = table_start(&self->call->view.memory);
    table.indent = 2;
    table.digits = 2 * USUAL_DIGITS;
    for (int side = 0; side < 2; side++) {
        const contact_point *point = &found->points[side];
        const double there = found->has_point[side] ? 1 : NAN;
        table_row(&table);
        table_text(&table, "solver", self->names[side].text);
        for (int i = 0; i < 3; i++)
            table_number(&table, HEADINGS[pose][i], found->values[side][i]);
        table_number(&table, "depth (m)", there * point->depth);
        table_number(&table, "normal (N s)", there * point->normal_impulse);
        table_number(&table, "tangent (N s)", there * point->tangent_impulse);
        table_text(&table, "point",
                   found->has_point[side] ? point_state_name(point->state)
                   : point_of(found)      ? "not found"
                                          : "");
    }
    view_table(&self->call->view, &table, SIZE_MAX);
}

static void show_finding(const duel *self, const lockstep_finding *found, bool pose) {
    view *out = &self->call->view;
    const contact_point *point = point_of(found);
    view_say(out, VIEW_TEXT, "The %s first differ in step %ld, most at body %zu: by %s m/s%s.",
             pose ? "poses" : "velocities", found->step, found->body,
             wording_number(found->difference).text, pose ? " over the step" : "");
    if (point)
        view_say(out, VIEW_LINE,
                 "Of its contacts, that of bodies %d and %d at (%.4g, %.4g) differs most.",
                 point->body_a, point->body_b, point->position.x, point->position.y);
    if (found->joint >= 0)
        view_say(out, VIEW_LINE, "Of its joints, number %ld differs most.", found->joint);
    show_sides(self, found, pose);
}

static void show(const duel *self, const lockstep_outcome *outcome) {
    view *out = &self->call->view;
    const run_request *request = &self->sides[0]->request;
    view_say(out, VIEW_HEADING, "%s, seed %" PRIu64 ": %s against %s", request->scenario->name,
             request->options.seed, self->names[1].text, self->names[0].text);
    if (outcome->pose.step > 0 && outcome->pose.step != outcome->velocity.step)
        show_finding(self, &outcome->pose, true);
    if (outcome->velocity.step > 0)
        show_finding(self, &outcome->velocity, false);
    else
        view_say(out, VIEW_TEXT, "The velocities agree in all %ld steps, to %s m/s.",
                 outcome->steps_done, wording_number(outcome->largest).text);
}

static plain_text name_of(const invocation *call, const named_run *run) {
    const bool several = arguments_count(call->arguments, FLAG_NARROWPHASE) > 1;
    return wording_join(plain_line(run->label).text,
                        several ? run->request.options.narrowphase->name : "");
}

static clab_status hold_duels(invocation *call, list runs, uint64_t seed, clab_error *error) {
    duel self = {call,
                 {runs.items[0]},
                 {name_of(call, runs.items[0])},
                 arguments_number(call->arguments, FLAG_TOLERANCE)};
    FOR_EACH(named_run, each, runs) {
        each->request.options.seed = seed;
        CLAB_TRY(settings_require_scene(call, &each->request.solver, error));
    }
    for (size_t i = 1; i < runs.count; i++) {
        self.sides[1] = runs.items[i];
        self.names[1] = name_of(call, self.sides[1]);
        progress_next_task(&call->progress, self.names[1].text, 1);
        lockstep_outcome outcome;
        CLAB_TRY(lockstep_run(&self.sides[0]->request, &self.sides[1]->request, self.tolerance,
                              &outcome, error));
        add_row(&self, &outcome);
        show(&self, &outcome);
    }
    return CLAB_OK;
}

static clab_status check_sides(const invocation *call, list runs, clab_error *error) {
    if (call->out.path)
        return CLAB_FAIL(error, CLAB_INVALID, "--lockstep stores nothing, so leave out --out");
    if (runs.count < 2)
        return CLAB_FAIL(error, CLAB_INVALID, "--lockstep needs two solvers, or two narrowphases");
    for (size_t i = 1; i < runs.count; i++)
        CLAB_TRY(clab_refuse_engine(&((const named_run *)runs.items[i])->request.solver,
                                    "take another's state; name it first", error));
    return CLAB_OK;
}

clab_status lockstep_execute(invocation *call, clab_error *error) {
    const arguments *given = call->arguments;
    list runs = {.memory = &call->view.memory};
    CLAB_TRY(settings_runs(call, &runs, error));
    CLAB_TRY(check_sides(call, runs, error));
    const size_t seeds = arguments_count(given, FLAG_SEED);
    progress_start(&call->progress, (double)(given->operand_count * seeds * (runs.count - 1)));
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < given->operand_count * seeds; i++) {
        const uint64_t seed = (uint64_t)arguments_number_at(given, FLAG_SEED, i % seeds);
        status = settings_open_scene(call, given->operands[i / seeds], seed, error);
        if (status == CLAB_OK)
            status = hold_duels(call, runs, seed, error);
    }
    if (json_array_size(call->rows) > 0)
        call->document = settings_new_document(
            json_pack("{sf sO sO}", "tolerance", arguments_number(given, FLAG_TOLERANCE), "plugins",
                      call->plugins, "lockstep", call->rows));
    CLAB_TRY(interruption_check(error));
    return status;
}
