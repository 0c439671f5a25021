#include "metrics/shape_queries.h"

bounds shape_bounds(const clab_shape *shape, const clab_pose *pose) {
    if (shape->kind == CLAB_SHAPE_CIRCLE)
        return bounds_grown(bounds_of_point(pose_transform(pose, shape->center)), shape->radius);
    bounds box = bounds_of_point(pose_transform(pose, shape->vertices[0]));
    for (int i = 1; i < shape->vertex_count; i++)
        box = bounds_union(box, bounds_of_point(pose_transform(pose, shape->vertices[i])));
    return box;
}

double shape_extent(const clab_shape *shape, clab_vec2 direction) {
    if (shape->kind == CLAB_SHAPE_CIRCLE)
        return vec2_dot(shape->center, direction) + shape->radius;
    double extent = -INFINITY;
    for (int i = 0; i < shape->vertex_count; i++)
        extent = greater(extent, vec2_dot(shape->vertices[i], direction));
    return extent;
}

static double height_over_face(const clab_shape *polygon, int face, clab_vec2 point) {
    return vec2_dot(polygon->normals[face], vec2_sub(point, polygon->vertices[face]));
}

double shape_point_depth(const clab_shape *shape, clab_vec2 point) {
    if (shape->kind == CLAB_SHAPE_CIRCLE)
        return shape->radius - vec2_length(vec2_sub(point, shape->center));
    double depth = INFINITY;
    for (int face = 0; face < shape->vertex_count; face++)
        depth = lesser(depth, -height_over_face(shape, face, point));
    return depth;
}

static double distance_to_outline(const clab_shape *polygon, clab_vec2 point) {
    double least_square = INFINITY;
    for (int i = 0, before = polygon->vertex_count - 1; i < polygon->vertex_count; before = i++) {
        const clab_vec2 edge = vec2_sub(polygon->vertices[i], polygon->vertices[before]);
        const clab_vec2 offset = vec2_sub(point, polygon->vertices[before]);
        const double along = lesser(1, greater(0, vec2_dot(offset, edge) / vec2_dot(edge, edge)));
        const clab_vec2 away = vec2_sub(offset, vec2_scale(along, edge));
        least_square = lesser(least_square, vec2_dot(away, away));
    }
    return sqrt(least_square);
}

static double overlap_with_circle(const clab_shape *shape, const clab_shape *circle,
                                  const clab_pose *circle_pose) {
    const clab_vec2 center = pose_transform(circle_pose, circle->center);
    const double depth = shape_point_depth(shape, center);
    const bool exact = depth >= 0 || shape->kind == CLAB_SHAPE_CIRCLE;
    return circle->radius + (exact ? depth : -distance_to_outline(shape, center));
}

/* The least, over the faces of a polygon, of how far the other shape reaches behind the face. */
static double overlap_behind_faces(const clab_shape *polygon, const clab_shape *other,
                                   const clab_pose *other_pose) {
    double overlap = INFINITY;
    for (int face = 0; face < polygon->vertex_count; face++) {
        const clab_vec2 inward = pose_unrotate(other_pose, vec2_scale(-1, polygon->normals[face]));
        const double height = height_over_face(polygon, face, other_pose->position);
        overlap = lesser(overlap, shape_extent(other, inward) - height);
    }
    return overlap;
}

static clab_pose pose_seen_from(const clab_pose *frame, const clab_pose *pose) {
    const clab_vec2 axis = pose_unrotate(frame, (clab_vec2){pose->cosine, pose->sine});
    return (clab_pose){point_seen_from(frame, pose->position), axis.x, axis.y};
}

double shapes_overlap(const clab_shape *a, const clab_pose *pose_a, const clab_shape *b,
                      const clab_pose *pose_b) {
    const clab_pose b_from_a = pose_seen_from(pose_a, pose_b);
    if (b->kind == CLAB_SHAPE_CIRCLE)
        return overlap_with_circle(a, b, &b_from_a);
    const clab_pose a_from_b = pose_seen_from(pose_b, pose_a);
    if (a->kind == CLAB_SHAPE_CIRCLE)
        return overlap_with_circle(b, a, &a_from_b);
    /* The shortest move that parts two convex polygons is along a face normal of one of them. */
    return lesser(overlap_behind_faces(a, b, &b_from_a), overlap_behind_faces(b, a, &a_from_b));
}

