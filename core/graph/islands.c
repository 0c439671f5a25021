#include "graph/islands.h"

#include <string.h>

/* Weights count bodies and edges, at some 130 bytes each. */
enum {
    CACHED_WEIGHT = 2000,   /* half of a small second-level cache */
    LIGHTEST_GROUP = 600,   /* in a lighter one, half-empty blocks and starting a thread dominate */
    LIGHTEST_SHARED = 3000, /* in a lighter one, the barriers between colours dominate */
    GROUPS_PER_THREAD = 8   /* enough that threads finish at about the same time */
};

void clab_islands_destroy(clab_islands *islands) {
    clab_free(islands->groups);
    clab_free(islands->members);
    clab_free(islands->ascending);
    clab_free(islands->zone_ends);
    clab_free(islands->places);
    clab_free(islands->group_of_zone);
    clab_free(islands->parents);
}

static int32_t root_of(int32_t *parents, int32_t body) {
    while (parents[body] >= 0) {
        const int32_t parent = parents[body];
        if (parents[parent] >= 0)
            parents[body] = parents[parent];
        body = parent;
    }
    return body;
}

static void unite(int32_t *parents, int32_t a, int32_t b) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    const int32_t heavier = parents[a] <= parents[b] ? a : b;
    const int32_t lighter = a + b - heavier;
    parents[heavier]--;
    if (a != b) {
        parents[heavier] += parents[lighter];
        parents[lighter] = heavier;
    }
}

/* Returns the weight of all islands. */
static size_t grow_forest(int32_t *parents, const clab_graph *graph) {
    const double *inverse_mass = graph->inverse_mass;
    size_t weight = graph->dynamic_count;
    for (size_t body = 0; body < graph->body_count; body++)
        parents[body] = -1;
    for (const clab_edges *set = graph->sets; set < graph->sets + CLAB_EDGE_SETS; set++) {
        for (size_t slot = 0; slot < set->count; slot++) {
            const clab_edge *edge = &set->slots[slot];
            if (!clab_edge_acts(edge))
                continue;
            weight++;
            unite(parents, inverse_mass[edge->body_a] > 0 ? edge->body_a : edge->body_b,
                  inverse_mass[edge->body_b] > 0 ? edge->body_b : edge->body_a);
        }
    }
    return weight;
}

/* When one island is much of the scene, strays join and leave it all the time. Little is lost if
 * they all share its group, which then lasts. */
static bool has_giant(const int32_t *parents, size_t bodies, size_t total) {
    enum { GIANT_SHARE = 3 };
    int32_t lowest = 0;
    int32_t next = 0;
    for (size_t body = 0; body < bodies; body++) {
        if (parents[body] < next) {
            next = parents[body] < lowest ? lowest : parents[body];
            lowest = parents[body] < lowest ? parents[body] : lowest;
        }
    }
    return (size_t)-lowest * GIANT_SHARE > total && -lowest > 2 * -next;
}

static clab_status open_group(clab_islands *islands, int32_t *group, clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(islands->groups, islands->group_count + 1, error));
    *group = (int32_t)islands->group_count++;
    islands->groups[*group] = (clab_island_group){0};
    return CLAB_OK;
}

/* Small islands fill a group in turn, and a large one gets its own. Until place_members, a place's
 * zone holds the group. */
static clab_status assign_groups(clab_islands *islands, const clab_graph *graph, size_t capacity,
                                 clab_error *error) {
    int32_t filling = -1;
    for (size_t i = 0; i < graph->dynamic_count; i++) {
        const int32_t body = graph->dynamic[i];
        const int32_t root = root_of(islands->parents, body);
        int32_t *group = &islands->places[root].zone;
        if (*group == CLAB_NO_ZONE) {
            const size_t weight = (size_t)-islands->parents[root];
            if (weight >= capacity) {
                CLAB_TRY(open_group(islands, group, error));
            } else {
                if (filling < 0 || islands->groups[filling].weight >= capacity)
                    CLAB_TRY(open_group(islands, &filling, error));
                *group = filling;
            }
            islands->groups[*group].weight += weight;
        }
        islands->places[body] = (clab_place){*group, ++islands->groups[*group].member_count};
    }
    return CLAB_OK;
}

