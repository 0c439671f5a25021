#include "frozen/block_lu.h"

#include "support/variant.h"

#include <amd.h>
#include <math.h>
#include <string.h>

CLAB_DECLARE_VARIANTS(clab_lu_kernel, clab_elimination);

enum { NONE = -1 };

static const double ORDERING_WORK = 6; /* for each entry, in products of two blocks */

static size_t carve(clab_lu *self, void *memory) {
    clab_carver carver = {memory, 0};
    CLAB_CARVE(carver, self->remainders, self->count);
    CLAB_CARVE(carver, self->vector, self->count);
    CLAB_CARVE(carver, self->nodes, self->count + 1);
    CLAB_CARVE(carver, self->places, self->count);
    CLAB_CARVE(carver, self->by_tree, self->count);
    CLAB_CARVE(carver, self->tree_starts, self->count + 2);
    CLAB_CARVE(carver, self->scratch, self->count + 2);
    return carver.used;
}

clab_status clab_lu_open(clab_lu *self, size_t width, size_t count, clab_isa isa,
                         clab_error *error) {
    static const clab_lu_kernel *const kernels[] = CLAB_VARIANTS(clab_elimination);
    self->kernel = kernels[clab_vector_variant(&(clab_execution){1, CLAB_F64, isa})];
    self->width = width;
    self->count = count;
    self->work = self->ordered_work = self->excess = 0;
    CLAB_TRY(CLAB_RESERVE(self->memory, carve(self, NULL), error));
    memset(self->memory, 0, carve(self, self->memory));
    for (size_t node = 0; node < count; node++)
        self->places[node] = (int32_t)node;
    return CLAB_OK;
}

void clab_lu_destroy(clab_lu *self) {
    void *const arrays[] = {self->entries, self->by_node, self->earlier,
                            self->later,   self->links,   self->memory};
    for (size_t i = 0; i < CLAB_COUNT_OF(arrays); i++)
        clab_free(arrays[i]);
}

static int32_t last_of(const clab_lu *self, const clab_lu_entry *entry) {
    const int32_t a = self->places[entry->row], b = self->places[entry->column];
    return a > b ? a : b;
}

static int32_t first_of(const clab_lu *self, const clab_lu_entry *entry) {
    return self->places[entry->row] + self->places[entry->column] - last_of(self, entry);
}

static void sort_entries(const clab_lu *self) {
    int32_t *next = self->scratch;
    memset(next, 0, (self->count + 1) * sizeof *next);
    for (size_t i = 0; i < self->entry_count; i++)
        next[last_of(self, &self->entries[i]) + 1]++;
    for (size_t k = 0; k <= self->count; k++)
        self->nodes[k].first_entry = next[k] += k > 0 ? next[k - 1] : 0;
    for (size_t i = 0; i < self->entry_count; i++)
        self->by_node[next[last_of(self, &self->entries[i])]++] = (int32_t)i;
}

/* Row k of L is the paths up the tree from its entries. Leaves it at the end of `scratch`, and
 * returns where it starts. */
static size_t find_row(clab_lu *self, int32_t k) {
    clab_lu_node *nodes = self->nodes;
    int32_t *stack = self->scratch;
    size_t top = self->count;
    nodes[k].parent = NONE;
    nodes[k].mark = k;
    nodes[k].link_count = 0;
    for (int32_t i = nodes[k].first_entry; i < nodes[k + 1].first_entry; i++) {
        size_t length = 0;
        for (int32_t j = first_of(self, &self->entries[self->by_node[i]]); nodes[j].mark != k;
             j = nodes[j].parent) {
            nodes[j].parent = nodes[j].parent == NONE ? k : nodes[j].parent;
            nodes[j].mark = k;
            self->work += ++nodes[j].link_count;
            stack[length++] = j;
        }
        while (length > 0)
            stack[--top] = stack[--length];
    }
    return top;
}

/* Gives up, with an infinite `work`, beyond `most_work` or the most blocks. */
static clab_status find_pattern(clab_lu *self, double most_work, clab_error *error) {
    sort_entries(self);
    self->work = (double)self->entry_count;
    size_t blocks = 0;
    for (size_t k = 0; k < self->count && isfinite(self->work); k++) {
        const size_t top = find_row(self, (int32_t)k), length = self->count - top;
        CLAB_TRY(CLAB_RESERVE(self->earlier, blocks + length + 1, error));
        memcpy(self->earlier + blocks, self->scratch + top, length * sizeof *self->earlier);
        self->nodes[k + 1].first_earlier = (int32_t)(blocks += length);
        if (self->work > most_work || blocks > CLAB_LU_MOST_BLOCKS)
            self->work = INFINITY;
    }
    return CLAB_OK;
}

