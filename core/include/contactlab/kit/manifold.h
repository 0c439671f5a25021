/* A block of manifolds as constraints: their Jacobians, and what an impulse does to their bodies.
 * The normal n points from body a to body b, and the tangent t is n turned by +90 degrees. */
#ifndef CONTACTLAB_KIT_MANIFOLD_H
#define CONTACTLAB_KIT_MANIFOLD_H

#include <contactlab/kit/group.h>

/* A value along the normal and along the tangent. */
typedef struct axes {
    lanes normal, tangent;
} axes;

/* r x n and r x t, for the arm r from each body's centre to a point. */
typedef struct arms {
    axes a, b;
} arms;

typedef struct manifold {
    lanes2 normal;
    lanes inverse_mass_a, inverse_mass_b, inverse_inertia_a, inverse_inertia_b;
    lanes friction;
    arms arms[2];
    axes impulses[2];
} manifold;

/* What only the preparation needs. */
typedef struct manifold_details {
    lanes depths[2];
    lanes restitution;
    lanes gain;      /* n.(a_b - a_a) dt */
    int point_count; /* the most of any lane */
} manifold_details;

KERNEL arms arms_of(lanes2 normal, lanes2 offset, lanes2 anchor_b) {
    const lanes2 anchor_a = add2(anchor_b, offset);
    return (arms){{cross2(anchor_a, normal), dot2(anchor_a, normal)},
                  {cross2(anchor_b, normal), dot2(anchor_b, normal)}};
}

KERNEL mask is_point(lanes depth) {
    return depth > (real)(0.5 * CLAB_NO_DEPTH);
}

KERNEL manifold_details load_manifold(const group *g, size_t block, manifold *m) {
    prefetch_rows(g, block);
    const quad frame = gather_field(g, block, CLAB_ROW_NORMAL);
    const quad anchors = gather_field(g, block, CLAB_ROW_ANCHORS);
    const lanes2 normal = {frame.x, frame.y};
    const lanes2 offset = {frame.z, frame.w};
    m->normal = normal;
    m->arms[0] = arms_of(normal, offset, (lanes2){anchors.x, anchors.y});
    m->arms[1] = arms_of(normal, offset, (lanes2){anchors.z, anchors.w});

    const quad impulses = gather_field(g, block, CLAB_ROW_IMPULSES);
    m->impulses[0] = (axes){impulses.x, impulses.y};
    m->impulses[1] = (axes){impulses.z, impulses.w};

    const both bodies = gather_both(g, block, g->properties);
    m->inverse_mass_a = bodies.a.x;
    m->inverse_mass_b = bodies.b.x;
    m->inverse_inertia_a = bodies.a.y;
    m->inverse_inertia_b = bodies.b.y;
    const lanes2 gain = {bodies.b.z - bodies.a.z, bodies.b.w - bodies.a.w};

    const quad rest = gather_field(g, block, CLAB_ROW_DEPTHS);
    m->friction = rest.z;
    return (manifold_details){
        {rest.x, rest.y}, rest.w, dot2(normal, gain), 1 + any(is_point(rest.y))};
}

KERNEL void store_impulses(const group *g, size_t block, const axes impulses[2]) {
    prefetch_rows(g, block);
    scatter_by_slot(
        g, block, (real *)g->system->contact_rows + CLAB_ROW_IMPULSES, CLAB_ROW_SIZE,
        (quad){impulses[0].normal, impulses[0].tangent, impulses[1].normal, impulses[1].tangent});
}

KERNEL void clear_impulses(manifold *m) {
    m->impulses[0] = m->impulses[1] = (axes){splat(0), splat(0)};
}

/* The rotational part of the entry of W = J M^-1 J^T between two rows with these arms. */
KERNEL lanes turning(const manifold *m, lanes row_a, lanes row_b, lanes column_a, lanes column_b) {
    return m->inverse_inertia_a * row_a * column_a + m->inverse_inertia_b * row_b * column_b;
}

/* A point's own entries of W. */
typedef struct response {
    lanes normal, tangent, cross;
} response;

