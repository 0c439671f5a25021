/* Saved states and records hold this hash, so what it covers, and in what order, is fixed. */
#include <contactlab/scene.h>

#include "common/random.h"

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

static uint64_t hash_shape(uint64_t hash, const clab_shape *shape) {
    hash = clab_hash_word(hash, (uint64_t)shape->vertex_count);
    for (int32_t i = 0; i < shape->vertex_count; i++)
        hash = hash_vector(hash, shape->vertices[i]);
    hash = hash_vector(hash, shape->center);
    hash = clab_hash_double(hash, shape->radius);
    hash = clab_hash_double(hash, shape->density);
    hash = clab_hash_double(hash, shape->friction);
    return clab_hash_double(hash, shape->restitution);
}

uint64_t clab_scene_hash(const clab_scene *scene) {
    uint64_t hash = hash_vector(clab_scene_body_count(scene), clab_scene_gravity(scene));
    for (size_t i = 0; i < clab_scene_body_count(scene); i++)
        hash = hash_body(hash, clab_scene_body(scene, i));
    for (size_t i = 0; i < clab_scene_shape_count(scene); i++)
        hash = hash_shape(hash, clab_scene_shape(scene, i));
    return hash;
}
