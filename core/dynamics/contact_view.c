#include "dynamics/contact_view.h"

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
    const size_t most_points = 2 * view->count;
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
    CLAB_CARVE(carver, view->anchor_ax, most_points);
    CLAB_CARVE(carver, view->anchor_ay, most_points);
    CLAB_CARVE(carver, view->anchor_bx, most_points);
    CLAB_CARVE(carver, view->anchor_by, most_points);
    CLAB_CARVE(carver, view->depth, most_points);
    CLAB_CARVE(carver, view->feature, most_points);
    CLAB_CARVE(carver, view->normal_impulse, most_points);
    CLAB_CARVE(carver, view->tangent_impulse, most_points);
    CLAB_CARVE(carver, view->target, most_points);
    CLAB_CARVE(carver, view->carry, most_points * carry);
    return carver.used;
}

/* The arrays are constant to their readers only. */
#define SET(type, array, index, value) (((type *)(array))[index] = (type)(value))

/* The loops below are compiled for each precision. */
#define SPECIALISED static inline __attribute__((always_inline))

/* The view's order leaps about the cache, where the processor cannot foresee it. */
SPECIALISED void fetch_ahead(const clab_contact_view *view, const clab_slots *slots, size_t i,
                             clab_precision precision) {
    enum { AHEAD = 12 };
    const size_t slot = slot_of(view, clab_min_size(i + AHEAD, view->order.count - 1));
    __builtin_prefetch(&slots->pairs[slot]);
    __builtin_prefetch((const char *)slots->rows +
                       slot * CLAB_ROW_SIZE * clab_real_size(precision));
}

/* It always writes two points, and the next manifold writes over one that is not there. Each
 * manifold of the overflow is a colour of its own. */
