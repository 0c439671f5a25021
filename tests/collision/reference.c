#include "reference.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MAX_POINTS = CLAB_MAX_VERTICES * CLAB_MAX_VERTICES };

/* Of the length of a normal; a few roundings of a float. */
static const double UNIT_TOLERANCE = 1e-6;

typedef struct point {
    long double x, y;
} point;

/* A convex polygon or a single point, grown by a radius. */
typedef struct figure {
    int count;
    point corners[MAX_POINTS + 1];
    long double radius;
} figure;

typedef struct nearest {
    point position;
    long double distance_squared, off_corner;
} nearest;

static point minus(point a, point b) {
    return (point){a.x - b.x, a.y - b.y};
}

static long double dot(point a, point b) {
    return a.x * b.x + a.y * b.y;
}

static point from_origin(clab_vec2 position, const clab_shape_pair *pair) {
    const clab_vec2 origin = pair->pose_a.position;
    return minus((point){position.x, position.y}, (point){origin.x, origin.y});
}

static void place(const clab_shape *shape, const clab_pose *pose, point center, figure *placed) {
    const bool round = shape->vertex_count == 0;
    placed->count = round ? 1 : shape->vertex_count;
    placed->radius = shape->rounding;
    for (int i = 0; i < placed->count; i++) {
        const clab_vec2 given = round ? shape->center : shape->vertices[i];
        const point local = {given.x, given.y};
        placed->corners[i] = (point){center.x + dot((point){pose->cosine, -pose->sine}, local),
                                     center.y + dot((point){pose->sine, pose->cosine}, local)};
    }
}

static void place_pair(const clab_shape_pair *pair, figure *a, figure *b) {
    place(pair->a, &pair->pose_a, (point){0, 0}, a);
    place(pair->b, &pair->pose_b, from_origin(pair->pose_b.position, pair), b);
}

static int by_x_then_y(const void *first, const void *second) {
    const point gap = minus(*(const point *)first, *(const point *)second);
    const long double order = gap.x != 0 ? gap.x : gap.y;
    return (order > 0) - (order < 0);
}

static bool turns_left(point a, point b, point c) {
    return (b.x - a.x) * (c.y - b.y) > (b.y - a.y) * (c.x - b.x);
}

/* Adds a corner to a chain that starts at corner `start`, and keeps the chain convex. */
static void extend_chain(figure *hull, int start, point next) {
    while (hull->count >= start + 2 &&
           !turns_left(hull->corners[hull->count - 2], hull->corners[hull->count - 1], next))
        hull->count--;
    hull->corners[hull->count++] = next;
}

/* The hull of all differences of two corners, by Andrew's monotone chain. */
static void minkowski_difference(const figure *a, const figure *b, figure *hull) {
    point points[MAX_POINTS];
    const int count = a->count * b->count;
    for (int i = 0; i < count; i++)
        points[i] = minus(a->corners[i / b->count], b->corners[i % b->count]);
    qsort(points, (size_t)count, sizeof *points, by_x_then_y);
    *hull = (figure){.radius = a->radius + b->radius};
    for (int i = 0; i < count; i++)
        extend_chain(hull, 0, points[i]);
    const int rightmost = hull->count - 1;
    for (int i = count - 2; i >= 0; i--)
        extend_chain(hull, rightmost, points[i]);
    hull->count -= count > 1;
}

/* The point of the polygon's boundary that is nearest to `from`, measured from there. */
static nearest nearest_on(const figure *shape, point from) {
    nearest best = {{0, 0}, INFINITY, 0};
    for (int i = 0; i < shape->count; i++) {
        const point start = minus(shape->corners[i], from);
        const point edge = minus(shape->corners[(i + 1) % shape->count], shape->corners[i]);
        long double share = dot(edge, edge) > 0 ? -dot(start, edge) / dot(edge, edge) : 0;
        share = share < 0 ? 0 : share > 1 ? 1 : share;
        const point at = {start.x + share * edge.x, start.y + share * edge.y};
        if (dot(at, at) < best.distance_squared)
            best = (nearest){at, dot(at, at), fminl(share, 1 - share) * sqrtl(dot(edge, edge))};
    }
    return best;
}

/* Counts the edges that cross the ray to the right. */
static bool holds(const figure *shape, point at) {
    bool inside = false;
    for (int i = 0; i < shape->count; i++) {
        const point p = minus(shape->corners[i], at);
        const point q = minus(shape->corners[(i + 1) % shape->count], at);
        if ((p.y > 0) != (q.y > 0) && p.x + (q.x - p.x) * p.y / (p.y - q.y) > 0)
            inside = !inside;
    }
    return inside;
}

