/* A solver kernel's view of one group: its bodies as rows of reals, its blocks, and the loops over
 * them. Every loop is for the whole crew together, and ends at a barrier. */
#ifndef CONTACTLAB_KIT_GROUP_H
#define CONTACTLAB_KIT_GROUP_H

#include <contactlab/kit/carve.h>
#include <contactlab/kit/solver.h>

/* One local body's row of a table. */
typedef real row __attribute__((vector_size(CLAB_BODY_ROW * sizeof(real))));

typedef struct group {
    const clab_crew *crew;
    const clab_group *plan;
    const clab_schedule *schedule; /* of its contacts, or in `joints` of its joints */
    const clab_system *system;
    const double *values; /* the solver's parameters */
    const int32_t *indices;
    size_t body_count, block_count;
    size_t row_count; /* of a table: the bodies, and padding to whole vectors */

    row *velocities; /* vx, vy, omega, 0 */
    row *properties; /* inverse mass, inverse inertia, and ax dt, ay dt */
    void *blocks;    /* the solver's own, one for each block of the layout */
    row *tables;     /* further rows for each body, table after table */
    void *own;       /* the solver's, for whatever else its block functions need */

    const struct group *joints; /* the same bodies with the blocks of their joints, or NULL */
    size_t block_bytes;
    size_t swept_bytes; /* of the arrays that a sweep goes through, for the profile */
} group;

typedef struct span {
    size_t begin, end;
} span;

/* This thread's share of [begin, end). */
KERNEL span share_of(const clab_crew *crew, size_t begin, size_t end) {
    if (crew->size == 1)
        return (span){begin, end};
    const size_t count = end - begin;
    return (span){begin + count * (size_t)crew->rank / (size_t)crew->size,
                  begin + count * (size_t)(crew->rank + 1) / (size_t)crew->size};
}

KERNEL void barrier(const clab_crew *crew) {
    if (crew->size > 1)
        clab_crew_barrier(crew);
}

KERNEL size_t carve_group(group *g, void *memory, size_t block_bytes, size_t tables) {
    clab_carver carver = {memory, 0};
    CLAB_CARVE(carver, g->velocities, g->row_count);
    CLAB_CARVE(carver, g->properties, g->row_count);
    CLAB_CARVE(carver, g->tables, g->row_count * tables);
    g->blocks = clab_carve(&carver, g->block_count * block_bytes);
    return carver.used;
}

/* Makes room for blocks of this size, and for so many more tables of the bodies. */
KERNEL clab_status open_group(group *g, const clab_crew *crew, size_t block_bytes, size_t tables) {
    const clab_group *plan = crew->group;
    const clab_schedule *contacts = &plan->sets[CLAB_CONTACT_SET];
    *g = (group){.crew = crew,
                 .plan = plan,
                 .system = crew->system,
                 .values = crew->values,
                 .schedule = contacts,
                 .block_bytes = block_bytes,
                 .indices = contacts->blocks,
                 .body_count = 1 + (size_t)plan->member_count + (size_t)plan->ghost_count,
                 .block_count = (size_t)contacts->block_count};
    g->row_count = clab_round_up(g->body_count, CLAB_MAX_LANES / CLAB_BODY_ROW);
    clab_crew_mark(crew, CLAB_PART_CONSTRAINTS);
    void *memory = NULL;
    CLAB_TRY(clab_crew_scratch(crew, 0, carve_group(g, NULL, block_bytes, tables), &memory));
    if (!memory) /* which the static analyser cannot rule out by itself */
        __builtin_unreachable();
    carve_group(g, memory, block_bytes, tables);
    g->swept_bytes = g->block_count * (block_bytes + 2 * sizeof(int32_t[LANES])) +
                     g->body_count * (1 + tables) * sizeof(row);
    return CLAB_OK;
}

KERNEL void mark(const group *g, clab_part part) {
    clab_crew_mark(g->crew, part);
}

KERNEL row *table_of(const group *g, size_t table) {
    return g->tables + table * g->row_count;
}

KERNEL const int32_t *run_of(const group *g, size_t block, size_t run) {
    return g->indices + (block * CLAB_BLOCK_RUNS + run) * LANES;
}

KERNEL const int32_t *slots_of(const group *g, size_t block) {
    return run_of(g, block, CLAB_BLOCK_SLOTS);
}

/* The rows of the lanes' two bodies. */
typedef struct both {
    quad a, b;
} both;

