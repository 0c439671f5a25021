#include "geometry/outline.h"

#include "common/text.h"
#include "common/vec2.h"
#include "instrumentation.h"

#include <float.h>
#include <string.h>

/* Before the redundant ones are dropped. */
enum { MAX_POINTS = 4 * CLAB_MAX_VERTICES };

/* Share of a polygon's thickness within which a point lies on an edge: points typed with seven
 * digits are this far off. */
static const double ON_EDGE = 1e-6;

/* Share of a coordinate's size that a few roundings can change. */
static const double ROUNDING = 4 * DBL_EPSILON;

/* A closed chain of points. */
typedef struct ring {
    size_t count;
    clab_vec2 points[MAX_POINTS];
} ring;

static clab_vec2 point_at(const ring *chain, size_t index) {
    return chain->points[index % chain->count];
}

/* Twice the area of a triangle; positive if it runs counter-clockwise. */
static double turn(clab_vec2 a, clab_vec2 b, clab_vec2 c) {
    return vec2_cross(vec2_sub(b, a), vec2_sub(c, a));
}

static double reach(const clab_vec2 *points, size_t count, clab_vec2 from) {
    double farthest = 0;
    for (size_t i = 0; i < count; i++)
        farthest = fmax(farthest, vec2_length(vec2_sub(points[i], from)));
    return farthest;
}

/* Area over length. Areas count without their sign, so that a bow tie has a thickness too. */
static double thickness_of(const ring *chain) {
    double area = 0;
    for (size_t i = 2; i < chain->count; i++)
        area += 0.5 * fabs(turn(chain->points[0], chain->points[i - 1], chain->points[i]));
    return area > 0 ? area / reach(chain->points, chain->count, chain->points[0]) : 0;
}

static double distance_to_segment(clab_vec2 point, clab_vec2 start, clab_vec2 end) {
    const clab_vec2 edge = vec2_sub(end, start);
    if (vec2_dot(vec2_sub(point, start), edge) <= 0)
        return vec2_length(vec2_sub(point, start));
    if (vec2_dot(vec2_sub(point, end), edge) >= 0)
        return vec2_length(vec2_sub(point, end));
    return fabs(turn(start, end, point)) / vec2_length(edge);
}

/* Goes backwards, so that a closed polygon loses its last point and keeps its first. */
static void drop_redundant_points(ring *chain, double tolerance) {
    for (size_t i = chain->count; i-- > 0 && chain->count > 3;) {
        const clab_vec2 before = point_at(chain, i + chain->count - 1);
        if (distance_to_segment(chain->points[i], before, point_at(chain, i + 1)) > tolerance)
            continue;
        chain->count--;
        memmove(&chain->points[i], &chain->points[i + 1], (chain->count - i) * sizeof before);
        i = chain->count; /* its neighbours have new neighbours, so look at all again */
    }
}

static void wind_counter_clockwise(ring *chain) {
    double area = 0;
    for (size_t i = 2; i < chain->count; i++)
        area += turn(chain->points[0], chain->points[i - 1], chain->points[i]);
    for (size_t i = 1, j = chain->count - 1; area < 0 && i < j; i++, j--) {
        const clab_vec2 kept = chain->points[i];
        chain->points[i] = chain->points[j];
        chain->points[j] = kept;
    }
}

static clab_status check_corners(const ring *chain, clab_error *error) {
    for (size_t i = 0; i < chain->count; i++) {
        const clab_vec2 corner = point_at(chain, i + 1);
        if (turn(chain->points[i], corner, point_at(chain, i + 2)) > 0)
            continue;
        char x[CLAB_NUMBER_SIZE];
        char y[CLAB_NUMBER_SIZE];
        return CLAB_FAIL(error, CLAB_INVALID,
                         "the polygon is not convex at (%s, %s): list its vertices in order, or "
                         "split it into convex shapes",
                         clab_format_number(corner.x, x), clab_format_number(corner.y, y));
    }
    return CLAB_OK;
}

/* A star turns left at every corner, yet has points on both sides of an edge. */
static clab_status check_no_crossing(const ring *chain, clab_error *error) {
    for (size_t i = 0; i < chain->count; i++)
        for (size_t j = 3; j < chain->count; j++)
            if (turn(chain->points[i], point_at(chain, i + 1), point_at(chain, i + j)) <= 0)
                return CLAB_FAIL(error, CLAB_INVALID,
                                 "the polygon is not convex: its edges cross each other");
    return CLAB_OK;
}

