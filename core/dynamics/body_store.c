#include "dynamics/body_store.h"

#include "common/memory.h"

#include <string.h>

/* The carry comes last, so that a copy can leave it out. */
static size_t lay_out(clab_body_store *store, size_t count, size_t carry) {
    clab_carver carver = {store->memory, 0};
    /* An odd number of cache lines each, or the arrays would compete for the same cache sets. */
    const size_t padded = (clab_round_up(count, 8) / 8 | 1) * 8;
    for (int i = 0; i < CLAB_STATE_ARRAYS; i++)
        CLAB_CARVE(carver, store->state[i], padded);
    CLAB_CARVE(carver, store->ax, padded);
    CLAB_CARVE(carver, store->ay, padded);
    CLAB_CARVE(carver, store->alpha, padded);
    CLAB_CARVE(carver, store->inverse_mass, padded);
    CLAB_CARVE(carver, store->inverse_inertia, padded);
    CLAB_CARVE(carver, store->dynamic, count);
    CLAB_CARVE(carver, store->kinematic, count);
    double **state = store->state;
    store->view = (clab_bodies){count,
                                state[0],
                                state[1],
                                state[2],
                                state[3],
                                state[4],
                                state[5],
                                store->ax,
                                store->ay,
                                store->alpha,
                                store->inverse_mass,
                                store->inverse_inertia,
                                clab_carve(&carver, count * carry)};
    return carver.used;
}

clab_status clab_body_store_allocate(clab_body_store *store, size_t count, size_t carry,
                                     clab_error *error) {
    *store = (clab_body_store){0};
    store->bytes = lay_out(store, count, carry);
    CLAB_TRY(CLAB_ALLOCATE(store->memory, store->bytes, error));
    lay_out(store, count, carry);
    return CLAB_OK;
}

clab_status clab_body_store_create(clab_body_store *store, const clab_scene *scene, size_t carry,
                                   clab_error *error) {
    CLAB_TRY(clab_body_store_allocate(store, clab_scene_body_count(scene), carry, error));
    for (size_t i = 0; i < store->view.count; i++) {
        const clab_body *body = clab_scene_body(scene, i);
        const double start[CLAB_STATE_ARRAYS] = {body->center.x,   body->center.y,
                                                 body->angle,      body->velocity.x,
                                                 body->velocity.y, body->angular_velocity};
        for (int array = 0; array < CLAB_STATE_ARRAYS; array++)
            store->state[array][i] = start[array];
        if (body->type == CLAB_BODY_KINEMATIC)
            store->kinematic[store->kinematic_count++] = (int32_t)i;
        if (body->type == CLAB_BODY_DYNAMIC) {
            store->dynamic[store->dynamic_count++] = (int32_t)i;
            const clab_body_traits *traits = clab_scene_traits(scene, i);
            store->damped |= traits->linear_damping > 0 || traits->angular_damping > 0;
            store->inverse_mass[i] = 1 / body->mass;
            store->inverse_inertia[i] = traits->fixed_rotation ? 0 : 1 / body->inertia;
        }
    }
    clab_body_store_reset_forces(store, scene);
    return CLAB_OK;
}

clab_status clab_body_store_copy(clab_body_store *copy, const clab_body_store *store,
                                 clab_error *error) {
    CLAB_TRY(clab_body_store_allocate(copy, store->view.count, 0, error));
    memcpy(copy->memory, store->memory, copy->bytes);
    copy->dynamic_count = store->dynamic_count;
    copy->kinematic_count = store->kinematic_count;
    return CLAB_OK;
}

void clab_body_store_destroy(clab_body_store *store) {
    clab_free(store->memory);
}

void clab_body_store_reset_forces(clab_body_store *store, const clab_scene *scene) {
    const clab_vec2 gravity = clab_scene_gravity(scene);
    const bool scaled = clab_scene_demands(scene) & CLAB_TAKES_TRAITS;
    for (size_t i = 0; i < store->view.count; i++) {
        const bool dynamic = store->inverse_mass[i] > 0;
        const double scale = scaled ? clab_scene_traits(scene, i)->gravity_scale : 1;
        store->ax[i] = dynamic ? scale * gravity.x : 0;
        store->ay[i] = dynamic ? scale * gravity.y : 0;
        store->alpha[i] = 0;
    }
}

void clab_body_store_damp(const clab_body_store *store, const clab_scene *scene, double dt) {
    for (size_t i = 0; store->damped && i < store->view.count; i++) {
        const clab_body_traits *traits = clab_scene_traits(scene, i);
        if (store->inverse_mass[i] == 0)
            continue;
        const double linear = 1 / (1 + dt * traits->linear_damping);
        store->view.vx[i] *= linear;
        store->view.vy[i] *= linear;
        store->view.omega[i] /= 1 + dt * traits->angular_damping;
    }
}
