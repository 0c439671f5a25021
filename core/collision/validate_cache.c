/* Holds the contact cache against the scene, and against a sweep and prune of the boxes, which
 * shares nothing with the tree. */
#include "collision/validation.h"

#include <math.h>
#include <string.h>

typedef struct check {
    clab_validator *validator;
    const clab_pairs *pairs;
    const clab_scene *scene;
    const clab_proxies *proxies;
} check;

static bool may_collide(const check *self, int32_t a, int32_t b) {
    const clab_proxies *proxies = self->proxies;
    return proxies->body[a] != proxies->body[b] && (proxies->dynamic[a] || proxies->dynamic[b]) &&
           clab_scene_collides(self->scene, (size_t)a, (size_t)b);
}

/* Also of a vacant slot, since kernels run over it. */
static clab_status check_slot(const check *self, size_t slot, clab_error *error) {
    const clab_pair *pair = &self->pairs->slots.pairs[slot];
    const size_t shapes = self->proxies->count;
    CLAB_VERIFY((size_t)pair->shape_a < shapes && (size_t)pair->shape_b < shapes &&
                    pair->color <= CLAB_VACANT,
                "slot %zu of the cache has a shape or a colour out of range", slot);
    const clab_shape *a = clab_scene_shape(self->scene, (size_t)pair->shape_a);
    const clab_shape *b = clab_scene_shape(self->scene, (size_t)pair->shape_b);
    CLAB_VERIFY(pair->body_a == a->body && pair->body_b == b->body,
                "slot %zu of the cache has other bodies than its shapes", slot);
    CLAB_VERIFY(!clab_shapes_swap(a, b) &&
                    clab_pair_kind_of(a, b) == self->pairs->slots.kinds[slot / CLAB_BATCH],
                "slot %zu of the cache is not of its batch's kind", slot);
    return CLAB_OK;
}

static clab_status check_free_list(const check *self, int kind, clab_error *error) {
    const clab_slots *slots = &self->pairs->slots;
    const clab_list *vacant = &self->pairs->vacant[kind];
    for (size_t i = 0; i < vacant->count; i++) {
        const size_t slot = (size_t)vacant->items[i];
        CLAB_VERIFY(slot < slots->count && slots->pairs[slot].color == CLAB_VACANT &&
                        slots->kinds[slot / CLAB_BATCH] == kind,
                    "slot %zu of the cache is listed as free, and is no vacant slot of that kind",
                    slot);
        self->validator->marks[slot]++;
    }
    return CLAB_OK;
}

static clab_status check_slots(const check *self, clab_error *error) {
    const clab_slots *slots = &self->pairs->slots;
    CLAB_TRY(clab_validator_clear(self->validator, slots->count, error));
    for (int kind = 0; kind < CLAB_PAIR_KINDS; kind++)
        CLAB_TRY(check_free_list(self, kind, error));
    for (size_t slot = 0; slot < CLAB_FIRST_SLOT; slot++)
        CLAB_VERIFY(slots->pairs[slot].color == CLAB_VACANT,
                    "slot %zu of the cache is in the blank batch, and holds a pair", slot);
    for (size_t slot = CLAB_FIRST_SLOT; slot < slots->count; slot++) {
        const uint32_t listings = self->validator->marks[slot];
        CLAB_TRY(check_slot(self, slot, error));
        CLAB_VERIFY(slots->pairs[slot].color != CLAB_VACANT || listings == 1,
                    "vacant slot %zu of the cache is listed as free %u times", slot, listings);
    }
    return CLAB_OK;
}

/* Leaves the pairs in the validator's keys, sorted. */
static clab_status check_keys(const check *self, clab_error *error) {
    const clab_slots *slots = &self->pairs->slots;
    clab_sorter *keys = &self->validator->keys;
    CLAB_TRY(clab_sorter_start(keys, slots->count, error));
    for (size_t slot = CLAB_FIRST_SLOT; slot < slots->count; slot++)
        if (slots->pairs[slot].color != CLAB_VACANT)
            clab_sorter_add(keys, clab_edge_key(&slots->pairs[slot]), (int32_t)slot);
    CLAB_VERIFY(keys->count == self->pairs->count, "the cache counts %zu pairs, and holds %zu",
                self->pairs->count, keys->count);
    clab_sorter_sort(keys);
    for (size_t i = 1; i < keys->count; i++) {
        const clab_pair *pair = &slots->pairs[keys->items[i].value];
        CLAB_VERIFY(keys->items[i].key != keys->items[i - 1].key,
                    "the cache holds shapes %d and %d twice", pair->shape_a, pair->shape_b);
    }
    return CLAB_OK;
}

