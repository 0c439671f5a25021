/* The public view of the contacts, made from the contact cache when someone asks for it. */
#ifndef CLAB_DYNAMICS_CONTACT_VIEW_H
#define CLAB_DYNAMICS_CONTACT_VIEW_H

#include "collision/pairs.h"

#include <contactlab/views.h>

/* Start as zeros. */
typedef struct clab_contact_view {
    clab_contacts contacts;
    clab_sorter order; /* the slot of each manifold */
    uint64_t version;  /* of the pairs that it is the order of */
    unsigned char *memory;
} clab_contact_view;

void clab_contact_view_destroy(clab_contact_view *view);

/* Brings only `order` up to date. */
clab_status clab_contact_view_sort(clab_contact_view *view, const clab_pairs *pairs,
                                   clab_error *error);

/* `targets` has two for each slot, or is NULL. Then the view's are `no_target`. */
clab_status clab_contact_view_fill(clab_contact_view *view, const clab_pairs *pairs,
                                   double *targets, double no_target, clab_error *error);

/* Whether some impulse is not finite in the pairs' precision. `body` gets a dynamic one of it. */
bool clab_contact_view_find_unsound(const clab_contact_view *view, const clab_pairs *pairs,
                                    const clab_bodies *bodies, size_t *body);

/* Copies impulses, carry and, unless `targets` is NULL, targets back. */
void clab_contact_view_return(const clab_contact_view *view, const clab_pairs *pairs,
                              double *targets);

#endif
