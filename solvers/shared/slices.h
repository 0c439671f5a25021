/* A bare matrix laid out for a Gauss-Seidel sweep in vector lanes, in double.
 *
 * A point's level is above those of all earlier points that it is coupled with. The points of a
 * level are then independent, and sweeping level by level gives the iterates of sweeping the points
 * in their own order. Each level is cut into slices of one vector, in sliced ELLPACK form. */
#ifndef CLAB_SHARED_SLICES_H
#define CLAB_SHARED_SLICES_H

#include "shared/bare.h"

#if CLAB_REAL_BITS == 64

/* A sum is kept in this many parts, by a point's rank in its level, whatever the vectors' width. */
enum { SUM_PARTS = 8 };

/* One block of W for each lane. */
typedef struct piece {
    lanes entries[4];
    int32_t columns[LANES]; /* where the normal impulse is among the reals of `impulses` */
} piece;

typedef struct slice {
    rigid_point point;
    lanes friction;
    lanes own[4];
    axes q;
    int32_t piece_count, sum_part;
} slice;

/* What a slice has besides, in a problem with joints. */
typedef struct slice_boxes {
    box_point point;
    lanes boxed; /* 1 in the lanes that are no contacts */
} slice_boxes;

typedef struct slices {
    size_t count, point_count;
    bool has_joints;
    slice *items;
    slice_boxes *boxes;
    piece *pieces;
    axes *impulses;
    void *own; /* the solver's, and zeros at first */

    int32_t *places; /* of each point: its level, and later slice * LANES + lane */
    int32_t *next;   /* of each level: its size, and later its next free place */
    int32_t *widths; /* of each slice: its pieces, and later its first piece */
    size_t level_count, piece_count;
    unsigned char *memory;
} slices;

KERNEL void find_levels(slices *self, const clab_matrix *w) {
    int32_t *levels = self->places;
    for (size_t point = 0; point < w->point_count; point++) {
        const int32_t *first = w->columns + w->first_block[point];
        const int32_t *end = w->columns + w->first_block[point + 1];
        int32_t level = levels[point];
        for (; (size_t)*first < point; first++)
            level = levels[*first] >= level ? levels[*first] + 1 : level;
        /* The pattern need not be symmetric. */
        for (first++; first < end; first++)
            levels[*first] = levels[*first] > level ? levels[*first] : level + 1;
        levels[point] = level;
        self->next[level]++;
        self->level_count = clab_max_size(self->level_count, (size_t)level + 1);
    }
}

KERNEL void find_places(slices *self, const clab_matrix *w) {
    for (size_t level = 0; level < self->level_count; level++) {
        const size_t size = (size_t)self->next[level];
        self->next[level] = (int32_t)(self->count * LANES);
        self->count += (size + LANES - 1) / LANES;
    }
    for (size_t point = 0; point < w->point_count; point++) {
        const int32_t others = (int32_t)(w->first_block[point + 1] - w->first_block[point]) - 1;
        self->places[point] = self->next[self->places[point]]++;
        int32_t *width = &self->widths[(size_t)self->places[point] / LANES];
        self->piece_count += (size_t)(others > *width ? others - *width : 0);
        *width = others > *width ? others : *width;
    }
}

KERNEL size_t carve_slices(slices *self, void *memory, size_t slice_bytes) {
    clab_carver carver = {memory, 0};
    CLAB_CARVE(carver, self->items, self->count);
    CLAB_CARVE(carver, self->boxes, self->has_joints ? self->count : 0);
    CLAB_CARVE(carver, self->pieces, self->piece_count);
    CLAB_CARVE(carver, self->impulses, self->count);
    self->own = clab_carve(&carver, self->count * slice_bytes);
    return carver.used;
}