KERNEL both gather_both(const group *g, size_t block, const row *table) {
    return (both){gather((const real *)table, 1, run_of(g, block, CLAB_BLOCK_BODIES_A), 1),
                  gather((const real *)table, 1, run_of(g, block, CLAB_BLOCK_BODIES_B), 1)};
}

KERNEL void scatter_both(const group *g, size_t block, row *table, both value) {
    scatter((real *)table, 1, run_of(g, block, CLAB_BLOCK_BODIES_A), value.a);
    scatter((real *)table, 1, run_of(g, block, CLAB_BLOCK_BODIES_B), value.b);
}

KERNEL void prefetch_slot(const clab_system *system, size_t slot) {
    const real *first = (const real *)system->contact_rows + slot * CLAB_ROW_SIZE;
    for (size_t at = 0; at < CLAB_ROW_SIZE; at += CLAB_CACHE_LINE / sizeof(real))
        __builtin_prefetch(first + at);
    __builtin_prefetch(system->point_carry + 2 * slot * system->point_carry_bytes);
}

/* As contacts come and go, a colour's rows scatter over the contact cache, where the processor
 * cannot foresee them.
 * Call this before reading or writing a block's rows; it fetches those of a later block. */
KERNEL void prefetch_rows(const group *g, size_t block) {
    enum { LANES_AHEAD = 16 };
    const size_t later = block + LANES_AHEAD / LANES;
    for (size_t lane = 0; later < g->block_count && lane < LANES; lane++)
        prefetch_slot(g->system, (size_t)slots_of(g, later)[lane]);
}

/* The sweeps of a small group leave the way to memory idle, so they may fetch the rows of the next
 * group. Call this for each block in four sweeps, numbered from 0. */
KERNEL void prefetch_next_group(const group *g, size_t block, size_t turn) {
    enum { TURNS = 4, SHARE = (LANES + TURNS - 1) / TURNS };
    const clab_group *next = g->crew->next;
    if (!next || turn >= LANES / SHARE || block >= (size_t)next->sets[CLAB_CONTACT_SET].block_count)
        return;
    const int32_t *slots = next->sets[CLAB_CONTACT_SET].blocks + block * CLAB_BLOCK_RUNS * LANES;
    for (size_t lane = turn * SHARE; lane < (turn + 1) * SHARE; lane++)
        prefetch_slot(g->system, (size_t)slots[lane]);
}

/* Four reals of each lane's row in the contact cache. */
KERNEL quad gather_field(const group *g, size_t block, int field) {
    return gather((const real *)g->system->contact_rows + field, CLAB_ROW_SIZE, slots_of(g, block),
                  1);
}

/* Scatters by slot. All groups share the blank slot, so padding writes nothing. */
KERNEL void scatter_by_slot(const group *g, size_t block, real *table, size_t stride, quad value) {
    const int32_t *slots = slots_of(g, block);
    if (slots[LANES - 1] != CLAB_BLANK_SLOT) {
        scatter(table, stride, slots, value);
        return;
    }
    for (size_t lane = 0; slots[lane] != CLAB_BLANK_SLOT; lane++) {
        const row entry = {LANE(value.x, lane), LANE(value.y, lane), LANE(value.z, lane),
                           LANE(value.w, lane)};
        memcpy(table + (size_t)slots[lane] * stride, &entry, sizeof entry);
    }
}

typedef void block_function(const group *g, size_t block);
typedef void body_function(const group *g, size_t local, size_t body);

KERNEL void visit(const group *g, span blocks, block_function *function) {
    for (size_t block = blocks.begin; block < blocks.end; block++)
        function(g, block);
}

/* A thread gets the blocks of its own zone, and so finds them and their bodies in its cache. Those
 * after the last stage are all for one. */
KERNEL span stage_share(const group *g, int stage, int stages) {
    const int32_t *starts = g->schedule->stage_starts;
    const size_t begin = (size_t)starts[stage];
    const int rank = g->crew->rank, size = g->crew->size;
    if (stage == stages)
        return (span){begin, rank == 0 ? g->block_count : begin};
    if (size == 1 || size != g->plan->zone_count)
        return share_of(g->crew, begin, (size_t)starts[stage + 1]);
    const int32_t *own = g->schedule->zone_starts + (size_t)rank * CLAB_MAX_STAGES + stage;
    return (span){(size_t)*own,
                  (size_t)(rank + 1 < size ? own[CLAB_MAX_STAGES] : starts[stage + 1])};
}

