#include "dynamics/contact_view.h"

#include "dynamics/contact.h"

#include <float.h>
#include <math.h>
#include <string.h>

void clab_contact_view_destroy(clab_contact_view *view) {
    clab_sorter_destroy(&view->order);
    clab_free(view->memory);
}

clab_status clab_contact_view_sort(clab_contact_view *view, const clab_pairs *pairs,
                                   clab_error *error) {
    if (view->version == pairs->version)
        return CLAB_OK;
    view->version = 0;
    CLAB_TRY(clab_pairs_sort_touching(pairs, true, &view->order, error));
    view->version = pairs->version;
    return CLAB_OK;
}

static size_t slot_of(const clab_contact_view *view, size_t manifold) {
    return (size_t)view->order.items[manifold].value;
}

/* Points the view's arrays into `memory`, and returns their size. With NULL it only measures. */
static size_t lay_out(clab_contacts *view, size_t carry, unsigned char *memory) {
    clab_carver carver = {memory, 0};
    CLAB_CARVE(carver, view->body_a, view->count);
    CLAB_CARVE(carver, view->body_b, view->count);
    CLAB_CARVE(carver, view->shape_a, view->count);
    CLAB_CARVE(carver, view->shape_b, view->count);
    CLAB_CARVE(carver, view->normal_x, view->count);
    CLAB_CARVE(carver, view->normal_y, view->count);
    CLAB_CARVE(carver, view->friction, view->count);
    CLAB_CARVE(carver, view->restitution, view->count);
    CLAB_CARVE(carver, view->first_point, view->count + 1);
    CLAB_CARVE(carver, view->first_of_color, view->count + 1);
    CLAB_CARVE(carver, view->anchor_ax, view->point_count);
    CLAB_CARVE(carver, view->anchor_ay, view->point_count);
    CLAB_CARVE(carver, view->anchor_bx, view->point_count);
    CLAB_CARVE(carver, view->anchor_by, view->point_count);
    CLAB_CARVE(carver, view->depth, view->point_count);
    CLAB_CARVE(carver, view->feature, view->point_count);
    CLAB_CARVE(carver, view->normal_impulse, view->point_count);
    CLAB_CARVE(carver, view->tangent_impulse, view->point_count);
    CLAB_CARVE(carver, view->target, view->point_count);
    CLAB_CARVE(carver, view->carry, view->point_count * carry);
    return carver.used;
}

/* The arrays are constant to their readers only. */
#define SET(type, array, index, value) (((type *)(array))[index] = (type)(value))

static void fill_manifold(const clab_contacts *view, size_t i, const clab_contact *contact) {
    SET(int32_t, view->body_a, i, contact->pair.body_a);
    SET(int32_t, view->body_b, i, contact->pair.body_b);
    SET(int32_t, view->shape_a, i, contact->pair.shape_a);
    SET(int32_t, view->shape_b, i, contact->pair.shape_b);
    SET(double, view->normal_x, i, contact->normal.x);
    SET(double, view->normal_y, i, contact->normal.y);
    SET(double, view->friction, i, contact->friction);
    SET(double, view->restitution, i, contact->restitution);
    SET(int32_t, view->first_point, i + 1, view->first_point[i] + contact->point_count);
    for (int k = 0; k < contact->point_count; k++) {
        const clab_contact_point *point = &contact->points[k];
        const int32_t p = view->first_point[i] + k;
        SET(double, view->anchor_ax, p, point->anchor_a.x);
        SET(double, view->anchor_ay, p, point->anchor_a.y);
        SET(double, view->anchor_bx, p, point->anchor_b.x);
        SET(double, view->anchor_by, p, point->anchor_b.y);
        SET(double, view->depth, p, point->depth);
        SET(uint16_t, view->feature, p, clab_feature(contact->pair.features, k));
        view->normal_impulse[p] = point->impulse[0];
        view->tangent_impulse[p] = point->impulse[1];
    }
}

