#include "replay/replay.h"

#include "base/fields.h"
#include "common/memory.h"
#include "replay/format.h"
#include "replay/recorder.h"

#include <limits.h>

/* A page holds many replays, and a pose with its share of the contacts takes 5 to 20 bytes. */
enum { PAGE_POSES = 1800, PAGE_LEAST_FRAMES = 6, PAGE_MOST_FRAMES = 101 };

typedef struct capture {
    const run_request *request;
    long stride, last_step;
    long steps_done, last_frame;
    bool diverged;
    clab_world *world;
    recorder *recorder;
    metrics *metrics; /* NULL unless the scene is meant to stand */
} capture;

static bool has_contacts(const run_request *request) {
    return !clab_solver_engine(request->solver.solver);
}

static clab_status add_frame(capture *self, clab_error *error) {
    const clab_contacts *contacts = NULL;
    if (self->steps_done > 0 && has_contacts(self->request))
        CLAB_TRY(clab_world_contacts(self->world, &contacts, error));
    self->last_frame = self->steps_done;
    return recorder_add_frame(self->recorder, self->steps_done, clab_world_bodies(self->world),
                              contacts, error);
}

static clab_status take_step(capture *self, clab_error *error) {
    const run_request *request = self->request;
    CLAB_TRY(scenario_apply_loads(request->scenario, self->world, request->dt, error));
    const clab_status status = clab_world_step(self->world, request->dt, error);
    if (status != CLAB_OK) {
        clab_error_prefix(error, "step %ld", self->steps_done + 1);
        return status;
    }
    if (self->metrics)
        CLAB_TRY(metrics_observe(self->metrics, clab_world_bodies(self->world),
                                 clab_world_statistics(self->world)->time, error));
    if (++self->steps_done % self->stride == 0 || self->steps_done == self->last_step)
        CLAB_TRY(add_frame(self, error));
    if (request->progress &&
        !request->progress(request->progress_context, self->steps_done, self->last_step))
        return CLAB_FAIL(error, CLAB_IO, "the replay was stopped after %ld of %ld steps",
                         self->steps_done, self->last_step);
    return CLAB_OK;
}

static void release(capture *self) {
    recorder_destroy(self->recorder);
    clab_world_destroy(self->world);
    metrics_destroy(self->metrics);
    self->metrics = NULL;
    self->recorder = NULL;
    self->world = NULL;
}

static clab_status simulate(capture *self, long last_step, clab_error *error) {
    const run_request *request = self->request;
    const clab_scene *scene = request->scenario->scene;
    release(self);
    self->steps_done = 0;
    self->last_step = last_step;
    CLAB_TRY(clab_world_create(scene, &request->solver, &request->options, &self->world, error));
    CLAB_TRY(recorder_create(scene, clab_world_bodies(self->world), &self->recorder, error));
    /* The last steps, in which overlaps are sampled at some cost, never come. */
    const metrics_plan plan = {
        .scene = scene, .stands = true, .steps = LONG_MAX, .dt = request->dt};
    if (request->scenario->stands)
        CLAB_TRY(metrics_create(&plan, clab_world_bodies(self->world), &self->metrics, error));
    CLAB_TRY(add_frame(self, error));
    while (self->steps_done < last_step)
        CLAB_TRY(take_step(self, error));
    return CLAB_OK;
}

/* A step that diverges destroys the last good state. Going there again costs less than keeping a
 * copy of every step for the sake of the few runs that need one. */
static clab_status record(capture *self, json_t *replay, clab_error *error) {
    clab_status status = simulate(self, self->request->steps, error);
    self->diverged = status == CLAB_DIVERGED;
    if (self->diverged && self->last_frame < self->steps_done)
        status = simulate(self, self->steps_done, error);
    if (status != CLAB_OK && status != CLAB_DIVERGED)
        return status;
    json_object_set_new(replay, "diverged", json_boolean(self->diverged));
    const double collapse_time =
        self->metrics ? metrics_summarise(self->metrics).collapse_time : NAN;
    json_object_set_new(replay, "collapse_time", field_from_number(collapse_time));
    return recorder_describe(self->recorder, replay, error);
}

static clab_status choose_stride(capture *self, long frames, clab_error *error) {
    const long steps = self->request->steps;
    const size_t bodies = clab_max_size(clab_scene_body_count(self->request->scenario->scene), 1);
    if (frames == 0)
        frames = (long)clab_min_size(clab_max_size(PAGE_POSES / bodies, PAGE_LEAST_FRAMES),
                                     PAGE_MOST_FRAMES);
    if (frames < 2 || steps < 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a replay needs 2 frames or more, and 0 steps or more");
    self->stride = steps > 0 ? (steps - 1) / (frames - 1) + 1 : 1;
    const size_t taken = (size_t)((steps + self->stride - 1) / self->stride + 1);
    if (taken > REPLAY_MOST_POSES / bodies)
        return CLAB_FAIL(error, CLAB_LIMIT,
                         "%zu bodies in %zu frames are too many: the limit of bodies times frames "
                         "is %d",
                         bodies, taken, REPLAY_MOST_POSES);
    return CLAB_OK;
}

clab_status replay_capture(const run_request *request, long frames, json_t **replay,
                           clab_error *error) {
    capture self = {.request = request};
    *replay = NULL;
    CLAB_TRY(choose_stride(&self, frames, error));
    json_t *document = json_pack("{si sf sb}", "format", REPLAY_FORMAT, "dt", request->dt,
                                 "has_contacts", has_contacts(request));
    const clab_status status =
        document ? record(&self, document, error)
                 : CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory for the replay");
    release(&self);
    if (status == CLAB_OK)
        *replay = json_incref(document);
    json_decref(document);
    return status;
}
