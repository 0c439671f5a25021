#include "run/lockstep.h"

#include "instrumentation.h"

typedef struct pair {
    const run_request *requests[2];
    clab_world *worlds[2];
    double *radii; /* of each body, about its centre */
} pair;

static void read_body(const clab_world *world, size_t body, bool pose, double values[3]) {
    const clab_bodies *all = clab_world_bodies(world);
    values[0] = (pose ? all->x : all->vx)[body];
    values[1] = (pose ? all->y : all->vy)[body];
    values[2] = (pose ? all->angle : all->omega)[body];
}

/* What is not finite differs most. */
static lockstep_finding find_body(const pair *self, bool pose) {
    lockstep_finding found = {.joint = -1}, next = found;
    for (; next.body < clab_world_bodies(self->worlds[0])->count; next.body++) {
        double *a = next.values[0], *b = next.values[1];
        read_body(self->worlds[0], next.body, pose, a);
        read_body(self->worlds[1], next.body, pose, b);
        const double turn = pose ? remainder(a[2] - b[2], 2 * M_PI) : a[2] - b[2];
        const double size = hypot(a[0] - b[0], a[1] - b[1]) + self->radii[next.body] * fabs(turn);
        next.difference = isnan(size) ? INFINITY : size / (pose ? self->requests[0]->dt : 1);
        found = next.difference > found.difference ? next : found;
    }
    return found;
}

/* Two narrowphases may name one point differently, so its twin is the nearest of the same shapes.
 */
static bool find_twin(const clab_bodies *bodies, const clab_contacts *all,
                      const contact_point *point, contact_point *twin) {
    double least = INFINITY;
    for (size_t i = 0; i < all->count; i++) {
        if (all->shape_a[i] != point->shape_a || all->shape_b[i] != point->shape_b)
            continue;
        for (int32_t p = all->first_point[i]; p < all->first_point[i + 1]; p++) {
            const contact_point next = contact_point_at(bodies, all, i, p);
            const double distance = vec2_length(vec2_sub(next.position, point->position));
            if (!(distance >= least)) {
                least = distance;
                *twin = next;
            }
        }
    }
    return least != INFINITY;
}

static void find_point(const pair *self, const clab_contacts *const contacts[2],
                       lockstep_finding *found) {
    double most = -1;
    for (int side = 0; side < 2; side++) {
        const clab_contacts *own = contacts[side];
        for (size_t i = 0; i < own->count; i++) {
            if ((size_t)own->body_a[i] != found->body && (size_t)own->body_b[i] != found->body)
                continue;
            for (int32_t p = own->first_point[i]; p < own->first_point[i + 1]; p++) {
                const contact_point point =
                    contact_point_at(clab_world_bodies(self->worlds[side]), own, i, p);
                contact_point twin = {0};
                const bool shared = find_twin(clab_world_bodies(self->worlds[!side]),
                                              contacts[!side], &point, &twin);
                const double size = hypot(point.normal_impulse - twin.normal_impulse,
                                          point.tangent_impulse - twin.tangent_impulse);
                if (size <= most)
                    continue;
                most = isnan(size) ? INFINITY : size;
                found->has_point[side] = true;
                found->has_point[!side] = shared;
                found->points[side] = point;
                found->points[!side] = twin;
            }
        }
    }
}

static void find_joint(const clab_joint_rows *const rows[2], lockstep_finding *found) {
    double most = 0;
    for (size_t i = 0; i < rows[0]->joint_count; i++) {
        if ((size_t)rows[0]->body_a[i] != found->body && (size_t)rows[0]->body_b[i] != found->body)
            continue;
        for (int32_t k = rows[0]->first_row[i]; k < rows[0]->first_row[i + 1]; k++) {
            const double size = fabs(rows[0]->impulse[k] - rows[1]->impulse[k]);
            found->joint = size <= most ? found->joint : (long)i;
            most = fmax(most, size);
        }
    }
}

/* An engine shows no impulses. */
static clab_status blame(const pair *self, lockstep_finding *found, clab_error *error) {
    if (clab_solver_engine(self->requests[0]->solver.solver))
        return CLAB_OK;
    const clab_contacts *contacts[2];
    const clab_joint_rows *joints[2];
    for (int side = 0; side < 2; side++) {
        CLAB_TRY(clab_world_contacts(self->worlds[side], &contacts[side], error));
        CLAB_TRY(clab_world_joints(self->worlds[side], &joints[side], error));
    }
    find_point(self, contacts, found);
    find_joint(joints, found);
    return CLAB_OK;
}

/* A follower that diverges has differed, and its state can still be read. */
static clab_status take_step(const pair *self, clab_error *error) {
    const run_request *request = self->requests[0];
    CLAB_TRY(clab_world_follow(self->worlds[1], self->worlds[0], error));
    for (int side = 0; side < 2; side++) {
        CLAB_TRY(scenario_apply_loads(request->scenario, self->worlds[side], request->dt, error));
        const clab_status status = clab_world_step(self->worlds[side], request->dt, error);
        if (status != CLAB_OK && (side == 0 || status != CLAB_DIVERGED))
            return status;
    }
    return CLAB_OK;
}

static clab_status perform(pair *self, double tolerance, lockstep_outcome *outcome,
                           clab_error *error) {
    const run_request *request = self->requests[0];
    for (int side = 0; side < 2; side++)
        CLAB_TRY(run_create_world(self->requests[side], &self->worlds[side], error));
    CLAB_TRY(scenario_body_radii(request->scenario, &self->radii, error));
    while (outcome->steps_done < request->steps && outcome->velocity.step == 0) {
        CLAB_TRY(take_step(self, error));
        outcome->steps_done++;
        for (int pose = 0; pose < 2; pose++) {
            lockstep_finding *first = pose ? &outcome->pose : &outcome->velocity;
            const lockstep_finding found = find_body(self, pose);
            outcome->largest = pose ? outcome->largest : fmax(outcome->largest, found.difference);
            if (first->step > 0 || found.difference <= tolerance)
                continue;
            *first = found;
            first->step = outcome->steps_done;
            CLAB_TRY(blame(self, first, error));
        }
        CLAB_TRY(run_report(request, outcome->steps_done, request->steps, error));
    }
    return CLAB_OK;
}

clab_status lockstep_run(const run_request *leader, const run_request *follower, double tolerance,
                         lockstep_outcome *outcome, clab_error *error) {
    pair self = {.requests = {leader, follower}};
    *outcome = (lockstep_outcome){0};
    const clab_status status = perform(&self, tolerance, outcome, error);
    clab_world_destroy(self.worlds[0]);
    clab_world_destroy(self.worlds[1]);
    clab_free(self.radii);
    return status;
}