KERNEL response response_at(const manifold *m, int point) {
    const arms r = m->arms[point];
    const lanes linear = m->inverse_mass_a + m->inverse_mass_b;
    return (response){linear + turning(m, r.a.normal, r.b.normal, r.a.normal, r.b.normal),
                      linear + turning(m, r.a.tangent, r.b.tangent, r.a.tangent, r.b.tangent),
                      turning(m, r.a.normal, r.b.normal, r.a.tangent, r.b.tangent)};
}

/* Padding has no mass. Its reciprocals are large but finite, and multiply zeros. */
KERNEL lanes reciprocal(lanes positive) {
    return 1 / maximum(positive, splat(TINY));
}

/* The two bodies of each lane while impulses act on them. Their linear velocities change only at
 * the end; until then it is cheaper to follow the relative one, in the contact's axes. */
typedef struct motion {
    both bodies;
    axes relative, impulse;
} motion;

KERNEL motion begin_motion(const group *g, size_t block, const manifold *m, const row *table) {
    const both bodies = gather_both(g, block, table);
    const lanes2 relative = {bodies.b.x - bodies.a.x, bodies.b.y - bodies.a.y};
    /* Adding to -0 changes nothing, so the compiler drops the first addition. */
    return (motion){bodies,
                    {dot2(m->normal, relative), cross2(m->normal, relative)},
                    {splat((real)-0.0), splat((real)-0.0)}};
}

KERNEL axes velocity_at(const motion *v, const manifold *m, int point) {
    const arms r = m->arms[point];
    const lanes spin_a = v->bodies.a.z;
    const lanes spin_b = v->bodies.b.z;
    return (axes){v->relative.normal + (spin_b * r.b.normal - spin_a * r.a.normal),
                  v->relative.tangent + (spin_b * r.b.tangent - spin_a * r.a.tangent)};
}

KERNEL void push_normal(motion *v, const manifold *m, int point, lanes impulse) {
    v->impulse.normal += impulse;
    v->relative.normal += (m->inverse_mass_a + m->inverse_mass_b) * impulse;
    v->bodies.a.z -= m->inverse_inertia_a * m->arms[point].a.normal * impulse;
    v->bodies.b.z += m->inverse_inertia_b * m->arms[point].b.normal * impulse;
}

KERNEL void push_tangent(motion *v, const manifold *m, int point, lanes impulse) {
    v->impulse.tangent += impulse;
    v->relative.tangent += (m->inverse_mass_a + m->inverse_mass_b) * impulse;
    v->bodies.a.z -= m->inverse_inertia_a * m->arms[point].a.tangent * impulse;
    v->bodies.b.z += m->inverse_inertia_b * m->arms[point].b.tangent * impulse;
}

KERNEL void push(motion *v, const manifold *m, int point, axes impulse) {
    const arms r = m->arms[point];
    const lanes linear = m->inverse_mass_a + m->inverse_mass_b;
    v->impulse = (axes){v->impulse.normal + impulse.normal, v->impulse.tangent + impulse.tangent};
    v->relative.normal += linear * impulse.normal;
    v->relative.tangent += linear * impulse.tangent;
    v->bodies.a.z -=
        m->inverse_inertia_a * (r.a.normal * impulse.normal + r.a.tangent * impulse.tangent);
    v->bodies.b.z +=
        m->inverse_inertia_b * (r.b.normal * impulse.normal + r.b.tangent * impulse.tangent);
}

KERNEL void end_motion(const group *g, size_t block, const manifold *m, const motion *v,
                       row *table) {
    const lanes2 impulse = rotate2(m->normal, (lanes2){v->impulse.normal, v->impulse.tangent});
    const quad a = v->bodies.a;
    const quad b = v->bodies.b;
    scatter_both(g, block, table,
                 (both){{a.x - m->inverse_mass_a * impulse.x, a.y - m->inverse_mass_a * impulse.y,
                         a.z, splat(0)},
                        {b.x + m->inverse_mass_b * impulse.x, b.y + m->inverse_mass_b * impulse.y,
                         b.z, splat(0)}});
}

/* table += M^-1 J^T impulses. */
KERNEL void apply_impulses(const group *g, size_t block, const manifold *m, row *table) {
    motion v = begin_motion(g, block, m, table);
    push(&v, m, 0, m->impulses[0]);
    push(&v, m, 1, m->impulses[1]);
    end_motion(g, block, m, &v, table);
}

#endif
