#include "scenes/builtin.h"

#include "common/memory.h"
#include "common/parameters.h"
#include "common/text.h"

#include <math.h>

extern const builtin_scene stack_scene, pyramid_scene, pyramids_scene, circle_stack_scene,
    mass_ratio_scene, pile_scene, tumbler_scene, smash_scene, incline_scene, bounce_scene,
    roll_scene, cradle_scene, weighted_wheel_scene, arch_scene, card_house_scene, dominoes_scene,
    overlap_scene, confined_scene, unload_scene, column_scene, wall_scene, lintel_scene,
    mixed_scene, pendulum_scene, wrecking_ball_scene, bridge_scene, net_scene, cantilever_scene,
    stretched_chain_scene, ragdolls_scene, mixer_scene, car_scene;

static const struct {
    const builtin_scene *scene;
    const char *probes;
} scenes[] = {
    {&stack_scene, "stacking"},
    {&pyramid_scene, "stacking"},
    {&pyramids_scene, "stacking"},
    {&circle_stack_scene, "stacking"},
    {&mass_ratio_scene, "stacking"},
    {&pile_scene, "changing contacts"},
    {&tumbler_scene, "changing contacts"},
    {&smash_scene, "changing contacts"},
    {&incline_scene, "known answers"},
    {&bounce_scene, "known answers"},
    {&roll_scene, "known answers"},
    {&cradle_scene, "known answers"},
    {&weighted_wheel_scene, "known answers"},
    {&pendulum_scene, "known answers"},
    {&arch_scene, "friction structures"},
    {&card_house_scene, "friction structures"},
    {&dominoes_scene, "friction structures"},
    {&overlap_scene, "recovery"},
    {&confined_scene, "recovery"},
    {&unload_scene, "recovery"},
    {&column_scene, "random families"},
    {&wall_scene, "random families"},
    {&lintel_scene, "random families"},
    {&mixed_scene, "random families"},
    {&wrecking_ball_scene, "stiff joints"},
    {&bridge_scene, "stiff joints"},
    {&net_scene, "stiff joints"},
    {&cantilever_scene, "stiff joints"},
    {&stretched_chain_scene, "stiff joints"},
    {&ragdolls_scene, "joints with contacts"},
    {&mixer_scene, "joints with contacts"},
    {&car_scene, "joints with contacts"},
};

const clab_parameter shift_parameter =
    REAL_PARAMETER("shift", 0, -CLAB_MAX_COORDINATE / 10, CLAB_MAX_COORDINATE / 10,
                   "moves the scene this far in x and in y, m");

static double body_count(const builtin_scene *scene, double size) {
    return floor((scene->bodies.square * size + scene->bodies.linear) * size +
                 scene->bodies.constant);
}

/* The greatest first parameter within the body limit: the root of the polynomial, in a form that
 * also holds without a square term. */
static double largest_size(const builtin_scene *scene) {
    const double maximum = scene->parameters[0].maximum;
    if (body_count(scene, maximum) <= CLAB_MAX_BODIES)
        return maximum;
    const double room = CLAB_MAX_BODIES - scene->bodies.constant;
    const double linear = scene->bodies.linear;
    return floor(2 * room / (linear + sqrt(linear * linear + 4 * scene->bodies.square * room)));
}

bool scenario_describe(size_t index, scene_description *description) {
    if (index >= CLAB_COUNT_OF(scenes))
        return false;
    const builtin_scene *scene = scenes[index].scene;
    *description = (scene_description){
        .name = scene->name, .summary = scene->summary, .probes = scenes[index].probes};
    size_t count = 0;
    for (; count < MAX_SCENE_PARAMETERS && scene->parameters[count].name; count++)
        description->parameters[count] = scene->parameters[count];
    description->parameters[0].maximum = largest_size(scene);
    description->parameters[count] = shift_parameter;
    description->parameter_count = count + 1;
    return true;
}

static const char *scene_name_at(const void *list, size_t index) {
    (void)list;
    return index < CLAB_COUNT_OF(scenes) ? scenes[index].scene->name : NULL;
}

clab_status builtin_find(const char *name, size_t *index, clab_error *error) {
    return clab_find_name("scene", name, scene_name_at, NULL, index, error);
}

/* Reads the size without its lowered maximum, so that the message can name the limit behind that.
 * Any other mistake is left to the reading proper. */
static clab_status check_size(const builtin_scene *scene, scene_description description,
                              const char *parameters, clab_error *error) {
    double values[CLAB_MAX_PARAMETERS] = {0};
    description.parameters[0] = scene->parameters[0];
    (void)clab_parameters_parse(description.parameters, description.parameter_count, parameters,
                                values, NULL);
    const double bodies = body_count(scene, values[0]);
    if (bodies > CLAB_MAX_BODIES)
        return CLAB_FAIL(error, CLAB_LIMIT, "%.0f bodies are past the limit of %d bodies", bodies,
                         CLAB_MAX_BODIES);
    return CLAB_OK;
}

clab_status builtin_build(size_t index, const char *parameters, uint64_t seed, scenario *target,
                          clab_error *error) {
    scene_description description = {0};
    scenario_describe(index, &description);
    const builtin_scene *scene = scenes[index].scene;
    CLAB_TRY(check_size(scene, description, parameters, error));

    const size_t count = description.parameter_count;
    double *values = target->values;
    clab_parameters_default(description.parameters, count, values);
    CLAB_TRY(clab_parameters_parse(description.parameters, count, parameters, values, error));

    target->builtin = scene;
    target->stands = scene->stands;
    scene_builder builder = builder_start(target, values[count - 1], seed, error);
    scene->build(&builder, values);
    return builder.status;
}

void scenario_observe(const scenario *self, const clab_bodies *bodies, double time,
                      scenario_watch *watch) {
    if (self->builtin && self->builtin->observe)
        self->builtin->observe(self->values, bodies, time, watch);
}
