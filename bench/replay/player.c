#include "replay/player.h"

#include "base/list.h"
#include "base/memory_stream.h"
#include "formats/html.h"
#include "replay/reader.h"

#include <string.h>

extern const char player_decoder[], player_drawing[], player_script[], player_style[];

enum {
    COARSENING = 20,    /* to 2 mm and 2 mrad at most, which is under a pixel of a heap */
    MOST_PANELS = 24,   /* of a scene; more cannot be seen side by side */
    MOST_BYTES = 280000 /* of all panels; with the script, 300 kB of a page that is to be mailed */
};

static const char CONTROLS[] =
    "<label>Scene <select autocomplete=\"off\"></select></label>\n"
    "<span class=\"player-solvers\" role=\"group\" aria-label=\"Solvers\"></span></div>\n"
    "<div class=\"player-controls\">\n"
    "<button type=\"button\" class=\"player-play\">Play</button>\n"
    "<div class=\"player-track\">"
    "<input type=\"range\" min=\"0\" value=\"0\" aria-label=\"Time\" autocomplete=\"off\">"
    "<div class=\"player-marks\"></div></div>\n"
    "<span class=\"player-time\"></span>\n"
    "<button type=\"button\" class=\"player-in\" aria-label=\"Zoom in\">+</button>\n"
    "<button type=\"button\" class=\"player-out\" aria-label=\"Zoom out\">&minus;</button>\n"
    "<button type=\"button\" class=\"player-fit\">Fit</button>\n"
    "<label><input type=\"checkbox\" checked> Impulses</label>\n"
    "<span class=\"player-legend\"><span class=\"player-bar\"></span> "
    "<span class=\"player-impulse\"></span></span>\n"
    "</div>\n<div class=\"player-panels\">\n";

static const char HINT[] =
    "<p class=\"player-hint\">A triangle under the slider marks a collapse; click it, or the words "
    "under the panel, to go there. Each red bar is a contact's impulse over one step, to one scale "
    "in all panels. Black dots are the anchors of joints, and magenta is a gap that one has "
    "opened. "
    "A chain is hatched on its solid side. Drag to pan; double-click, or Ctrl and the wheel, to "
    "zoom. Close up, grey "
    "outlines mark where the bodies started.</p>\n";

/* The panels of one scene, and how much of them the page has room for. */
typedef struct scene {
    const char *name;
    list panels;
    size_t contrast; /* the pairs of panels of which one fails and the other does not */
    size_t shown, bare_bytes;
    bool detailed; /* or abridged, which takes `bare_bytes` */
} scene;

/* A module keeps its names from the page's other scripts, and runs once the page is read. */
void player_write_assets(FILE *page) {
    fprintf(page, "<style>\n%s</style>\n<script type=\"module\">\n%s%s%s</script>\n", player_style,
            player_decoder, player_drawing, player_script);
}

static void write_data(FILE *page, const char *key, const char *text) {
    fprintf(page, " data-%s=\"", key);
    html_write_text(page, text);
    fputc('"', page);
}

/* Removes the impulses, and makes the poses coarser. The decoder scales them back. */
static void abridge(json_t *replay) {
    replay_reader reader;
    arena memory = {0};
    const bool readable = replay_open(&reader, replay, NULL) == CLAB_OK;
    const size_t count = POSE_COLUMNS * reader.body_count;
    const int64_t *before = arena_take(&memory, (count + 1) * sizeof *before);
    while (readable && replay_next(&reader, NULL) == CLAB_OK) {
        int64_t *now = arena_take(&memory, (count + 1) * sizeof *now);
        for (size_t i = 0; i < count; i++)
            now[i] = llround((double)reader.poses[i] / COARSENING);
        json_object_update_new(
            json_array_get(reader.frames, reader.frames_read - 1),
            json_pack("{so ss}", "poses", packed_changes(before, now, count), "points", ""));
        before = now;
    }
    json_object_update_new(
        replay, json_pack("{si si sn}", "coarsening", COARSENING, "layers", 0, "typical_impulse"));
    replay_close(&reader);
    arena_release(&memory);
}

static void write_replay(FILE *page, const json_t *replay, bool detailed) {
    json_t *copy = json_deep_copy(replay);
    if (!detailed)
        abridge(copy);
    char *text = json_dumps(copy, JSON_COMPACT);
    html_write_packed(page, text, strlen(text));
    free(text);
    json_decref(copy);
}

