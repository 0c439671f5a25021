#include "ranking/sets.h"

#include "common/random.h"

#include <inttypes.h>
#include <math.h>

/* The figure of a set whose scenes are ranked by several. */
static const char MIXED_FIGURE[] = "worst_error";

static void empty_outcome(run_record *whole) {
    whole->status = "ok";
    whole->error = 0;
    for (size_t i = 0; figure_at(i); i++)
        whole->figures[i] = NAN;
}

/* `part` is a record or one of its neighbours. An error that is missing stays so. */
static void add_part(run_record *whole, const run_record *part) {
    const size_t escaped = figure_index("escaped");
    if (isnan(part->error) || part->error > whole->error)
        whole->error = part->error;
    if (same_text(whole->status, "ok"))
        whole->status = part->status;
    whole->figures[escaped] = fmax(whole->figures[escaped], 0) + fmax(part->figures[escaped], 0);
}

static void add_scene(run_record *whole, const run_record *record) {
    add_part(whole, record);
    for (size_t i = 0; i < record->neighbours.count; i++) {
        if (i == whole->neighbours.count)
            empty_outcome(LIST_NEW(&whole->neighbours, run_record));
        add_part(whole->neighbours.items[i], record->neighbours.items[i]);
    }
}

static run_record merge(list scenes) {
    const run_record *slowest = scenes.items[0];
    uint64_t hash = 0;
    FOR_EACH(const run_record, record, scenes) {
        hash = clab_hash_text(hash, record->state_hash);
        if (isnan(slowest->step_ms) || record->step_ms > slowest->step_ms)
            slowest = record;
    }
    run_record whole = *slowest;
    whole.is_set = true;
    whole.series = "";
    whole.bodies = NAN;
    whole.state_hash = arena_format(scenes.memory, "%016" PRIx64, hash);
    whole.parameters = whole.neighbours = (list){.memory = scenes.memory};
    empty_outcome(&whole);
    FOR_EACH(const run_record, record, scenes)
        add_scene(&whole, record);
    return whole;
}

list sets_merge(list records) {
    list merged = {.memory = records.memory};
    const size_t count = keys_group(records, KEY_SCENE).count;
    const char *name = arena_format(records.memory, "all %zu scenes", count);
    const bool mixed = keys_varied(records, KEY_FIGURE);
    const key_set alike = (KEYS_OF_ENTRY & ~KEY_SCENE) | KEY_SEED | KEY_REPEAT;
    FOR_EACH(list, scenes, keys_group(records, alike)) {
        if (count < 2 || scenes->count != count)
            continue;
        run_record *whole = LIST_NEW(&merged, run_record);
        *whole = merge(*scenes);
        whole->keys.scene = whole->keys.scene_family = name;
        whole->keys.figure = mixed ? MIXED_FIGURE : whole->keys.figure;
    }
    return merged;
}
