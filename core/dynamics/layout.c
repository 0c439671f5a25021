/* A counting sort of the touching pairs by group, colour, zone and number of points. */
#include "dynamics/layout.h"

#include "common/random.h"

enum {
    SLOTS_PER_PART = 4096, /* fewer are not worth a thread */

    /* Groups stay valid as islands fall apart, only too large. Find them anew this often. */
    ISLANDS_LIFE = 64
};

/* What one part of the slots holds of one zone; later, where its next contact and ghost go. Blocks
 * of manifolds with one point are quicker, so these come together. */
typedef struct clab_tally {
    int32_t contacts[2 * CLAB_COLORS]; /* of each colour: with two points, with one */
    int32_t ghosts;
} clab_tally;

/* A coloured contact between counting and placing. */
typedef struct clab_entry {
    int32_t slot;
    uint32_t zone : 24, bucket : 8; /* its counter in the tallies */
    int32_t locals[2];              /* of its bodies; 0 for one that needs a ghost */
} clab_entry;

typedef struct build {
    clab_layout *layout;
    const clab_system *system;
    size_t parts;
    atomic_bool groups_joined, overflow;
    size_t entry_counts[CLAB_MAX_THREADS];
} build;

void clab_layout_destroy(clab_layout *layout) {
    clab_islands_destroy(&layout->islands);
    clab_sorter_destroy(&layout->serial);
    clab_validator_destroy(&layout->validator);
    clab_free(layout->groups);
    clab_free(layout->blocks);
    clab_free(layout->ghosts);
    clab_free(layout->tallies);
    clab_free(layout->entries);
    for (size_t rank = 0; rank < CLAB_MAX_THREADS; rank++)
        for (size_t buffer = 0; buffer < CLAB_SCRATCH_BUFFERS; buffer++)
            clab_free(layout->scratch[rank][buffer]);
}

static clab_tally *tallies_of(const build *self, size_t part) {
    return self->layout->tallies + part * self->layout->islands.zone_count;
}

static size_t part_start(const build *self, size_t part) {
    return self->system->pairs->slots.count * part / self->parts;
}

static int32_t zone_of(clab_place a, clab_place b) {
    return b.zone != CLAB_NO_ZONE ? b.zone : a.zone;
}

static bool has_ghost(clab_place a, clab_place b) {
    return a.zone == CLAB_NO_ZONE || b.zone == CLAB_NO_ZONE;
}

static bool has_one_point(const clab_pair *pair) {
    return clab_feature(pair->features, 1) == UINT16_MAX;
}

/* Without a branch: in a heap, whether a pair touches is a toss of a coin. */
static size_t list_touching(const clab_pair *pairs, size_t begin, size_t end, clab_entry *entries) {
    size_t count = 0;
    for (size_t slot = begin; slot < end; slot++) {
        entries[count].slot = (int32_t)slot;
        count += clab_pair_touches(&pairs[slot]);
    }
    return count;
}

static bool joins_groups(const clab_islands *islands, clab_place a, clab_place b) {
    return a.zone != b.zone && !has_ghost(a, b) &&
           islands->group_of_zone[a.zone] != islands->group_of_zone[b.zone];
}

