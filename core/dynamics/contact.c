#include "dynamics/contact.h"

#include "common/vec2.h"

static clab_vec2 row_vector(const clab_pairs *pairs, size_t slot, int field) {
    return (clab_vec2){clab_row_get(pairs, slot, field), clab_row_get(pairs, slot, field + 1)};
}

clab_contact clab_contact_at(const clab_pairs *pairs, size_t slot) {
    clab_contact contact = {
        .pair = pairs->slots.pairs[slot],
        .normal = row_vector(pairs, slot, CLAB_ROW_NORMAL),
        .friction = clab_row_get(pairs, slot, CLAB_ROW_FRICTION),
        .restitution = clab_row_get(pairs, slot, CLAB_ROW_RESTITUTION),
        .point_count = clab_point_count(pairs->slots.pairs[slot].features),
    };
    for (int k = 0; k < contact.point_count; k++) {
        const clab_vec2 anchor = row_vector(pairs, slot, CLAB_ROW_ANCHORS + 2 * k);
        const clab_vec2 impulse = row_vector(pairs, slot, CLAB_ROW_IMPULSES + 2 * k);
        contact.points[k] =
            (clab_contact_point){vec2_add(anchor, row_vector(pairs, slot, CLAB_ROW_OFFSET)),
                                 anchor,
                                 clab_row_get(pairs, slot, CLAB_ROW_DEPTHS + k),
                                 {impulse.x, impulse.y}};
    }
    return contact;
}

static void push(const clab_bodies *bodies, clab_velocity *velocities, int32_t body,
                 clab_vec2 anchor, clab_vec2 impulse) {
    clab_velocity *velocity = &velocities[body];
    velocity->linear = vec2_add(velocity->linear, vec2_scale(bodies->inverse_mass[body], impulse));
    velocity->angular += bodies->inverse_inertia[body] * vec2_cross(anchor, impulse);
}

void clab_contact_apply(const clab_contact *contact, int point, const double impulse[2],
                        const clab_bodies *bodies, clab_velocity *velocities) {
    const clab_vec2 n = contact->normal;
    const clab_vec2 on_b = {impulse[0] * n.x - impulse[1] * n.y,
                            impulse[0] * n.y + impulse[1] * n.x};
    push(bodies, velocities, contact->pair.body_a, contact->points[point].anchor_a,
         vec2_scale(-1, on_b));
    push(bodies, velocities, contact->pair.body_b, contact->points[point].anchor_b, on_b);
}

static clab_vec2 velocity_at(const clab_velocity *velocity, clab_vec2 anchor) {
    return vec2_add(velocity->linear,
                    vec2_scale(velocity->angular, (clab_vec2){-anchor.y, anchor.x}));
}

void clab_contact_velocity(const clab_contact *contact, int point, const clab_velocity *velocities,
                           double relative[2]) {
    const clab_contact_point *at = &contact->points[point];
    const clab_vec2 v = vec2_sub(velocity_at(&velocities[contact->pair.body_b], at->anchor_b),
                                 velocity_at(&velocities[contact->pair.body_a], at->anchor_a));
    relative[0] = vec2_dot(contact->normal, v);
    relative[1] = vec2_cross(contact->normal, v);
}

static double response(const clab_bodies *bodies, int32_t body, clab_vec2 anchor, clab_vec2 axis) {
    const double arm = vec2_cross(anchor, axis);
    return bodies->inverse_mass[body] + bodies->inverse_inertia[body] * arm * arm;
}

void clab_contact_diagonal(const clab_contact *contact, int point, const clab_bodies *bodies,
                           double diagonal[2]) {
    const clab_contact_point *at = &contact->points[point];
    const clab_vec2 axes[2] = {contact->normal, {-contact->normal.y, contact->normal.x}};
    for (int row = 0; row < 2; row++)
        diagonal[row] = response(bodies, contact->pair.body_a, at->anchor_a, axes[row]) +
                        response(bodies, contact->pair.body_b, at->anchor_b, axes[row]);
}
