#include "shared/body_order.h"

#include <string.h>

/* A body's key is its colour, its zone within the group, and its number of links up to a limit:
 * a batch's lanes then need about the same work, and a thread keeps to its own bodies. */
enum { ZONE_SHIFT = 8, COLOR_SHIFT = 16, MOST_COUNTED = (1 << ZONE_SHIFT) - 1 };
_Static_assert(CLAB_MAX_THREADS <= 1 << (COLOR_SHIFT - ZONE_SHIFT), "a key holds a zone");
_Static_assert((int)CLAB_RANK_RUNS == CLAB_BLOCK_RUNS, "the ranks of both sets have one size");

typedef struct build {
    clab_body_order *order;
    const clab_system *system;
    size_t stages, batches, ranks[CLAB_EDGE_SETS]; /* so far */
} build;

void clab_body_order_destroy(clab_body_order *order) {
    clab_body_graph_destroy(&order->graph);
    clab_free(order->first_stage);
    clab_free(order->first_batch);
    clab_free(order->first_rank);
    clab_free(order->bodies);
    clab_free(order->ranks);
    clab_free(order->first_joint_rank);
    clab_free(order->joint_ranks);
    clab_sorter_destroy(&order->sorter);
}

static clab_status sort_members(const build *self, const clab_group *group, clab_error *error) {
    clab_body_order *order = self->order;
    CLAB_TRY(clab_sorter_start(&order->sorter, (size_t)group->member_count, error));
    for (int32_t i = 0; i < group->member_count; i++) {
        const int32_t body = group->members[i];
        const uint64_t color = (uint64_t)order->graph.colors[body];
        const uint64_t zone = (uint64_t)(self->system->places[body].zone - group->first_zone);
        const uint64_t links =
            clab_min_size((size_t)clab_link_count(&order->graph, body), MOST_COUNTED);
        if (links > 0)
            clab_sorter_add(&order->sorter, color << COLOR_SHIFT | zone << ZONE_SHIFT | links,
                            body);
    }
    clab_sorter_sort(&order->sorter);
    return CLAB_OK;
}

static void fill_lane(const build *self, size_t lane, int32_t body) {
    const clab_body_order *order = self->order;
    const clab_place *places = self->system->places;
    const size_t lanes = (size_t)self->system->lanes;
    order->bodies[self->batches * lanes + lane] = CLAB_BODY_ROW * places[body].local;
    int32_t *runs = order->ranks + self->ranks[CLAB_CONTACT_SET] * CLAB_RANK_RUNS * lanes + lane;
    int32_t *joint_runs =
        order->joint_ranks + self->ranks[CLAB_JOINT_SET] * CLAB_BLOCK_RUNS * lanes + lane;
    for (int32_t i = order->graph.first_link[body]; i < order->graph.first_link[body + 1]; i++) {
        const clab_link link = order->graph.links[i];
        if (link.set == CLAB_JOINT_SET) {
            const clab_edge *edge = &self->system->joints[link.slot];
            joint_runs[CLAB_BLOCK_SLOTS * lanes] = link.slot;
            joint_runs[CLAB_BLOCK_BODIES_A * lanes] = CLAB_BODY_ROW * places[edge->body_a].local;
            joint_runs[CLAB_BLOCK_BODIES_B * lanes] = CLAB_BODY_ROW * places[edge->body_b].local;
            joint_runs += CLAB_BLOCK_RUNS * lanes;
            continue;
        }
        runs[CLAB_RANK_SLOTS * lanes] = link.slot;
        runs[CLAB_RANK_OTHERS * lanes] = CLAB_BODY_ROW * places[link.other].local;
        runs[CLAB_RANK_SIDES * lanes] = self->system->contacts[link.slot].body_b == body;
        runs += CLAB_RANK_RUNS * lanes;
    }
}

