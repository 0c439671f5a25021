/* Finds a scene's mechanisms and the patterns of their factors, once. */
#ifndef CLAB_DIRECT_ANALYSIS_H
#define CLAB_DIRECT_ANALYSIS_H

#include "direct/mechanism.h"

/* The mechanisms' arrays are pieces of those here. */
typedef struct clab_mechanisms {
    clab_mechanism *items;
    size_t count;
    double work; /* an estimate, for sharing them among threads */
    bool driven; /* some joint has a motor or limits */
    clab_link *links;
    clab_coupling *couplings;
    clab_meeting *meetings;
    int32_t *starts, *rows;
    unsigned char *reals;
} clab_mechanisms;

/* Start as zeros, and destroy after a failure too. It fails with CLAB_LIMIT before it allocates
 * factors of more than `most_blocks`. */
clab_status clab_mechanisms_create(clab_mechanisms *self, const clab_scene *scene,
                                   double most_blocks, clab_error *error);
void clab_mechanisms_destroy(clab_mechanisms *self);

/* The first mechanism of one of `parts` shares of about equal work. */
clab_mechanism *clab_mechanisms_share(const clab_mechanisms *self, int part, int parts);

#endif