static void count_part(build *self, size_t part) {
    const clab_islands islands = self->layout->islands;
    const clab_pair *pairs = self->system->pairs->slots.pairs;
    const int colors = self->layout->order == CLAB_ORDER_COLORED ? CLAB_COLORS : 0;
    clab_tally *tallies = tallies_of(self, part);
    memset(tallies, 0, islands.zone_count * sizeof *tallies);
    clab_entry *entries = self->layout->entries + part_start(self, part);
    const size_t touching =
        list_touching(pairs, part_start(self, part), part_start(self, part + 1), entries);
    size_t count = 0;
    for (size_t i = 0; i < touching; i++) {
        const clab_pair *pair = &pairs[entries[i].slot];
        const clab_place a = islands.places[pair->body_a];
        const clab_place b = islands.places[pair->body_b];
        if (islands.group_count > 1 && joins_groups(&islands, a, b)) {
            atomic_store_explicit(&self->groups_joined, true, memory_order_relaxed);
            return;
        }
        if (pair->color >= colors) {
            atomic_store_explicit(&self->overflow, true, memory_order_relaxed);
            continue;
        }
        const int32_t zone = zone_of(a, b);
        const int32_t bucket = 2 * pair->color + has_one_point(pair);
        tallies[zone].contacts[bucket]++;
        if (has_ghost(a, b))
            tallies[zone].ghosts++;
        entries[count++] =
            (clab_entry){entries[i].slot, (uint32_t)zone, (uint32_t)bucket, {a.local, b.local}};
    }
    self->entry_counts[part] = count;
}

static clab_status count_parts(void *context, clab_worker *worker, size_t begin, size_t end) {
    (void)worker;
    for (size_t part = begin; part < end; part++)
        count_part(context, part);
    return CLAB_OK;
}

static clab_status count_contacts(build *self, clab_error *error) {
    clab_layout *layout = self->layout;
    CLAB_TRY(CLAB_RESERVE(layout->tallies, self->parts * layout->islands.zone_count, error));
    CLAB_TRY(CLAB_RESERVE(layout->entries, self->system->pairs->slots.count, error));
    return clab_team_for(self->system->team, self->parts, 1, count_parts, self, error);
}

/* Counts within the old groups, if they still hold. */
static clab_status group_and_count(build *self, clab_error *error) {
    clab_layout *layout = self->layout;
    if (layout->version != 0 && ++layout->islands_age < ISLANDS_LIFE) {
        CLAB_TRY(count_contacts(self, error));
        if (!self->groups_joined)
            return CLAB_OK;
    }
    layout->islands_age = 0;
    CLAB_TRY(clab_islands_find(&layout->islands, self->system, layout->whole, error));
    return count_contacts(self, error);
}

static void shuffle(clab_sorter *list, uint64_t seed) {
    clab_random random = {seed};
    for (size_t count = list->count; count > 1; count--) {
        clab_keyed *chosen = &list->items[clab_random_below(&random, (uint32_t)count)];
        const clab_keyed last = list->items[count - 1];
        list->items[count - 1] = *chosen;
        *chosen = last;
    }
}

static clab_status list_serial_contacts(const build *self, clab_error *error) {
    clab_layout *layout = self->layout;
    const clab_pairs *pairs = self->system->pairs;
    layout->serial.count = 0;
    if (layout->order != CLAB_ORDER_COLORED) {
        CLAB_TRY(clab_pairs_sort_touching(pairs, false, &layout->serial, error));
        if (layout->order == CLAB_ORDER_SHUFFLED)
            shuffle(&layout->serial,
                    clab_hash_word(clab_hash_word(0, layout->seed), self->system->step));
    } else if (self->overflow) {
        CLAB_TRY(clab_sorter_start(&layout->serial, pairs->count, error));
        for (size_t slot = CLAB_FIRST_SLOT; slot < pairs->slots.count; slot++)
            if (pairs->slots.pairs[slot].color == CLAB_OVERFLOW)
                clab_sorter_add(&layout->serial, clab_pair_key(&pairs->slots.pairs[slot]),
                                (int32_t)slot);
        clab_sorter_sort(&layout->serial);
    }
    return CLAB_OK;
}

/* Turns a count into a start, and moves `next` past it. */
static void claim(int32_t *counter, int32_t *next) {
    const int32_t count = *counter;
    *counter = *next;
    *next += count;
}