/* By SuiteSparse's approximate minimum degree, from the sorted entries in the old order. */
static clab_status find_order(clab_lu *self, clab_error *error) {
    int32_t *starts = self->tree_starts, *order = self->by_tree, *moved = self->scratch;
    for (size_t k = 0; k <= self->count; k++)
        starts[k] = self->nodes[k].first_entry;
    for (size_t i = 0; i < self->entry_count; i++)
        self->by_node[i] = first_of(self, &self->entries[self->by_node[i]]);
    if (amd_order((int32_t)self->count, starts, self->by_node, order, NULL, NULL) < AMD_OK)
        return CLAB_FAIL(error, CLAB_NO_MEMORY, "out of memory for the ordering of a matrix");
    for (size_t k = 0; k < self->count; k++)
        moved[order[k]] = (int32_t)k;
    for (size_t node = 0; node < self->count; node++)
        self->places[node] = moved[self->places[node]];
    return CLAB_OK;
}

/* The order is kept until it has cost more in excess work than a new one would. */
clab_status clab_lu_analyse(clab_lu *self, clab_error *error) {
    CLAB_TRY(CLAB_RESERVE(self->by_node, self->entry_count + 1, error));
    const double entries = (double)self->entry_count, usual = fmax(self->ordered_work, entries);
    CLAB_TRY(find_pattern(self, usual + ORDERING_WORK * entries - self->excess, error));
    self->excess += fmax(self->work - usual, 0);
    if (isfinite(self->work))
        return CLAB_OK;
    CLAB_TRY(find_order(self, error));
    CLAB_TRY(find_pattern(self, INFINITY, error));
    self->excess = 0;
    self->ordered_work = isfinite(self->work) ? self->work : 0;
    if (isfinite(self->work))
        return CLAB_OK;
    return CLAB_FAIL(error, CLAB_LIMIT, "the factors of the matrix would have over %d blocks",
                     CLAB_LU_MOST_BLOCKS);
}

/* A parent comes after its children, so going backwards finds each node's tree. */
static void group_trees(clab_lu *self) {
    int32_t *trees = self->scratch, *starts = self->tree_starts;
    memset(starts, 0, (self->count + 2) * sizeof *starts);
    self->tree_count = 0;
    for (size_t k = self->count; k-- > 0;) {
        const int32_t parent = self->nodes[k].parent;
        trees[k] = parent == NONE ? (int32_t)self->tree_count++ : trees[parent];
        starts[trees[k] + 2]++;
    }
    for (size_t tree = 0; tree < self->tree_count; tree++)
        starts[tree + 2] += starts[tree + 1];
    for (size_t k = 0; k < self->count; k++)
        self->by_tree[starts[trees[k] + 1]++] = (int32_t)k;
}

static clab_status factor_trees(void *context, clab_worker *worker, size_t begin, size_t end) {
    const clab_lu *self = context;
    (void)worker;
    self->kernel->factor(self, (size_t)self->tree_starts[begin], (size_t)self->tree_starts[end]);
    return CLAB_OK;
}

clab_status clab_lu_factor(clab_lu *self, clab_team *team, clab_error *error) {
    enum { WORK_OF_A_RANGE = 4000, SLACK = 4 };
    size_t blocks = 0;
    for (clab_lu_node *node = self->nodes; node < self->nodes + self->count; node++) {
        node->first_link = (int32_t)blocks;
        blocks += (size_t)node->link_count;
    }
    const size_t numbers = 2 * self->width * self->width * blocks;
    CLAB_TRY(CLAB_RESERVE(self->later, blocks + 1, error));
    CLAB_TRY(CLAB_RESERVE(self->links, numbers + SLACK, error));
    memset(self->links + numbers, 0, SLACK * sizeof *self->links);
    group_trees(self);
    const double grain = WORK_OF_A_RANGE * (double)self->tree_count / (self->work + 1);
    return clab_team_for(team, self->tree_count, (size_t)grain, factor_trees, self, error);
}
