/* What a study finds out about a run's setting, beyond the run itself, so that its ranking is fair.
 */
#include "base/fields.h"
#include "common/random.h"
#include "run/conformance.h"
#include "study/tasks.h"

#include <inttypes.h>

/* Of the work, and one unit at least. Two fits of one solver differ by about this much. */
static const double NEIGHBOURHOOD = 0.1;

static plain_text check_name(const run_request *request, uint64_t scope) {
    plain_text setting =
        plain_format("%s %s %d", space_spec(&request->solver).text,
                     request->options.narrowphase->name, (int)request->options.execution.precision);
    if (scope != 0)
        setting = plain_format("%s %" PRIu64, setting.text, scope);
    return plain_format("checks/%016" PRIx64 ".json",
                        clab_hash_bytes(0, setting.text, strlen(setting.text)));
}

clab_status scrutiny_check(const runner *self, const study_task *task, json_t *record,
                           clab_error *error) {
    const uint64_t scope = conformance_scope(task->run->scene->demands);
    const plain_text name = check_name(&task->request, scope);
    json_t *stored = NULL, *failed = NULL;
    clab_status status = store_read(self->store, name.text, &stored, error);
    if (status == CLAB_OK && !stored) {
        CLAB_TRY(conformance_check_isolated(&self->limits, &task->request, scope, &failed, error));
        stored =
            json_pack("{ss so}", "solver", plain_line(space_spec(&task->request.solver).text).text,
                      "failed_cases", failed);
        status = store_write(self->store, name.text, stored, error);
    }
    json_object_set(record, "failed_cases", json_object_get(stored, "failed_cases"));
    json_decref(stored);
    return status;
}

static json_t *in_brief(const json_t *record, double work) {
    json_t *brief =
        json_pack("{sI ss}", "value", (json_int_t)work, "status", field_text(record, "status"));
    for (size_t i = 0; figure_at(i); i++)
        json_object_set(brief, figure_at(i)->key, json_object_get(record, figure_at(i)->key));
    return brief;
}

clab_status scrutiny_try_neighbours(const runner *self, const study_task *task, json_t *record,
                                    clab_error *error) {
    const int fitted = task->run->solver->fitted;
    const clab_parameter *parameter = &task->request.solver.solver->parameters[fitted];
    const double work = task->request.solver.values[fitted];
    json_t *neighbours = json_array();
    json_object_set_new(record, "neighbours", neighbours);
    for (int side = -1; side <= 1; side += 2) {
        study_task other = *task;
        const double value = work + side * fmax(round(NEIGHBOURHOOD * work), 1);
        other.request.solver.values[fitted] = value;
        other.request.files = (run_files){0};
        if (value < parameter->minimum || value > parameter->maximum)
            continue;
        json_t *result = NULL;
        CLAB_TRY(isolate(&self->limits, task_step, &other, &result, error));
        json_array_append_new(neighbours, in_brief(result, value));
        json_decref(result);
    }
    return CLAB_OK;
}