static long double depth_in(const figure *shape, point at) {
    const long double distance = sqrtl(nearest_on(shape, at).distance_squared);
    return shape->radius + (holds(shape, at) ? distance : -distance);
}

reference_contact reference_collide(const clab_shape_pair *pair) {
    figure a;
    figure b;
    figure hull;
    place_pair(pair, &a, &b);
    minkowski_difference(&a, &b, &hull);
    const point origin = {0, 0};
    const nearest found = nearest_on(&hull, origin);
    const long double distance = sqrtl(found.distance_squared);
    const long double scale = distance > 0 ? (holds(&hull, origin) ? 1 : -1) / distance : 0;
    return (reference_contact){
        (double)depth_in(&hull, origin),
        {(double)(scale * found.position.x), (double)(scale * found.position.y)},
        hull.radius > 0 ? INFINITY : (double)found.off_corner};
}

static long double height_along(const figure *shape, point direction) {
    long double height = -INFINITY;
    for (int i = 0; i < shape->count; i++)
        height = fmaxl(height, dot(shape->corners[i], direction));
    return height + shape->radius;
}

static bool within(long double error, double tolerance) {
    return fabsl(error) <= tolerance;
}

/* A grown core's second point is moved out along the normal, not along its own edge's, so it lies
 * under the surface by a share of the radius. */
static bool on_surface(const figure *shape, point at, bool deepest, double tolerance) {
    static const double MOST_SHARE = 0.11;
    const long double depth = depth_in(shape, at);
    return depth >= -tolerance && depth <= tolerance + (deepest ? 0 : MOST_SHARE * shape->radius);
}

static const char *surface_fault(const clab_shape_pair *pair, const clab_manifold *manifold,
                                 double depth, double tolerance) {
    figure a;
    figure b;
    place_pair(pair, &a, &b);
    const point normal = {manifold->normal.x, manifold->normal.y};
    if (!within(dot(normal, normal) - 1, 2 * UNIT_TOLERANCE))
        return "the normal is not a unit vector";
    const long double overlap =
        height_along(&a, normal) + height_along(&b, (point){-normal.x, -normal.y});
    if (!isnan(depth) && !within(overlap - depth, tolerance))
        return "moving along the normal by the depth does not just part the shapes";
    for (int k = 0; k < manifold->point_count; k++) {
        const point at = from_origin(manifold->points[k].position, pair);
        const long double half = 0.5L * manifold->points[k].depth;
        const point on_a = {at.x + half * normal.x, at.y + half * normal.y};
        const point on_b = {at.x - half * normal.x, at.y - half * normal.y};
        const bool deepest = manifold->points[k].depth == depth;
        if (!on_surface(&a, on_a, deepest, tolerance) || !on_surface(&b, on_b, deepest, tolerance))
            return "a point is not midway between the surfaces";
    }
    return NULL;
}

static const char *form_fault(const clab_manifold *manifold, double least_depth) {
    if (manifold->point_count < 0 || manifold->point_count > 2)
        return "the number of points is not 0, 1 or 2";
    for (int k = 0; k < manifold->point_count; k++) {
        if (!(manifold->points[k].depth >= least_depth))
            return "a point is outside the margin";
        if (manifold->points[k].feature == UINT16_MAX)
            return "a feature has the reserved value";
    }
    if (manifold->point_count == 2 && manifold->points[0].feature == manifold->points[1].feature)
        return "both points have one feature";
    return NULL;
}

const char *manifold_fault(const clab_shape_pair *pair, const reference_contact *expected,
                           const clab_manifold *manifold, double margin, double tolerance) {
    const char *fault = form_fault(manifold, -margin - tolerance);
    if (fault)
        return fault;
    /* Two corners across a gap are measured along a face: the gap may seem wider, or be missed. */
    const bool corners = expected->depth <= tolerance && expected->off_corner <= tolerance;
    if (manifold->point_count == 0)
        return corners || expected->depth <= tolerance - margin ? NULL : "the contact is missed";
    const double depth =
        fmax(manifold->points[0].depth, manifold->points[manifold->point_count - 1].depth);
    if (depth > expected->depth + tolerance)
        return "the contact is too deep, or not there at all";
    if (!corners && depth < expected->depth - tolerance)
        return "the contact is too shallow";
    return surface_fault(pair, manifold, corners ? NAN : depth, tolerance);
}
