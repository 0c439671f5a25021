/* The narrowphase gjk-epa. GJK finds the normal of shapes that are apart, and EPA that of shapes
 * that overlap. Both run on the cores, and the radii are added afterwards. Shapes with edges then
 * clip those that face each other along the normal.
 *
 * The shapes are in the order of clab_shapes_swap. All the work is in body a's axes, with the
 * origin at body b's centre, so only the smaller shape's vertices are ever turned. */
#include "collision/chain.h"
#include "collision/collide_kernels.h"
#include "collision/minkowski.h"
#include "collision/pairs.h"

#include <float.h>

/* Share of the largest coordinate that turning, shifting and projecting a point can lose. */
static const double ROUNDING = 8 * DBL_EPSILON;

typedef struct local_pair {
    const clab_shape *a, *b;
    clab_vec2 origin_a; /* body a's centre */
    clab_pose turn_b;   /* from b's axes to a's */
    clab_vec2 center_b; /* of the shape */
    clab_vec2 way;      /* from shape a's centre to shape b's */
} local_pair;

/* An edge, and the squared distance from its normal to a direction. */
typedef struct facing {
    int32_t edge;
    double miss;
} facing;

static lanes2 as_lanes(clab_vec2 vector) {
    return (lanes2){vector.x, vector.y};
}

static double taxicab_length(clab_vec2 vector) {
    return fabs(vector.x) + fabs(vector.y);
}

static local_pair localise(const clab_shape *a, const clab_pose *pose_a, const clab_shape *b,
                           const clab_pose *pose_b) {
    const clab_vec2 origin_a = pose_unrotate(pose_a, vec2_sub(pose_a->position, pose_b->position));
    const clab_vec2 turn = pose_unrotate(pose_a, (clab_vec2){pose_b->cosine, pose_b->sine});
    const clab_pose turn_b = {{0, 0}, turn.x, turn.y};
    const clab_vec2 center_b = pose_rotate(&turn_b, b->center);
    const clab_vec2 way = vec2_sub(center_b, vec2_add(origin_a, a->center));
    return (local_pair){a, b, origin_a, turn_b, center_b, way};
}

static double tolerance_of(const local_pair *pair) {
    return ROUNDING * (taxicab_length(pair->origin_a) + taxicab_length(pair->a->center) +
                       taxicab_length(pair->center_b) + pair->a->radius + pair->b->radius);
}

static bool bounding_circles_meet(const local_pair *pair, double margin) {
    const double reach = pair->a->radius + pair->b->radius + margin + tolerance_of(pair);
    return vec2_dot(pair->way, pair->way) <= reach * reach;
}

/* Of polygon a and some points of b. False if they are more than `reach` apart. */
static bool find_penetration(const local_pair *pair, clab_point_set b, double reach,
                             clab_penetration *found) {
    const clab_minkowski difference = {
        {pair->a->vertices, pair->a->vertex_count}, b, pair->origin_a, tolerance_of(pair)};
    clab_simplex simplex;
    const clab_gjk_outcome outcome =
        clab_gjk(&difference, clab_direction_of(pair->way), reach, found, &simplex);
    if (outcome == CLAB_GJK_OVERLAP)
        *found = clab_epa(&difference, &simplex);
    return outcome != CLAB_GJK_FAR;
}

static bool collide_circle(const local_pair *pair, double margin, manifold_lanes *manifold) {
    const double rounding = pair->a->rounding;
    clab_penetration found;
    if (pair->a->kind == CLAB_SHAPE_CIRCLE) /* the difference of two points is its own simplex */
        found = (clab_penetration){clab_direction_of(pair->way), -vec2_length(pair->way)};
    else if (!find_penetration(pair, (clab_point_set){&pair->center_b, 1},
                               rounding + pair->b->radius + margin, &found))
        return false;
    *manifold = circle_manifold(as_lanes(found.normal), -(rounding + found.depth),
                                as_lanes(pair->center_b), pair->b->radius, margin);
    return true;
}

/* A dot product would be too flat near its peak to tell almost parallel edges apart. */
static facing facing_edge(const clab_shape *shape, clab_vec2 direction) {
    facing best = {0, INFINITY};
    for (int32_t i = 0; i < shape->vertex_count; i++) {
        const clab_vec2 error = vec2_sub(shape->normals[i], direction);
        const double miss = vec2_dot(error, error);
        best = miss < best.miss ? (facing){i, miss} : best;
    }
    return best;
}

static facing facing_edge_of_b(const local_pair *pair, clab_vec2 normal) {
    return facing_edge(pair->b, pose_unrotate(&pair->turn_b, vec2_scale(-1, normal)));
}

static edge edge_of(clab_point_set polygon, clab_vec2 origin, int32_t index) {
    const int32_t next = index + 1 < polygon.count ? index + 1 : 0;
    return (edge){as_lanes(vec2_add(origin, polygon.points[index])),
                  as_lanes(vec2_add(origin, polygon.points[next])), index};
}

/* The reference edge is the one of either polygon that faces the normal best. Its own normal takes
 * over, which is free of the search's rounding, and picks the other polygon's incident edge. */
