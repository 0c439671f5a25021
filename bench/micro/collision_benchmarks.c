#include "micro/benchmarks.h"

#include "common/memory.h"
#include "micro/shape_pairs.h"
#include "micro/shim.h"

#include <math.h>
#include <stdio.h>

/* A world needs a solver. This one has no margin, and collides every pair in every step. */
static const char SOLVER[] = "si";

/* A step that only collides is short, so many of them share the cost of a restore. */
enum { STILL_STEPS = 32 };

/* A narrowphase's public function, called on an array of pairs. */
typedef struct direct_call {
    const clab_narrowphase *narrowphase;
    const char *shapes;
} direct_call;

typedef struct pair_arrays {
    clab_shape_pair pairs[SHAPE_PAIR_COUNT];
    clab_manifold manifolds[SHAPE_PAIR_COUNT];
} pair_arrays;

static clab_pose pose_of(const clab_scene *scene, size_t index) {
    const clab_body *body = clab_scene_body(scene, index);
    return (clab_pose){body->center, cos(body->angle), sin(body->angle)};
}

static clab_status time_calls(shim_state *state, const clab_narrowphase *narrowphase,
                              const clab_scene *scene, clab_error *error) {
    pair_arrays *arrays = NULL;
    CLAB_TRY(CLAB_ALLOCATE(arrays, 1, error));
    for (size_t i = 0; i < SHAPE_PAIR_COUNT; i++)
        arrays->pairs[i] =
            (clab_shape_pair){clab_scene_shape(scene, 2 * i), clab_scene_shape(scene, 2 * i + 1),
                              pose_of(scene, 2 * i), pose_of(scene, 2 * i + 1)};
    shim_do_not_optimize(arrays);
    double items = 0;
    while (shim_keep_running(state, 1)) {
        narrowphase->collide(arrays->pairs, SHAPE_PAIR_COUNT, 0, arrays->manifolds);
        shim_clobber_memory();
        items += SHAPE_PAIR_COUNT;
    }
    shim_count(state, items, "pair");
    clab_free(arrays);
    return CLAB_OK;
}

static clab_status run_direct_call(shim_state *state, const void *context, clab_error *error) {
    const direct_call *call = context;
    const clab_world_options defaults = CLAB_WORLD_DEFAULTS;
    scenario opened;
    clab_status status = shape_pairs_open(call->shapes, defaults.seed, &opened, error);
    if (status == CLAB_OK)
        status = time_calls(state, call->narrowphase, opened.scene, error);
    scenario_close(&opened);
    return status;
}

static void register_direct_call(const direct_call *call) {
    char name[BENCHMARK_NAME_SIZE];
    (void)snprintf(name, sizeof name, "narrowphase/%s/%s/function", call->narrowphase->name,
                   call->shapes);
    shim_register(name, SHIM_REAL_TIME, run_direct_call, call, sizeof *call);
}

static void register_collider(replay_stage *stage, const clab_solver_config *solver,
                              const direct_call *call) {
    const char *name = call->narrowphase->name;
    replay benchmark = replay_of(stage, solver, (replay_clip){call->shapes, 0, 1, STILL_STEPS});
    benchmark.options.narrowphase = call->narrowphase;
    benchmark.open = shape_pairs_open;
    benchmark.collide_only = true;
    benchmark.sections = replay_sections_of(CLAB_PHASE_NARROWPHASE);
    benchmark.item = REPLAY_PAIR;
    if (call->narrowphase->kernels)
        replay_register_each_isa(benchmark, "narrowphase/%s/%s", name, call->shapes);
    else
        replay_register(&benchmark, "narrowphase/%s/%s/scalar", name, call->shapes);
}

static void register_broadphase(replay_stage *stage, const clab_solver_config *solver) {
    static const struct {
        const char *name;
        bool collide_only;
        replay_clip clip;
    } cases[] = {
        {"resting", true, {"pyramid:30", 0, 1, STILL_STEPS}},
        {"resting", true, {"pyramid:100", 0, 1, STILL_STEPS}},
        {"resting", true, {"pyramid:400", 0, 1, STILL_STEPS}},
        {"moving", false, {"pile:500", 30, 1, 30}},
        {"moving", false, {"pile:10000", 120, 1, 30}},
        {"moving", false, {"tumbler:45", 120, 1, 30}},
        {"build", true, {"pyramid:30", 0, 0, 1}},
        {"build", true, {"pyramid:100", 0, 0, 1}},
        {"build", true, {"pyramid:400", 0, 0, 1}},
    };
    for (size_t i = 0; i < CLAB_COUNT_OF(cases); i++) {
        replay benchmark = replay_of(stage, solver, cases[i].clip);
        benchmark.collide_only = cases[i].collide_only;
        benchmark.sections = replay_sections_of(CLAB_PHASE_BROADPHASE);
        benchmark.item = REPLAY_SHAPE;
        replay_register(&benchmark, "broadphase/%s/%s", cases[i].name, cases[i].clip.scene);
    }
}

clab_status register_collision_benchmarks(const clab_registry *registry, replay_stage *stage,
                                          clab_error *error) {
    clab_solver_config solver;
    CLAB_TRY(clab_registry_find_solver(registry, SOLVER, &solver, error));
    for (size_t i = 0; clab_registry_narrowphase(registry, i); i++) {
        for (size_t kind = 0; shape_pairs_name(kind); kind++) {
            const direct_call call = {clab_registry_narrowphase(registry, i),
                                      shape_pairs_name(kind)};
            register_direct_call(&call);
            register_collider(stage, &solver, &call);
        }
    }
    register_broadphase(stage, &solver);
    return CLAB_OK;
}