KERNEL void number_slices(const slices *self) {
    int32_t first_piece = 0;
    size_t at = 0;
    for (size_t level = 0; level < self->level_count; level++) {
        for (int32_t rank = 0; at * LANES < (size_t)self->next[level]; rank++, at++) {
            self->items[at].sum_part = rank % (SUM_PARTS / LANES);
            self->items[at].piece_count = self->widths[at];
            self->widths[at] = first_piece;
            first_piece += self->items[at].piece_count;
        }
    }
}

/* Where a point's normal impulse is among the reals. The tangent one is LANES further. */
KERNEL size_t impulse_index(const slices *self, size_t point) {
    const size_t place = (size_t)self->places[point];
    return 2 * place - place % LANES;
}

KERNEL void place_row(const slices *self, const clab_matrix *w, size_t point) {
    const size_t at = (size_t)self->places[point] / LANES;
    const size_t lane = (size_t)self->places[point] % LANES;
    piece *next = self->pieces + self->widths[at];
    for (size_t k = w->first_block[point]; k < w->first_block[point + 1]; k++) {
        const size_t column = (size_t)w->columns[k];
        lanes *entries = column == point ? self->items[at].own : next->entries;
        for (size_t i = 0; i < 4; i++)
            LANE(entries[i], lane) = w->blocks[4 * k + i];
        if (column != point)
            (next++)->columns[lane] = (int32_t)impulse_index(self, column);
    }
}

KERNEL void fill_slices(const slices *self, const clab_matrix *w, const clab_problem *problem,
                        bool warm) {
    const double *q = clab_problem_q(problem);
    const double *friction = clab_problem_friction(problem);
    const double *start = clab_problem_warm_impulses(problem);
    for (size_t point = 0; point < w->point_count; point++) {
        const size_t at = (size_t)self->places[point] / LANES;
        const size_t lane = (size_t)self->places[point] % LANES;
        place_row(self, w, point);
        LANE(self->items[at].friction, lane) = friction[point];
        LANE(self->items[at].q.normal, lane) = q[2 * point];
        LANE(self->items[at].q.tangent, lane) = q[2 * point + 1];
        LANE(self->impulses[at].normal, lane) = warm ? start[2 * point] : 0;
        LANE(self->impulses[at].tangent, lane) = warm ? start[2 * point + 1] : 0;
    }
    for (slice *item = self->items; item < self->items + self->count; item++)
        item->point = point_of_block(definite_block(item->own), item->friction);
}

KERNEL void fill_boxes(const slices *self, const clab_problem *problem) {
    const double *bounds = clab_problem_bounds(problem);
    for (size_t point = clab_problem_contact_point_count(problem); point < self->point_count;
         point++, bounds += 4) {
        slice_boxes *own = &self->boxes[(size_t)self->places[point] / LANES];
        const size_t lane = (size_t)self->places[point] % LANES;
        LANE(own->boxed, lane) = 1;
        LANE(own->point.lower.normal, lane) = bounds[0];
        LANE(own->point.upper.normal, lane) = bounds[1];
        LANE(own->point.lower.tangent, lane) = bounds[2];
        LANE(own->point.upper.tangent, lane) = bounds[3];
    }
    for (size_t at = 0; at < self->count; at++) {
        box_point *point = &self->boxes[at].point;
        *point = box_of_block(self->items[at].own, point->lower, point->upper);
    }
}

/* `self` starts as zeros. Close it even if this fails. */
static inline clab_status open_slices(slices *self, clab_solve *solve, bool warm,
                                      size_t slice_bytes, clab_error *error) {
    const clab_matrix *w = NULL;
    CLAB_TRY(clab_solve_matrix(solve, &w, error));
    const clab_problem *problem = clab_solve_problem(solve);
    self->point_count = w->point_count;
    self->has_joints = clab_problem_contact_point_count(problem) < w->point_count;
    CLAB_TRY(CLAB_ALLOCATE(self->places, 3 * w->point_count + 1, error));
    self->next = self->places + w->point_count;
    self->widths = self->next + w->point_count;
    find_levels(self, w);
    find_places(self, w);
    CLAB_TRY(CLAB_ALLOCATE(self->memory, carve_slices(self, NULL, slice_bytes), error));
    carve_slices(self, self->memory, slice_bytes);
    number_slices(self);
    fill_slices(self, w, problem, warm);
    if (self->has_joints)
        fill_boxes(self, problem);
    return CLAB_OK;
}