static clab_status assign_zones(clab_islands *islands, int threads, size_t total,
                                clab_error *error) {
    const size_t fair_share = clab_max_size(LIGHTEST_SHARED, total / (2 * (size_t)threads));
    int32_t members = 0;
    islands->zone_count = 0;
    for (size_t i = 0; i < islands->group_count; i++) {
        clab_island_group *group = &islands->groups[i];
        group->shared = threads > 1 && group->weight > fair_share;
        group->first_member = members;
        group->first_zone = (int32_t)islands->zone_count;
        group->zone_count = group->shared ? threads : 1;
        members += group->member_count;
        CLAB_TRY(
            CLAB_RESERVE(islands->group_of_zone, islands->zone_count + (size_t)threads, error));
        for (int zone = 0; zone < group->zone_count; zone++)
            islands->group_of_zone[islands->zone_count++] = (int32_t)i;
    }
    return CLAB_OK;
}

static void place_members(clab_islands *islands, const clab_graph *graph) {
    for (size_t i = 0; i < graph->dynamic_count; i++) {
        clab_place *place = &islands->places[graph->dynamic[i]];
        const clab_island_group *group = &islands->groups[place->zone];
        islands->members[group->first_member + place->local - 1] = graph->dynamic[i];
        place->zone = group->first_zone;
        if (group->shared)
            place->zone += (place->local - 1) * group->zone_count / group->member_count;
    }
}

static clab_status sort_members(clab_islands *islands, const clab_graph *graph, clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(islands->ascending, graph->dynamic_count, error));
    CLAB_TRY(CLAB_RESERVE(islands->zone_ends, islands->zone_count + 1, error));
    int32_t *next = islands->zone_ends;
    memset(next, 0, (islands->zone_count + 1) * sizeof *next);
    for (size_t body = 0; body < graph->body_count; body++)
        next[islands->places[body].zone + 1] += islands->places[body].zone != CLAB_NO_ZONE;
    for (size_t zone = 1; zone < islands->zone_count; zone++)
        next[zone] += next[zone - 1];
    for (size_t body = 0; body < graph->body_count; body++)
        if (islands->places[body].zone != CLAB_NO_ZONE)
            islands->ascending[next[islands->places[body].zone]++] = (int32_t)body;
    return CLAB_OK;
}

clab_status clab_islands_find(clab_islands *islands, const clab_graph *graph, bool whole,
                              clab_error *error) {
    const size_t bodies = graph->body_count;
    const int threads = graph->team->threads;
    CLAB_TRY(CLAB_RESERVE(islands->members, graph->dynamic_count, error));
    CLAB_TRY(CLAB_RESERVE(islands->places, bodies, error));
    CLAB_TRY(CLAB_RESERVE(islands->parents, bodies, error));
    for (size_t body = 0; body < bodies; body++)
        islands->places[body] = (clab_place){CLAB_NO_ZONE, 0};
    islands->group_count = 0;

    const size_t total = grow_forest(islands->parents, graph);
    const size_t balanced = threads > 1 ? total / (GROUPS_PER_THREAD * (size_t)threads) : total;
    const size_t capacity = clab_max_size(LIGHTEST_GROUP, clab_min_size(CACHED_WEIGHT, balanced));
    whole |= has_giant(islands->parents, bodies, total);
    CLAB_TRY(assign_groups(islands, graph, whole ? SIZE_MAX : capacity, error));
    CLAB_TRY(assign_zones(islands, threads, total, error));
    place_members(islands, graph);
    return sort_members(islands, graph, error);
}
