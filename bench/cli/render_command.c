/* `render`: a still or an animation of one run. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/progress.h"
#include "cli/settings.h"
#include "common/memory.h"
#include "formats/output_file.h"
#include "replay/picture.h"
#include "replay/replay.h"
#include "run/record.h"

#define BODY_COLOR "#0072b2"

/* Without --frames, an animation of many bodies has fewer, so that it takes seconds to draw. */
enum { DOCUMENT_FORMAT = 1, STILL_FRAMES = 2, USUAL_FRAMES = 151, USUAL_POSES = 200000 };

typedef struct rendering {
    const arguments *given;
    const picture_format *format;
    run_request run;
    scenario scene;
    output_file file;
    json_t *replay;
} rendering;

static clab_status read_request(rendering *self, const invocation *call, clab_error *error) {
    CLAB_TRY(picture_format_of(call->out.path, &self->format, error));
    if (arguments_given(self->given, FLAG_FRAMES) && !self->format->animated)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "--frames needs an animation (.gif or .html), and a %s file is a still",
                         self->format->extension);
    self->run = (run_request){.scenario = &self->scene,
                              .steps = (long)arguments_number(self->given, FLAG_STEPS),
                              .dt = arguments_number(self->given, FLAG_DT)};
    CLAB_TRY(settings_solver(call, FLAG_SOLVER, 0, &self->run.solver, error));
    CLAB_TRY(settings_world(call, 0, &self->run.options, error));
    return scenario_open(self->given->operands[0], self->run.options.seed, &self->scene, error);
}

static long frames_wanted(const rendering *self) {
    if (!self->format->animated)
        return STILL_FRAMES;
    if (arguments_given(self->given, FLAG_FRAMES))
        return (long)arguments_number(self->given, FLAG_FRAMES);
    const size_t affordable = USUAL_POSES / (clab_scene_body_count(self->scene.scene) + 1);
    return (long)clab_max_size(clab_min_size(affordable, USUAL_FRAMES), STILL_FRAMES);
}

static clab_status draw(rendering *self, const char *path, clab_error *error) {
    CLAB_TRY(picture_check(self->format, error));
    CLAB_TRY(output_open(&self->file, path, error));
    if (!self->scene.builtin && output_overwrites(&self->file, self->scene.name))
        return CLAB_FAIL(error, CLAB_INVALID, "--out would write over the scene, '%s'", path);
    CLAB_TRY(replay_capture(&self->run, frames_wanted(self), &self->replay, error));
    const plain_text title =
        plain_format("%s, %s", self->scene.name, arguments_text(self->given, FLAG_SOLVER, 0));
    const player_panel panel = {
        title.text, BODY_COLOR, self->replay, "", field_number(self->replay, "collapse_time"),
        NULL};
    CLAB_TRY(picture_write(self->file.stream, self->format, &panel, error));
    CLAB_TRY(interruption_check(error));
    return output_commit(&self->file, error);
}

static clab_status draw_with_progress(rendering *self, const char *path, clab_error *error) {
    progress shown;
    progress_start(&shown, 1);
    progress_next_task(&shown, self->scene.name, 1);
    self->run.progress = progress_update;
    self->run.progress_context = &shown;
    const clab_status status = draw(self, path, error);
    self->run.progress_context = NULL;
    progress_clear(&shown);
    CLAB_TRY(interruption_check(error));
    return status;
}

static clab_status render(rendering *self, invocation *call, json_t **document, clab_error *error) {
    CLAB_TRY(read_request(self, call, error));
    CLAB_TRY(draw_with_progress(self, call->out.path, error));
    const json_t *frames = json_object_get(self->replay, "frames");
    const size_t count = json_array_size(frames);
    const bool diverged = json_is_true(json_object_get(self->replay, "diverged"));
    *document = json_pack("{si ss ss ss so ss sO sI}", "format", DOCUMENT_FORMAT, "version",
                          clab_version(), "file", plain_line(call->out.path).text, "scene",
                          plain_line(self->scene.name).text, "solver",
                          record_solver(&self->run.solver), "status", diverged ? "diverged" : "ok",
                          "last_step", json_object_get(json_array_get(frames, count - 1), "step"),
                          "frames", (json_int_t)(self->format->animated ? count : 1));
    view_say(&call->view, VIEW_TEXT, "Drew %sstep %.0f of %s.",
             self->format->animated && count > 1 ? plain_format("%zu frames up to ", count).text
                                                 : "",
             field_number(*document, "last_step"), self->scene.name);
    if (diverged)
        return CLAB_FAIL(error, CLAB_DIVERGED, "the run diverged; the file shows the steps before");
    return CLAB_OK;
}

clab_status render_execute(invocation *call, json_t **document, clab_error *error) {
    rendering self = {.given = call->arguments};
    const clab_status status = render(&self, call, document, error);
    json_decref(self.replay);
    output_abandon(&self.file);
    scenario_close(&self.scene);
    return status;
}
