/* Minimum degree (Tinney and Walker, 1967), on the elimination graph itself. A tree gets no fill.
 *
 * A vertex's list may hold repeats and vertices that are gone. It is tidied only once enough work
 * has been done beside it, so a vertex with a million neighbours costs linear time. */
#include "direct/ordering.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { NONE = -1 };

/* Each neighbour that an elimination adds to a list pays for tidying this many. */
enum { TIDYING_RATE = 8 };

typedef struct clab_vertex {
    size_t first; /* of its neighbours, in the pool */
    int64_t seen; /* the stamp of the last list that held it */
    int32_t count, capacity, credit;
    int32_t degree;         /* exact if there is no credit, and otherwise an upper bound */
    int32_t previous, next; /* of the same degree */
    int32_t node;           /* NONE until it is eliminated */
} vertex;

typedef struct elimination {
    clab_ordering *graph;
    int32_t *starts;
    int32_t done, least_degree;
} elimination;

void clab_ordering_destroy(clab_ordering *self) {
    clab_free(self->rows);
    clab_free(self->vertices);
    clab_free(self->pool);
    clab_free(self->first_of_degree);
}

clab_status clab_ordering_start(clab_ordering *self, size_t vertex_count, clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(self->vertices, vertex_count, error));
    CLAB_TRY(CLAB_RESERVE(self->first_of_degree, vertex_count, error));
    CLAB_TRY(CLAB_RESERVE(self->pool, vertex_count, error));
    self->vertex_count = vertex_count;
    self->pool_count = 0;
    for (size_t i = 0; i < vertex_count; i++) {
        self->vertices[i] = (vertex){.node = NONE};
        self->first_of_degree[i] = NONE;
    }
    return CLAB_OK;
}

static clab_status append(clab_ordering *self, vertex *v, const int32_t *more, int32_t count,
                          clab_error *error) {
    if (v->count + count > v->capacity) {
        v->capacity = 2 * (v->count + count);
        CLAB_TRY(CLAB_RESERVE(self->pool, self->pool_count + (size_t)v->capacity, error));
        memcpy(self->pool + self->pool_count, self->pool + v->first,
               (size_t)v->count * sizeof *more);
        v->first = self->pool_count;
        self->pool_count += (size_t)v->capacity;
    }
    memcpy(self->pool + v->first + v->count, more, (size_t)count * sizeof *more);
    v->count += count;
    return CLAB_OK;
}

clab_status clab_ordering_join(clab_ordering *self, int32_t a, int32_t b, clab_error *error) {
    CLAB_TRY(append(self, &self->vertices[a], &b, 1, error));
    return append(self, &self->vertices[b], &a, 1, error);
}

static void tidy(clab_ordering *self, vertex *v) {
    int32_t *list = self->pool + v->first;
    const int64_t stamp = v->seen = ++self->stamp;
    int32_t kept = 0;
    for (int32_t i = 0; i < v->count; i++) {
        vertex *other = &self->vertices[list[i]];
        list[kept] = list[i];
        kept += other->node == NONE && other->seen != stamp;
        other->seen = stamp;
    }
    v->count = v->degree = kept;
    v->credit = 0;
}

static void enqueue(elimination *self, int32_t index) {
    vertex *vertices = self->graph->vertices, *v = &vertices[index];
    if ((size_t)v->degree >= self->graph->vertex_count)
        v->degree = (int32_t)self->graph->vertex_count - 1;
    v->previous = NONE;
    v->next = self->graph->first_of_degree[v->degree];
    if (v->next != NONE)
        vertices[v->next].previous = index;
    self->graph->first_of_degree[v->degree] = index;
    if (v->degree < self->least_degree)
        self->least_degree = v->degree;
}

static void dequeue(clab_ordering *self, const vertex *v) {
    if (v->next != NONE)
        self->vertices[v->next].previous = v->previous;
    if (v->previous != NONE)
        self->vertices[v->previous].next = v->next;
    else
        self->first_of_degree[v->degree] = v->next;
}