static manifold_lanes clip_along(const local_pair *pair, clab_point_set b, clab_vec2 normal,
                                 double margin) {
    facing of_a = facing_edge(pair->a, normal);
    facing of_b = facing_edge_of_b(pair, normal);
    if (of_a.miss <= of_b.miss) {
        normal = pair->a->normals[of_a.edge];
        of_b = facing_edge_of_b(pair, normal);
    } else {
        normal = vec2_scale(-1, pose_rotate(&pair->turn_b, pair->b->normals[of_b.edge]));
        of_a = facing_edge(pair->a, normal);
    }
    const clab_point_set a = {pair->a->vertices, pair->a->vertex_count};
    return clip_edges(as_lanes(normal), edge_of(a, pair->origin_a, of_a.edge),
                      edge_of(b, (clab_vec2){0, 0}, of_b.edge), margin);
}

static edge edge_of_b(const local_pair *pair, clab_point_set b, clab_vec2 normal) {
    return edge_of(b, (clab_vec2){0, 0}, facing_edge_of_b(pair, normal).edge);
}

/* The search's normal stands, since that between two rounded corners is no edge's. */
static manifold_lanes clip_round_along(const local_pair *pair, clab_point_set b, clab_vec2 normal,
                                       double margin) {
    const clab_point_set a = {pair->a->vertices, pair->a->vertex_count};
    const facing_edges nearest = {as_lanes(normal),
                                  edge_of(a, pair->origin_a, facing_edge(pair->a, normal).edge),
                                  edge_of_b(pair, b, normal)};
    if (pair->a->kind != CLAB_SHAPE_CHAIN)
        return clip_round(nearest, (roundings){pair->a->rounding, pair->b->rounding}, margin);
    const chain_link own = {
        edge_of(a, pair->origin_a, 0),
        as_lanes(pair->a->normals[0]),
        {as_lanes(clab_link_limit(pair->a, 0)), as_lanes(clab_link_limit(pair->a, 1))}};
    const lanes2 limit = limit_towards(&own, nearest.normal);
    const link_visitor visitor = {edge_of_b(pair, b, pair->a->normals[0]),
                                  edge_of_b(pair, b, (clab_vec2){limit.x, limit.y}),
                                  as_lanes(pair->center_b), pair->b->rounding};
    return clip_link(&own, &visitor, nearest, margin);
}

/* Against a link, a circle is a polygon of one vertex. */
static bool collide_polygons(const local_pair *pair, double margin, manifold_lanes *manifold) {
    clab_vec2 turned[CLAB_MAX_VERTICES];
    turned[0] = pair->center_b;
    for (int32_t i = 0; i < pair->b->vertex_count; i++)
        turned[i] = pose_rotate(&pair->turn_b, pair->b->vertices[i]);
    const clab_point_set b = {turned, pair->b->vertex_count > 0 ? pair->b->vertex_count : 1};
    clab_penetration found;
    if (!find_penetration(pair, b, pair->a->rounding + pair->b->rounding + margin, &found))
        return false;
    *manifold = clab_shape_is_round(pair->a) || clab_shape_is_round(pair->b)
                    ? clip_round_along(pair, b, found.normal, margin)
                    : clip_along(pair, b, found.normal, margin);
    return true;
}

static bool collide_local(const local_pair *pair, double margin, manifold_lanes *manifold) {
    if (!bounding_circles_meet(pair, margin) ||
        (clab_shape_is_line(pair->a) && clab_shape_is_line(pair->b)))
        return false;
    if (pair->b->kind == CLAB_SHAPE_CIRCLE && pair->a->kind != CLAB_SHAPE_CHAIN)
        return collide_circle(pair, margin, manifold);
    return collide_polygons(pair, margin, manifold);
}

static clab_manifold collide_pair(const clab_shape_pair *given, double margin) {
    const bool swapped = clab_shapes_swap(given->a, given->b);
    const clab_pose *pose_a = swapped ? &given->pose_b : &given->pose_a;
    const clab_pose *pose_b = swapped ? &given->pose_a : &given->pose_b;
    const local_pair pair =
        localise(swapped ? given->b : given->a, pose_a, swapped ? given->a : given->b, pose_b);
    manifold_lanes found;
    if (!collide_local(&pair, margin, &found))
        return (clab_manifold){.normal = {0, 1}};
    const clab_pose frame = {pose_b->position, pose_a->cosine, pose_a->sine};
    return publish_manifold(found, &frame, swapped);
}

static void collide(const clab_shape_pair *pairs, size_t count, double margin,
                    clab_manifold *manifolds) {
    for (size_t i = 0; i < count; i++)
        manifolds[i] = collide_pair(&pairs[i], margin);
}

const clab_narrowphase clab_narrowphase_gjk_epa = {
    .interface_version = CLAB_INTERFACE_VERSION,
    .size = sizeof(clab_narrowphase),
    .name = "gjk-epa",
    .summary = "GJK distance, EPA penetration and edge clipping, one pair at a time in double",
    .collide = collide,
    .capabilities = CLAB_TAKES_ROUND_SHAPES,
};