static void write_panel(FILE *page, const player_panel *panel, bool detailed) {
    fputs("<figure class=\"player-panel\" hidden", page);
    write_data(page, "scene", panel->scene);
    write_data(page, "color", panel->color);
    if (isfinite(panel->collapse_time))
        fprintf(page, " data-collapse=\"%.17g\"", panel->collapse_time);
    else if (panel->mishap)
        write_data(page, "mishap", panel->mishap);
    fputs(" data-packed=\"", page);
    write_replay(page, panel->replay, detailed);
    fputs("\"><canvas></canvas><figcaption><span class=\"player-title\">", page);
    html_write_text(page, panel->title);
    fputs("</span> <button type=\"button\"></button> <span class=\"player-note\"></span>"
          "</figcaption></figure>\n",
          page);
}

static size_t bytes_of(const player_panel *panel, bool detailed) {
    memory_stream written;
    memory_stream_open(&written);
    write_panel(written.stream, panel, detailed);
    const size_t size = strlen(memory_stream_text(&written));
    memory_stream_close(&written);
    return size;
}

static bool fails(const void *item) {
    const player_panel *panel = item;
    return isfinite(panel->collapse_time) || panel->mishap;
}

/* Only the opening scene is shown in part for want of room. */
static void fit_bodies(scene *self, bool opens, size_t *room) {
    for (; self->shown < self->panels.count && self->shown < MOST_PANELS; self->shown++) {
        const size_t bytes = self->bare_bytes + bytes_of(self->panels.items[self->shown], false);
        if (bytes > *room && !opens)
            self->shown = self->bare_bytes = 0;
        if (bytes > *room)
            break;
        self->bare_bytes = bytes;
    }
    *room -= self->bare_bytes;
}

static void fit_details(scene *self, size_t *room) {
    size_t bytes = 0;
    for (size_t i = 0; i < self->shown; i++)
        bytes += bytes_of(self->panels.items[i], true);
    self->detailed = bytes <= *room + self->bare_bytes;
    if (self->detailed)
        *room = *room + self->bare_bytes - bytes;
}

/* The bodies of all scenes go before the details of any, and the opening scene before the rest. */
static void share_room(list scenes, size_t opening, size_t room) {
    for (size_t i = 0; i < scenes.count; i++)
        fit_bodies(scenes.items[(opening + i) % scenes.count], i == 0, &room);
    for (size_t i = 0; i < scenes.count; i++)
        fit_details(scenes.items[(opening + i) % scenes.count], &room);
}

static void write_left_out(FILE *page, const scene *self) {
    if (self->shown == self->panels.count && self->detailed)
        return;
    fputs("<p class=\"player-left-out\">", page);
    html_write_text(page, self->name);
    fputs(": to keep the page small, it leaves out ", page);
    if (self->shown < self->panels.count)
        fprintf(page, "%zu of the %zu replays%s", self->panels.count - self->shown,
                self->panels.count, self->detailed ? "" : " and ");
    fprintf(page, "%s.</p>\n", self->detailed ? "" : "the impulses, and rounds the poses");
}

static void write_player(FILE *page, list scenes, const scene *opening) {
    fputs("<div class=\"player\" aria-busy=\"true\"", page);
    write_data(page, "opening", opening->name);
    fprintf(page, ">\n<div class=\"player-choices\"%s>%s", opening->name[0] ? "" : " hidden",
            CONTROLS);
    FOR_EACH(const scene, each, scenes)
        for (size_t i = 0; i < each->shown; i++)
            write_panel(page, each->panels.items[i], each->detailed);
    fprintf(page, "</div>\n%s</div>\n", HINT);
}

void player_write(FILE *page, const player_panel *panels, size_t count) {
    arena memory = {0};
    list all = {.memory = &memory}, scenes = all;
    while (all.count < count)
        list_add(&all, &panels[all.count]);
    const bool whole = count == 1 || (count > 0 && !panels->scene[0]);
    size_t opening = 0;
    FOR_EACH(const list, own, list_group(all, list_hash_text, offsetof(player_panel, scene))) {
        scene *added = LIST_NEW(&scenes, scene);
        *added =
            (scene){.name = ((const player_panel *)own->items[0])->scene,
                    .panels = *own,
                    .contrast = list_where(*own, fails).count * list_without(*own, fails).count,
                    .shown = whole ? own->count : 0,
                    .detailed = whole};
        if (added->contrast > ((const scene *)scenes.items[opening])->contrast)
            opening = scenes.count - 1;
    }
    if (!whole)
        share_room(scenes, opening, MOST_BYTES);
    const scene *first = list_at(scenes, opening);
    if (first && first->shown > 0)
        write_player(page, scenes, first);
    FOR_EACH(const scene, each, scenes)
        write_left_out(page, each);
    arena_release(&memory);
}
