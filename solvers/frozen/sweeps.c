/* The kernel of the operator. A point's velocity is summed along its own row of W, a block in a
 * vector, so that rows of unlike length waste nothing. The points of a slice are then solved
 * together, one in each lane. */
#include "frozen/operator.h"

#include <contactlab/kit/lanes.h>

CLAB_DECLARE_VARIANTS(clab_operator_kernel, clab_sweeps);

#if CLAB_REAL_BITS == 32

const clab_operator_kernel CLAB_KERNEL(clab_sweeps) = {0};

#else

#include "frozen/conjugation.h"
#include "frozen/four.h"
#include "frozen/local.h"

typedef enum form { FLAT, ROUND, FACTORED } form;

/* Calls a function whose last argument is the operator's form, with that as a constant. */
#define IN_FORM(self, function, ...)                                                               \
    ((self)->factored                  ? function(__VA_ARGS__, FACTORED)                           \
     : (self)->problem->dimension == 3 ? function(__VA_ARGS__, ROUND)                              \
                                       : function(__VA_ARGS__, FLAT))

KERNEL size_t rows_of(form kind) {
    return kind == ROUND ? 3 : 2;
}

/* A copy of what the loops read, which no store of an impulse can alias. */
typedef struct view {
    const clab_problem *problem;
    clab_matrix w;
    clab_jacobian j;
    double *state, *bodies;
} view;

KERNEL view view_of(const clab_operator *self, double *state) {
    return (view){self->problem, self->problem->matrix.view, self->jacobian, state,
                  state + self->bodies};
}

KERNEL clab_block flat_velocity(const view *at, size_t point, clab_block q) {
    four sum = {q.of[0], 0, q.of[1], 0};
    for (size_t k = at->w.first_block[point]; k < at->w.first_block[point + 1]; k++) {
        sum +=
            FOUR_AT(at->w.blocks + 4 * k) * TWO_TWICE_AT(at->state + 2 * (size_t)at->w.columns[k]);
    }
    return (clab_block){{sum[0] + sum[1], sum[2] + sum[3]}};
}

/* The fourth number of each vector belongs to a neighbour, and is left out of the sum. */
KERNEL clab_block round_velocity(const view *at, size_t point, clab_block q) {
    four sums[3] = {{0}};
    for (size_t k = at->w.first_block[point]; k < at->w.first_block[point + 1]; k++) {
        const four r = FOUR_AT(at->state + 3 * (size_t)at->w.columns[k]);
        for (size_t axis = 0; axis < 3; axis++)
            sums[axis] += FOUR_AT(at->w.blocks + 9 * k + 3 * axis) * r;
    }
    for (size_t axis = 0; axis < 3; axis++)
        q.of[axis] = (q.of[axis] + sums[axis][2]) + (sums[axis][0] + sums[axis][1]);
    return q;
}

KERNEL clab_block factored_velocity(const view *at, size_t point, clab_block q) {
    four sums[2] = {{0}};
    for (size_t k = at->j.first_side[point]; k < at->j.first_side[point + 1]; k++) {
        const clab_side *side = &at->j.sides[k];
        const four u = FOUR_AT(at->bodies + CLAB_FREEDOM_ROOM * (size_t)side->body);
        sums[0] += FOUR_AT(side->rows[0]) * u;
        sums[1] += FOUR_AT(side->rows[1]) * u;
    }
    for (size_t axis = 0; axis < 2; axis++)
        q.of[axis] = (q.of[axis] + sums[axis][2]) + (sums[axis][0] + sums[axis][1]);
    for (size_t axis = 0; point >= at->problem->cone_count && axis < 2; axis++)
        q.of[axis] +=
            clab_problem_compliance(at->problem, 2 * point + axis) * at->state[2 * point + axis];
    return q;
}

KERNEL clab_block velocity_of(const view *at, size_t point, const double *q, form kind) {
    const clab_block start =
        q ? clab_block_at(&(clab_block_law){.rows = rows_of(kind)}, q, point) : (clab_block){{0}};
    return kind == FLAT    ? flat_velocity(at, point, start)
           : kind == ROUND ? round_velocity(at, point, start)
                           : factored_velocity(at, point, start);
}

KERNEL void push_bodies(const view *at, size_t point, double normal, double tangent) {
    for (size_t k = at->j.first_side[point]; k < at->j.first_side[point + 1]; k++) {
        const clab_side *side = &at->j.sides[k];
        FOUR_AT(at->bodies + CLAB_FREEDOM_ROOM * (size_t)side->body) +=
            FOUR_AT(at->j.inverse_masses[side->body]) *
            (FOUR_AT(side->rows[0]) * normal + FOUR_AT(side->rows[1]) * tangent);
    }
}

KERNEL void multiply_in(const clab_operator *self, double *state, const double *q,
                        double *velocities, form kind) {
    const view at = view_of(self, state);
    const size_t points = self->problem->point_count;
    if (kind == FACTORED) {
        memset(at.bodies, 0, (self->state_size - self->bodies) * sizeof *state);
        for (size_t p = 0; p < points; p++)
            push_bodies(&at, p, state[2 * p], state[2 * p + 1]);
    }
    for (size_t p = 0; p < points; p++)
        clab_block_put(&(clab_block_law){.rows = rows_of(kind)}, velocities, p,
                       velocity_of(&at, p, q, kind));
}

static void multiply(const clab_operator *self, double *state, const double *q,
                     double *velocities) {
    IN_FORM(self, multiply_in, self, state, q, velocities);
}

KERNEL bool is_boxed(const clab_problem *problem, const clab_slice_points *own) {
    return (size_t)own->points[0] >= problem->cone_count;
}

