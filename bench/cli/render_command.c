/* `render`: a still or an animation of one scene, with a panel for each solver. */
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
    list runs; /* of named_run */
    output_file file;
    player_panel panels[PICTURE_MOST_PANELS]; /* the invocation's rows hold their replays */
} rendering;

static long frames_wanted(const rendering *self) {
    if (!self->format->animated)
        return STILL_FRAMES;
    if (arguments_given(self->call->arguments, FLAG_FRAMES))
        return (long)arguments_number(self->call->arguments, FLAG_FRAMES);
    const size_t affordable = USUAL_POSES / (clab_scene_body_count(self->call->scene.scene) + 1);
    return (long)clab_max_size(clab_min_size(affordable, USUAL_FRAMES), STILL_FRAMES);
}

static replay_plan plan_of(const rendering *self) {
    const arguments *given = self->call->arguments;
    replay_plan plan = {(long)arguments_number(given, FLAG_SKIP), frames_wanted(self),
                        .focused = arguments_given(given, FLAG_FOCUS),
                        .focus = (size_t)arguments_number(given, FLAG_FOCUS)};
    for (size_t i = 0; i < arguments_count(given, FLAG_SHOW); i++)
        plan.marks |= 1U << (int)arguments_number_at(given, FLAG_SHOW, i);
    return plan;
}

static clab_status capture(rendering *self, size_t index, clab_error *error) {
    invocation *call = self->call;
    const named_run *run = self->runs.items[index];
    const char *title = arena_format(self->runs.memory, "%s, %s", call->scene.name, run->label);
    progress_next_task(&call->progress, title, 1);
    json_t *replay = NULL;
    CLAB_TRY(replay_capture(&run->request, plan_of(self), &replay, error));
    json_array_append_new(call->rows, replay);
    self->panels[index] =
        (player_panel){title, BODY_COLOR, replay, "", field_number(replay, "collapse_time"), NULL};
    return CLAB_OK;
}

static clab_status draw(rendering *self, const char *path, clab_error *error) {
    CLAB_TRY(picture_check(self->format, error));
    CLAB_TRY(output_open(&self->file, path, error));
    if (self->call->scene.path && output_overwrites(&self->file, self->call->scene.path))
        return CLAB_FAIL(error, CLAB_INVALID, "--out would write over the scene, '%s'", path);
    for (size_t i = 0; i < self->runs.count; i++)
        CLAB_TRY(capture(self, i, error));
    CLAB_TRY(picture_write(self->file.stream, self->format, self->panels, self->runs.count, error));
    CLAB_TRY(interruption_check(error));
    return output_commit(&self->file, error);
}

static json_t *describe_panel(const rendering *self, size_t index) {
    const json_t *replay = self->panels[index].replay, *frames = json_object_get(replay, "frames");
    const size_t count = json_array_size(frames);
    return json_pack("{so ss sO sI}", "solver",
                     record_solver(&((const named_run *)self->runs.items[index])->request.solver),
                     "status",
                     json_is_true(json_object_get(replay, "diverged")) ? "diverged" : "ok",
                     "last_step", json_object_get(json_array_get(frames, count - 1), "step"),
                     "frames", (json_int_t)(self->format->animated ? count : 1));
}

/* The first panel's keys stand at the top too. Returns whether any run diverged. */
static bool describe(const rendering *self) {
    invocation *call = self->call;
    json_t *panels = json_array();
    bool diverged = false;
    for (size_t i = 0; i < self->runs.count; i++) {
        json_array_append_new(panels, describe_panel(self, i));
        diverged |= same_text(field_text(json_array_get(panels, i), "status"), "diverged");
    }
    call->document =
        settings_new_document(json_pack("{ss ss}", "file", plain_line(call->out.path).text, "scene",
                                        plain_line(call->scene.name).text));
    json_object_update(call->document, json_array_get(panels, 0));
    json_object_set_new(call->document, "panels", panels);
    const double frames = field_number(call->document, "frames");
    view_say(&call->view, VIEW_TEXT, "Drew %sstep %.0f of %s.",
             frames > 1 ? plain_format("%.0f frames up to ", frames).text : "",
             field_number(call->document, "last_step"), call->scene.name);
    return diverged;
}

clab_status render_execute(invocation *call, clab_error *error) {
    rendering self = {.call = call, .runs.memory = &call->view.memory};
    CLAB_TRY(picture_format_of(call->out.path, &self.format, error));
    if (arguments_given(call->arguments, FLAG_FRAMES) && !self.format->animated)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "--frames needs an animation (.gif or .html), and a %s file is a still",
                         self.format->extension);
    CLAB_TRY(settings_open_runs(call, &self.runs, error));
    if (self.runs.count > PICTURE_MOST_PANELS)
        return CLAB_FAIL(error, CLAB_LIMIT, "a picture has room for %d solvers, not %zu",
                         PICTURE_MOST_PANELS, self.runs.count);
    progress_start(&call->progress, (double)self.runs.count);
    const clab_status status = draw(&self, call->out.path, error);
    const bool diverged = status == CLAB_OK && describe(&self);
    output_abandon(&self.file);
    CLAB_TRY(interruption_check(error));
    if (diverged)
        return CLAB_FAIL(error, CLAB_DIVERGED, "the run diverged; the file shows the steps before");
    return status;
}
