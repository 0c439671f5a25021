/* The order in which a solver visits the contacts: group by group, colour by colour, in blocks as
 * wide as its lanes. It is made anew only when the touching pairs change.
 *
 * A group numbers its own bodies. Local body 0 is nobody, and pads the lanes. Then come its
 * members, and then a ghost for each contact with a static or kinematic body: a private copy, so
 * that every lane can write both its bodies back without a test and without a race. */
#ifndef CLAB_DYNAMICS_LAYOUT_H
#define CLAB_DYNAMICS_LAYOUT_H

#include "collision/validation.h"
#include "dynamics/islands.h"

typedef enum clab_order {
    CLAB_ORDER_COLORED,
    CLAB_ORDER_SEQUENTIAL, /* by shapes */
    CLAB_ORDER_SHUFFLED    /* anew in each step */
} clab_order;

#define CLAB_ORDER_NAMES "colored|sequential|shuffled"

/* A block is three runs of `lanes` indices. Padding comes last. Local bodies are multiplied by the
 * reals of a body's row, which spares the sweeps a shift for each. */
enum { CLAB_BODY_ROW = 4 };
enum { CLAB_BLOCK_SLOTS, CLAB_BLOCK_BODIES_A, CLAB_BLOCK_BODIES_B, CLAB_BLOCK_RUNS };

/* The blocks of a stage share no body. After the last stage come the serial blocks, of one contact
 * each: the colours' overflow, or everything in an order that is not coloured. */
typedef struct clab_group {
    const int32_t *members;
    int32_t *ghosts; /* their bodies */
    int32_t *blocks;
    int32_t member_count, ghost_count, block_count, contact_count;
    int32_t stage_count;
    int32_t stage_starts[CLAB_COLORS + 1];
    bool shared;
} clab_group;

enum { CLAB_SCRATCH_BUFFERS = 3 };

/* Start as zeros, with the first four fields set. */
typedef struct clab_layout {
    int lanes;
    clab_order order;
    bool whole; /* one group, for a solver that judges all contacts together */
    uint64_t seed;

    clab_group *groups;
    size_t group_count;

    clab_islands islands;
    int islands_age;
    uint64_t version; /* of the pairs that it was made for */
    int32_t *blocks, *ghosts;
    struct clab_tally *tallies;
    struct clab_entry *entries;
    clab_sorter serial;
    void *scratch[CLAB_MAX_THREADS][CLAB_SCRATCH_BUFFERS];
    clab_validator validator;
} clab_layout;

clab_status clab_layout_update(clab_layout *layout, const clab_system *system, clab_error *error);
void clab_layout_destroy(clab_layout *layout);

/* As the checks of validation.h: each dynamic body is in one group, and each touching pair in one
 * lane, which names its bodies. No two lanes of a stage share a body, and no index is out of range.
 */
clab_status clab_validate_layout(clab_layout *layout, const clab_system *system, clab_error *error);

#endif
