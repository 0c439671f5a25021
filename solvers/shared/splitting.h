/* Mass splitting: a body with n manifolds lends each 1/n of its mass and inertia. The manifolds'
 * own pieces of W then add up to at least W, so that all may take a full step at once. */
#ifndef CLAB_SHARED_SPLITTING_H
#define CLAB_SHARED_SPLITTING_H

#include <contactlab/kit/point.h>

/* The table of a group that holds n / m and n / I. */
enum { SPLIT_MASSES };

KERNEL void load_unsplit_body(const group *g, size_t local, size_t body) {
    load_body(g, local, body);
    table_of(g, SPLIT_MASSES)[local] = (row){0};
}

/* For a sweep over all blocks, before any is split. */
KERNEL void claim_masses(const group *g, size_t block, const manifold *m) {
    both sums = gather_both(g, block, table_of(g, SPLIT_MASSES));
    sums.a.x += m->inverse_mass_a;
    sums.a.y += m->inverse_inertia_a;
    sums.b.x += m->inverse_mass_b;
    sums.b.y += m->inverse_inertia_b;
    scatter_both(g, block, table_of(g, SPLIT_MASSES), sums);
}

/* The manifold between its parts of the two bodies. */
KERNEL manifold split_manifold(const group *g, size_t block, manifold m) {
    const both parts = gather_both(g, block, table_of(g, SPLIT_MASSES));
    m.inverse_mass_a = parts.a.x;
    m.inverse_inertia_a = parts.a.y;
    m.inverse_mass_b = parts.b.x;
    m.inverse_inertia_b = parts.b.y;
    return m;
}

#endif
