/* With H the hubs' columns of J, u their change of velocity, and W the part of the other links:
 *
 *     | W + compliance + E    H | | dp |   | miss |
 *     | H^T                  -M | | u  | = |  0   |
 *
 * E is a small share of the diagonal, for redundant rows. It acts on the change dp alone, so the
 * next solve takes out what it leaves. A coordinate without an owner has a row of the identity. */
#include "direct/equations.h"

/* A joint from a hub to the world has nothing but E on its diagonal. The error of its impulse is
 * the rounding over this share of the hub's part, and so it is larger. */
#define HUB_REGULARITY 1e-9

typedef struct columns {
    double of[CLAB_COORDINATES][3]; /* each row's entries for vx, vy and omega */
} columns;

/* Of one end's body, but for the sign. */
KERNEL columns jacobian_at(const clab_coupling *c, int side, int n) {
    columns j = {{{c->axis.x, c->axis.y, c->levers[side].x},
                  {-c->axis.y, c->axis.x, c->levers[side].y},
                  {0, 0, 1}}};
    for (int k = 0; k < n; k++)
        if (c->owners[k] == CLAB_NO_OWNER)
            j.of[k][0] = j.of[k][1] = j.of[k][2] = 0;
    return j;
}

KERNEL void add_response(double *restrict block, const columns *row, const columns *column,
                         double inverse_mass, double inverse_inertia, int n) {
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            block[i * n + k] += inverse_mass * (row->of[i][0] * column->of[k][0] +
                                                row->of[i][1] * column->of[k][1]) +
                                inverse_inertia * row->of[i][2] * column->of[k][2];
}

KERNEL double *block_of(const clab_factor *factor, int32_t at, int n) {
    return factor->blocks + (ptrdiff_t)at * n * n;
}

/* In a joint's own axes, the linear part of its block is the identity times the inverse masses. */
KERNEL void assemble_coupling(const clab_mechanism *self, const clab_coupling *c, int n) {
    double *block = block_of(&self->factor, self->factor.starts[c->node], n);
    double *least = self->factor.least_pivots + (ptrdiff_t)c->node * n;
    const clab_link *a = &self->links[c->links[0]], *b = &self->links[c->links[1]];
    const bool hub_a = a->node != CLAB_NO_NODE, hub_b = b->node != CLAB_NO_NODE;
    const double linear = (hub_a ? 0 : a->inverse_mass) + (hub_b ? 0 : b->inverse_mass);
    const double turn_a = hub_a ? 0 : a->inverse_inertia, turn_b = hub_b ? 0 : b->inverse_inertia;
    for (int i = 0; i < n; i++) {
        if (c->owners[i] == CLAB_NO_OWNER) {
            block[i * n + i] = least[i] = 1;
            continue;
        }
        for (int k = 0; k <= i; k++)
            if (c->owners[k] != CLAB_NO_OWNER)
                block[i * n + k] = turn_a * lever_of(c, 0, i) * lever_of(c, 0, k) +
                                   turn_b * lever_of(c, 1, i) * lever_of(c, 1, k);
        const double own = block[i * n + i] + (i == CLAB_ANGLE ? 0 : linear);
        least[i] = self->regularity * own;
        if (hub_a || hub_b)
            least[i] += HUB_REGULARITY * maximum(coupling_response(self, c, i) - own, 0);
        block[i * n + i] = own + c->coordinates[i].compliance + least[i];
    }
}

static void assemble_hub(const clab_mechanism *self, const clab_link *hub) {
    enum { N = CLAB_COORDINATES };
    double *block = block_of(&self->factor, self->factor.starts[hub->node], N);
    double *least = self->factor.least_pivots + (ptrdiff_t)hub->node * N;
    least[0] = least[1] = -1 / hub->inverse_mass;
    least[2] = hub->inverse_inertia > 0 ? -1 / hub->inverse_inertia : -1;
    for (int k = 0; k < N; k++)
        block[k * N + k] = least[k];
}

static void assemble_spoke(const clab_mechanism *self, const clab_meeting *meeting) {
    enum { N = CLAB_COORDINATES };
    const bool transposed = meeting->ends[0] == CLAB_HUB_END;
    const int32_t end = meeting->ends[transposed];
    const clab_coupling *c = &self->couplings[end / 2];
    const columns j = jacobian_at(c, end % 2, N);
    const int freedoms = self->links[c->links[end % 2]].inverse_inertia > 0 ? N : N - 1;
    double *block = block_of(&self->factor, meeting->block, N);
    for (int i = 0; i < N; i++)
        for (int k = 0; k < freedoms; k++)
            block[transposed ? k * N + i : i * N + k] = end % 2 ? j.of[i][k] : -j.of[i][k];
}

