#include "collision/pairs.h"

#include "graph/colors.h"

#include <math.h>
#include <string.h>

static size_t row_bytes(const clab_pairs *pairs) {
    return CLAB_ROW_SIZE * clab_real_size(pairs->precision);
}

static unsigned char *row_of(const clab_pairs *pairs, const clab_slots *slots, size_t slot) {
    return (unsigned char *)slots->rows + slot * row_bytes(pairs);
}

static unsigned char *origin_of(const clab_pairs *pairs, const clab_slots *slots, size_t slot) {
    return (unsigned char *)slots->origins + slot * pairs->origin_bytes;
}

static clab_status reserve_slots(const clab_pairs *pairs, clab_slots *slots, size_t count,
                                 clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(slots->pairs, count, error));
    CLAB_TRY(clab_reserve(&slots->rows, count, row_bytes(pairs), error));
    CLAB_TRY(clab_reserve(&slots->origins, count, pairs->origin_bytes, error));
    CLAB_TRY(clab_reserve(&slots->carry, count, 2 * pairs->point_carry, error));
    return CLAB_RESERVE(slots->kinds, count / CLAB_BATCH, error);
}

static void destroy_slots(clab_slots *slots) {
    clab_free(slots->pairs);
    clab_free(slots->rows);
    clab_free(slots->origins);
    clab_free(slots->carry);
    clab_free(slots->kinds);
}

/* Appends a batch of vacant slots, which hold the shapes of `example`. */
static clab_status append_batch(clab_pairs *pairs, clab_pair example, clab_pair_kind kind,
                                clab_error *error) {
    clab_slots *slots = &pairs->slots;
    const size_t first = slots->count;
    CLAB_TRY(reserve_slots(pairs, slots, first + CLAB_BATCH, error));
    slots->count += CLAB_BATCH;
    slots->kinds[first / CLAB_BATCH] = (uint8_t)kind;
    memset(row_of(pairs, slots, first), 0, CLAB_BATCH * row_bytes(pairs));
    memset(clab_pair_carry(pairs, first, 0), 0, pairs->point_carry * 2 * CLAB_BATCH);
    memset(origin_of(pairs, slots, first), 0, CLAB_BATCH * pairs->origin_bytes);
    example.features = CLAB_NO_FEATURES;
    example.color = CLAB_VACANT;
    for (size_t slot = first; slot < slots->count; slot++)
        slots->pairs[slot] = example;
    return CLAB_OK;
}

static clab_status append_blank_batch(clab_pairs *pairs, clab_error *error) {
    CLAB_TRY(append_batch(pairs, (clab_pair){0}, CLAB_PAIR_KINDS, error));
    clab_row_set(pairs, CLAB_BLANK_SLOT, CLAB_ROW_DEPTHS, CLAB_NO_DEPTH);
    clab_row_set(pairs, CLAB_BLANK_SLOT, CLAB_ROW_DEPTHS + 1, CLAB_NO_DEPTH);
    return CLAB_OK;
}

clab_status clab_pairs_create(clab_pairs *pairs, size_t body_count, clab_precision precision,
                              size_t point_carry, clab_error *error) {
    *pairs = (clab_pairs){.precision = precision, .point_carry = point_carry, .version = 1};
    CLAB_TRY(CLAB_ALLOCATE(pairs->taken_colors, body_count, error));
    CLAB_TRY(CLAB_ALLOCATE(pairs->vacant, CLAB_PAIR_KINDS, error));
    return append_blank_batch(pairs, error);
}

void clab_pairs_destroy(clab_pairs *pairs) {
    destroy_slots(&pairs->slots);
    destroy_slots(&pairs->spare);
    clab_free(pairs->taken_colors);
    clab_lists_destroy(pairs->vacant, CLAB_PAIR_KINDS);
}

clab_status clab_pairs_insert(clab_pairs *pairs, clab_pair pair, clab_pair_kind kind, int32_t *slot,
                              clab_error *error) {
    clab_list *vacant = &pairs->vacant[kind];
    if (vacant->count == 0) {
        CLAB_TRY(append_batch(pairs, pair, kind, error));
        for (size_t i = 1; i <= CLAB_BATCH; i++)
            CLAB_TRY(clab_list_push(vacant, (int32_t)(pairs->slots.count - i), error));
    }
    *slot = vacant->items[--vacant->count];
    pairs->slots.pairs[*slot] = pair;
    pairs->count++;
    pairs->churn++;
    return CLAB_OK;
}

clab_status clab_pairs_add(clab_pairs *pairs, const clab_scene *scene, int32_t first,
                           int32_t second, int32_t *slot, clab_error *error) {
    const int32_t indices[2] = {first < second ? first : second, first < second ? second : first};
    const clab_shape *shapes[2] = {clab_scene_shape(scene, (size_t)indices[0]),
                                   clab_scene_shape(scene, (size_t)indices[1])};
    const bool swap = clab_shapes_swap(shapes[0], shapes[1]);
    const clab_shape *a = shapes[swap];
    const clab_shape *b = shapes[!swap];
    const clab_pair pair = {indices[swap], indices[!swap],   a->body,
                            b->body,       CLAB_NO_FEATURES, CLAB_APART};
    return clab_pairs_insert(pairs, pair, clab_pair_kind_of(a, b), slot, error);
}

