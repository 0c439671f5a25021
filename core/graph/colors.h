/* No two edges of one colour share a dynamic body. An edge keeps its colour for as long as it acts.
 * `taken` has a bit for each colour, of each body. */
#ifndef CLAB_GRAPH_COLORS_H
#define CLAB_GRAPH_COLORS_H

#include "graph/graph.h"

static inline uint32_t clab_color_bit(int color) {
    return color < CLAB_COLORS ? 1U << color : 0;
}

static inline uint32_t clab_free_colors(const uint32_t *taken, const clab_edge *edge) {
    return ~(taken[edge->body_a] | taken[edge->body_b]) & ((1U << CLAB_COLORS) - 1);
}

/* Edges to a wall take the last colours, as in Box2D: what a sweep leaves unsolved then lies
 * between dynamic bodies, and pushes none through the wall. */
static inline int clab_choose_color(const uint32_t *taken, const clab_edge *edge,
                                    const double *inverse_mass) {
    const uint32_t colors = clab_free_colors(taken, edge);
    const bool wall = inverse_mass[edge->body_a] == 0 || inverse_mass[edge->body_b] == 0;
    if (!colors)
        return CLAB_OVERFLOW;
    return wall ? 31 - __builtin_clz(colors) : __builtin_ctz(colors);
}

/* Fails if one of the edge's dynamic bodies has that colour already. */
static inline bool clab_take_color(uint32_t *taken, clab_edge *edge, const double *inverse_mass,
                                   int color) {
    const uint32_t bit = clab_color_bit(color);
    if (bit & ~clab_free_colors(taken, edge))
        return false;
    taken[edge->body_a] |= inverse_mass[edge->body_a] > 0 ? bit : 0;
    taken[edge->body_b] |= inverse_mass[edge->body_b] > 0 ? bit : 0;
    edge->color = (uint8_t)color;
    return true;
}

static inline void clab_release_color(uint32_t *taken, clab_edge *edge) {
    taken[edge->body_a] &= ~clab_color_bit(edge->color);
    taken[edge->body_b] &= ~clab_color_bit(edge->color);
    edge->color = CLAB_APART;
}

#endif
