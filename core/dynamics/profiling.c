/* What instrumentation.h shows of a world's threads and layout. */
#include "dynamics/layout.h"
#include "dynamics/world_internal.h"

_Static_assert(CLAB_CENSUS_COLORS == CLAB_OVERFLOW + 1, "a row for each colour, and the overflow");

int clab_world_threads(const clab_world *world) {
    return world->team.threads;
}

const double *clab_world_section_seconds(const clab_world *world, int thread) {
    return world->team.workers[thread].seconds;
}

void clab_world_attach_probes(clab_world *world, clab_probe *probes) {
    for (int thread = 0; thread < world->team.threads; thread++)
        world->team.workers[thread].probe = &probes[thread];
}

void clab_census_add_step(clab_layout_census *census, const clab_world *world) {
    const clab_layout *layout = world->team.workers->probe->layout;
    if (!layout)
        return;
    int32_t colors = 0;
    for (size_t i = 0; i < layout->group_count; i++) {
        const clab_group *group = &layout->groups[i];
        colors = group->stage_count > colors ? group->stage_count : colors;
        census->shared_groups += group->shared;
        census->contacts += group->contact_count;
        census->blocks += group->block_count;
        census->serial_contacts += group->block_count - group->stage_starts[group->stage_count];
    }
    census->lanes = layout->lanes;
    census->colored = layout->order == CLAB_ORDER_COLORED;
    census->groups += (double)layout->group_count;
    census->colors += colors;
}

static void count_block(clab_layout_census *census, const int32_t *slots, const clab_pairs *pairs) {
    clab_color_census *color = &census->by_color[pairs->slots.pairs[slots[0]].color];
    color->blocks++;
    for (int lane = 0; lane < census->lanes; lane++)
        color->contacts += slots[lane] != CLAB_BLANK_SLOT;
}

void clab_census_count_colors(clab_layout_census *census, const clab_world *world) {
    const clab_layout *layout = world->team.workers->probe->layout;
    if (!census->colored)
        return;
    const size_t lanes = (size_t)layout->lanes;
    for (size_t i = 0; i < layout->group_count; i++) {
        const clab_group *group = &layout->groups[i];
        for (size_t block = 0; block < (size_t)group->block_count; block++)
            count_block(census,
                        group->blocks + (block * CLAB_BLOCK_RUNS + CLAB_BLOCK_SLOTS) * lanes,
                        &world->pairs);
    }
}