/* Leaves the group with its stages, and the counts of its coloured blocks and their ghosts. */
static void plan_group(const build *self, size_t index) {
    const clab_layout *layout = self->layout;
    const clab_island_group *found = &layout->islands.groups[index];
    const int32_t end_zone = found->first_zone + found->zone_count;
    clab_group *group = &layout->groups[index];
    *group = (clab_group){.members = layout->islands.members + found->first_member,
                          .member_count = found->member_count,
                          .shared = found->shared};
    for (int color = 0; color < CLAB_COLORS; color++) {
        const int32_t start = group->block_count * layout->lanes;
        int32_t next = start;
        for (int32_t zone = found->first_zone; zone < end_zone; zone++)
            for (int single = 0; single < 2; single++)
                for (size_t part = 0; part < self->parts; part++)
                    claim(&tallies_of(self, part)[zone].contacts[2 * color + single], &next);
        if (next == start)
            continue;
        group->contact_count += next - start;
        group->block_count = (next + layout->lanes - 1) / layout->lanes;
        group->stage_starts[++group->stage_count] = group->block_count;
    }
    for (int32_t zone = found->first_zone; zone < end_zone; zone++)
        for (size_t part = 0; part < self->parts; part++)
            claim(&tallies_of(self, part)[zone].ghosts, &group->ghost_count);
}

static clab_group *group_of(const clab_layout *layout, clab_place a, clab_place b) {
    return &layout->groups[layout->islands.group_of_zone[zone_of(a, b)]];
}

static void clear_block(const clab_layout *layout, const clab_group *group, int32_t block) {
    const size_t size = (size_t)layout->lanes * CLAB_BLOCK_RUNS;
    memset(group->blocks + (size_t)block * size, 0, size * sizeof *group->blocks);
}

/* Adds `change` to the groups' counts for each serial contact. */
static void count_serial_contacts(const build *self, int32_t change) {
    const clab_layout *layout = self->layout;
    for (size_t i = 0; i < layout->serial.count; i++) {
        const clab_pair *pair = &self->system->pairs->slots.pairs[layout->serial.items[i].value];
        const clab_place a = layout->islands.places[pair->body_a];
        const clab_place b = layout->islands.places[pair->body_b];
        group_of(layout, a, b)->block_count += change;
        group_of(layout, a, b)->ghost_count += change * has_ghost(a, b);
    }
}

static clab_status give_groups_room(const build *self, clab_error *error) {
    clab_layout *layout = self->layout;
    const size_t block_size = (size_t)layout->lanes * CLAB_BLOCK_RUNS;
    size_t blocks = 0;
    size_t ghosts = 0;
    count_serial_contacts(self, 1);
    for (size_t i = 0; i < layout->group_count; i++) {
        blocks += (size_t)layout->groups[i].block_count;
        ghosts += (size_t)layout->groups[i].ghost_count;
    }
    CLAB_TRY(CLAB_RESERVE(layout->blocks, blocks * block_size, error));
    CLAB_TRY(CLAB_RESERVE(layout->ghosts, ghosts, error));
    for (size_t i = layout->group_count; i-- > 0;) {
        clab_group *group = &layout->groups[i];
        blocks -= (size_t)group->block_count;
        ghosts -= (size_t)group->ghost_count;
        group->blocks = layout->blocks + blocks * block_size;
        group->ghosts = layout->ghosts + ghosts;
        for (int stage = 1; stage <= group->stage_count; stage++)
            clear_block(layout, group, group->stage_starts[stage] - 1);
    }
    count_serial_contacts(self, -1);
    return CLAB_OK;
}

static int32_t add_ghost(clab_group *group, int32_t body, int32_t *next_ghost) {
    group->ghosts[*next_ghost] = body;
    return 1 + group->member_count + (*next_ghost)++;
}

