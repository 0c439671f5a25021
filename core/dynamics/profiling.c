/* What instrumentation.h shows of a world's threads and layout. */
#include "dynamics/world_internal.h"
#include "graph/layout.h"

_Static_assert(CLAB_CENSUS_COLORS == CLAB_OVERFLOW + 1, "a row for each colour, and the overflow");

int clab_world_threads(const clab_world *world) {
    return world->team.threads;
}

double clab_world_share_alone(const clab_world *world) {
    const clab_team *team = &world->team;
    return team->regions > 0 ? (double)team->regions_alone / (double)team->regions : 0;
}

const double *clab_world_section_seconds(const clab_world *world, int thread) {
    return world->team.workers[thread].seconds;
}

void clab_world_attach_probes(clab_world *world, clab_probe *probes) {
    world->team.ledger = (clab_ledger){0}; /* a profile shows the waits as they are */
    for (int thread = 0; thread < world->team.threads; thread++)
        world->team.workers[thread].probe = &probes[thread];
}

void clab_census_add_step(clab_layout_census *census, const clab_world *world) {
    const clab_layout *layout = world->team.workers->probe->layout;
    if (!layout)
        return;
    int32_t colors = 0;
    for (size_t i = 0; i < layout->group_count; i++) {
        const clab_schedule *sets = layout->groups[i].sets;
        int32_t stages = 0;
        for (const clab_schedule *set = sets; set < sets + CLAB_EDGE_SETS; set++) {
            stages += set->stage_count;
            census->contacts += set->edge_count;
            census->blocks += set->block_count;
            census->serial_contacts += set->block_count - set->stage_starts[set->stage_count];
        }
        colors = stages > colors ? stages : colors;
        census->shared_groups += layout->groups[i].shared;
    }
    census->lanes = layout->lanes;
    census->colored = layout->order == CLAB_ORDER_COLORED;
    census->groups += (double)layout->group_count;
    census->colors += colors;
}

static void count_block(clab_layout_census *census, const int32_t *slots, const clab_edge *edges) {
    clab_color_census *color = &census->by_color[edges[slots[0]].color];
    color->blocks++;
    for (int lane = 0; lane < census->lanes; lane++)
        color->contacts += slots[lane] != CLAB_BLANK_SLOT;
}

void clab_census_count_colors(clab_layout_census *census, const clab_world *world) {
    const clab_layout *layout = world->team.workers->probe->layout;
    if (!census->colored)
        return;
    const size_t block_size = CLAB_BLOCK_RUNS * (size_t)layout->lanes;
    const clab_edge *const edges[CLAB_EDGE_SETS] = {world->pairs.slots.pairs, world->joints.edges};
    for (size_t i = 0; i < layout->group_count; i++) {
        for (int set = 0; set < CLAB_EDGE_SETS; set++) {
            const clab_schedule *own = &layout->groups[i].sets[set];
            for (size_t block = 0; block < (size_t)own->block_count; block++)
                count_block(census, own->blocks + block * block_size, edges[set]);
        }
    }
}
