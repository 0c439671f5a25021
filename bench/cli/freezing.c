#include "cli/freezing.h"

#include "cli/settings.h"
#include "instrumentation.h"
#include "run/frozen.h"
#include "run/record.h"

clab_status freezing_open(freezing *self, const invocation *call, flag_id history,
                          const char *scene, clab_error *error) {
    self->given = call->arguments;
    self->at = (long)arguments_number(self->given, FLAG_AT);
    self->history_label = arguments_text(self->given, history, 0);
    CLAB_TRY(settings_solver(call, history, 0, &self->history_solver, error));
    CLAB_TRY(clab_refuse_engine(&self->history_solver, "step up to a frozen problem", error));
    CLAB_TRY(settings_world(call, 0, &self->world_options, error));
    return scenario_open(scene, self->world_options.seed, &self->scene, error);
}

void freezing_close(freezing *self) {
    scenario_close(&self->scene);
}

clab_status freezing_run(const freezing *self, progress *meter, clab_problem **problem,
                         clab_error *error) {
    const run_request request = {.scenario = &self->scene,
                                 .solver = self->history_solver,
                                 .options = self->world_options,
                                 .steps = self->at,
                                 .dt = arguments_number(self->given, FLAG_DT),
                                 .progress = progress_update,
                                 .progress_context = meter};
    progress_next_task(meter, "stepping up to the problem", (double)self->at);
    return frozen_step_up(&request, arguments_given(self->given, FLAG_PUSH_OUT), problem, error);
}

json_t *freezing_describe(const freezing *self) {
    return json_pack("{ss sI sf so ss ss sb}", "scene", plain_line(self->scene.name).text, "at",
                     (json_int_t)self->at, "dt", arguments_number(self->given, FLAG_DT),
                     "history_solver", record_solver(&self->history_solver), "history_label",
                     plain_line(self->history_label).text, "narrowphase",
                     self->world_options.narrowphase->name, "push_out",
                     arguments_given(self->given, FLAG_PUSH_OUT));
}