/* Each manifold of the overflow is a colour of its own. */
static void fill_colors(clab_contact_view *view, const clab_pairs *pairs) {
    clab_contacts *contacts = &view->contacts;
    int last = -1;
    for (size_t i = 0; i < contacts->count; i++) {
        const int color = pairs->slots.pairs[slot_of(view, i)].color;
        if (color != last || color == CLAB_OVERFLOW)
            SET(int32_t, contacts->first_of_color, contacts->color_count++, i);
        last = color;
    }
    SET(int32_t, contacts->first_of_color, contacts->color_count, contacts->count);
}

clab_status clab_contact_view_fill(clab_contact_view *view, const clab_pairs *pairs,
                                   const double *targets, double no_target, clab_error *error) {
    CLAB_TRY(clab_contact_view_sort(view, pairs, error));
    const size_t carry = pairs->point_carry;
    clab_contacts *contacts = &view->contacts;
    *contacts = (clab_contacts){.count = view->order.count};
    for (size_t i = 0; i < contacts->count; i++)
        contacts->point_count +=
            (size_t)clab_point_count(pairs->slots.pairs[slot_of(view, i)].features);
    CLAB_TRY(CLAB_RESERVE(view->memory, lay_out(contacts, carry, NULL), error));
    lay_out(contacts, carry, view->memory);

    SET(int32_t, contacts->first_point, 0, 0);
    for (size_t i = 0; i < contacts->count; i++) {
        const size_t slot = slot_of(view, i);
        const size_t first = (size_t)contacts->first_point[i];
        const clab_contact contact = clab_contact_at(pairs, slot);
        fill_manifold(contacts, i, &contact);
        for (size_t k = 0; k < (size_t)contact.point_count; k++)
            contacts->target[first + k] = targets ? targets[2 * slot + k] : no_target;
        if (carry > 0)
            memcpy(contacts->carry + first * carry, clab_pair_carry(pairs, slot, 0),
                   (size_t)contact.point_count * carry);
    }
    fill_colors(view, pairs);
    return CLAB_OK;
}

static int32_t moving_body(const clab_contacts *contacts, size_t i, const clab_bodies *bodies) {
    return bodies->inverse_mass[contacts->body_b[i]] > 0 ? contacts->body_b[i]
                                                         : contacts->body_a[i];
}

bool clab_contact_view_find_unsound(const clab_contact_view *view, const clab_pairs *pairs,
                                    const clab_bodies *bodies, size_t *body) {
    const clab_contacts *contacts = &view->contacts;
    const double most = pairs->precision == CLAB_F32 ? FLT_MAX : DBL_MAX;
    for (size_t i = 0; i < contacts->count; i++) {
        for (int32_t p = contacts->first_point[i]; p < contacts->first_point[i + 1]; p++) {
            if (fabs(contacts->normal_impulse[p]) <= most &&
                fabs(contacts->tangent_impulse[p]) <= most)
                continue;
            *body = (size_t)moving_body(contacts, i, bodies);
            return true;
        }
    }
    return false;
}

void clab_contact_view_return(const clab_contact_view *view, const clab_pairs *pairs,
                              double *targets) {
    const clab_contacts *contacts = &view->contacts;
    const size_t carry = pairs->point_carry;
    for (size_t i = 0; i < contacts->count; i++) {
        const size_t slot = slot_of(view, i);
        for (int32_t p = contacts->first_point[i], k = 0; p < contacts->first_point[i + 1];
             p++, k++) {
            clab_row_set(pairs, slot, CLAB_ROW_IMPULSES + 2 * k, contacts->normal_impulse[p]);
            clab_row_set(pairs, slot, CLAB_ROW_IMPULSES + 2 * k + 1, contacts->tangent_impulse[p]);
            if (targets)
                targets[2 * slot + (size_t)k] = contacts->target[p];
            if (carry > 0)
                memcpy(clab_pair_carry(pairs, slot, k), contacts->carry + (size_t)p * carry, carry);
        }
    }
}
