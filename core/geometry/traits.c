/* The traits of a scene's bodies, and the filters of its shapes. */
#include "geometry/kinds.h"
#include "geometry/range.h"
#include "geometry/scene_internal.h"

#include <string.h>

static const clab_body_traits USUAL_TRAITS = CLAB_BODY_TRAITS_DEFAULTS;
static const clab_filter USUAL_FILTER = CLAB_FILTER_DEFAULTS;

/* Of a damping in 1/s, and of a scale of gravity; far past any that has a use. */
static const double MOST_FACTOR = 1e6;

static clab_status check_traits(const clab_body_traits *traits, const clab_body *body,
                                clab_error *error) {
    CLAB_TRY(clab_check_limits("linear_damping", traits->linear_damping, 0, MOST_FACTOR, error));
    CLAB_TRY(clab_check_limits("angular_damping", traits->angular_damping, 0, MOST_FACTOR, error));
    if (traits->fixed_rotation && body->type == CLAB_BODY_DYNAMIC && body->angular_velocity != 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "a body with fixed_rotation cannot have an angular velocity");
    return clab_check_limits("gravity_scale", traits->gravity_scale, -MOST_FACTOR, MOST_FACTOR,
                             error);
}

static clab_status copy_name(const char **name, clab_error *error) {
    char *copy = NULL;
    if (*name) {
        CLAB_TRY(CLAB_ALLOCATE(copy, strlen(*name) + 1, error));
        memcpy(copy, *name, strlen(*name) + 1);
    }
    *name = copy;
    return CLAB_OK;
}

clab_status clab_scene_set_traits(clab_scene *scene, size_t body, const clab_body_traits *traits,
                                  clab_error *error) {
    if (body >= scene->body_count)
        return CLAB_FAIL(error, CLAB_INVALID, "there is no body %zu", body);
    clab_body_traits made = USUAL_TRAITS;
    memcpy(&made, traits, clab_min_size(traits->size, sizeof made));
    made.size = sizeof made;
    CLAB_TRY(check_traits(&made, &scene->bodies[body], error));
    CLAB_TRY(CLAB_RESERVE(scene->traits, body + 1, error));
    CLAB_TRY(copy_name(&made.name, error));
    while (scene->traits_count <= body)
        scene->traits[scene->traits_count++] = USUAL_TRAITS;
    clab_free((char *)scene->traits[body].name);
    scene->traits[body] = made;
    if (made.linear_damping > 0 || made.angular_damping > 0 || made.gravity_scale != 1 ||
        made.fixed_rotation)
        scene->demands |= CLAB_TAKES_TRAITS;
    return CLAB_OK;
}

const clab_body_traits *clab_scene_traits(const clab_scene *scene, size_t body) {
    return body < scene->traits_count ? &scene->traits[body] : &USUAL_TRAITS;
}

clab_status clab_scene_set_filter(clab_scene *scene, size_t shape, clab_filter filter,
                                  clab_error *error) {
    if (shape >= scene->shape_count)
        return CLAB_FAIL(error, CLAB_INVALID, "there is no shape %zu", shape);
    if (shape >= scene->filter_count && filter.category == USUAL_FILTER.category &&
        filter.mask == USUAL_FILTER.mask && filter.group == USUAL_FILTER.group)
        return CLAB_OK;
    CLAB_TRY(CLAB_RESERVE(scene->filters, shape + 1, error));
    while (scene->filter_count <= shape)
        scene->filters[scene->filter_count++] = USUAL_FILTER;
    scene->filters[shape] = filter;
    scene->demands |= CLAB_TAKES_TRAITS;
    return CLAB_OK;
}

clab_filter clab_scene_filter(const clab_scene *scene, size_t shape) {
    return shape < scene->filter_count ? scene->filters[shape] : USUAL_FILTER;
}

bool clab_scene_collides(const clab_scene *scene, size_t shape_a, size_t shape_b) {
    const clab_shape *a = &scene->shapes[shape_a];
    const clab_shape *b = &scene->shapes[shape_b];
    return clab_filters_pass(clab_scene_filter(scene, shape_a),
                             clab_scene_filter(scene, shape_b)) &&
           !(clab_shape_is_line(a) && clab_shape_is_line(b)) &&
           !clab_key_set_holds(&scene->joined, clab_bodies_key(a->body, b->body));
}
