#include "dynamics/divergence.h"

#include "dynamics/world_internal.h"

#include <inttypes.h>
#include <math.h>

static clab_status check_bodies(void *context, clab_worker *worker, size_t begin, size_t end) {
    const clab_body_store *bodies = context;
    for (int array = 0; array < CLAB_STATE_ARRAYS; array++) {
        const double *values = bodies->state[array];
        double insane = 0;
#pragma omp simd reduction(+ : insane)
        for (size_t i = begin; i < end; i++)
            insane += clab_state_is_sane(array, values[i]) ? 0.0 : 1.0;
        if (insane > 0)
            return CLAB_FAIL(&worker->error, CLAB_DIVERGED, "a body diverged");
    }
    return CLAB_OK;
}

static const char *fault_of(const clab_body_store *bodies, size_t body) {
    for (int array = CLAB_STATE_ARRAYS - 1; array >= 0; array--) {
        const double value = bodies->state[array][body];
        const bool pose = array < CLAB_STATE_ARRAYS / 2;
        if (!isfinite(value))
            return pose ? "has a pose that is not finite" : "has a velocity that is not finite";
        if (!clab_state_is_sane(array, value))
            return pose ? "is beyond the limit of coordinates" : "is beyond the limit of speed";
    }
    return NULL;
}

/* The lowest, whatever the threads. A fault spreads to the ground, so dynamic bodies come first. */
static void find_body(const clab_body_store *bodies, clab_divergence *found) {
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < bodies->view.count && !found->cause; i++)
            if ((bodies->inverse_mass[i] > 0) == (pass == 0))
                *found = (clab_divergence){found->step, i, fault_of(bodies, i)};
}

/* Only a solver that asked for the view can leave impulses that its bodies never had. */
clab_status clab_check_divergence(const clab_step *step, size_t grain, clab_error *error) {
    clab_world *world = step->world;
    clab_body_store *bodies = &world->bodies;
    clab_divergence found = {.step = world->stats.steps};
    if (clab_team_for(&world->team, bodies->view.count, grain, check_bodies, bodies, NULL) !=
        CLAB_OK)
        find_body(bodies, &found);
    else if (step->viewed && clab_contact_view_find_unsound(&world->view, &world->pairs,
                                                            &bodies->view, &found.body))
        found.cause = "has a contact impulse that is not finite";
    else if (step->joints_viewed &&
             clab_joint_store_find_unsound(&world->joints, &bodies->view, &found.body))
        found.cause = "has a joint impulse that is not finite";
    if (!found.cause)
        return CLAB_OK;
    world->divergence = found;
    return CLAB_FAIL(error, CLAB_DIVERGED,
                     "the simulation diverged in step %" PRIu64 ": body %zu %s", found.step,
                     found.body, found.cause);
}

clab_divergence clab_world_divergence(const clab_world *world) {
    return world->divergence;
}
