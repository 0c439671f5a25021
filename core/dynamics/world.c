/* Making a world and reading it. */
#include "collision/crowding.h"
#include "common/random.h"
#include "dynamics/world_internal.h"

#include <math.h>

static clab_status build(clab_world *world, clab_world_options *options, clab_error *error) {
    const clab_execution *execution = &options->execution;
    const clab_scene *scene = world->scene;
    CLAB_TRY(
        clab_solver_require(&world->config, CLAB_STEPS_SCENES | clab_scene_demands(scene), error));
    CLAB_TRY(clab_execution_resolve(&options->execution, error));
    CLAB_TRY(clab_check_crowding(scene, error));
    world->engine = clab_solver_engine(world->config.solver);
    options->execution = clab_solver_execution(world->config.solver, options->execution);
    world->isa = execution->isa;
    CLAB_TRY(clab_team_create(&world->team, execution->threads, error));
    const clab_solver_setup setup = {NULL, *execution, options->seed, scene};
    CLAB_TRY(clab_solver_start(&world->config, setup, &world->needs, &world->solver_state, error));
    world->solver_created = true;

    const clab_solver_needs *needs = &world->needs;
    CLAB_TRY(clab_body_store_create(&world->bodies, scene, needs->body_carry, error));
    if (world->engine)
        return CLAB_OK;
    CLAB_TRY(clab_pairs_create(&world->pairs, clab_scene_body_count(scene), execution->precision,
                               needs->point_carry, error));
    if (needs->keep > 0)
        world->pairs.origin_bytes = CLAB_ORIGIN_SIZE * clab_real_size(execution->precision);
    CLAB_TRY(clab_broadphase_create(&world->broadphase, scene, needs->margin, execution, error));
    CLAB_TRY(
        clab_collider_create(&world->collider, scene, &world->bodies.view,
                             options->narrowphase ? options->narrowphase : &clab_narrowphase_sat,
                             execution, needs, error));
    CLAB_TRY(clab_joint_store_create(&world->joints, clab_scene_joint(scene, 0),
                                     clab_scene_joint_count(scene), &world->bodies.view,
                                     execution->precision, needs->joint_carry, error));
    return world->joints.count > 0 ? clab_world_place(world, error) : CLAB_OK;
}

clab_status clab_world_create(const clab_scene *scene, const clab_solver_config *solver,
                              const clab_world_options *options, clab_world **world,
                              clab_error *error) {
    clab_world_options chosen = CLAB_WORLD_DEFAULTS;
    if (options)
        memcpy(&chosen, options, clab_min_size(options->size, sizeof chosen));
    clab_world *made = NULL;
    CLAB_TRY(CLAB_ALLOCATE(made, 1, error));
    made->scene = scene;
    made->config = *solver;
    const clab_status status = build(made, &chosen, error);
    if (status == CLAB_OK)
        *world = made;
    else
        clab_world_destroy(made);
    return status;
}

void clab_world_destroy(clab_world *world) {
    if (!world)
        return;
    if (world->solver_created && world->config.solver->destroy)
        world->config.solver->destroy(world->solver_state);
    clab_team_destroy(&world->team);
    clab_body_store_destroy(&world->bodies);
    clab_broadphase_destroy(&world->broadphase);
    clab_collider_destroy(&world->collider);
    clab_pairs_destroy(&world->pairs);
    clab_sorter_destroy(&world->sorter);
    clab_validator_destroy(&world->validator);
    clab_contact_view_destroy(&world->view);
    clab_joint_store_destroy(&world->joints);
    clab_free(world->joint_view.memory);
    clab_free(world->audit.free_velocities);
    clab_free(world->audit.targets);
    clab_free(world);
}

clab_status clab_world_apply_force(clab_world *world, size_t body, clab_vec2 force, double torque,
                                   clab_error *error) {
    clab_body_store *bodies = &world->bodies;
    if (body >= bodies->view.count || bodies->inverse_mass[body] == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "a force needs a dynamic body, and %zu is none",
                         body);
    if (!isfinite(force.x) || !isfinite(force.y) || !isfinite(torque))
        return CLAB_FAIL(error, CLAB_INVALID, "the force on body %zu is not finite", body);
    bodies->ax[body] += bodies->inverse_mass[body] * force.x;
    bodies->ay[body] += bodies->inverse_mass[body] * force.y;
    bodies->alpha[body] += bodies->inverse_inertia[body] * torque;
    world->forces_applied = true;
    return CLAB_OK;
}

