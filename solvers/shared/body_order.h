/* The order in which a solver visits the bodies that have links: group by group of a layout,
 * colour by colour, in batches with a body in each lane. A batch has as many ranks as its busiest
 * body has contacts, and rank j holds each body's contact j. Its joints have ranks likewise. */
#ifndef CLAB_SHARED_BODY_ORDER_H
#define CLAB_SHARED_BODY_ORDER_H

#include "shared/body_graph.h"

/* A rank is three runs of `lanes` indices: the slot, the other body, and 1 where the batch's body
 * is the pair's body b. Bodies are local and multiplied by CLAB_BODY_ROW, as in a layout's blocks.
 * Padding is zeros, and so is a static or kinematic body. */
enum { CLAB_RANK_SLOTS, CLAB_RANK_OTHERS, CLAB_RANK_SIDES, CLAB_RANK_RUNS };

/* Start as zeros. Each `first_` array has one entry more, where the last item ends. */
typedef struct clab_body_order {
    clab_body_graph graph;
    int32_t *first_stage; /* of each group; a stage is the group's batches of one colour */
    int32_t *first_batch; /* of each stage */
    int32_t *first_rank;  /* of each batch */
    int32_t *bodies;      /* a run for each batch */
    int32_t *ranks;

    /* A rank of joints has the runs of a layout's block, with 0 in place of a ghost. */
    int32_t *first_joint_rank, *joint_ranks;

    uint64_t version; /* of the layout that it was made for */
    clab_sorter sorter;
} clab_body_order;

/* The host must have planned the step. */
clab_status clab_body_order_update(clab_body_order *order, const void *host,
                                   const clab_system *system, clab_error *error);
void clab_body_order_destroy(clab_body_order *order);

#endif
