/* One step: the solver's advance, collision detection, the solver's step. */
#include "common/clock.h"
#include "dynamics/world_internal.h"

#include <math.h>
#include <string.h>

enum { CHECK_GRAIN = 4096 };

/* s. Within these, dt and its inverse are safe in f32. */
static const double SHORTEST_STEP = 1e-9;
static const double LONGEST_STEP = 1e3;

/* Lists the dynamic bodies as the tree has their first shapes. */
static void follow_tree_order(clab_world *world) {
    const clab_tree *tree = &world->broadphase.tree;
    const clab_proxies *proxies = &world->broadphase.proxies;
    if (world->ordered_at == tree->sorts)
        return;
    world->ordered_at = tree->sorts;
    int32_t *next = world->bodies.dynamic;
    for (size_t rank = 0; rank < proxies->count; rank++) {
        const int32_t shape = tree->shapes[rank];
        if (proxies->dynamic[shape] &&
            (shape == 0 || proxies->body[shape - 1] != proxies->body[shape]))
            *next++ = proxies->body[shape];
    }
}

static clab_status validate_contacts(clab_world *world, clab_error *error) {
    CLAB_TRY(clab_validate_cache(&world->validator, &world->pairs, world->scene,
                                 &world->broadphase.proxies, error));
    return clab_validate_colors(&world->validator, &world->pairs, &world->bodies.view, error);
}

clab_status clab_world_place(clab_world *world, clab_error *error) {
    CLAB_TRY(clab_collider_update_frames(&world->collider, &world->team, error));
    clab_joint_store_place(&world->joints, &world->collider.frames, &world->team);
    return CLAB_OK;
}

static clab_status detect(clab_world *world, clab_error *error) {
    clab_collider *collider = &world->collider;
    world->audit.kept = false;
    CLAB_TRY(clab_world_place(world, error));
    CLAB_TRY(clab_broadphase_update(&world->broadphase, &collider->frames, &world->pairs,
                                    &world->team, &world->sorter, error));
    follow_tree_order(world);
    CLAB_TRY(clab_collider_run(collider, &world->pairs, &world->team, &world->sorter, error));
    world->stats.pairs = world->pairs.count;
    world->stats.manifolds = collider->counts.manifolds;
    world->stats.points = collider->counts.points;
    world->stats.matched_points = collider->counts.points - collider->counts.new_points;
    return CLAB_VALIDATE ? validate_contacts(world, error) : CLAB_OK;
}

clab_status clab_step_start_audit(clab_step *step, clab_error *error) {
    clab_world *world = step->world;
    clab_audit *audit = &world->audit;
    const clab_bodies *bodies = &world->bodies.view;
    const size_t targets = 2 * world->pairs.slots.count;
    CLAB_TRY(CLAB_RESERVE(audit->free_velocities, bodies->count, error));
    CLAB_TRY(CLAB_RESERVE(audit->targets, targets, error));
    memset(audit->targets, 0, targets * sizeof *audit->targets);
    const double pending = world->config.solver->advance ? 0 : step->stores.dt;
    for (size_t i = 0; i < bodies->count; i++)
        audit->free_velocities[i] = (clab_velocity){
            {bodies->vx[i] + pending * bodies->ax[i], bodies->vy[i] + pending * bodies->ay[i]},
            bodies->omega[i] + pending * bodies->alpha[i]};
    step->stores.targets = audit->targets;
    return CLAB_OK;
}

static void count_step(clab_world *world, double dt) {
    clab_world_stats *stats = &world->stats;
    if (dt != world->stretch.dt)
        world->stretch = (clab_stretch){stats->steps, stats->time, dt};
    stats->steps++;
    stats->time = clab_stretch_time(&world->stretch, stats->steps);
}

static clab_status finish_step(const clab_step *step, size_t check_grain, clab_error *error) {
    clab_world *world = step->world;
    if (world->forces_applied)
        clab_body_store_reset_forces(&world->bodies, world->scene);
    world->forces_applied = false;
    count_step(world, step->stores.dt);
    return clab_check_divergence(step, check_grain, error);
}

static clab_status take_step(clab_step *step, clab_step_hook *hook, void *context,
                             clab_error *error) {
    clab_world *world = step->world;
    const clab_solver *solver = world->config.solver;
    clab_body_store_damp(&world->bodies, world->scene, step->stores.dt);
    if (solver->advance)
        solver->advance(world->solver_state, step);
    CLAB_TRY(detect(world, error));

    clab_team_mark(&world->team, CLAB_SECTION_CONSTRAINTS);
    if (world->audit.on || hook)
        CLAB_TRY(clab_step_start_audit(step, error));
    if (hook)
        CLAB_TRY(hook(context, step, error));
    CLAB_TRY(solver->step(world->solver_state, step, error));

    clab_team_mark(&world->team, CLAB_SECTION_STORE);
    if (step->viewed)
        clab_contact_view_return(&world->view, &world->pairs, step->stores.targets);
    if (step->joints_viewed)
        clab_joint_view_return(&world->joint_view, &world->joints, &world->bodies.view);
    world->audit.kept = step->stores.targets != NULL;
    return finish_step(step, CHECK_GRAIN, error);
}

