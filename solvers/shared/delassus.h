/* The sparse Delassus matrix W = J M^-1 J^T of a group, assembled in sliced ELLPACK form. A
 * manifold is four rows: normal and tangent of each point. A block of manifolds holds as many
 * couplings as its busiest lane has neighbours, each a 4x4 piece of W. Manifolds of one colour
 * share no body, so they are not neighbours, and a block's rows can be solved at once. */
#ifndef CLAB_SHARED_DELASSUS_H
#define CLAB_SHARED_DELASSUS_H

#include <contactlab/kit/manifold.h>

/* A body with k manifolds makes k^2 pieces: 17 MB in f32 with four lanes, at this limit. */
enum { MOST_MANIFOLDS_OF_A_BODY = 256 };

enum { ROWS = 4 };

typedef struct coupling {
    lanes entries[ROWS][ROWS];
    int32_t neighbours[LANES];
} coupling;

/* Manifolds are numbered block * LANES + lane, and one more is blank. Manifold i has the two sides
 * 2 i and 2 i + 1, at its bodies a and b. */
typedef struct delassus {
    row *impulses;          /* of each manifold */
    row *sides;             /* two rows each: its signed normal with the masses, its signed arms */
    int32_t *first_side;    /* of each local body, in body_sides */
    int32_t *body_sides;    /* in the order of the blocks */
    size_t *first_coupling; /* of each block */
    coupling *couplings;
} delassus;

KERNEL size_t carve_delassus(delassus *w, const group *g, void *memory) {
    const size_t manifolds = g->block_count * LANES + 1;
    clab_carver carver = {memory, 0};
    CLAB_CARVE(carver, w->impulses, manifolds);
    CLAB_CARVE(carver, w->sides, 4 * manifolds);
    CLAB_CARVE(carver, w->first_side, g->body_count + 2);
    CLAB_CARVE(carver, w->body_sides, 2 * manifolds);
    CLAB_CARVE(carver, w->first_coupling, g->block_count + 1);
    return carver.used;
}

KERNEL int32_t body_of_side(const group *g, size_t side) {
    return run_of(g, side / 2 / LANES, CLAB_BLOCK_BODIES_A + side % 2)[side / 2 % LANES] /
           CLAB_BODY_ROW;
}

/* Only members couple manifolds: a ghost has one, and nobody's are padding. */
KERNEL int32_t neighbours_at(const delassus *w, int32_t body) {
    return body == 0 ? 0 : w->first_side[body + 1] - w->first_side[body] - 1;
}

KERNEL void list_sides_by_body(const delassus *w, const group *g) {
    const size_t sides = 2 * g->block_count * LANES;
    memset(w->first_side, 0, (g->body_count + 2) * sizeof *w->first_side);
    for (size_t side = 0; side < sides; side++)
        w->first_side[body_of_side(g, side) + 2]++;
    for (size_t body = 2; body < g->body_count + 2; body++)
        w->first_side[body] += w->first_side[body - 1];
    for (size_t side = 0; side < sides; side++)
        w->body_sides[w->first_side[body_of_side(g, side) + 1]++] = (int32_t)side;
}

KERNEL void count_couplings(const delassus *w, const group *g) {
    w->first_coupling[0] = 0;
    for (size_t block = 0; block < g->block_count; block++) {
        int32_t most = 0;
        for (size_t lane = 0; lane < LANES; lane++) {
            const int32_t count = neighbours_at(w, body_of_side(g, 2 * (block * LANES + lane))) +
                                  neighbours_at(w, body_of_side(g, 2 * (block * LANES + lane) + 1));
            most = count > most ? count : most;
        }
        w->first_coupling[block + 1] = w->first_coupling[block] + (size_t)most;
    }
}

KERNEL clab_status check_density(const delassus *w, const group *g) {
    for (int32_t member = 0; member < g->plan->member_count; member++) {
        const int32_t count = neighbours_at(w, member + 1) + 1;
        if (count > MOST_MANIFOLDS_OF_A_BODY)
            return CLAB_FAIL(g->crew->error, CLAB_LIMIT,
                             "body %d has %d contacts, which make a dense block of the assembled "
                             "matrix; the limit is %d. si takes any number",
                             g->plan->members[member], count, MOST_MANIFOLDS_OF_A_BODY);
    }
    return CLAB_OK;
}

/* Finds the pattern of W, and memory for it. For the whole crew. */
KERNEL clab_status open_delassus(delassus *w, const group *g) {
    void *memory = NULL;
    CLAB_TRY(clab_crew_scratch(g->crew, 1, carve_delassus(w, g, NULL), &memory));
    carve_delassus(w, g, memory);
    if (g->crew->rank == 0) {
        const size_t blank = g->block_count * LANES;
        w->impulses[blank] = w->sides[4 * blank] = w->sides[4 * blank + 1] = (row){0};
        list_sides_by_body(w, g);
        count_couplings(w, g);
    }
    barrier(g->crew);
    CLAB_TRY(check_density(w, g));
    CLAB_TRY(clab_crew_scratch(g->crew, 2, w->first_coupling[g->block_count] * sizeof(coupling),
                               &memory));
    w->couplings = memory;
    return CLAB_OK;
}