/* `position` counts lanes from the group's first. */
static inline void place_contact(clab_group *group, size_t lanes, const clab_pair *pairs,
                                 clab_entry entry, size_t position, int32_t *next_ghost) {
    if (entry.locals[0] == 0)
        entry.locals[0] = add_ghost(group, pairs[entry.slot].body_a, next_ghost);
    if (entry.locals[1] == 0)
        entry.locals[1] = add_ghost(group, pairs[entry.slot].body_b, next_ghost);
    const size_t lane = position & (lanes - 1);
    int32_t *runs = group->blocks + (position - lane) * CLAB_BLOCK_RUNS + lane;
    runs[CLAB_BLOCK_SLOTS * lanes] = entry.slot;
    runs[CLAB_BLOCK_BODIES_A * lanes] = CLAB_BODY_ROW * entry.locals[0];
    runs[CLAB_BLOCK_BODIES_B * lanes] = CLAB_BODY_ROW * entry.locals[1];
}

static void place_part(const build *self, size_t part) {
    clab_group *groups = self->layout->groups;
    const int32_t *group_of_zone = self->layout->islands.group_of_zone;
    const size_t lanes = (size_t)self->layout->lanes;
    const clab_pair *pairs = self->system->pairs->slots.pairs;
    clab_tally *tallies = tallies_of(self, part);
    const clab_entry *entries = self->layout->entries + part_start(self, part);
    const size_t count = self->entry_counts[part];
    for (size_t i = 0; i < count; i++) {
        clab_tally *tally = &tallies[entries[i].zone];
        place_contact(&groups[group_of_zone[entries[i].zone]], lanes, pairs, entries[i],
                      (size_t)tally->contacts[entries[i].bucket]++, &tally->ghosts);
    }
}

static clab_status place_parts(void *context, clab_worker *worker, size_t begin, size_t end) {
    (void)worker;
    for (size_t part = begin; part < end; part++)
        place_part(context, part);
    return CLAB_OK;
}

static void place_serial_contacts(const build *self) {
    const clab_layout *layout = self->layout;
    const clab_pair *pairs = self->system->pairs->slots.pairs;
    const size_t lanes = (size_t)layout->lanes;
    for (size_t i = 0; i < layout->serial.count; i++) {
        const int32_t slot = layout->serial.items[i].value;
        const clab_place a = layout->islands.places[pairs[slot].body_a];
        const clab_place b = layout->islands.places[pairs[slot].body_b];
        clab_group *group = group_of(layout, a, b);
        clear_block(layout, group, group->block_count);
        place_contact(group, lanes, pairs, (clab_entry){slot, 0, 0, {a.local, b.local}},
                      (size_t)group->block_count++ * lanes, &group->ghost_count);
        group->contact_count++;
    }
}

static clab_status rebuild(clab_layout *layout, const clab_system *system, clab_error *error) {
    clab_team_mark(system->team, CLAB_SECTION_LAYOUT);
    const size_t parts = clab_min_size((size_t)system->team->threads,
                                       1 + system->pairs->slots.count / SLOTS_PER_PART);
    build self = {.layout = layout, .system = system, .parts = parts};
    const clab_status counted = group_and_count(&self, error);
    layout->version = 0; /* until it is whole again */
    CLAB_TRY(counted);
    CLAB_TRY(list_serial_contacts(&self, error));

    CLAB_TRY(CLAB_RESERVE(layout->groups, layout->islands.group_count, error));
    layout->group_count = layout->islands.group_count;
    for (size_t i = 0; i < layout->group_count; i++)
        plan_group(&self, i);
    CLAB_TRY(give_groups_room(&self, error));
    CLAB_TRY(clab_team_for(system->team, parts, 1, place_parts, &self, error));
    place_serial_contacts(&self);
    layout->version = system->pairs->version;
    return CLAB_OK;
}

clab_status clab_layout_update(clab_layout *layout, const clab_system *system, clab_error *error) {
    if (layout->version != system->pairs->version || layout->order == CLAB_ORDER_SHUFFLED)
        CLAB_TRY(rebuild(layout, system, error));
    return CLAB_VALIDATE ? clab_validate_layout(layout, system, error) : CLAB_OK;
}