static clab_status time_step(clab_step *step, clab_step_hook *hook, void *context,
                             clab_error *error) {
    clab_world *world = step->world;
    const double began = clab_now();
    const uint64_t mode = clab_float_mode_enter();
    clab_team_start_clocks(&world->team, CLAB_SECTION_MOVE);
    const clab_status status = take_step(step, hook, context, error);
    clab_team_stop_clocks(&world->team, world->stats.phase_seconds);
    clab_float_mode_leave(mode);
    world->stats.seconds = clab_now() - began;
    return status;
}

/* The check stays on this thread: ours would go on spinning, and take cores from the engine's. */
static clab_status take_engine_step(clab_step *step, clab_error *error) {
    CLAB_TRY(clab_engine_step(step, error));
    return finish_step(step, CLAB_MAX_BODIES, error);
}

static clab_status check_whole(const clab_world *world, clab_error *error) {
    if (world->broken)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "this world's last step failed; restore a saved state");
    return CLAB_OK;
}

clab_status clab_world_step_with(clab_world *world, double dt, clab_step_hook *hook, void *context,
                                 clab_error *error) {
    if (!(dt >= SHORTEST_STEP && dt <= LONGEST_STEP))
        return CLAB_FAIL(error, CLAB_INVALID, "dt must be from %g to %g s, not %g", SHORTEST_STEP,
                         LONGEST_STEP, dt);
    CLAB_TRY(check_whole(world, error));
    world->divergence = (clab_divergence){.step = world->stats.steps + 1};
    const clab_body_store *bodies = &world->bodies;
    clab_step step = {world,
                      {.bodies = &bodies->view,
                       .pairs = &world->pairs,
                       .joints = world->joints.count > 0 ? &world->joints : NULL,
                       .joint_push = world->needs.joint_push,
                       .team = &world->team,
                       .dt = dt,
                       .step = world->stats.steps,
                       .dynamic = bodies->dynamic,
                       .kinematic = bodies->kinematic,
                       .dynamic_count = bodies->dynamic_count,
                       .kinematic_count = bodies->kinematic_count},
                      false,
                      false};
    const clab_status status =
        world->engine ? take_engine_step(&step, error) : time_step(&step, hook, context, error);
    world->broken = status != CLAB_OK;
    return status;
}

clab_status clab_world_step(clab_world *world, double dt, clab_error *error) {
    return clab_world_step_with(world, dt, NULL, NULL, error);
}

clab_status clab_world_collide(clab_world *world, clab_error *error) {
    CLAB_TRY(clab_refuse_engine(&world->config, "show them", error));
    CLAB_TRY(check_whole(world, error));
    const uint64_t mode = clab_float_mode_enter();
    clab_team_start_clocks(&world->team, CLAB_SECTION_MOVE);
    const clab_status status = detect(world, error);
    clab_team_mark(&world->team, CLAB_SECTION_MOVE);
    clab_float_mode_leave(mode);
    world->broken = status != CLAB_OK;
    return status;
}

double clab_step_dt(const clab_step *step) {
    return step->stores.dt;
}

const clab_bodies *clab_step_bodies(clab_step *step) {
    return step->stores.bodies;
}

clab_status clab_step_contacts(clab_step *step, const clab_contacts **contacts, clab_error *error) {
    clab_world *world = step->world;
    CLAB_TRY(clab_refuse_engine(&world->config, "ask the core for any", error));
    if (!step->viewed)
        CLAB_TRY(clab_contact_view_fill(&world->view, &world->pairs, NULL, 0, error));
    step->viewed = true;
    *contacts = &world->view.contacts;
    return CLAB_OK;
}

clab_status clab_step_joints(clab_step *step, const clab_joint_rows **joints, clab_error *error) {
    *joints = &step->world->joint_view.rows;
    if (!step->joints_viewed)
        CLAB_TRY(clab_world_joints(step->world, joints, error));
    step->joints_viewed = true;
    return CLAB_OK;
}

void clab_step_phase(clab_step *step, clab_phase phase) {
    static const clab_section main_sections[CLAB_PHASE_COUNT] = {
        CLAB_SECTION_SEARCH, CLAB_SECTION_COLLIDE, CLAB_SECTION_CONSTRAINTS, CLAB_SECTION_SWEEPS,
        CLAB_SECTION_MOVE};
    if ((unsigned)phase < CLAB_PHASE_COUNT)
        clab_team_mark(step->stores.team, main_sections[phase]);
}

typedef struct public_loop {
    size_t first;
    clab_range_function *work;
    void *context;
} public_loop;

static clab_status run_public_range(void *context, clab_worker *worker, size_t begin, size_t end) {
    (void)worker;
    const public_loop *loop = context;
    loop->work(loop->context, loop->first + begin, loop->first + end);
    return CLAB_OK;
}

void clab_step_parallel_for(clab_step *step, size_t begin, size_t end, size_t grain,
                            clab_range_function *work, void *context) {
    public_loop loop = {begin, work, context};
    if (begin < end)
        (void)clab_team_for(step->stores.team, end - begin, grain, run_public_range, &loop, NULL);
}