static clab_status check_count(size_t count, size_t limit, clab_error *error) {
    if (count < 3)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "the polygon has no area: it needs at least 3 vertices, not %zu", count);
    if (count > limit)
        return CLAB_FAIL(error, CLAB_LIMIT, "the polygon has %zu vertices, above the limit of %d",
                         count, CLAB_MAX_VERTICES);
    return CLAB_OK;
}

clab_status clab_outline_from_points(const clab_vec2 *points, size_t count, clab_outline *outline,
                                     clab_error *error) {
    CLAB_TRY(check_count(count, MAX_POINTS, error));
    ring chain = {.count = count};
    memcpy(chain.points, points, count * sizeof *points);
    const double noise = ROUNDING * reach(points, count, (clab_vec2){0, 0});
    const double thickness = thickness_of(&chain);
    if (thickness <= 2 * noise)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "the polygon has no area: its vertices lie on one line");
    drop_redundant_points(&chain, ON_EDGE * thickness + noise);
    wind_counter_clockwise(&chain);
    CLAB_TRY(check_corners(&chain, error));
    CLAB_TRY(check_no_crossing(&chain, error));
    CLAB_TRY(check_count(chain.count, CLAB_MAX_VERTICES, error));
    outline->count = (int32_t)chain.count;
    memcpy(outline->vertices, chain.points, chain.count * sizeof *points);
    return CLAB_OK;
}

clab_outline clab_outline_of_box(clab_vec2 lower, clab_vec2 upper) {
    return (clab_outline){4, {lower, {upper.x, lower.y}, upper, {lower.x, upper.y}}};
}

static bool edges_follow_axes(const clab_outline *outline) {
    const double noise = ROUNDING * clab_outline_reach(outline, (clab_vec2){0, 0});
    for (int32_t i = 0; i < outline->count; i++) {
        const clab_vec2 edge =
            vec2_sub(outline->vertices[(i + 1) % outline->count], outline->vertices[i]);
        if (fabs(edge.x) > noise && fabs(edge.y) > noise)
            return false;
    }
    return true;
}

bool clab_outline_snap_to_box(clab_outline *outline) {
    if (outline->count != 4 || !edges_follow_axes(outline))
        return false;
    const clab_vec2 a = outline->vertices[0];
    const clab_vec2 b = outline->vertices[2];
    *outline = clab_outline_of_box((clab_vec2){fmin(a.x, b.x), fmin(a.y, b.y)},
                                   (clab_vec2){fmax(a.x, b.x), fmax(a.y, b.y)});
    return true;
}

clab_vec2 clab_outline_normal(const clab_outline *outline, int32_t edge) {
    const clab_vec2 start = outline->vertices[edge];
    const clab_vec2 end = outline->vertices[(edge + 1) % outline->count];
    const double length = vec2_length(vec2_sub(end, start));
    return (clab_vec2){(end.y - start.y) / length, (start.x - end.x) / length};
}

double clab_outline_reach(const clab_outline *outline, clab_vec2 from) {
    return reach(outline->vertices, (size_t)outline->count, from);
}

double clab_outline_width(const clab_outline *outline) {
    double least = INFINITY;
    for (int32_t i = 0; i < outline->count; i++) {
        const clab_vec2 normal = clab_outline_normal(outline, i);
        double width = 0;
        for (int32_t j = 0; j < outline->count; j++)
            width =
                fmax(width, vec2_dot(normal, vec2_sub(outline->vertices[i], outline->vertices[j])));
        least = fmin(least, width);
    }
    return least;
}

static bool lies_lower(clab_vec2 a, clab_vec2 b) {
    return a.y < b.y || (a.y == b.y && a.x < b.x);
}

clab_status clab_polygon_normalize(clab_vec2 *vertices, size_t *count, clab_error *error) {
    clab_outline corners;
    CLAB_TRY(clab_outline_from_points(vertices, *count, &corners, error));
    int lowest = 0;
    for (int i = 1; i < corners.count; i++)
        lowest = lies_lower(corners.vertices[i], corners.vertices[lowest]) ? i : lowest;
    for (int i = 0; i < corners.count; i++)
        vertices[i] = corners.vertices[(lowest + i) % corners.count];
    *count = (size_t)corners.count;
    return CLAB_OK;
}