/* Colour by colour, then the serial blocks. A crew of one needs no stages. */
KERNEL void visit_stages(const group *g, block_function *function, bool in_order) {
    const int32_t *starts = g->schedule->stage_starts;
    const int stages = g->crew->size > 1 ? g->schedule->stage_count : 0;
    for (int stage = 0; stage <= stages && (size_t)starts[stage] < g->block_count; stage++) {
        visit(g, stage_share(g, stage, stages), function);
        if (in_order)
            barrier(g->crew);
    }
}

KERNEL void sweep(const group *g, block_function *function) {
    if (g->crew->profiled)
        clab_crew_count_sweep(g->crew, g->schedule, g->swept_bytes);
    visit_stages(g, function, true);
}

/* The rows of a manifold wait for each other, and the processor cannot look past them to the next
 * block. So this sweep gives the function a span of one or more blocks that share no body. It gains
 * if the function gathers the next block's bodies between the rows of the one that it solves. */
typedef void span_function(const group *g, span blocks);

KERNEL void sweep_spans(const group *g, span_function *function) {
    const clab_crew *crew = g->crew;
    const int32_t *starts = g->schedule->stage_starts;
    const int stages = g->schedule->stage_count;
    if (crew->profiled)
        clab_crew_count_sweep(crew, g->schedule, g->swept_bytes);
    for (int stage = 0; stage <= stages && (size_t)starts[stage] < g->block_count; stage++) {
        const span own = stage_share(g, stage, stages);
        const size_t length = stage < stages ? own.end - own.begin : 1;
        for (size_t first = own.begin; first < own.end; first += length)
            function(g, (span){first, first + length});
        barrier(crew);
    }
}

/* For work that writes no body. */
KERNEL void for_each_block(const group *g, block_function *function) {
    visit_stages(g, function, false);
    barrier(g->crew);
}

/* For work that treats all reals of the tables alike: the index is that of a vector of them. */
KERNEL void for_each_vector(const group *g, block_function *function) {
    visit(g, share_of(g->crew, 0, g->row_count * CLAB_BODY_ROW / LANES), function);
    barrier(g->crew);
}

KERNEL void for_each_member(const group *g, body_function *function) {
    const span members = share_of(g->crew, 0, (size_t)g->plan->member_count);
    for (size_t i = members.begin; i < members.end; i++) {
        const size_t body = (size_t)g->plan->ascending[i];
        function(g, (size_t)g->system->places[body].local, body);
    }
    barrier(g->crew);
}

KERNEL void clear_row(const group *g, size_t tables, size_t local) {
    g->velocities[local] = g->properties[local] = (row){0};
    for (size_t table = 0; table < tables; table++)
        table_of(g, table)[local] = (row){0};
}

/* Members and ghosts. Nobody and the padding get zeros in every table. */
KERNEL void load_bodies(const group *g, size_t tables, body_function *load) {
    if (g->crew->rank == 0) {
        clear_row(g, tables, 0);
        for (size_t local = g->body_count; local < g->row_count; local++)
            clear_row(g, tables, local);
    }
    const span ghosts = share_of(g->crew, 0, (size_t)g->plan->ghost_count);
    for (size_t i = ghosts.begin; i < ghosts.end; i++)
        load(g, 1 + (size_t)g->plan->member_count + i, (size_t)g->plan->ghosts[i]);
    for_each_member(g, load);
}

KERNEL void load_body(const group *g, size_t local, size_t body) {
    const clab_bodies *bodies = g->system->bodies;
    const double dt = g->system->dt;
    g->velocities[local] =
        (row){(real)bodies->vx[body], (real)bodies->vy[body], (real)bodies->omega[body], 0};
    g->properties[local] =
        (row){(real)bodies->inverse_mass[body], (real)bodies->inverse_inertia[body],
              (real)(bodies->ax[body] * dt), (real)(bodies->ay[body] * dt)};
}

/* Adding 0 turns -0 into 0: which of them a lane gets depends on the work that its block skipped.
 */
KERNEL void store_velocity(const group *g, size_t local, size_t body) {
    const clab_bodies *bodies = g->system->bodies;
    const row velocity = g->velocities[local] + 0;
    bodies->vx[body] = velocity[0];
    bodies->vy[body] = velocity[1];
    bodies->omega[body] = velocity[2];
}

#endif
