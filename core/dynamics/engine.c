#include "dynamics/engine.h"

#include "common/clock.h"
#include "common/vec2.h"
#include "dynamics/world_internal.h"

#include <math.h>
#include <string.h>

clab_execution clab_solver_execution(const clab_solver *solver, clab_execution asked) {
    const clab_engine *engine = clab_solver_engine(solver);
    if (engine) {
        asked.precision = engine->precision;
        asked.threads = asked.threads < engine->max_threads ? asked.threads : engine->max_threads;
    }
    return asked;
}

clab_status clab_refuse_engine(const clab_solver_config *config, const char *what,
                               clab_error *error) {
    if (clab_solver_engine(config->solver))
        return CLAB_FAIL(
            error, CLAB_UNSUPPORTED,
            "%s is a whole engine, which keeps its contacts to itself, so it cannot %s",
            config->name, what);
    return CLAB_OK;
}

static void pass_forces(const clab_world *world) {
    const clab_body_store *bodies = &world->bodies;
    for (size_t k = 0; k < bodies->dynamic_count; k++) {
        const size_t i = (size_t)bodies->dynamic[k];
        const clab_vec2 gravity = vec2_scale(clab_scene_traits(world->scene, i)->gravity_scale,
                                             clab_scene_gravity(world->scene));
        const clab_vec2 force = {(bodies->ax[i] - gravity.x) / bodies->inverse_mass[i],
                                 (bodies->ay[i] - gravity.y) / bodies->inverse_mass[i]};
        const double torque =
            bodies->alpha[i] == 0 ? 0 : bodies->alpha[i] / bodies->inverse_inertia[i];
        if (force.x != 0 || force.y != 0 || torque != 0)
            world->engine->apply_force(world->solver_state, i, force, torque);
    }
}

static void read_back(clab_world *world) {
    clab_engine_report report = {.manifolds = CLAB_UNKNOWN_COUNT};
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        report.phase_seconds[phase] = NAN;
    world->engine->read(world->solver_state, &world->bodies.view, &report);
    world->stats.manifolds = report.manifolds;
    memcpy(world->stats.phase_seconds, report.phase_seconds, sizeof report.phase_seconds);
}

clab_status clab_engine_step(clab_step *step, clab_error *error) {
    clab_world *world = step->world;
    if (world->forces_applied)
        pass_forces(world);
    const double began = clab_now();
    CLAB_TRY(world->config.solver->step(world->solver_state, step, error));
    world->stats.seconds = clab_now() - began;
    read_back(world);
    return CLAB_OK;
}