/* Stays in a register. Through memory, the vector would wait for the stores of its lanes. */
KERNEL lanes with_lane(lanes all, int lane, real value) {
    LANE(all, lane) = value;
    return all;
}

/* Without `velocities` it finds them from the state, as that changes. */
KERNEL void sweep_in(const clab_operator *self, const double *velocities, form kind) {
    const view at = view_of(self, self->state);
    const size_t rows = rows_of(kind), count = self->slice_count;
    const double *q = self->problem->q;
    const clab_rule rule = self->how.rule;
    const slice *item = self->slices;
    for (const clab_slice_points *own = self->points, *end = own + count; own < end;
         own++, item++) {
        const lanes zero = splat(0);
        block old = {{zero, zero, zero}}, v = old;
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++) {
            if (lane > 0 && lane >= own->count)
                break;
            const size_t p = (size_t)own->points[lane];
            const clab_block found =
                velocities ? clab_block_at(&(clab_block_law){.rows = rows}, velocities, p)
                           : velocity_of(&at, p, q, kind);
#pragma GCC unroll 3
            for (size_t axis = 0; axis < rows; axis++) {
                v.of[axis] = with_lane(v.of[axis], lane, found.of[axis]);
                old.of[axis] = with_lane(old.of[axis], lane, at.state[rows * p + axis]);
            }
        }
        block r = is_boxed(at.problem, own) ? solve_box(item, old, v, rows)
                                            : solve_cone(item, old, v, rule, rows);
        for (int lane = 0; lane < own->count; lane++) {
            const size_t p = (size_t)own->points[lane];
            for (size_t axis = 0; axis < rows; axis++)
                at.state[rows * p + axis] = LANE(r.of[axis], lane);
            if (kind == FACTORED)
                push_bodies(&at, p, LANE(r.of[0], lane) - LANE(old.of[0], lane),
                            LANE(r.of[1], lane) - LANE(old.of[1], lane));
        }
    }
}

static void sweep_all(const clab_operator *self) {
    IN_FORM(self, sweep_in, self, NULL);
}

static void relax(const clab_operator *self, const double *velocities) {
    if (self->problem->dimension == 3)
        sweep_in(self, velocities, ROUND);
    else
        sweep_in(self, velocities, FLAT);
}

/* The sum is kept in eight parts, whatever the width of the lanes. */
static void accelerate(clab_operator *self) {
    double *state = self->state, *before = self->before, *direction = self->direction;
    const double beta = self->beta, fresh = self->fresh;
    for (size_t i = 0, size = self->state_size; i < size; i += 4) {
        const four step = beta * FOUR_AT(direction + i);
        FOUR_AT(direction + i) = step + fresh * (FOUR_AT(state + i) - FOUR_AT(before + i));
        FOUR_AT(before + i) = FOUR_AT(state + i) += step;
    }
    sweep_all(self);
    four sums[2] = {{0}};
    for (size_t i = 0; i < self->bodies; i += 8) {
        for (size_t half = 0, at = i; half < 2; half++, at += 4) {
            const four change = FOUR_AT(state + at) - FOUR_AT(before + at);
            sums[half] += FOUR_AT(self->metric + at) * change * change;
        }
    }
    const four sum = sums[0] + sums[1];
    const conjugation next =
        conjugate((conjugation){self->last_size, 0, 0}, (sum[0] + sum[1]) + (sum[2] + sum[3]));
    self->last_size = next.size;
    self->beta = next.beta;
    self->fresh = next.fresh;
}

static const double *own_block(const clab_operator *self, size_t point, double room[4]) {
    const clab_problem *problem = self->problem;
    const clab_jacobian *j = &self->jacobian;
    if (!self->factored)
        return clab_matrix_own_block(&problem->matrix.view, (int)problem->dimension, point);
    for (size_t i = 0; i < 4; i++)
        room[i] = i % 3 == 0 ? clab_problem_compliance(problem, 2 * point + i / 3) : 0;
    for (size_t k = j->first_side[point]; k < j->first_side[point + 1]; k++)
        clab_add_coupling(j, &j->sides[k], &j->sides[k], room);
    return room;
}

/* A lane without a point repeats the last. */
KERNEL void prepare_slice(const clab_operator *self, size_t index, size_t rows) {
    const clab_slice_points *own = &self->points[index];
    slice *item = (slice *)self->slices + index;
    square w = {0};
    double room[4];
    const double *entries = NULL;
    for (int lane = LANES - 1; lane >= 0; lane--) {
        const size_t p = (size_t)own->points[lane < own->count ? lane : own->count - 1];
        const clab_block_law law = clab_problem_law(self->problem, rows, p);
        entries = entries && lane >= own->count - 1 ? entries : own_block(self, p, room);
        LANE(item->friction, lane) = law.friction;
        for (size_t axis = 0; axis < rows; axis++)
            for (size_t k = 0; k < rows; k++)
                LANE(w.of[axis][k], lane) = entries[rows * axis + k];
        for (size_t axis = 0; law.box && axis < rows; axis++) {
            LANE(item->box.lower.of[axis], lane) = law.box[axis].lower;
            LANE(item->box.upper.of[axis], lane) = law.box[axis].upper;
        }
    }
    if (is_boxed(self->problem, own))
        prepare_box(item, &w, self->how, rows);
    else if (rows == 3)
        prepare_round_cone(item, &w, self->how);
    else
        prepare_flat_cone(item, &w, self->how);
}

static void prepare(const clab_operator *self) {
    for (size_t index = 0; index < self->slice_count; index++)
        CLAB_IN_DIMENSION(self->problem, prepare_slice, self, index);
}

const clab_operator_kernel CLAB_KERNEL(clab_sweeps) = {
    LANES, sizeof(slice), prepare, multiply, sweep_all, relax, accelerate};

#endif
