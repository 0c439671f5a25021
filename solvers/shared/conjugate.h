/* The sweeps of si over contacts, with the conjugate directions that nncg.c describes. */
#ifndef CLAB_SHARED_CONJUGATE_H
#define CLAB_SHARED_CONJUGATE_H

#include "frozen/conjugation.h"

#include <contactlab/kit/point.h>
#include <contactlab/kit/rigid.h>
#include <contactlab/kit/total.h>

KERNEL axes extrapolate(const conjugation *rule, axes impulse, axes change, axes *direction) {
    const axes step = {rule->beta * direction->normal, rule->beta * direction->tangent};
    *direction = axes_along(step, splat(rule->fresh), change);
    return (axes){impulse.normal + step.normal, impulse.tangent + step.tangent};
}

/* Velocities are linear in the impulses, so the bodies follow the same recurrence by themselves. */
enum { START_VELOCITIES, DIRECTIONS, TABLES };

typedef struct nncg_block {
    rigid_block rigid;
    axes changes[2], directions[2];
} nncg_block;

/* Of one thread. */
typedef struct nncg_work {
    conjugation rule;
    total size;
} nncg_work;

KERNEL nncg_block *block_at(const group *g, size_t block) {
    return (nncg_block *)g->blocks + block;
}

KERNEL void load_resting_body(const group *g, size_t local, size_t body) {
    clear_row(g, TABLES, local);
    load_body(g, local, body);
}

KERNEL void prepare(const group *g, size_t block) {
    nncg_block *self = block_at(g, block);
    lanes targets[2];
    self->rigid.point_count = load_rigid(g, block, &self->rigid.manifold, targets);
    for (int k = 0; k < self->rigid.point_count; k++) {
        self->rigid.points[k] = prepare_point(&self->rigid.manifold, k, targets[k]);
        self->changes[k] = self->directions[k] = (axes){splat(0), splat(0)};
    }
}

KERNEL void warm_start(const group *g, size_t block) {
    apply_impulses(g, block, &block_at(g, block)->rigid.manifold, g->velocities);
}

KERNEL void extrapolate_velocities(const group *g, size_t vector) {
    const conjugation *rule = &((const nncg_work *)g->own)->rule;
    lanes *velocity = (lanes *)g->velocities + vector;
    lanes *start = (lanes *)table_of(g, START_VELOCITIES) + vector;
    lanes *direction = (lanes *)table_of(g, DIRECTIONS) + vector;
    const lanes step = rule->beta * *direction;
    *direction = step + rule->fresh * (*velocity - *start);
    *start = *velocity += step;
}

/* The point's impulse catches up with the bodies first. Returns its term of |d|^2. */
KERNEL lanes solve_point(nncg_block *self, motion *v, int point, const conjugation *rule) {
    manifold *m = &self->rigid.manifold;
    const axes start =
        extrapolate(rule, m->impulses[point], self->changes[point], &self->directions[point]);
    m->impulses[point] = start;
    solve_coupled(v, m, point, &self->rigid.points[point]);
    self->changes[point] = axes_less(m->impulses[point], start);
    return change_size(&self->rigid.points[point], self->changes[point]);
}

KERNEL void iterate(const group *g, size_t block) {
    nncg_block *self = block_at(g, block);
    const nncg_work *work = g->own;
    motion v = begin_motion(g, block, &self->rigid.manifold, g->velocities);
    lanes size = solve_point(self, &v, 0, &work->rule);
    if (self->rigid.point_count == 2)
        size += solve_point(self, &v, 1, &work->rule);
    end_motion(g, block, &self->rigid.manifold, &v, g->velocities);
    work->size.terms[block] = size;
}

KERNEL void store(const group *g, size_t block) {
    store_impulses(g, block, block_at(g, block)->rigid.manifold.impulses);
}

#endif
