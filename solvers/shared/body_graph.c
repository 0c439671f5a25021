#include "shared/body_graph.h"

#include <string.h>

enum { UNMARKED = -1 };

void clab_body_graph_destroy(clab_body_graph *graph) {
    clab_free(graph->first_link);
    clab_free(graph->links);
    clab_free(graph->colors);
    clab_free(graph->first_loose);
    clab_free(graph->loose_bodies);
    clab_free(graph->marks);
    clab_sorter_destroy(&graph->sorter);
}

static bool is_dynamic(const clab_bodies *bodies, int32_t body) {
    return bodies->inverse_mass[body] > 0;
}

static void clear_marks(const clab_body_graph *graph, size_t count) {
    for (size_t i = 0; i < count; i++)
        graph->marks[i] = UNMARKED;
}

/* The link from body a of each edge in turn: the touching pairs by key, then the joints. */
static clab_link link_at(const clab_body_graph *graph, const clab_system *system, size_t index,
                         int32_t *from) {
    const bool touch = index < graph->sorter.count || !system->joints;
    const int32_t slot =
        touch ? graph->sorter.items[index].value : (int32_t)(1 + index - graph->sorter.count);
    const clab_edge *edge = touch ? &system->contacts[slot] : &system->joints[slot];
    *from = edge->body_a;
    return (clab_link){slot, edge->body_b, touch ? CLAB_CONTACT_SET : CLAB_JOINT_SET};
}

/* Leaves each body's entry of first_link at the end of its links. */
static void count_links(const clab_body_graph *graph, const clab_system *system, size_t edges) {
    const clab_bodies *bodies = system->bodies;
    memset(graph->first_link, 0, (bodies->count + 1) * sizeof *graph->first_link);
    for (size_t i = 0; i < edges; i++) {
        int32_t from = 0;
        const int32_t other = link_at(graph, system, i, &from).other;
        graph->first_link[from] += is_dynamic(bodies, from);
        graph->first_link[other] += is_dynamic(bodies, other);
    }
    for (size_t body = 0; body < bodies->count; body++)
        graph->first_link[body + 1] += graph->first_link[body];
}

static void place_links(const clab_body_graph *graph, const clab_system *system, size_t edges) {
    for (size_t i = edges; i-- > 0;) {
        int32_t from = 0;
        const clab_link link = link_at(graph, system, i, &from);
        if (is_dynamic(system->bodies, from))
            graph->links[--graph->first_link[from]] = link;
        if (is_dynamic(system->bodies, link.other))
            graph->links[--graph->first_link[link.other]] = (clab_link){link.slot, from, link.set};
    }
}

/* Each body in turn takes the lowest colour that no earlier neighbour has. A colour's mark is the
 * last body that found it taken. */
static void color_bodies(const clab_body_graph *graph, const clab_bodies *bodies) {
    clear_marks(graph, bodies->count);
    for (int32_t body = 0; (size_t)body < bodies->count; body++) {
        for (int32_t i = graph->first_link[body]; i < graph->first_link[body + 1]; i++) {
            const int32_t other = graph->links[i].other;
            if (other < body && is_dynamic(bodies, other))
                graph->marks[graph->colors[other]] = body;
        }
        int32_t color = 0;
        while (graph->marks[color] == body)
            color++;
        graph->colors[body] = color;
    }
}

/* Lists an island breadth first after the loose ones, and keeps it if it is loose too. */
static void search_island(clab_body_graph *graph, const clab_bodies *bodies, int32_t root) {
    const int32_t begin = graph->first_loose[graph->loose_count];
    int32_t end = begin;
    bool loose = true;
    graph->marks[root] = root;
    graph->loose_bodies[end++] = root;
    for (int32_t next = begin; next < end; next++) {
        const int32_t body = graph->loose_bodies[next];
        for (int32_t i = graph->first_link[body]; i < graph->first_link[body + 1]; i++) {
            const int32_t other = graph->links[i].other;
            if (!is_dynamic(bodies, other)) {
                loose = false;
            } else if (graph->marks[other] == UNMARKED) {
                graph->marks[other] = root;
                graph->loose_bodies[end++] = other;
            }
        }
    }
    if (loose)
        graph->first_loose[++graph->loose_count] = end;
}

static void find_loose_islands(clab_body_graph *graph, const clab_bodies *bodies) {
    clear_marks(graph, bodies->count);
    graph->loose_count = 0;
    graph->first_loose[0] = 0;
    for (int32_t body = 0; (size_t)body < bodies->count; body++)
        if (graph->marks[body] == UNMARKED && clab_link_count(graph, body) > 0)
            search_island(graph, bodies, body);
}

static clab_status sort_contacts(clab_sorter *sorter, const void *host, const clab_system *system,
                                 clab_error *error) {
    const size_t lanes = (size_t)system->lanes;
    size_t count = 0;
    for (size_t i = 0; clab_host_group(host, i); i++)
        count += (size_t)clab_host_group(host, i)->sets[CLAB_CONTACT_SET].edge_count;
    CLAB_TRY(clab_sorter_start(sorter, count, error));
    for (size_t i = 0; clab_host_group(host, i); i++) {
        const clab_schedule *own = &clab_host_group(host, i)->sets[CLAB_CONTACT_SET];
        for (size_t at = 0; at < (size_t)own->block_count * lanes; at++) {
            const int32_t slot = own->blocks[(at - at % lanes) * CLAB_BLOCK_RUNS + at % lanes];
            if (slot != CLAB_BLANK_SLOT)
                clab_sorter_add(sorter, clab_edge_key(&system->contacts[slot]), slot);
        }
    }
    clab_sorter_sort(sorter);
    return CLAB_OK;
}

clab_status clab_body_graph_build(clab_body_graph *graph, const void *host,
                                  const clab_system *system, clab_error *error) {
    const size_t count = system->bodies->count;
    CLAB_TRY(sort_contacts(&graph->sorter, host, system, error));
    const size_t edges = graph->sorter.count + system->joint_count;
    CLAB_TRY(CLAB_RESERVE(graph->links, 2 * edges, error));
    CLAB_TRY(CLAB_RESERVE(graph->first_link, count + 1, error));
    CLAB_TRY(CLAB_RESERVE(graph->colors, count, error));
    CLAB_TRY(CLAB_RESERVE(graph->first_loose, count / 2 + 1, error));
    CLAB_TRY(CLAB_RESERVE(graph->loose_bodies, count, error));
    CLAB_TRY(CLAB_RESERVE(graph->marks, count, error));
    count_links(graph, system, edges);
    place_links(graph, system, edges);
    color_bodies(graph, system->bodies);
    find_loose_islands(graph, system->bodies);
    return CLAB_OK;
}
