#include "tune/hint.h"

#include "base/fields.h"
#include "base/wording.h"
#include "common/clock.h"
#include "tune/space.h"

enum { SETTINGS = 5 };

/* By rising cost; without joints, and with them. Each of soft's is as stiff as its substeps allow.
 */
static const char *const STURDY[2][SETTINGS] = {
    {"soft", "soft:substeps=16,hertz=144,keep=0.1", "newton", "soft:substeps=64,hertz=576,keep=0.1",
     "avbd:iterations=100"},
    {"soft", "direct", "soft:substeps=16,hertz=144,keep=0.1,joint_hertz=240",
     "soft:substeps=64,hertz=576,keep=0.1,joint_hertz=960", "avbd:iterations=100"}};

static bool has_fallen_or_is_late(const void *deadline, const metrics_summary *so_far) {
    return !isnan(so_far->collapse_time) || so_far->escaped > 0 ||
           clab_now() > *(const double *)deadline;
}

json_t *hint_find(const run_request *request, const clab_registry *registry, double seconds) {
    const double deadline = clab_now() + seconds;
    run_request trial = *request;
    trial.files = (run_files){0};
    trial.enough = has_fallen_or_is_late;
    trial.enough_context = &deadline;
    const char *const *sturdy = STURDY[clab_scene_joint_count(request->scenario->scene) > 0];
    json_t *hint = json_null();
    for (size_t i = 0; i < SETTINGS && json_is_null(hint); i++) {
        if (clab_registry_find_solver(registry, sturdy[i], &trial.solver, NULL) != CLAB_OK ||
            same_text(space_spec(&trial.solver).text, space_spec(&request->solver).text))
            continue;
        json_t *record = NULL;
        if (run_measure(&trial, &record, &(clab_error){0}) == CLAB_IO)
            return NULL;
        if (same_text(field_text(record, "status"), "ok"))
            hint = json_pack("{ss sO}", "solver", sturdy[i], "steps",
                             json_object_get(record, "steps_done"));
        json_decref(record);
    }
    return hint;
}