/* Of the arrays that add_neighbours and set_impulses go through. */
KERNEL size_t swept_matrix_bytes(const delassus *w, const group *g) {
    return w->first_coupling[g->block_count] * sizeof(coupling) +
           g->block_count * (sizeof(size_t) + LANES * sizeof(row));
}

KERNEL void scatter_in_turn(row *first, size_t stride, quad value) {
    scatter((real *)first, 4 * stride, clab_lanes_in_turn, value);
}

KERNEL void set_impulses(const delassus *w, size_t block, const axes impulses[2]) {
    scatter_in_turn(
        w->impulses + block * LANES, 1,
        (quad){impulses[0].normal, impulses[0].tangent, impulses[1].normal, impulses[1].tangent});
}

/* Publishes a block's Jacobians and impulses. All blocks must, before any is assembled. */
KERNEL void publish_block(const delassus *w, size_t block, const manifold *m) {
    row *sides = w->sides + 4 * block * LANES;
    const arms *r = m->arms;
    scatter_in_turn(sides, 4,
                    (quad){-m->normal.x, -m->normal.y, m->inverse_mass_a, m->inverse_inertia_a});
    scatter_in_turn(sides + 1, 4,
                    (quad){-r[0].a.normal, -r[0].a.tangent, -r[1].a.normal, -r[1].a.tangent});
    scatter_in_turn(sides + 2, 4,
                    (quad){m->normal.x, m->normal.y, m->inverse_mass_b, m->inverse_inertia_b});
    scatter_in_turn(sides + 3, 4,
                    (quad){r[0].b.normal, r[0].b.tangent, r[1].b.normal, r[1].b.tangent});
    set_impulses(w, block, m->impulses);
}

/* The piece of W that two sides at one body make. */
KERNEL void couple(const delassus *w, const int32_t *own, const int32_t *other,
                   lanes entries[ROWS][ROWS]) {
    const real *sides = (const real *)w->sides;
    const quad body = gather(sides, 8, own, 1);
    const quad theirs = gather(sides, 8, other, 1);
    const lanes2 turn =
        scale2(body.z, unrotate2((lanes2){body.x, body.y}, (lanes2){theirs.x, theirs.y}));
    const lanes linear[2][2] = {{turn.x, -turn.y}, {turn.y, turn.x}};
    const quad r = gather(sides + 4, 8, own, 1);
    const quad c = gather(sides + 4, 8, other, 1);
    const lanes rows[ROWS] = {body.w * r.x, body.w * r.y, body.w * r.z, body.w * r.w};
    const lanes columns[ROWS] = {c.x, c.y, c.z, c.w};
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < ROWS; j++)
            entries[i][j] = linear[i % 2][j % 2] + rows[i] * columns[j];
}

/* Neighbour `index` of a manifold: those at body a, then those at body b, then blanks. */
KERNEL void find_neighbour(const delassus *w, const group *g, size_t manifold_index, int32_t index,
                           int32_t *own, int32_t *other) {
    const int32_t at_a = neighbours_at(w, body_of_side(g, 2 * manifold_index));
    *own = (int32_t)(2 * manifold_index) + (index >= at_a);
    index -= index >= at_a ? at_a : 0;
    const int32_t body = body_of_side(g, (size_t)*own);
    *other = (int32_t)(2 * g->block_count * LANES);
    if (index < neighbours_at(w, body)) {
        const int32_t *sides = w->body_sides + w->first_side[body] + index;
        *other = sides[sides[0] >= *own];
    }
}

/* `own` gets the block's diagonal piece. */
KERNEL void assemble_block(const delassus *w, const group *g, size_t block, lanes own[ROWS][ROWS]) {
    int32_t sides[2][LANES];
    const size_t first = w->first_coupling[block];
    for (size_t k = first; k < w->first_coupling[block + 1]; k++) {
        for (size_t lane = 0; lane < LANES; lane++) {
            find_neighbour(w, g, block * LANES + lane, (int32_t)(k - first), &sides[0][lane],
                           &sides[1][lane]);
            w->couplings[k].neighbours[lane] = sides[1][lane] / 2;
        }
        couple(w, sides[0], sides[1], w->couplings[k].entries);
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        sides[0][lane] = (int32_t)(2 * (block * LANES + lane));
        sides[1][lane] = sides[0][lane] + 1;
    }
    lanes at_b[ROWS][ROWS];
    couple(w, sides[0], sides[0], own);
    couple(w, sides[1], sides[1], at_b);
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < ROWS; j++)
            own[i][j] += at_b[i][j];
}

/* sums += the block's rows of W times its neighbours' impulses. */
KERNEL void add_neighbours(const delassus *w, size_t block, int rows, lanes sums[ROWS]) {
    const coupling *end = w->couplings + w->first_coupling[block + 1];
    for (const coupling *piece = w->couplings + w->first_coupling[block]; piece < end; piece++) {
        const quad impulse = gather((const real *)w->impulses, 4, piece->neighbours, 1);
        for (int i = 0; i < rows; i++) {
            const lanes *entry = piece->entries[i];
            sums[i] += (entry[0] * impulse.x + entry[1] * impulse.y) +
                       (entry[2] * impulse.z + entry[3] * impulse.w);
        }
    }
}

#endif
