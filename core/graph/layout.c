/* A counting sort of each set's edges by group, colour, zone and weight. */
#include "graph/layout.h"

#include "common/random.h"

enum {
    SLOTS_PER_PART = 4096, /* fewer are not worth a thread */

    /* Groups stay valid as islands fall apart, only too large. Find them anew this often. */
    ISLANDS_LIFE = 64
};

/* What one part of the slots holds of one zone; later, where its next edge and ghost go. */
typedef struct clab_tally {
    int32_t edges[2 * CLAB_COLORS]; /* of each colour: the heavy ones, the light ones */
    int32_t ghosts;
} clab_tally;

/* A coloured edge between counting and placing. */
typedef struct clab_entry {
    int32_t slot;
    uint32_t zone : 24, bucket : 8; /* its counter in the tallies */
    int32_t locals[2];              /* of its bodies; 0 for one that needs a ghost */
} clab_entry;

/* Of one set. */
typedef struct build {
    clab_layout *layout;
    const clab_graph *graph;
    int set;
    clab_edges edges;
    clab_set_memory *memory;
    size_t parts;
    atomic_bool groups_joined, overflow;
    size_t entry_counts[CLAB_MAX_THREADS];
} build;

void clab_layout_destroy(clab_layout *layout) {
    clab_islands_destroy(&layout->islands);
    clab_validator_destroy(&layout->validator);
    clab_free(layout->groups);
    clab_free(layout->ghosts);
    for (clab_set_memory *set = layout->sets; set < layout->sets + CLAB_EDGE_SETS; set++) {
        clab_sorter_destroy(&set->serial);
        clab_free(set->blocks);
        clab_free(set->zone_starts);
        clab_free(set->tallies);
        clab_free(set->entries);
    }
    for (size_t rank = 0; rank < CLAB_MAX_THREADS; rank++)
        for (size_t buffer = 0; buffer < CLAB_SCRATCH_BUFFERS; buffer++)
            clab_free(layout->scratch[rank][buffer]);
}

static clab_tally *tallies_of(const build *self, size_t part) {
    return self->memory->tallies + part * self->layout->islands.zone_count;
}

static size_t part_start(const build *self, size_t part) {
    return self->edges.count * part / self->parts;
}

static int32_t zone_of(clab_place a, clab_place b) {
    return b.zone != CLAB_NO_ZONE ? b.zone : a.zone;
}

static bool has_ghost(clab_place a, clab_place b) {
    return a.zone == CLAB_NO_ZONE || b.zone == CLAB_NO_ZONE;
}

/* Without a branch: in a heap, whether a pair touches is a toss of a coin. */
static size_t list_acting(const clab_edge *edges, size_t begin, size_t end, clab_entry *entries) {
    size_t count = 0;
    for (size_t slot = begin; slot < end; slot++) {
        entries[count].slot = (int32_t)slot;
        count += clab_edge_acts(&edges[slot]);
    }
    return count;
}

static bool joins_groups(const clab_islands *islands, clab_place a, clab_place b) {
    return a.zone != b.zone && !has_ghost(a, b) &&
           islands->group_of_zone[a.zone] != islands->group_of_zone[b.zone];
}

static int usable_colors(const clab_layout *layout) {
    return layout->order == CLAB_ORDER_COLORED ? CLAB_COLORS : 0;
}