/* Cyrus and Beck's clipping: the last entry into a face's half-plane, and the first exit. */
static bool clip_to_polygon(const clab_shape *polygon, double skin, clab_vec2 from, clab_vec2 to,
                            surface_hit *in, surface_hit *out) {
    for (int face = 0; face < polygon->vertex_count; face++) {
        const double start = height_over_face(polygon, face, from) - skin;
        const double end = height_over_face(polygon, face, to) - skin;
        if (start > 0 && end > 0)
            return false;
        if (start <= 0 && end <= 0)
            continue;
        const surface_hit hit = {true, start / (start - end), polygon->normals[face]};
        if (start > 0 && hit.fraction >= in->fraction)
            *in = hit;
        if (end > 0 && hit.fraction <= out->fraction)
            *out = hit;
    }
    return in->fraction <= out->fraction;
}

static surface_hit circle_hit(clab_vec2 from, clab_vec2 path, double fraction, double radius) {
    const double within = lesser(1, greater(0, fraction));
    const clab_vec2 point = vec2_add(from, vec2_scale(within, path));
    return (surface_hit){true, within, vec2_scale(1 / radius, point)};
}

/* The circle is centred on the origin. */
static bool clip_to_circle(double radius, clab_vec2 from, clab_vec2 to, surface_hit *in,
                           surface_hit *out) {
    const bool starts_outside = vec2_length(from) > radius;
    const bool ends_outside = vec2_length(to) > radius;
    const clab_vec2 path = vec2_sub(to, from);
    const double square = vec2_dot(path, path);
    if (square == 0)
        return !starts_outside;
    const double nearest = -vec2_dot(from, path) / square;
    const double miss = fabs(vec2_cross(from, path)) / sqrt(square);
    if (starts_outside && ends_outside && (miss > radius || nearest < 0 || nearest > 1))
        return false;
    const double half_chord = sqrt(greater(0, (radius - miss) * (radius + miss)) / square);
    if (starts_outside)
        *in = circle_hit(from, path, nearest - half_chord, radius);
    if (ends_outside)
        *out = circle_hit(from, path, nearest + half_chord, radius);
    return true;
}

bool shape_clip_segment(const clab_shape *shape, double skin, clab_vec2 from, clab_vec2 to,
                        surface_hit *in, surface_hit *out) {
    *in = (surface_hit){.fraction = 0};
    *out = (surface_hit){.fraction = 1};
    if (shape->kind != CLAB_SHAPE_CIRCLE)
        return clip_to_polygon(shape, skin, from, to, in, out);
    return clip_to_circle(shape->radius + skin, vec2_sub(from, shape->center),
                          vec2_sub(to, shape->center), in, out);
}

typedef struct search {
    const clab_scene *scene;
    const placement *placements;
    touching_visitor *visit;
    void *context;
} search;

static clab_status test_pair(void *context, uint32_t shape_a, uint32_t shape_b) {
    const search *self = context;
    const clab_shape *a = clab_scene_shape(self->scene, shape_a);
    const clab_shape *b = clab_scene_shape(self->scene, shape_b);
    const clab_pose pose_a = placement_pose(self->placements[a->body]);
    const clab_pose pose_b = placement_pose(self->placements[b->body]);
    const double overlap = shapes_overlap(a, &pose_a, b, &pose_b);
    if (overlap < -TOUCHING_GAP)
        return CLAB_OK;
    return self->visit(self->context, (size_t)a->body, (size_t)b->body, overlap);
}

clab_status touching_search(const clab_scene *scene, const placement *placements, box_tree *tree,
                            touching_visitor *visit, void *context) {
    for (uint32_t i = 0; i < tree->count; i++) {
        const clab_shape *shape = clab_scene_shape(scene, i);
        const uint32_t body = (uint32_t)shape->body;
        const clab_pose pose = placement_pose(placements[body]);
        /* All that is not dynamic shares a group that is no body's. */
        tree->items[i] = (box_item){bounds_grown(shape_bounds(shape, &pose), TOUCHING_GAP), i,
                                    is_dynamic(scene, body) ? body : CLAB_MAX_BODIES};
    }
    box_tree_build(tree);
    search self = {scene, placements, visit, context};
    return box_tree_pairs(tree, test_pair, &self);
}
