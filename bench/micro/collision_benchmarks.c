#include "micro/replay.h"

#include "common/memory.h"
#include "micro/shape_pairs.h"
#include "micro/shim.h"

#include <math.h>

/* A world needs a solver. This one has no margin, and collides every pair in every step. */
static const char SOLVER[] = "si";

/* A step that only collides is short, so many of them share the cost of a restore. */
enum { STILL_STEPS = 32 };

/* A narrowphase's public function, called on an array of pairs. */
typedef struct direct_call {
    const clab_narrowphase *narrowphase;
    const char *shapes;
} direct_call;

static clab_pose pose_of(const clab_scene *scene, size_t index) {
    const clab_body *body = clab_scene_body(scene, index);
    return (clab_pose){body->center, cos(body->angle), sin(body->angle)};
}

static void time_calls(shim_state *state, const clab_narrowphase *narrowphase,
                       const clab_scene *scene) {
    static _Alignas(CLAB_CACHE_LINE) clab_shape_pair pairs[SHAPE_PAIR_COUNT];
    static _Alignas(CLAB_CACHE_LINE) clab_manifold manifolds[SHAPE_PAIR_COUNT];
    for (size_t i = 0; i < SHAPE_PAIR_COUNT; i++)
        pairs[i] =
            (clab_shape_pair){clab_scene_shape(scene, 2 * i), clab_scene_shape(scene, 2 * i + 1),
                              pose_of(scene, 2 * i), pose_of(scene, 2 * i + 1)};
    shim_do_not_optimize(manifolds);
    double items = 0;
    while (shim_keep_running(state, 1)) {
        narrowphase->collide(pairs, SHAPE_PAIR_COUNT, 0, manifolds);
        shim_clobber_memory();
        items += SHAPE_PAIR_COUNT;
    }
    shim_count(state, items, "pair");
}

static clab_status run_direct_call(shim_state *state, const void *context, clab_error *error) {
    const direct_call *call = context;
    const clab_world_options defaults = CLAB_WORLD_DEFAULTS;
    scenario opened;
    const clab_status status = shape_pairs_open(call->shapes, defaults.seed, &opened, error);
    if (status == CLAB_OK)
        time_calls(state, call->narrowphase, opened.scene);
    scenario_close(&opened);
    return status;
}

static void register_narrowphase(const clab_solver_config *solver, const direct_call *call) {
    const plain_text name =
        plain_format("narrowphase/%s/%s", call->narrowphase->name, call->shapes);
    shim_register(plain_format("%s/function", name.text).text, false, run_direct_call, call,
                  sizeof *call);
    replay benchmark = replay_of(solver, (replay_clip){call->shapes, 0, 1, STILL_STEPS});
    benchmark.options.narrowphase = call->narrowphase;
    benchmark.open = shape_pairs_open;
    benchmark.collide_only = true;
    benchmark.sections = replay_sections_of(CLAB_PHASE_NARROWPHASE);
    benchmark.item = REPLAY_PAIR;
    if (call->narrowphase->kernels)
        replay_register_each_isa(benchmark, name);
    else
        replay_register(&benchmark, plain_format("%s/scalar", name.text));
}

static void register_broadphase(const clab_solver_config *solver) {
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
        replay benchmark = replay_of(solver, cases[i].clip);
        benchmark.collide_only = cases[i].collide_only;
        benchmark.sections = replay_sections_of(CLAB_PHASE_BROADPHASE);
        benchmark.item = REPLAY_SHAPE;
        replay_register(&benchmark,
                        plain_format("broadphase/%s/%s", cases[i].name, cases[i].clip.scene));
    }
}

static void register_own(const clab_registry *registry, replay benchmark) {
    const char *scene = benchmark.clip.scene;
    benchmark.sections = replay_sections_of(CLAB_PHASE_BROADPHASE);
    benchmark.item = REPLAY_SHAPE;
    replay_register(&benchmark, plain_format("broadphase/moving/%s", scene));
    benchmark.sections = replay_sections_of(CLAB_PHASE_NARROWPHASE);
    benchmark.item = REPLAY_PAIR;
    for (size_t i = 0; (benchmark.options.narrowphase = clab_registry_narrowphase(registry, i));
         i++)
        replay_register_each_isa(
            benchmark,
            plain_format("narrowphase/%s/%s", benchmark.options.narrowphase->name, scene));
}

clab_status register_collision_benchmarks(const clab_registry *registry, const own_scene *own,
                                          clab_error *error) {
    clab_solver_config solver;
    CLAB_TRY(clab_registry_find_solver(registry, SOLVER, &solver, error));
    if (own) {
        register_own(registry, replay_of(&solver, own->clip));
        return CLAB_OK;
    }
    for (size_t i = 0; clab_registry_narrowphase(registry, i); i++)
        for (size_t kind = 0; shape_pairs_name(kind); kind++)
            register_narrowphase(&solver, &(direct_call){clab_registry_narrowphase(registry, i),
                                                         shape_pairs_name(kind)});
    register_broadphase(&solver);
    return CLAB_OK;
}
