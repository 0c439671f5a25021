/* Finds each body's colours anew from its contacts. */
#include "collision/validation.h"

static clab_status take_color(uint32_t *masks, const clab_bodies *bodies, int32_t body, int color,
                              clab_error *error) {
    if (bodies->inverse_mass[body] == 0)
        return CLAB_OK;
    CLAB_VERIFY(!(masks[body] >> color & 1), "two contacts of colour %d share body %d", color,
                body);
    masks[body] |= 1U << color;
    return CLAB_OK;
}

static clab_status check_pair(uint32_t *masks, const clab_bodies *bodies, const clab_pair *pair,
                              clab_error *error) {
    const bool has_points = pair->features != CLAB_NO_FEATURES;
    CLAB_VERIFY(has_points == clab_edge_acts(pair), "the pair of shapes %d and %d has %s",
                pair->shape_a, pair->shape_b,
                has_points ? "points but no colour" : "a colour but no points");
    if (pair->color >= CLAB_COLORS)
        return CLAB_OK;
    CLAB_TRY(take_color(masks, bodies, pair->body_a, pair->color, error));
    return take_color(masks, bodies, pair->body_b, pair->color, error);
}

clab_status clab_validate_colors(clab_validator *validator, const clab_pairs *pairs,
                                 const clab_bodies *bodies, clab_error *error) {
    CLAB_TRY(clab_validator_clear(validator, bodies->count, error));
    uint32_t *masks = validator->marks;
    for (size_t slot = 0; slot < pairs->slots.count; slot++)
        CLAB_TRY(check_pair(masks, bodies, &pairs->slots.pairs[slot], error));
    for (size_t body = 0; body < bodies->count; body++)
        CLAB_VERIFY(pairs->taken_colors[body] == masks[body],
                    "the colour mask of body %zu is 0x%x, and its contacts have 0x%x", body,
                    pairs->taken_colors[body], masks[body]);
    return CLAB_OK;
}
