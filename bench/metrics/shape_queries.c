#include "metrics/shape_queries.h"

/* m. Segments along one line seem to cross by less than this, from rounding alone. */
#define LEAST_CROSSING 1e-10

/* A box or a polygon: its faces alone bound it. */
static bool is_sharp(const clab_shape *shape) {
    return shape->kind == CLAB_SHAPE_BOX || shape->kind == CLAB_SHAPE_POLYGON;
}

bounds shape_bounds(const clab_shape *shape, const clab_pose *pose) {
    if (shape->kind == CLAB_SHAPE_CIRCLE)
        return bounds_grown(bounds_of_point(pose_transform(pose, shape->center)), shape->radius);
    bounds box = bounds_of_point(pose_transform(pose, shape->vertices[0]));
    for (int i = 1; i < shape->vertex_count; i++)
        box = bounds_union(box, bounds_of_point(pose_transform(pose, shape->vertices[i])));
    return bounds_grown(box, shape->rounding);
}

double shape_extent(const clab_shape *shape, clab_vec2 direction) {
    if (shape->kind == CLAB_SHAPE_CIRCLE)
        return vec2_dot(shape->center, direction) + shape->radius;
    double extent = -INFINITY;
    for (int i = 0; i < shape->vertex_count; i++)
        extent = greater(extent, vec2_dot(shape->vertices[i], direction));
    return extent + shape->rounding;
}

