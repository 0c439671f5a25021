/* The arrays behind a clab_bodies. */
#ifndef CLAB_DYNAMICS_BODY_STORE_H
#define CLAB_DYNAMICS_BODY_STORE_H

#include <contactlab/scene.h>
#include <contactlab/views.h>
#include <stdbool.h>

enum { CLAB_STATE_ARRAYS = 6 };

typedef struct clab_body_store {
    clab_bodies view;
    double *state[CLAB_STATE_ARRAYS]; /* x, y, angle, vx, vy, omega */
    double *ax, *ay, *alpha, *inverse_mass, *inverse_inertia;
    int32_t *dynamic, *kinematic;
    size_t dynamic_count, kinematic_count;
    bool damped; /* some body is */
    unsigned char *memory;
    size_t bytes;
} clab_body_store;

/* All zeros, and no body is listed as dynamic or kinematic. */
clab_status clab_body_store_allocate(clab_body_store *store, size_t count, size_t carry,
                                     clab_error *error);

/* The bodies as the scene starts them, with `carry` zeroed bytes each. */
clab_status clab_body_store_create(clab_body_store *store, const clab_scene *scene, size_t carry,
                                   clab_error *error);
clab_status clab_body_store_copy(clab_body_store *copy, const clab_body_store *store,
                                 clab_error *error);
void clab_body_store_destroy(clab_body_store *store);

/* Leaves gravity as the only acceleration. */
void clab_body_store_reset_forces(clab_body_store *store, const clab_scene *scene);

void clab_body_store_damp(const clab_body_store *store, const clab_scene *scene, double dt);

/* Whether a value of state array `array` is finite and within the limits. */
static inline bool clab_state_is_sane(int array, double value) {
    return __builtin_fabs(value) <=
           (array < CLAB_STATE_ARRAYS / 2 ? CLAB_MAX_COORDINATE : CLAB_MAX_SPEED);
}

#endif
