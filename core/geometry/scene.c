#include <contactlab/scene.h>

#include "common/memory.h"
#include "common/vec2.h"
#include "geometry/body.h"
#include "geometry/kinds.h"
#include "geometry/range.h"
#include "geometry/scene_internal.h"
#include "geometry/shape.h"

/* m/s^2; any more reaches CLAB_MAX_SPEED within a second. */
static const double MAX_GRAVITY = CLAB_MAX_SPEED;

clab_status clab_scene_create(clab_scene **scene, clab_error *error) {
    *scene = NULL;
    CLAB_TRY(CLAB_ALLOCATE(*scene, 1, error));
    (*scene)->gravity = (clab_vec2){0, -10};
    return CLAB_OK;
}

void clab_scene_destroy(clab_scene *scene) {
    if (!scene)
        return;
    clab_vertex_pool_release(&scene->vertices);
    clab_free(scene->bodies);
    clab_free(scene->shapes);
    clab_free(scene->joints);
    for (size_t i = 0; i < scene->traits_count; i++)
        clab_free((char *)scene->traits[i].name);
    clab_free(scene->traits);
    clab_free(scene->filters);
    clab_free(scene->joined.keys);
    clab_free(scene);
}

clab_status clab_scene_set_gravity(clab_scene *scene, clab_vec2 gravity, clab_error *error) {
    CLAB_TRY(clab_check_vector("gravity", gravity, MAX_GRAVITY, error));
    scene->gravity = gravity;
    return CLAB_OK;
}

clab_vec2 clab_scene_gravity(const clab_scene *scene) {
    return scene->gravity;
}

static clab_status check_room(const clab_scene *scene, size_t shape_count, clab_error *error) {
    if (scene->body_count >= CLAB_MAX_BODIES)
        return CLAB_FAIL(error, CLAB_LIMIT, "the scene is past the limit of %d bodies",
                         CLAB_MAX_BODIES);
    if (shape_count > CLAB_MAX_SHAPES - scene->shape_count)
        return CLAB_FAIL(error, CLAB_LIMIT, "the scene is past the limit of %d shapes",
                         CLAB_MAX_SHAPES);
    return CLAB_OK;
}

/* Stops counting past the limit, so that the sum cannot overflow. */
static size_t count_parts(const clab_shape_def *shapes, size_t count) {
    size_t parts = 0;
    for (size_t i = 0; shapes && i < count && parts <= CLAB_MAX_SHAPES; i++)
        parts += clab_min_size(clab_shape_part_count(&shapes[i]), CLAB_MAX_SHAPES + 1);
    return parts;
}

/* Stores the outline, which is measured from `origin`, and settles the kind of a polygon. */
static clab_status place_outline(clab_vertex_pool *pool, clab_shape_form *form, clab_vec2 origin,
                                 clab_shape *shape, clab_error *error) {
    for (int32_t i = 0; i < form->outline.count; i++)
        form->outline.vertices[i] = vec2_add(origin, form->outline.vertices[i]);
    const bool is_box = clab_outline_snap_to_box(&form->outline);
    if (form->outline.count > 2 && form->rounding == 0)
        shape->kind = is_box ? CLAB_SHAPE_BOX : CLAB_SHAPE_POLYGON;
    CLAB_TRY(clab_vertex_pool_store(pool, &form->outline, shape, error));
    if (shape->kind != CLAB_SHAPE_CHAIN)
        return CLAB_OK;
    return clab_vertex_pool_store_neighbours(pool, vec2_add(origin, form->neighbours[0]),
                                             vec2_add(origin, form->neighbours[1]), shape, error);
}

/* Makes a shape of the body that is being added, measured from that body's centre. */
static clab_status place_shape(clab_scene *scene, const clab_shape_def *def, size_t part,
                               clab_vec2 body_center, clab_shape *shape, clab_error *error) {
    clab_shape_form form;
    CLAB_TRY(clab_shape_form_of(def, part, &form, error));
    *shape = (clab_shape){.kind = def->kind,
                          .center = vec2_sub(form.mass.center, body_center),
                          .radius = form.radius,
                          .density = def->density,
                          .friction = def->friction,
                          .restitution = def->restitution,
                          .body = (int32_t)scene->body_count,
                          .rounding = form.rounding};
    if (form.outline.count == 0)
        return CLAB_OK;
    return place_outline(&scene->vertices, &form, vec2_sub(def->offset, body_center), shape, error);
}

clab_status clab_scene_add_body(clab_scene *scene, const clab_body_def *body,
                                const clab_shape_def *shapes, size_t shape_count,
                                clab_error *error) {
    return clab_scene_add_body_with_mass(scene, body, shapes, shape_count, NULL, error);
}

clab_status clab_scene_add_body_with_mass(clab_scene *scene, const clab_body_def *body,
                                          const clab_shape_def *shapes, size_t shape_count,
                                          const clab_mass_data *mass, clab_error *error) {
    CLAB_TRY(check_room(scene, shape_count, error));
    const size_t parts = count_parts(shapes, shape_count);
    CLAB_TRY(check_room(scene, parts, error));
    clab_body made;
    CLAB_TRY(clab_body_from_def(body, shapes, shape_count, mass, &made, error));
    CLAB_TRY(CLAB_RESERVE(scene->bodies, scene->body_count + 1, error));
    CLAB_TRY(CLAB_RESERVE(scene->shapes, scene->shape_count + parts, error));
    clab_shape *placed = scene->shapes + scene->shape_count;
    for (size_t i = 0; i < shape_count; i++)
        for (size_t part = 0; part < clab_shape_part_count(&shapes[i]); part++)
            CLAB_TRY(place_shape(scene, &shapes[i], part, made.local_center, placed++, error));

    made.first_shape = (int32_t)scene->shape_count;
    made.shape_count = (int32_t)parts;
    scene->bodies[scene->body_count++] = made;
    scene->states_masses |= mass != NULL;
    for (size_t i = 0; i < parts; i++)
        if (clab_shape_is_round(&scene->shapes[scene->shape_count++]))
            scene->demands |= CLAB_TAKES_ROUND_SHAPES;
    return CLAB_OK;
}

size_t clab_scene_body_count(const clab_scene *scene) {
    return scene->body_count;
}

size_t clab_scene_shape_count(const clab_scene *scene) {
    return scene->shape_count;
}

const clab_body *clab_scene_body(const clab_scene *scene, size_t index) {
    return index < scene->body_count ? &scene->bodies[index] : NULL;
}

const clab_shape *clab_scene_shape(const clab_scene *scene, size_t index) {
    return index < scene->shape_count ? &scene->shapes[index] : NULL;
}

uint64_t clab_scene_demands(const clab_scene *scene) {
    return scene->demands;
}
