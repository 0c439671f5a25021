/* The solvers side by side on one scene. */
#include "common/memory.h"
#include "page/rows.h"
#include "page/sections.h"
#include "page/wording.h"
#include "plot/plot_palette.h"
#include "replay/player.h"
#include "replay/replay.h"

enum { MOST_PANELS = 24 };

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

/* `solvers` holds an array of records for each panel: merged folders may repeat a replay. */
static void write_panels(const sheet *page, const json_t *solvers) {
    const size_t wanted = clab_min_size(json_array_size(solvers), MOST_PANELS);
    player_panel panels[MOST_PANELS];
    json_t *owned = json_array();
    size_t count = 0;
    for (size_t i = 0; i < wanted; i++) {
        const json_t *record = json_array_get(json_array_get(solvers, i), 0);
        json_t *replay = read_replay(page, record);
        if (!replay)
            continue;
        const plain_text budget = wording_conditions(record, KEYS("budget"), NULL);
        json_t *title = json_string(wording_join(field_text(record, "label"), budget.text).text);
        panels[count++] = (player_panel){
            title ? json_string_value(title) : "", plot_color(sheet_family(page, record)), replay,
            field_text(record, "scene"),           field_number(record, "collapse_time"),  NULL};
        json_array_append_new(owned, title);
        json_array_append_new(owned, replay);
    }
    if (count > 0) {
        player_write_assets(page->stream);
        player_write(page->stream, panels, count);
    }
    sheet_left_out(page, json_array_size(solvers) - wanted, "more solvers");
    json_decref(owned);
}

void section_replay(sheet *page) {
    json_t *records = rows_where(page->set->runs, has_replay);
    json_t *scenes = results_group(records, KEYS("scene"));
    json_t *solvers = results_group(json_array_get(scenes, 0), KEYS("label", "budget"));
    if (json_array_size(solvers) > 0) {
        sheet_element(
            page, "h3",
            wording_conditions(json_array_get(records, 0), KEYS("scene", "seed"), NULL).text);
        write_panels(page, solvers);
    }
    json_decref(solvers);
    json_decref(scenes);
    json_decref(records);
}