const clab_bodies *clab_world_bodies(const clab_world *world) {
    return &world->bodies.view;
}

clab_status clab_world_contacts(clab_world *world, const clab_contacts **contacts,
                                clab_error *error) {
    CLAB_TRY(clab_refuse_engine(&world->config, "show them", error));
    double *targets = world->audit.kept ? world->audit.targets : NULL;
    CLAB_TRY(clab_contact_view_fill(&world->view, &world->pairs, targets, NAN, error));
    *contacts = &world->view.contacts;
    return CLAB_OK;
}

clab_status clab_world_joints(clab_world *world, const clab_joint_rows **joints,
                              clab_error *error) {
    CLAB_TRY(clab_refuse_engine(&world->config, "show its joints", error));
    CLAB_TRY(clab_joint_view_fill(&world->joint_view, &world->joints, &world->bodies.view, error));
    *joints = &world->joint_view.rows;
    return CLAB_OK;
}

const char *clab_world_path(const clab_world *world) {
    if (world->engine)
        return "engine";
    return world->lanes > 1 ? "vector" : world->lanes == 1 ? "scalar" : "plain";
}

double clab_world_margin(const clab_world *world) {
    return world->needs.margin;
}

const clab_world_stats *clab_world_statistics(const clab_world *world) {
    return &world->stats;
}

uint64_t clab_world_hash(const clab_world *world) {
    uint64_t hash = 0;
    for (size_t body = 0; body < world->bodies.view.count; body++)
        for (int array = 0; array < CLAB_STATE_ARRAYS; array++)
            hash = clab_hash_double(hash, world->bodies.state[array][body]);
    return hash;
}

void clab_world_audit(clab_world *world, bool on) {
    world->audit.on = on;
}

static void apply_impulses(const clab_world *world, clab_velocity *velocities) {
    for (size_t i = 0; i < world->view.order.count; i++) {
        const size_t slot = (size_t)world->view.order.items[i].value;
        const clab_contact contact = clab_contact_at(&world->pairs, slot);
        for (int k = 0; k < contact.point_count; k++)
            clab_contact_apply(&contact, k, contact.points[k].impulse, &world->bodies.view,
                               velocities);
    }
    for (size_t i = 0; i < world->joints.count; i++) {
        clab_joint_row rows[CLAB_MOST_JOINT_ROWS];
        const size_t count = clab_joint_rows_of(&world->joints, i, &world->bodies.view, rows);
        for (size_t k = 0; k < count; k++)
            clab_joint_row_apply(&rows[k], rows[k].impulse, &world->bodies.view, velocities);
    }
}

static double largest_residual(const clab_world *world, const clab_velocity *velocities,
                               double *per_point) {
    double largest = 0;
    for (size_t i = 0; i < world->view.order.count; i++) {
        const size_t slot = (size_t)world->view.order.items[i].value;
        const clab_contact contact = clab_contact_at(&world->pairs, slot);
        for (int k = 0; k < contact.point_count; k++) {
            double velocity[2];
            double diagonal[2];
            clab_contact_velocity(&contact, k, velocities, velocity);
            clab_contact_diagonal(&contact, k, &world->bodies.view, diagonal);
            velocity[0] -= world->audit.targets[2 * slot + (size_t)k];
            const double residual = clab_point_residual(contact.points[k].impulse, velocity,
                                                        diagonal, contact.friction);
            largest = clab_worse(largest, residual);
            if (per_point)
                *per_point++ = residual;
        }
    }
    return largest;
}

clab_status clab_world_residual(clab_world *world, double *residual, double *per_point,
                                clab_error *error) {
    CLAB_TRY(clab_refuse_engine(&world->config, "give a residual", error));
    if (!world->needs.rigid)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "solver %s is not rigid, so it has no residual",
                         world->config.name);
    if (!world->audit.kept)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED, "the last step was not audited");
    CLAB_TRY(clab_contact_view_sort(&world->view, &world->pairs, error));
    clab_velocity *velocities = NULL;
    CLAB_TRY(CLAB_ALLOCATE(velocities, world->bodies.view.count, error));
    memcpy(velocities, world->audit.free_velocities, world->bodies.view.count * sizeof *velocities);
    apply_impulses(world, velocities);
    *residual = largest_residual(world, velocities, per_point);
    clab_free(velocities);
    return CLAB_OK;
}
