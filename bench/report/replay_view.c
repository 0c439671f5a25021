/* The solvers side by side on a scene. */
#include "replay/player.h"
#include "replay/replay.h"
#include "report/views.h"

static bool has_replay(const void *record) {
    return ((const run_record *)record)->replay[0];
}

static const char *words_of(view *out, const run_record *record, key_set keys) {
    return arena_format(&out->memory, "%s", keys_words(&record->keys, keys).text);
}

/* Merged folders may repeat a replay, so the first of each group stands for it. */
void show_replay(view *out, const report_source *source) {
    const list records = list_where(source->set->runs, has_replay);
    const key_set title = KEY_LABEL | keys_varied(records, KEY_BUDGET);
    player_panel *panels = arena_take(&out->memory, records.count * sizeof *panels);
    json_t *replays = json_array();
    size_t count = 0;
    FOR_EACH(list, alike, keys_group(records, KEY_SCENE | KEY_LABEL | KEY_BUDGET)) {
        const run_record *record = alike->items[0];
        json_t *replay = NULL;
        plain_text path;
        if (!record_file(record, record->replay, &path) ||
            replay_read(path.text, &replay, NULL) != CLAB_OK) {
            view_say(out, VIEW_ASIDE,
                     "The replay of %s, %s, cannot be read. Run suite again to retake it.",
                     record->keys.label, record->replay);
            continue;
        }
        json_array_append_new(replays, replay);
        panels[count++] = (player_panel){words_of(out, record, title),
                                         plot_color(record->keys.color),
                                         replay,
                                         words_of(out, record, KEY_SCENE | KEY_SEED),
                                         record->collapse_time,
                                         same_text(record->status, "ok") ? NULL : record->status};
    }
    const run_record *fitted = list_find(records, keys_have_budget);
    if (fitted && !(title & KEY_BUDGET))
        view_say(out, VIEW_ASIDE, "These are the runs at the %s.",
                 keys_words(&fitted->keys, KEY_BUDGET).text);
    if (count > 0) {
        player_write_assets(view_page(out));
        player_write(view_page(out), panels, count);
    }
    json_decref(replays);
}
