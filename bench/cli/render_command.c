/* `render`: a still or an animation of one run. */
#include "base/fields.h"
#include "base/interruption.h"
#include "cli/settings.h"
#include "common/memory.h"
#include "formats/output_file.h"
#include "replay/picture.h"
#include "replay/replay.h"
#include "run/record.h"

#define BODY_COLOR "#0072b2"

/* Without --frames, an animation of many bodies has fewer, so that it takes seconds to draw. */
enum { STILL_FRAMES = 2, USUAL_FRAMES = 151, USUAL_POSES = 200000 };

typedef struct rendering {
    invocation *call;
    const picture_format *format;
    run_request run;
    output_file file;
    json_t *replay;
} rendering;

static long frames_wanted(const rendering *self) {
    if (!self->format->animated)
        return STILL_FRAMES;
    if (arguments_given(self->call->arguments, FLAG_FRAMES))
        return (long)arguments_number(self->call->arguments, FLAG_FRAMES);
    const size_t affordable = USUAL_POSES / (clab_scene_body_count(self->call->scene.scene) + 1);
    return (long)clab_max_size(clab_min_size(affordable, USUAL_FRAMES), STILL_FRAMES);
}

static clab_status draw(rendering *self, const char *path, clab_error *error) {
    CLAB_TRY(picture_check(self->format, error));
    CLAB_TRY(output_open(&self->file, path, error));
    if (!self->call->scene.builtin && output_overwrites(&self->file, self->call->scene.name))
        return CLAB_FAIL(error, CLAB_INVALID, "--out would write over the scene, '%s'", path);
    CLAB_TRY(replay_capture(&self->run, frames_wanted(self), &self->replay, error));
    const plain_text title = plain_format("%s, %s", self->call->scene.name,
                                          arguments_text(self->call->arguments, FLAG_SOLVER, 0));
    const player_panel panel = {
        title.text, BODY_COLOR, self->replay, "", field_number(self->replay, "collapse_time"),
        NULL};
    CLAB_TRY(picture_write(self->file.stream, self->format, &panel, error));
    CLAB_TRY(interruption_check(error));
    return output_commit(&self->file, error);
}

static void describe(const rendering *self, bool diverged) {
    invocation *call = self->call;
    const json_t *frames = json_object_get(self->replay, "frames");
    const size_t count = json_array_size(frames);

    call->document = settings_new_document(
        json_pack("{ss ss so ss sO sI}", "file", plain_line(call->out.path).text, "scene",
                  plain_line(call->scene.name).text, "solver", record_solver(&self->run.solver),
                  "status", diverged ? "diverged" : "ok", "last_step",
                  json_object_get(json_array_get(frames, count - 1), "step"), "frames",
                  (json_int_t)(self->format->animated ? count : 1)));
    view_say(&call->view, VIEW_TEXT, "Drew %sstep %.0f of %s.",
             self->format->animated && count > 1 ? plain_format("%zu frames up to ", count).text
                                                 : "",
             field_number(call->document, "last_step"), call->scene.name);
}

clab_status render_execute(invocation *call, clab_error *error) {
    rendering self = {.call = call};
    CLAB_TRY(picture_format_of(call->out.path, &self.format, error));
    if (arguments_given(call->arguments, FLAG_FRAMES) && !self.format->animated)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "--frames needs an animation (.gif or .html), and a %s file is a still",
                         self.format->extension);
    CLAB_TRY(settings_open_run(call, &self.run, error));
    progress_start_alone(&call->progress, call->scene.name);
    const clab_status status = draw(&self, call->out.path, error);
    const bool diverged = json_is_true(json_object_get(self.replay, "diverged"));
    if (status == CLAB_OK)
        describe(&self, diverged);
    json_decref(self.replay);
    output_abandon(&self.file);
    CLAB_TRY(interruption_check(error));
    if (status == CLAB_OK && diverged)
        return CLAB_FAIL(error, CLAB_DIVERGED, "the run diverged; the file shows the steps before");
    return status;
}
