/* Saved states and records hold this hash, so what it covers, and in what order, is fixed. */
#include <contactlab/scene.h>

#include "common/memory.h"
#include "common/random.h"
#include "geometry/kinds.h"
#include "geometry/scene_internal.h"

static uint64_t hash_vector(uint64_t hash, clab_vec2 vector) {
    return clab_hash_double(clab_hash_double(hash, vector.x), vector.y);
}

static uint64_t hash_body(uint64_t hash, const clab_body *body) {
    hash = clab_hash_word(hash, body->type);
    hash = clab_hash_word(hash, (uint64_t)body->shape_count);
    hash = hash_vector(hash, body->center);
    hash = clab_hash_double(hash, body->angle);
    hash = hash_vector(hash, body->velocity);
    return clab_hash_double(hash, body->angular_velocity);
}

static uint64_t hash_roundness(uint64_t hash, const clab_shape *shape) {
    hash = clab_hash_double(clab_hash_word(hash, shape->kind), shape->rounding);
    for (int i = 0; shape->neighbours && i < 2; i++)
        hash = hash_vector(hash, shape->neighbours[i]);
    return hash;
}

static uint64_t hash_shape(uint64_t hash, const clab_shape *shape) {
    if (clab_shape_is_round(shape))
        hash = hash_roundness(hash, shape);
    hash = clab_hash_word(hash, (uint64_t)shape->vertex_count);
    for (int32_t i = 0; i < shape->vertex_count; i++)
        hash = hash_vector(hash, shape->vertices[i]);
    hash = hash_vector(hash, shape->center);
    hash = clab_hash_double(hash, shape->radius);
    hash = clab_hash_double(hash, shape->density);
    hash = clab_hash_double(hash, shape->friction);
    return clab_hash_double(hash, shape->restitution);
}

static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = clab_hash_double(hash, numbers[i]);
    return hash;
}

static uint64_t hash_joint(uint64_t hash, const clab_joint *joint) {
    const double numbers[] = {joint->type,        joint->body_a,    joint->body_b,
                              joint->collide,     joint->limited,   joint->reference_angle,
                              joint->length,      joint->lower,     joint->upper,
                              joint->motor_speed, joint->motor_max, joint->hertz,
                              joint->damping,     joint->rest};
    hash = hash_vector(hash_vector(hash, joint->anchor_a), joint->anchor_b);
    return hash_numbers(hash_vector(hash, joint->axis), numbers, CLAB_COUNT_OF(numbers));
}

static uint64_t hash_traits(uint64_t hash, const clab_scene *scene) {
    for (size_t i = 0; i < clab_scene_body_count(scene); i++) {
        const clab_body_traits *traits = clab_scene_traits(scene, i);
        const double numbers[] = {traits->linear_damping, traits->angular_damping,
                                  traits->gravity_scale, traits->fixed_rotation};
        hash = hash_numbers(hash, numbers, CLAB_COUNT_OF(numbers));
    }
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++) {
        const clab_filter filter = clab_scene_filter(scene, i);
        hash = clab_hash_word(clab_hash_word(hash, filter.category), filter.mask);
        hash = clab_hash_word(hash, (uint32_t)filter.group);
    }
    return hash;
}

uint64_t clab_scene_hash(const clab_scene *scene) {
    uint64_t hash = hash_vector(clab_scene_body_count(scene), clab_scene_gravity(scene));
    for (size_t i = 0; i < clab_scene_body_count(scene); i++)
        hash = hash_body(hash, clab_scene_body(scene, i));
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++)
        hash = hash_shape(hash, clab_scene_shape(scene, i));
    for (size_t i = 0; scene->states_masses && i < clab_scene_body_count(scene); i++)
        hash = clab_hash_double(clab_hash_double(hash, scene->bodies[i].mass),
                                scene->bodies[i].inertia);
    for (size_t i = 0; i < clab_scene_joint_count(scene); i++)
        hash = hash_joint(hash, clab_scene_joint(scene, i));
    return clab_scene_demands(scene) & CLAB_TAKES_TRAITS ? hash_traits(hash, scene) : hash;
}
