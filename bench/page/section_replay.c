/* The solvers side by side on one scene. */
#include "base/arena.h"
#include "page/rows.h"
#include "page/sections.h"
#include "page/wording.h"
#include "plot/plot_palette.h"
#include "replay/player.h"
#include "replay/replay.h"

#include <string.h>

static bool has_replay(const json_t *record) {
    return row_has(record, "replay");
}

/* NULL, with a note on the page, if it cannot be read. */
static json_t *read_replay(const sheet *page, const json_t *record) {
    plain_text path;
    json_t *replay = NULL;
    if (results_file(record, "replay", &path) && replay_read(path.text, &replay, NULL) == CLAB_OK)
        return replay;
    sheet_element(page, "p class=\"note\"",
                  plain_format("The replay of %s, %s, cannot be read.", field_text(record, "label"),
                               field_text(record, "replay"))
                      .text);
    return NULL;
}

/* Merged folders may repeat a replay, so the first of each group stands for it. */
void section_replay(sheet *page) {
    json_t *records = rows_where(page->set->runs, has_replay);
    json_t *groups = results_group(records, KEYS("scene", "label", "budget"));
    json_t *replays = json_array();
    arena memory = {0};
    player_panel *panels = arena_take(&memory, (json_array_size(groups) + 1) * sizeof *panels);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *record = json_array_get(json_array_get(groups, i), 0);
        json_t *replay = read_replay(page, record);
        if (!replay)
            continue;
        const plain_text budget = wording_conditions(record, KEYS("budget"), records);
        const char *status = field_text(record, "status");
        panels[count++] = (player_panel){
            arena_format(&memory, "%s",
                         wording_join(field_text(record, "label"), budget.text).text),
            plot_color(sheet_family(page, record)),
            replay,
            arena_format(&memory, "%s",
                         wording_conditions(record, KEYS("scene", "seed"), NULL).text),
            field_number(record, "collapse_time"),
            strcmp(status, "ok") == 0 ? NULL : status};
        json_array_append_new(replays, replay);
    }
    if (count > 0) {
        player_write_assets(page->stream);
        player_write(page->stream, panels, count);
    }
    arena_release(&memory);
    json_decref(replays);
    json_decref(groups);
    json_decref(records);
}
