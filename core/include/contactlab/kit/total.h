/* A sum over all the manifolds of a group that does not depend on their order, and so not on lanes,
 * slots or threads. Each term is cut to a whole multiple of 2^-30 of the largest, and the multiples
 * are added as integers. A solver that uses it says `whole` in its method, since groups vary too.
 */
#ifndef CONTACTLAB_KIT_TOTAL_H
#define CONTACTLAB_KIT_TOTAL_H

#include <contactlab/kit/group.h>

#define QUANTA ((real)(1 << 30))

/* What one thread found in its share of the terms. */
typedef struct subtotal {
    _Alignas(CLAB_CACHE_LINE) int64_t quanta;
    real largest;
} subtotal;

typedef struct total {
    subtotal *parts;
    lanes *terms; /* the solver writes one for each block, with zeros for padding */
} total;

/* For the whole crew. It takes one of the crew's scratch buffers. */
KERNEL clab_status open_total(total *sum, const group *g, int buffer) {
    const size_t parts = (size_t)g->crew->size;
    void *memory = NULL;
    CLAB_TRY(clab_crew_scratch(g->crew, buffer,
                               parts * sizeof(subtotal) + g->block_count * sizeof(lanes), &memory));
    sum->parts = memory;
    sum->terms = (lanes *)(sum->parts + parts);
    return CLAB_OK;
}

/* A NaN does not count. */
KERNEL real largest_term(const total *sum, const clab_crew *crew, span share) {
    lanes most = splat(TINY);
    for (size_t block = share.begin; block < share.end; block++)
        most = maximum(absolute(sum->terms[block]), most);
    real largest = TINY;
    for (size_t lane = 0; lane < LANES; lane++)
        largest = LANE(most, lane) > largest ? LANE(most, lane) : largest;
    sum->parts[crew->rank].largest = largest;
    barrier(crew);
    for (int rank = 0; rank < crew->size; rank++)
        largest = sum->parts[rank].largest > largest ? sum->parts[rank].largest : largest;
    return largest;
}

/* For the whole crew, once all terms are written. Every thread gets the sum. */
static inline double add_up(const total *sum, const group *g) {
    const span share = share_of(g->crew, 0, g->block_count);
    const real largest = largest_term(sum, g->crew, share);
    const real scale = 1 / largest;
    int64_t quanta = 0;
    for (size_t block = share.begin; block < share.end; block++) {
        int32_t whole[LANES];
        /* The clamp keeps a term that is not finite from the conversion. */
        store_integers(whole, QUANTA * clamp(scale * sum->terms[block], splat(-1), splat(1)));
        for (size_t lane = 0; lane < LANES; lane++)
            quanta += whole[lane];
    }
    sum->parts[g->crew->rank].quanta = quanta;
    barrier(g->crew);
    quanta = 0;
    for (int rank = 0; rank < g->crew->size; rank++)
        quanta += sum->parts[rank].quanta;
    return (double)quanta / QUANTA * largest;
}

#endif