static clab_status check_none_is_stale(const check *self, clab_error *error) {
    const clab_sorter *keys = &self->validator->keys;
    const clab_bounds *bounds = self->proxies->bounds;
    for (size_t i = 0; i < keys->count; i++) {
        const clab_pair *pair = &self->pairs->slots.pairs[keys->items[i].value];
        CLAB_VERIFY(may_collide(self, pair->shape_a, pair->shape_b),
                    "the cache holds shapes %d and %d, which cannot collide", pair->shape_a,
                    pair->shape_b);
        CLAB_VERIFY(clab_bounds_overlap(bounds[pair->shape_a], bounds[pair->shape_b]),
                    "the cache holds shapes %d and %d, whose boxes are apart", pair->shape_a,
                    pair->shape_b);
    }
    return CLAB_OK;
}

/* An integer that sorts as the float does. */
static uint32_t sort_key(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

/* The axis along which the boxes' lower sides spread most, so that a tall stack is swept upwards.
 */
static int sweep_axis(const clab_proxies *proxies) {
    clab_bounds all = CLAB_NO_BOUNDS;
    for (size_t i = 0; i < proxies->count; i++) {
        const clab_bounds box = proxies->bounds[i];
        if (proxies->dynamic[i])
            all = clab_bounds_join(all, (clab_bounds){box[0], box[1], -box[0], -box[1]});
    }
    return all[1] + all[3] < all[0] + all[2];
}

/* Against the shapes that follow one in the sweep, until they start beyond its box. */
static clab_status check_neighbours(const check *self, size_t first, int axis, clab_error *error) {
    const clab_sorter *shapes = &self->validator->shapes;
    const clab_bounds *bounds = self->proxies->bounds;
    const int32_t a = shapes->items[first].value;
    for (size_t i = first + 1; i < shapes->count; i++) {
        const int32_t b = shapes->items[i].value;
        if (bounds[b][axis] > -bounds[a][axis + 2])
            break;
        if (clab_bounds_overlap(bounds[a], bounds[b]) && may_collide(self, a, b))
            CLAB_VERIFY(clab_sorter_holds(&self->validator->keys, clab_shapes_key(a, b)),
                        "the cache lacks shapes %d and %d, whose boxes overlap", a, b);
    }
    return CLAB_OK;
}

static clab_status check_none_is_missing(const check *self, clab_error *error) {
    clab_sorter *shapes = &self->validator->shapes;
    const int axis = sweep_axis(self->proxies);
    CLAB_TRY(clab_sorter_start(shapes, self->proxies->count, error));
    for (size_t i = 0; i < self->proxies->count; i++)
        clab_sorter_add(shapes, sort_key(self->proxies->bounds[i][axis]), (int32_t)i);
    clab_sorter_sort(shapes);
    for (size_t i = 0; i < shapes->count; i++)
        CLAB_TRY(check_neighbours(self, i, axis, error));
    return CLAB_OK;
}

/* The tree cannot order other boxes, and their step ends as diverged. */
static bool boxes_are_sane(const clab_proxies *proxies) {
    for (size_t i = 0; i < proxies->count; i++)
        for (int side = 0; side < 4; side++)
            if (!(fabsf(proxies->bounds[i][side]) < CLAB_NO_BOUNDS[side]))
                return false;
    return true;
}

clab_status clab_validate_cache(clab_validator *validator, const clab_pairs *pairs,
                                const clab_scene *scene, const clab_proxies *proxies,
                                clab_error *error) {
    const check self = {validator, pairs, scene, proxies};
    CLAB_TRY(check_slots(&self, error));
    CLAB_TRY(check_keys(&self, error));
    if (!boxes_are_sane(proxies))
        return CLAB_OK;
    CLAB_TRY(check_none_is_stale(&self, error));
    return check_none_is_missing(&self, error);
}