SPECIALISED void fill_arrays(clab_contact_view *view, const clab_slots slots,
                             clab_precision precision) {
    clab_contacts to = view->contacts;
    int last_color = -1;
    for (size_t i = 0; i < to.count; i++) {
        fetch_ahead(view, &slots, i, precision);
        const clab_pair pair = slots.pairs[slot_of(view, i)];
        double row[CLAB_ROW_SIZE];
        for (size_t field = 0; field < CLAB_ROW_SIZE; field++)
            row[field] =
                clab_real_get(slots.rows, precision, slot_of(view, i) * CLAB_ROW_SIZE + field);
        if (pair.color != last_color || pair.color == CLAB_OVERFLOW)
            SET(int32_t, to.first_of_color, to.color_count++, i);
        last_color = pair.color;
        SET(int32_t, to.body_a, i, pair.body_a);
        SET(int32_t, to.body_b, i, pair.body_b);
        SET(int32_t, to.shape_a, i, pair.shape_a);
        SET(int32_t, to.shape_b, i, pair.shape_b);
        SET(double, to.normal_x, i, row[CLAB_ROW_NORMAL]);
        SET(double, to.normal_y, i, row[CLAB_ROW_NORMAL + 1]);
        SET(double, to.friction, i, row[CLAB_ROW_FRICTION]);
        SET(double, to.restitution, i, row[CLAB_ROW_RESTITUTION]);
        SET(int32_t, to.first_point, i, to.point_count);
        for (size_t k = 0, p = to.point_count; k < 2; k++, p++) {
            const double *anchor = row + CLAB_ROW_ANCHORS + 2 * k;
            SET(double, to.anchor_ax, p, anchor[0] + row[CLAB_ROW_OFFSET]);
            SET(double, to.anchor_ay, p, anchor[1] + row[CLAB_ROW_OFFSET + 1]);
            SET(double, to.anchor_bx, p, anchor[0]);
            SET(double, to.anchor_by, p, anchor[1]);
            SET(double, to.depth, p, row[CLAB_ROW_DEPTHS + k]);
            SET(uint16_t, to.feature, p, clab_feature(pair.features, (int)k));
            to.normal_impulse[p] = row[CLAB_ROW_IMPULSES + 2 * k];
            to.tangent_impulse[p] = row[CLAB_ROW_IMPULSES + 2 * k + 1];
        }
        to.point_count += (size_t)clab_point_count(pair.features);
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it has been given its memory. */
    SET(int32_t, to.first_point, to.count, to.point_count);
    SET(int32_t, to.first_of_color, to.color_count, to.count);
    view->contacts = to;
}

static size_t points_of(const clab_contacts *contacts, size_t manifold) {
    return (size_t)(contacts->first_point[manifold + 1] - contacts->first_point[manifold]);
}

/* Copies `size` bytes for each point between an array of the view and one by slot. */
static void copy_by_slot(const clab_contact_view *view, void *by_point, void *by_slot, size_t size,
                         bool to_view) {
    for (size_t i = 0; by_slot && size > 0 && i < view->contacts.count; i++) {
        char *shown = (char *)by_point + (size_t)view->contacts.first_point[i] * size;
        char *kept = (char *)by_slot + 2 * slot_of(view, i) * size;
        memcpy(to_view ? shown : kept, to_view ? kept : shown,
               points_of(&view->contacts, i) * size);
    }
}

clab_status clab_contact_view_fill(clab_contact_view *view, const clab_pairs *pairs,
                                   double *targets, double no_target, clab_error *error) {
    CLAB_TRY(clab_contact_view_sort(view, pairs, error));
    clab_contacts *contacts = &view->contacts;
    *contacts = (clab_contacts){.count = view->order.count};
    CLAB_TRY(CLAB_RESERVE(view->memory, lay_out(contacts, pairs->point_carry, NULL), error));
    lay_out(contacts, pairs->point_carry, view->memory);
    if (pairs->precision == CLAB_F32)
        fill_arrays(view, pairs->slots, CLAB_F32);
    else
        fill_arrays(view, pairs->slots, CLAB_F64);
    for (size_t p = 0; p < contacts->point_count; p++)
        contacts->target[p] = no_target;
    copy_by_slot(view, contacts->target, targets, sizeof *targets, true);
    copy_by_slot(view, contacts->carry, pairs->slots.carry, pairs->point_carry, true);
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
    size_t p = 0, manifold = 0;
    while (p < contacts->point_count && fabs(contacts->normal_impulse[p]) <= most &&
           fabs(contacts->tangent_impulse[p]) <= most)
        p++;
    if (p == contacts->point_count)
        return false;
    while ((size_t)contacts->first_point[manifold + 1] <= p)
        manifold++;
    *body = (size_t)moving_body(contacts, manifold, bodies);
    return true;
}

/* A point that is not there keeps its impulses of zero. */
SPECIALISED void return_impulses(const clab_contact_view *view, const clab_slots slots,
                                 clab_precision precision) {
    const clab_contacts from = view->contacts;
    for (size_t i = 0; i < from.count; i++) {
        fetch_ahead(view, &slots, i, precision);
        const size_t at = slot_of(view, i) * CLAB_ROW_SIZE + CLAB_ROW_IMPULSES;
        const size_t last = points_of(&from, i) - 1, p = (size_t)from.first_point[i];
        const double impulses[] = {from.normal_impulse[p], from.tangent_impulse[p],
                                   (double)last * from.normal_impulse[p + last],
                                   (double)last * from.tangent_impulse[p + last]};
        for (size_t k = 0; k < CLAB_COUNT_OF(impulses); k++)
            clab_real_set(slots.rows, precision, at + k, impulses[k]);
    }
}

void clab_contact_view_return(const clab_contact_view *view, const clab_pairs *pairs,
                              double *targets) {
    if (pairs->precision == CLAB_F32)
        return_impulses(view, pairs->slots, CLAB_F32);
    else
        return_impulses(view, pairs->slots, CLAB_F64);
    copy_by_slot(view, view->contacts.target, targets, sizeof *targets, false);
    copy_by_slot(view, view->contacts.carry, pairs->slots.carry, pairs->point_carry, false);
}