static void count_part(build *self, size_t part) {
    const clab_islands islands = self->layout->islands;
    const clab_edge *edges = self->edges.slots;
    const int colors = usable_colors(self->layout);
    clab_tally *tallies = tallies_of(self, part);
    memset(tallies, 0, islands.zone_count * sizeof *tallies);
    clab_entry *entries = self->memory->entries + part_start(self, part);
    const size_t acting =
        list_acting(edges, part_start(self, part), part_start(self, part + 1), entries);
    size_t count = 0;
    for (size_t i = 0; i < acting; i++) {
        const clab_edge *edge = &edges[entries[i].slot];
        const clab_place a = islands.places[edge->body_a];
        const clab_place b = islands.places[edge->body_b];
        if (islands.group_count > 1 && joins_groups(&islands, a, b)) {
            atomic_store_explicit(&self->groups_joined, true, memory_order_relaxed);
            return;
        }
        if (edge->color >= colors) {
            atomic_store_explicit(&self->overflow, true, memory_order_relaxed);
            continue;
        }
        const int32_t zone = zone_of(a, b);
        const int32_t bucket = 2 * edge->color + (edge->features >= CLAB_LIGHT_EDGE);
        tallies[zone].edges[bucket]++;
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

/* `joined` is set if some edge joins two groups. The counts are then void. */
static clab_status count_edges(build *sets, size_t count, bool *joined, clab_error *error) {
    for (build *self = sets; self < sets + count; self++) {
        const size_t tallies = self->parts * self->layout->islands.zone_count;
        CLAB_TRY(CLAB_RESERVE(self->memory->tallies, tallies, error));
        CLAB_TRY(CLAB_RESERVE(self->memory->zone_starts,
                              self->layout->islands.zone_count * CLAB_MAX_STAGES, error));
        CLAB_TRY(CLAB_RESERVE(self->memory->entries, self->edges.count, error));
        CLAB_TRY(clab_team_for(self->graph->team, self->parts, 1, count_parts, self, error));
        *joined |= self->groups_joined;
    }
    return CLAB_OK;
}

/* Counts within the old groups, if they still hold. */
static clab_status group_and_count(clab_layout *layout, const clab_graph *graph, build *sets,
                                   size_t count, clab_error *error) {
    bool joined = false;
    if (layout->version != 0 && ++layout->islands_age < ISLANDS_LIFE) {
        CLAB_TRY(count_edges(sets, count, &joined, error));
        if (!joined)
            return CLAB_OK;
    }
    layout->islands_age = 0;
    CLAB_TRY(clab_islands_find(&layout->islands, graph, layout->whole, error));
    return count_edges(sets, count, &joined, error);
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

static clab_status list_serial_edges(const build *self, clab_error *error) {
    const clab_layout *layout = self->layout;
    clab_sorter *serial = &self->memory->serial;
    serial->count = 0;
    if (!self->overflow)
        return CLAB_OK;
    CLAB_TRY(clab_sorter_start(serial, self->edges.count, error));
    for (size_t slot = 0; slot < self->edges.count; slot++) {
        const clab_edge *edge = &self->edges.slots[slot];
        if (clab_edge_acts(edge) && edge->color >= usable_colors(layout))
            clab_sorter_add(serial, clab_edge_key(edge), (int32_t)slot);
    }
    clab_sorter_sort(serial);
    if (layout->order == CLAB_ORDER_SHUFFLED)
        shuffle(serial, clab_hash_word(clab_hash_word(0, layout->seed), self->graph->step));
    return CLAB_OK;
}

/* Turns a count into a start, and moves `next` past it. */
static void claim(int32_t *counter, int32_t *next) {
    const int32_t count = *counter;
    *counter = *next;
    *next += count;
}

/* Leaves the group with the set's stages, and the counts of its coloured blocks and their ghosts.
 */
static void plan_schedule(const build *self, size_t index) {
    const clab_layout *layout = self->layout;
    const clab_island_group *found = &layout->islands.groups[index];
    const int32_t end_zone = found->first_zone + found->zone_count;
    clab_group *group = &layout->groups[index];
    clab_schedule *own = &group->sets[self->set];
    int32_t *zone_starts = self->memory->zone_starts;
    own->zone_starts = zone_starts + (size_t)found->first_zone * CLAB_MAX_STAGES;
    for (int color = 0; color < CLAB_COLORS; color++) {
        const int32_t start = own->block_count * layout->lanes;
        int32_t next = start;
        for (int32_t zone = found->first_zone; zone < end_zone; zone++) {
            zone_starts[(size_t)zone * CLAB_MAX_STAGES + (size_t)own->stage_count] =
                (next + layout->lanes / 2) / layout->lanes;
            for (int light = 0; light < 2; light++)
                for (size_t part = 0; part < self->parts; part++)
                    claim(&tallies_of(self, part)[zone].edges[2 * color + light], &next);
        }
        if (next == start)
            continue;
        own->edge_count += next - start;
        own->block_count = (next + layout->lanes - 1) / layout->lanes;
        own->stage_starts[++own->stage_count] = own->block_count;
    }
    for (int32_t zone = found->first_zone; zone < end_zone; zone++)
        for (size_t part = 0; part < self->parts; part++)
            claim(&tallies_of(self, part)[zone].ghosts, &group->ghost_count);
}

static clab_group *group_of(const clab_layout *layout, clab_place a, clab_place b) {
    return &layout->groups[layout->islands.group_of_zone[zone_of(a, b)]];
}

static void clear_block(const clab_layout *layout, const clab_schedule *schedule, int32_t block) {
    const size_t size = (size_t)layout->lanes * CLAB_BLOCK_RUNS;
    memset(schedule->blocks + (size_t)block * size, 0, size * sizeof *schedule->blocks);
}

/* Adds `change` to the groups' counts for each serial edge. */
static void count_serial_edges(const build *self, int32_t change) {
    const clab_layout *layout = self->layout;
    for (size_t i = 0; i < self->memory->serial.count; i++) {
        const clab_edge *edge = &self->edges.slots[self->memory->serial.items[i].value];
        const clab_place a = layout->islands.places[edge->body_a];
        const clab_place b = layout->islands.places[edge->body_b];
        group_of(layout, a, b)->sets[self->set].block_count += change;
        group_of(layout, a, b)->ghost_count += change * has_ghost(a, b);
    }
}

static clab_status give_blocks_room(const build *self, clab_error *error) {
    const clab_layout *layout = self->layout;
    const size_t block_size = (size_t)layout->lanes * CLAB_BLOCK_RUNS;
    size_t blocks = 0;
    for (size_t i = 0; i < layout->group_count; i++)
        blocks += (size_t)layout->groups[i].sets[self->set].block_count;
    CLAB_TRY(CLAB_RESERVE(self->memory->blocks, blocks * block_size, error));
    for (size_t i = layout->group_count; i-- > 0;) {
        clab_schedule *own = &layout->groups[i].sets[self->set];
        blocks -= (size_t)own->block_count;
        own->blocks = self->memory->blocks + blocks * block_size;
        for (int stage = 1; stage <= own->stage_count; stage++)
            clear_block(layout, own, own->stage_starts[stage] - 1);
    }
    return CLAB_OK;
}

static clab_status give_ghosts_room(clab_layout *layout, clab_error *error) {
    size_t ghosts = 0;
    for (size_t i = 0; i < layout->group_count; i++)
        ghosts += (size_t)layout->groups[i].ghost_count;
    CLAB_TRY(CLAB_RESERVE(layout->ghosts, ghosts, error));
    for (size_t i = layout->group_count; i-- > 0;) {
        ghosts -= (size_t)layout->groups[i].ghost_count;
        layout->groups[i].ghosts = layout->ghosts + ghosts;
    }
    return CLAB_OK;
}

/* The counts of the groups it leaves are without the serial edges, which come last. */
static clab_status plan_groups(clab_layout *layout, const build *sets, size_t count,
                               clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(layout->groups, layout->islands.group_count, error));
    layout->group_count = layout->islands.group_count;
    for (size_t i = 0; i < layout->group_count; i++) {
        const clab_island_group *found = &layout->islands.groups[i];
        layout->groups[i] =
            (clab_group){.members = layout->islands.members + found->first_member,
                         .ascending = layout->islands.ascending + found->first_member,
                         .member_count = found->member_count,
                         .index = i,
                         .first_zone = found->first_zone,
                         .zone_count = found->zone_count,
                         .shared = found->shared};
        for (size_t set = 0; set < count; set++)
            plan_schedule(&sets[set], i);
    }
    for (size_t set = 0; set < count; set++) {
        CLAB_TRY(list_serial_edges(&sets[set], error));
        count_serial_edges(&sets[set], 1);
        CLAB_TRY(give_blocks_room(&sets[set], error));
    }
    CLAB_TRY(give_ghosts_room(layout, error));
    for (size_t set = 0; set < count; set++)
        count_serial_edges(&sets[set], -1);
    return CLAB_OK;
}

static int32_t add_ghost(clab_group *group, int32_t body, int32_t *next_ghost) {
    group->ghosts[*next_ghost] = body;
    return 1 + group->member_count + (*next_ghost)++;
}

/* `position` counts lanes from the first of the group's set. */
static inline void place_edge(clab_group *group, int set, size_t lanes, const clab_edge *edges,
                              clab_entry entry, size_t position, int32_t *next_ghost) {
    if (entry.locals[0] == 0)
        entry.locals[0] = add_ghost(group, edges[entry.slot].body_a, next_ghost);
    if (entry.locals[1] == 0)
        entry.locals[1] = add_ghost(group, edges[entry.slot].body_b, next_ghost);
    const size_t lane = position & (lanes - 1);
    int32_t *runs = group->sets[set].blocks + (position - lane) * CLAB_BLOCK_RUNS + lane;
    runs[CLAB_BLOCK_SLOTS * lanes] = entry.slot;
    runs[CLAB_BLOCK_BODIES_A * lanes] = CLAB_BODY_ROW * entry.locals[0];
    runs[CLAB_BLOCK_BODIES_B * lanes] = CLAB_BODY_ROW * entry.locals[1];
}

static void place_part(const build *self, size_t part) {
    clab_group *groups = self->layout->groups;
    const int32_t *group_of_zone = self->layout->islands.group_of_zone;
    const size_t lanes = (size_t)self->layout->lanes;
    const int set = self->set;
    const clab_edge *edges = self->edges.slots;
    clab_tally *tallies = tallies_of(self, part);
    const clab_entry *entries = self->memory->entries + part_start(self, part);
    const size_t count = self->entry_counts[part];
    for (size_t i = 0; i < count; i++) {
        clab_tally *tally = &tallies[entries[i].zone];
        place_edge(&groups[group_of_zone[entries[i].zone]], set, lanes, edges, entries[i],
                   (size_t)tally->edges[entries[i].bucket]++, &tally->ghosts);
    }
}

static clab_status place_parts(void *context, clab_worker *worker, size_t begin, size_t end) {
    (void)worker;
    for (size_t part = begin; part < end; part++)
        place_part(context, part);
    return CLAB_OK;
}

static void place_serial_edges(const build *self) {
    const clab_layout *layout = self->layout;
    const clab_edge *edges = self->edges.slots;
    const size_t lanes = (size_t)layout->lanes;
    for (size_t i = 0; i < self->memory->serial.count; i++) {
        const int32_t slot = self->memory->serial.items[i].value;
        const clab_place a = layout->islands.places[edges[slot].body_a];
        const clab_place b = layout->islands.places[edges[slot].body_b];
        clab_group *group = group_of(layout, a, b);
        clab_schedule *own = &group->sets[self->set];
        clear_block(layout, own, own->block_count);
        place_edge(group, self->set, lanes, edges, (clab_entry){slot, 0, 0, {a.local, b.local}},
                   (size_t)own->block_count++ * lanes, &group->ghost_count);
        own->edge_count++;
    }
}

/* Returns how many sets have edges. */
static size_t start_builds(clab_layout *layout, const clab_graph *graph, build *sets) {
    size_t count = 0;
    for (int set = 0; set < CLAB_EDGE_SETS; set++) {
        const clab_edges edges = graph->sets[set];
        const size_t parts =
            clab_min_size((size_t)graph->team->threads, 1 + edges.count / SLOTS_PER_PART);
        if (edges.count > 0)
            sets[count++] = (build){layout, graph, set, edges, &layout->sets[set], .parts = parts};
    }
    return count;
}

static clab_status rebuild(clab_layout *layout, const clab_graph *graph, clab_error *error) {
    clab_team_mark(graph->team, CLAB_SECTION_LAYOUT);
    build sets[CLAB_EDGE_SETS];
    const size_t count = start_builds(layout, graph, sets);
    const clab_status counted = group_and_count(layout, graph, sets, count, error);
    layout->version = 0; /* until it is whole again */
    CLAB_TRY(counted);
    CLAB_TRY(plan_groups(layout, sets, count, error));
    for (build *self = sets; self < sets + count; self++) {
        CLAB_TRY(clab_team_for(graph->team, self->parts, 1, place_parts, self, error));
        place_serial_edges(self);
    }
    layout->version = graph->version;
    return CLAB_OK;
}

clab_status clab_layout_update(clab_layout *layout, const clab_graph *graph, clab_error *error) {
    if (layout->version != graph->version || layout->order == CLAB_ORDER_SHUFFLED)
        CLAB_TRY(rebuild(layout, graph, error));
    return CLAB_VALIDATE ? clab_validate_layout(layout, graph, error) : CLAB_OK;
}