KERNEL void close_slices(const slices *self) {
    clab_free(self->places);
    clab_free(self->memory);
}

/* Shows the impulses, off the clock, and says whether to iterate again. */
KERNEL bool slices_continue(const slices *self, clab_solve *solve) {
    clab_solve_pause(solve);
    double *shown = clab_solve_impulses(solve);
    for (size_t row_index = 0; row_index < 2 * self->point_count; row_index++)
        shown[row_index] =
            ((const real *)
                 self->impulses)[impulse_index(self, row_index / 2) + row_index % 2 * LANES];
    return clab_solve_continue(solve);
}

KERNEL axes add_product(axes sum, const lanes block[4], axes impulse) {
    return (axes){sum.normal + (block[0] * impulse.normal + block[1] * impulse.tangent),
                  sum.tangent + (block[2] * impulse.normal + block[3] * impulse.tangent)};
}

/* Filling a vector lane by lane would make it wait for whatever its register held before. */
KERNEL lanes pick(const real *values, const int32_t at[LANES]) {
#if LANES == 1
    return values[at[0]];
#elif LANES == 2
    return (lanes){values[at[0]], values[at[1]]};
#elif LANES == 4
    return (lanes){values[at[0]], values[at[1]], values[at[2]], values[at[3]]};
#else
    return (lanes){values[at[0]], values[at[1]], values[at[2]], values[at[3]],
                   values[at[4]], values[at[5]], values[at[6]], values[at[7]]};
#endif
}

KERNEL axes impulses_at(const real *impulses, const int32_t columns[LANES]) {
    return (axes){pick(impulses, columns), pick(impulses + LANES, columns)};
}

/* Puts the impulses of a slice's boxes in the place of those that cones would have. Returns the
 * size of each lane's change, in which each row of a box has its own diagonal. */
KERNEL lanes solve_boxes(const slices *self, size_t at, axes old, axes velocity, axes *impulse) {
    const slice *item = &self->items[at];
    const mask boxed = self->boxes[at].boxed > 0;
    const axes held = boxed_impulse(&self->boxes[at].point, 1, old, velocity);
    *impulse = (axes){choose(boxed, held.normal, impulse->normal),
                      choose(boxed, held.tangent, impulse->tangent)};
    const axes change = axes_less(*impulse, old);
    const axes weighted = {item->own[0] * change.normal, item->own[3] * change.tangent};
    return choose(boxed, axes_dot(weighted, change), change_size(&item->point, change));
}

/* Solves each contact point exactly, in turn. `changes` gets the changes of each slice's impulses,
 * and the result is the sum of their change_size. */
KERNEL double sweep_slices(const slices *self, axes *changes) {
    lanes sums[SUM_PARTS / LANES] = {0};
    axes *impulses = self->impulses;
    const piece *next = self->pieces;
    for (size_t at = 0; at < self->count; at++) {
        const slice *item = &self->items[at];
        const axes old = impulses[at];
        axes velocity = add_product(item->q, item->own, old);
        for (const piece *end = next + item->piece_count; next < end; next++)
            velocity = add_product(velocity, next->entries,
                                   impulses_at((const real *)impulses, next->columns));
        impulses[at] = coupled_impulse(&item->point, item->friction, old, velocity);
        sums[item->sum_part] += self->has_joints
                                    ? solve_boxes(self, at, old, velocity, &impulses[at])
                                    : change_size(&item->point, axes_less(impulses[at], old));
        changes[at] = axes_less(impulses[at], old);
    }
    double sum = 0;
    for (size_t part = 0; part < SUM_PARTS; part++)
        sum += LANE(sums[part / LANES], part % LANES);
    return sum;
}

#endif
#endif