/* Of each set, the most links that any of these bodies has. */
static void count_ranks(const clab_body_graph *graph, const clab_keyed *bodies, size_t count,
                        size_t most[CLAB_EDGE_SETS]) {
    for (const clab_keyed *body = bodies; body < bodies + count; body++) {
        size_t links[CLAB_EDGE_SETS] = {0};
        for (int32_t i = graph->first_link[body->value]; i < graph->first_link[body->value + 1];
             i++)
            links[graph->links[i].set]++;
        for (int set = 0; set < CLAB_EDGE_SETS; set++)
            most[set] = clab_max_size(most[set], links[set]);
    }
}

static clab_status add_batch(build *self, const clab_keyed *bodies, size_t count,
                             clab_error *error) {
    clab_body_order *order = self->order;
    const size_t lanes = (size_t)self->system->lanes;
    const size_t rank_size = CLAB_RANK_RUNS * lanes;
    size_t added[CLAB_EDGE_SETS] = {0};
    count_ranks(&order->graph, bodies, count, added);
    CLAB_TRY(CLAB_RESERVE(order->bodies, (self->batches + 1) * lanes, error));
    int32_t **const ranks[CLAB_EDGE_SETS] = {&order->ranks, &order->joint_ranks};
    for (int set = 0; set < CLAB_EDGE_SETS; set++) {
        CLAB_TRY(CLAB_RESERVE(*ranks[set], (self->ranks[set] + added[set] + 1) * rank_size, error));
        memset(*ranks[set] + self->ranks[set] * rank_size, 0,
               added[set] * rank_size * sizeof(int32_t));
    }
    /* Spare lanes repeat the last body. They must not write body 0, which other threads read. */
    for (size_t lane = 0; lane < lanes; lane++)
        fill_lane(self, lane, bodies[clab_min_size(lane, count - 1)].value);
    for (int set = 0; set < CLAB_EDGE_SETS; set++)
        self->ranks[set] += added[set];
    order->first_rank[++self->batches] = (int32_t)self->ranks[CLAB_CONTACT_SET];
    order->first_joint_rank[self->batches] = (int32_t)self->ranks[CLAB_JOINT_SET];
    return CLAB_OK;
}

static clab_status add_stage(build *self, const clab_keyed *bodies, size_t count,
                             clab_error *error) {
    const size_t lanes = (size_t)self->system->lanes;
    for (size_t i = 0; i < count; i += lanes)
        CLAB_TRY(add_batch(self, bodies + i, clab_min_size(lanes, count - i), error));
    self->order->first_batch[++self->stages] = (int32_t)self->batches;
    return CLAB_OK;
}

static clab_status add_group(build *self, const clab_group *group, clab_error *error) {
    CLAB_TRY(sort_members(self, group, error));
    const clab_keyed *bodies = self->order->sorter.items;
    const size_t count = self->order->sorter.count;
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && bodies[end].key >> COLOR_SHIFT == bodies[begin].key >> COLOR_SHIFT)
            end++;
        CLAB_TRY(add_stage(self, bodies + begin, end - begin, error));
    }
    self->order->first_stage[group->index + 1] = (int32_t)self->stages;
    return CLAB_OK;
}

clab_status clab_body_order_update(clab_body_order *order, const void *host,
                                   const clab_system *system, clab_error *error) {
    if (order->version == system->version)
        return CLAB_OK;
    order->version = 0; /* until it is whole again */
    CLAB_TRY(clab_body_graph_build(&order->graph, host, system, error));
    CLAB_TRY(CLAB_RESERVE(order->first_stage, system->dynamic_count + 1, error));
    CLAB_TRY(CLAB_RESERVE(order->first_batch, system->dynamic_count + 1, error));
    CLAB_TRY(CLAB_RESERVE(order->first_rank, system->dynamic_count + 1, error));
    CLAB_TRY(CLAB_RESERVE(order->first_joint_rank, system->dynamic_count + 1, error));
    order->first_stage[0] = order->first_batch[0] = 0;
    order->first_rank[0] = order->first_joint_rank[0] = 0;
    build self = {.order = order, .system = system};
    for (size_t i = 0; clab_host_group(host, i); i++)
        CLAB_TRY(add_group(&self, clab_host_group(host, i), error));
    order->version = system->version;
    return CLAB_OK;
}