KERNEL void assemble_meeting(const clab_mechanism *self, const clab_meeting *meeting, int n) {
    if (meeting->ends[0] == CLAB_HUB_END || meeting->ends[1] == CLAB_HUB_END) {
        assemble_spoke(self, meeting);
        return;
    }
    const int32_t first = meeting->ends[0], second = meeting->ends[1];
    const clab_coupling *c = &self->couplings[first >> 1];
    const clab_link *link = &self->links[c->links[first & 1]];
    const columns row = jacobian_at(c, first & 1, n);
    const columns column = jacobian_at(&self->couplings[second >> 1], second & 1, n);
    const double sign = (first ^ second) & 1 ? -1 : 1;
    add_response(block_of(&self->factor, meeting->block, n), &row, &column,
                 sign * link->inverse_mass, sign * link->inverse_inertia, n);
}

KERNEL void assemble(const clab_mechanism *self, int n) {
    const clab_factor *factor = &self->factor;
    memset(factor->blocks, 0,
           (size_t)factor->starts[factor->node_count] * (size_t)(n * n) * sizeof *factor->blocks);
    for (int32_t i = 0; i < self->coupling_count; i++)
        assemble_coupling(self, &self->couplings[i], n);
    for (int32_t i = 0; self->hubs && i < self->dynamic_count; i++)
        if (self->links[i].node != CLAB_NO_NODE)
            assemble_hub(self, &self->links[i]);
    for (int32_t i = 0; i < self->meeting_count; i++)
        assemble_meeting(self, &self->meetings[i], n);
}

KERNEL void find_misses(const clab_mechanism *self, int n) {
    if (self->hubs)
        memset(self->values, 0, (size_t)self->factor.node_count * (size_t)n * sizeof *self->values);
    for (const clab_coupling *c = self->couplings; c < couplings_end(self); c++) {
        double v[CLAB_COORDINATES], *misses = self->values + (ptrdiff_t)c->node * n;
        coupling_velocity(self, c, v);
        for (int k = 0; k < n; k++) {
            const clab_coordinate *row = &c->coordinates[k];
            misses[k] = c->owners[k] == CLAB_NO_OWNER
                            ? 0
                            : row->target - v[k] - row->compliance * c->impulses[c->owners[k]];
        }
    }
}

/* What redundant rows disagree on comes back divided by E, as impulses that cancel each other.
 * They would move nothing, but pass for tension. dp - A^-1 E dp is without them. The first solve
 * of a step takes them out of the last step's impulses too, so that none build up. */
static void remove_self_stress(const clab_mechanism *self) {
    const ptrdiff_t n = self->factor.size, rows = n * self->factor.node_count;
    memset(self->spare, 0, (size_t)rows * sizeof *self->spare);
    for (const clab_coupling *c = self->couplings; c < couplings_end(self); c++)
        for (ptrdiff_t k = 0, at = c->node * n; k < n; k++, at++) {
            const bool old = self->fresh && c->owners[k] != CLAB_NO_OWNER;
            self->spare[at] = self->factor.least_pivots[at] *
                              (self->values[at] + (old ? c->impulses[c->owners[k]] : 0));
        }
    clab_factor_solve(&self->factor, self->spare);
    for (ptrdiff_t at = 0; at < rows; at++)
        self->values[at] -= self->spare[at];
}

KERNEL void solve(clab_mechanism *self, int n) {
    if (self->stale) {
        assemble(self, n);
        clab_factor_compute(&self->factor);
        self->stale = false;
    }
    find_misses(self, n);
    clab_factor_solve(&self->factor, self->values);
    if (self->loops)
        remove_self_stress(self);
}

void clab_equations_solve(clab_mechanism *self) {
    if (self->factor.size == 2)
        solve(self, 2);
    else
        solve(self, CLAB_COORDINATES);
}

KERNEL void apply(const clab_mechanism *self, int n) {
    for (clab_coupling *c = self->couplings; c < couplings_end(self); c++) {
        double change[CLAB_COORDINATES] = {0};
        for (int k = 0; k < n; k++) {
            change[k] = self->values[(ptrdiff_t)c->node * n + k];
            if (c->owners[k] != CLAB_NO_OWNER)
                c->impulses[c->owners[k]] += change[k];
        }
        coupling_push(self, c, change);
    }
}

void clab_equations_apply(const clab_mechanism *self) {
    if (self->factor.size == 2)
        apply(self, 2);
    else
        apply(self, CLAB_COORDINATES);
}