void clab_pairs_start_contact(const clab_pairs *pairs, const clab_scene *scene, size_t slot) {
    const clab_shape *a = clab_scene_shape(scene, (size_t)pairs->slots.pairs[slot].shape_a);
    const clab_shape *b = clab_scene_shape(scene, (size_t)pairs->slots.pairs[slot].shape_b);
    clab_row_set(pairs, slot, CLAB_ROW_FRICTION, sqrt(a->friction * b->friction));
    clab_row_set(pairs, slot, CLAB_ROW_RESTITUTION,
                 a->restitution > b->restitution ? a->restitution : b->restitution);
    for (size_t i = 0; pairs->origin_bytes && i < CLAB_ORIGIN_SIZE; i++)
        clab_real_set(pairs->slots.origins, pairs->precision, slot * CLAB_ORIGIN_SIZE + i,
                      CLAB_NO_ORIGIN);
}

bool clab_pairs_join_in(clab_pairs *pairs, int32_t slot, const double *inverse_mass, int color) {
    if (!clab_take_color(pairs->taken_colors, &pairs->slots.pairs[slot], inverse_mass, color))
        return false;
    pairs->version++;
    pairs->churn++;
    return true;
}

void clab_pairs_join(clab_pairs *pairs, int32_t slot, const double *inverse_mass) {
    const int color =
        clab_choose_color(pairs->taken_colors, &pairs->slots.pairs[slot], inverse_mass);
    (void)clab_pairs_join_in(pairs, slot, inverse_mass, color);
}

void clab_pairs_part(clab_pairs *pairs, int32_t slot) {
    clab_release_color(pairs->taken_colors, &pairs->slots.pairs[slot]);
    pairs->version++;
    pairs->churn++;
}

clab_status clab_pairs_remove(clab_pairs *pairs, int32_t slot, clab_error *error) {
    CLAB_TRY(clab_list_push(&pairs->vacant[pairs->slots.kinds[slot / CLAB_BATCH]], slot, error));
    clab_pair *pair = &pairs->slots.pairs[slot];
    if (clab_edge_acts(pair))
        clab_pairs_part(pairs, slot);
    pair->features = CLAB_NO_FEATURES;
    pair->color = CLAB_VACANT;
    pairs->count--;
    pairs->churn++;
    return CLAB_OK;
}

static clab_status copy_from_spare(clab_pairs *pairs, size_t from, clab_error *error) {
    const clab_slots *old = &pairs->spare;
    int32_t slot = 0;
    CLAB_TRY(
        clab_pairs_insert(pairs, old->pairs[from], old->kinds[from / CLAB_BATCH], &slot, error));
    if (!clab_edge_acts(&old->pairs[from]))
        return CLAB_OK;
    memcpy(row_of(pairs, &pairs->slots, (size_t)slot), row_of(pairs, old, from), row_bytes(pairs));
    memcpy(origin_of(pairs, &pairs->slots, (size_t)slot), origin_of(pairs, old, from),
           pairs->origin_bytes);
    if (pairs->point_carry > 0)
        memcpy(clab_pair_carry(pairs, (size_t)slot, 0), old->carry + 2 * from * pairs->point_carry,
               2 * pairs->point_carry);
    return CLAB_OK;
}

/* The solvers then read a colour's rows one after the other, while the narrowphase finds a region's
 * bodies in its cache for each colour. */
static uint64_t place_in_order(const clab_pair *pair, const int32_t *rank_of_shape) {
    enum { NEAR_RANKS = 8 /* their order matters too little to sort by */, REGION = 128 };
    const uint64_t near = (uint64_t)rank_of_shape[pair->shape_b] / NEAR_RANKS;
    if (!clab_edge_acts(pair))
        return (uint64_t)CLAB_MAX_SHAPES * (CLAB_COLORS + 1) + near;
    return (near / REGION * (CLAB_COLORS + 1) + pair->color) * REGION + near % REGION;
}

clab_status clab_pairs_compact(clab_pairs *pairs, const int32_t *rank_of_shape, clab_sorter *sorter,
                               clab_error *error) {
    const clab_slots old = pairs->slots;
    CLAB_TRY(clab_sorter_start(sorter, pairs->count, error));
    /* With room for all beforehand, only the small lists of free slots can fail below. */
    CLAB_TRY(reserve_slots(pairs, &pairs->spare, old.count, error));
    for (size_t slot = CLAB_FIRST_SLOT; slot < old.count; slot++)
        if (old.pairs[slot].color != CLAB_VACANT)
            clab_sorter_add(sorter, place_in_order(&old.pairs[slot], rank_of_shape), (int32_t)slot);
    clab_sorter_sort(sorter);

    pairs->slots = pairs->spare;
    pairs->spare = old;
    pairs->slots.count = 0;
    pairs->count = 0;
    pairs->version++;
    for (int kind = 0; kind < CLAB_PAIR_KINDS; kind++)
        pairs->vacant[kind].count = 0;
    CLAB_TRY(append_blank_batch(pairs, error));
    for (size_t i = 0; i < sorter->count; i++)
        CLAB_TRY(copy_from_spare(pairs, (size_t)sorter->items[i].value, error));
    pairs->churn = 0;
    return CLAB_OK;
}

clab_status clab_pairs_sort_touching(const clab_pairs *pairs, bool by_color, clab_sorter *sorter,
                                     clab_error *error) {
    CLAB_TRY(clab_sorter_start(sorter, pairs->count, error));
    for (size_t slot = CLAB_FIRST_SLOT; slot < pairs->slots.count; slot++) {
        const clab_pair *pair = &pairs->slots.pairs[slot];
        const uint64_t color = by_color ? pair->color : 0;
        if (clab_edge_acts(pair))
            clab_sorter_add(sorter, color << 2 * CLAB_SHAPE_BITS | clab_edge_key(pair),
                            (int32_t)slot);
    }
    clab_sorter_sort(sorter);
    return CLAB_OK;
}