/* Gives a vertex the next node, and leaves room for its column. */
static clab_status open_column(elimination *self, int32_t index, int32_t degree,
                               clab_error *error) {
    clab_ordering *graph = self->graph;
    const size_t end = graph->row_count + 1 + (size_t)degree;
    graph->products += 0.5 * degree * (degree + 1.0);
    if ((double)end > graph->most_blocks)
        return CLAB_FAIL(error, CLAB_LIMIT, "it would have over %.0f blocks", graph->most_blocks);
    if (graph->products > graph->most_products)
        return CLAB_FAIL(error, CLAB_LIMIT, "it would take over %.0f products of blocks in a step",
                         graph->most_products);
    CLAB_TRY(CLAB_RESERVE(graph->rows, end, error));
    graph->rows[graph->row_count] = index;
    graph->vertices[index].node = self->done;
    graph->row_count = end;
    self->starts[++self->done] = (int32_t)end;
    return CLAB_OK;
}

static clab_status join_clique(clab_ordering *self, const int32_t *clique, int32_t size,
                               clab_error *error) {
    for (int32_t i = 0; i < size; i++) {
        vertex *v = &self->vertices[clique[i]];
        dequeue(self, v);
        CLAB_TRY(append(self, v, clique, size, error));
        v->degree += size - 2;
        v->credit += TIDYING_RATE * size;
        if (v->credit >= v->count)
            tidy(self, v);
    }
    return CLAB_OK;
}

/* Moves those to the front that have no neighbour outside the clique. Returns how many. */
static int32_t find_enclosed(const clab_ordering *self, int32_t *clique, int32_t size) {
    int32_t count = 0;
    for (int32_t i = 0; i < size; i++) {
        const int32_t index = clique[i];
        if (self->vertices[index].degree == size - 1) {
            clique[i] = clique[count];
            clique[count++] = index;
        }
    }
    return count;
}

/* The vertex's neighbours become a clique. Those that it encloses follow at once, with no fill. */
static clab_status eliminate(elimination *self, int32_t index, clab_error *error) {
    clab_ordering *graph = self->graph;
    vertex *v = &graph->vertices[index];
    dequeue(graph, v);
    tidy(graph, v);
    const int32_t size = v->count;
    const size_t clique = graph->row_count + 1;
    CLAB_TRY(open_column(self, index, size, error));
    memcpy(graph->rows + clique, graph->pool + v->first, (size_t)size * sizeof *graph->rows);
    CLAB_TRY(join_clique(graph, graph->rows + clique, size, error));

    const int32_t enclosed = find_enclosed(graph, graph->rows + clique, size);
    for (int32_t i = 0; i < enclosed; i++) {
        const size_t at = clique + (size_t)i, left = (size_t)(size - 1 - i);
        CLAB_TRY(open_column(self, graph->rows[at], (int32_t)left, error));
        memcpy(graph->rows + graph->row_count - left, graph->rows + at + 1,
               left * sizeof *graph->rows);
    }
    for (int32_t i = enclosed; i < size; i++) {
        const int32_t other = graph->rows[clique + (size_t)i];
        graph->vertices[other].degree -= enclosed;
        enqueue(self, other);
    }
    return CLAB_OK;
}

static int compare_rows(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

clab_status clab_ordering_finish(clab_ordering *self, int32_t *nodes, int32_t *starts,
                                 clab_error *error) {
    const int32_t count = (int32_t)self->vertex_count;
    elimination run = {self, starts, 0, 0};
    starts[0] = (int32_t)self->row_count;
    for (int32_t i = count; i-- > 0;) {
        tidy(self, &self->vertices[i]);
        enqueue(&run, i);
    }
    while (run.done < count) {
        while (self->first_of_degree[run.least_degree] == NONE)
            run.least_degree++;
        CLAB_TRY(eliminate(&run, self->first_of_degree[run.least_degree], error));
    }
    for (int32_t i = 0; i < count; i++) {
        nodes[i] = self->vertices[i].node;
        for (int32_t at = starts[i]; at < starts[i + 1]; at++)
            self->rows[at] = self->vertices[self->rows[at]].node;
        qsort(self->rows + starts[i], (size_t)(starts[i + 1] - starts[i]), sizeof *self->rows,
              compare_rows);
    }
    return CLAB_OK;
}
