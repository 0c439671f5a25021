/* Runs a narrowphase over the contact cache, and hands each point's impulses on to its successor.
 */
#ifndef CLAB_COLLISION_COLLIDER_H
#define CLAB_COLLISION_COLLIDER_H

#include "collision/frames.h"

#include <contactlab/solver.h>

typedef struct clab_point_counts {
    size_t manifolds, points, new_points;
} clab_point_counts;

typedef struct clab_collider {
    const clab_scene *scene;
    const clab_narrowphase *narrowphase;
    const clab_collide_kernel *kernel; /* NULL if the narrowphase has only its public function */
    clab_precision kernel_precision;   /* and that of the shapes' tables */
    const clab_frames_kernel *frames_kernel;
    const clab_keep_kernel *keep_kernel; /* NULL unless manifolds are kept */
    clab_frames frames;
    clab_collide_tables tables;
    int threads;
    struct clab_findings *findings; /* of each thread */
    clab_point_counts counts;       /* of the last run */
} clab_collider;

clab_status clab_collider_create(clab_collider *collider, const clab_scene *scene,
                                 const clab_bodies *bodies, const clab_narrowphase *narrowphase,
                                 const clab_execution *execution, const clab_solver_needs *needs,
                                 clab_error *error);
void clab_collider_destroy(clab_collider *collider);

clab_status clab_collider_update_frames(clab_collider *collider, clab_team *team,
                                        clab_error *error);

/* Updates every manifold, then the colours of the pairs that began or ceased to touch. */
clab_status clab_collider_run(clab_collider *collider, clab_pairs *pairs, clab_team *team,
                              clab_sorter *sorter, clab_error *error);

/* Fills the tables' extents, cores and corners. `box_corners` is as in clab_collide_kernels. */
clab_status clab_collide_tables_fill(clab_collide_tables *tables, const clab_scene *scene,
                                     clab_precision precision, bool box_corners, clab_error *error);

#endif