static double height_over_face(const clab_shape *polygon, int face, clab_vec2 point) {
    return vec2_dot(polygon->normals[face], vec2_sub(point, polygon->vertices[face]));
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

double shape_point_depth(const clab_shape *shape, clab_vec2 point) {
    if (shape->kind == CLAB_SHAPE_CIRCLE)
        return shape->radius - vec2_length(vec2_sub(point, shape->center));
    double depth = INFINITY;
    for (int face = 0; face < shape->vertex_count; face++)
        depth = lesser(depth, -height_over_face(shape, face, point));
    if (is_sharp(shape))
        return depth;
    const bool in_core = depth > 0 && shape->vertex_count > 2;
    return shape->rounding + (in_core ? depth : -distance_to_outline(shape, point));
}

static double overlap_with_circle(const clab_shape *shape, const clab_shape *circle,
                                  const clab_pose *circle_pose) {
    const clab_vec2 center = pose_transform(circle_pose, circle->center);
    const double depth = shape_point_depth(shape, center);
    const bool exact = depth >= 0 || !is_sharp(shape);
    return circle->radius + (exact ? depth : -distance_to_outline(shape, center));
}

/* The least, over the faces of a core, of how far the other core reaches behind the face. */
static double overlap_behind_faces(const clab_shape *polygon, const clab_shape *other,
                                   const clab_pose *other_pose) {
    double overlap = INFINITY;
    for (int face = 0; face < polygon->vertex_count; face++) {
        const clab_vec2 inward = pose_unrotate(other_pose, vec2_scale(-1, polygon->normals[face]));
        const double height = height_over_face(polygon, face, other_pose->position);
        overlap = lesser(overlap, shape_extent(other, inward) - other->rounding - height);
    }
    return overlap;
}

/* From the outline of a core to the nearest vertex of the other. */
static double distance_to_vertices(const clab_shape *core, const clab_shape *other,
                                   const clab_pose *other_pose) {
    double distance = INFINITY;
    for (int i = 0; i < other->vertex_count; i++)
        distance = lesser(
            distance, distance_to_outline(core, pose_transform(other_pose, other->vertices[i])));
    return distance;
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
    const double of_cores =
        lesser(overlap_behind_faces(a, b, &b_from_a), overlap_behind_faces(b, a, &a_from_b));
    if ((is_sharp(a) && is_sharp(b)) || of_cores > LEAST_CROSSING)
        return of_cores + a->rounding + b->rounding;
    return a->rounding + b->rounding -
           lesser(distance_to_vertices(a, b, &b_from_a), distance_to_vertices(b, a, &a_from_b));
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

static void keep_earlier(surface_hit *kept, surface_hit hit) {
    if (hit.found && (!kept->found || hit.fraction < kept->fraction))
        *kept = hit;
}

/* Where a segment first enters a core grown by `radius`, from a start outside it: through a face
 * moved out, or the circle about a vertex. */
static surface_hit enter_rounded(const clab_shape *core, double radius, clab_vec2 from,
                                 clab_vec2 to) {
    surface_hit first = {.found = false};
    for (int face = 0; face < core->vertex_count; face++) {
        const clab_vec2 vertex = core->vertices[face];
        const clab_vec2 edge = vec2_sub(core->vertices[(face + 1) % core->vertex_count], vertex);
        const clab_vec2 offset = vec2_sub(from, vertex);
        surface_hit in = {.found = false}, out;
        (void)clip_to_circle(radius, offset, vec2_sub(to, vertex), &in, &out);
        keep_earlier(&first, in);
        const double start = height_over_face(core, face, from) - radius;
        const double end = height_over_face(core, face, to) - radius;
        if (start <= 0 || end > 0)
            continue;
        const double fraction = start / (start - end);
        const double along = vec2_dot(edge, offset) + fraction * vec2_dot(edge, vec2_sub(to, from));
        keep_earlier(&first, (surface_hit){along >= 0 && along <= vec2_dot(edge, edge), fraction,
                                           core->normals[face]});
    }
    return first;
}

/* The way out is the way in of the reversed segment. */
static bool clip_to_rounded(const clab_shape *shape, double skin, clab_vec2 from, clab_vec2 to,
                            surface_hit *in, surface_hit *out) {
    const double radius = shape->rounding + skin;
    if (shape_point_depth(shape, from) < -skin) {
        *in = enter_rounded(shape, radius, from, to);
        if (!in->found)
            return false;
    }
    if (shape_point_depth(shape, to) < -skin) {
        *out = enter_rounded(shape, radius, to, from);
        out->fraction = greater(in->fraction, 1 - out->fraction);
        return out->found;
    }
    return true;
}

bool shape_clip_segment(const clab_shape *shape, double skin, clab_vec2 from, clab_vec2 to,
                        surface_hit *in, surface_hit *out) {
    *in = (surface_hit){.fraction = 0};
    *out = (surface_hit){.fraction = 1};
    if (is_sharp(shape))
        return clip_to_polygon(shape, skin, from, to, in, out);
    if (shape->kind != CLAB_SHAPE_CIRCLE)
        return clip_to_rounded(shape, skin, from, to, in, out);
    return clip_to_circle(shape->radius + skin, vec2_sub(from, shape->center),
                          vec2_sub(to, shape->center), in, out);
}

typedef struct search {
    const clab_scene *scene;
    const placement *placements;
    touching_visitor *visit;
    void *context;
} search;

static bool is_behind_link(const clab_shape *link, const clab_pose *link_pose,
                           const clab_shape *other, const clab_pose *other_pose) {
    if (link->kind != CLAB_SHAPE_CHAIN)
        return false;
    const clab_vec2 center = point_seen_from(link_pose, pose_transform(other_pose, other->center));
    return height_over_face(link, 0, center) < 0;
}

static clab_status test_pair(void *context, uint32_t shape_a, uint32_t shape_b) {
    const search *self = context;
    const clab_shape *a = clab_scene_shape(self->scene, shape_a);
    const clab_shape *b = clab_scene_shape(self->scene, shape_b);
    if (!clab_scene_collides(self->scene, shape_a, shape_b))
        return CLAB_OK;
    const clab_pose pose_a = placement_pose(self->placements[a->body]);
    const clab_pose pose_b = placement_pose(self->placements[b->body]);
    if (is_behind_link(a, &pose_a, b, &pose_b) || is_behind_link(b, &pose_b, a, &pose_a))
        return CLAB_OK;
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
