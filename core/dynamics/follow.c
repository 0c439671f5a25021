/* Giving one world the state of another, whose solver or narrowphase may differ. */
#include "dynamics/world_internal.h"

#include <string.h>

static void copy_manifold(const clab_pairs *to, size_t slot, const clab_pairs *from,
                          size_t source) {
    const uint32_t own = to->slots.pairs[slot].features, other = from->slots.pairs[source].features;
    for (int k = 0; k < clab_point_count(own); k++)
        for (int match = 0; match < clab_point_count(other); match++)
            for (int row = 0; row < 2 && clab_feature(own, k) == clab_feature(other, match); row++)
                clab_row_set(to, slot, CLAB_ROW_IMPULSES + 2 * k + row,
                             clab_row_get(from, source, CLAB_ROW_IMPULSES + 2 * match + row));
}

static clab_status copy_contacts(clab_world *world, const clab_world *leader, clab_sorter *led,
                                 clab_error *error) {
    CLAB_TRY(clab_pairs_sort_touching(&world->pairs, false, &world->sorter, error));
    CLAB_TRY(clab_pairs_sort_touching(&leader->pairs, false, led, error));
    for (size_t i = 0, k = 0; i < world->sorter.count && k < led->count;) {
        const clab_keyed own = world->sorter.items[i], other = led->items[k];
        if (own.key == other.key)
            copy_manifold(&world->pairs, (size_t)own.value, &leader->pairs, (size_t)other.value);
        i += own.key <= other.key;
        k += other.key <= own.key;
    }
    return CLAB_OK;
}

clab_status clab_world_follow(clab_world *world, const clab_world *leader, clab_error *error) {
    CLAB_TRY(clab_refuse_engine(&world->config, "take another's state", error));
    for (int array = 0; array < CLAB_STATE_ARRAYS; array++)
        memcpy(world->bodies.state[array], leader->bodies.state[array],
               world->bodies.view.count * sizeof(double));
    if (leader->engine)
        return CLAB_OK;
    for (size_t joint = 0; joint < world->joints.count; joint++)
        for (int impulse = 0; impulse < CLAB_JOINT_IMPULSES; impulse++)
            clab_joint_set(&world->joints, joint, clab_impulse_field(impulse),
                           clab_joint_get(&leader->joints, joint, clab_impulse_field(impulse)));
    clab_sorter led = {0};
    const clab_status status = copy_contacts(world, leader, &led, error);
    clab_sorter_destroy(&led);
    return status;
}
